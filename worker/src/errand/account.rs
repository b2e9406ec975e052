//! A provider's limits belong to the account, so every worker takes its turn from one record in the store.

use std::sync::Arc;
use std::time::Duration;

use reelmill_shared::errand::{Errand, Hold, Need, Traffic};
use reelmill_shared::job::Failure;
use reelmill_shared::store::{Commit, Store};
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Account;
use reelmill_shared::{Digest, Result};
use tokio::time::sleep;

/// A job whose turn is further off than this gives its slot back meanwhile.
const LONGEST_IN_LINE: Duration = Duration::from_secs(2);
/// Requests do not arrive as evenly as they leave, so they leave a little further apart than they might.
const SLACK: f64 = 1.04;
/// Frees the seat of a job that has vanished. One that is alive renews it with each request.
const SEAT: Duration = Duration::from_secs(1800);

#[derive(Clone)]
pub(crate) struct Gate {
    pub store: Arc<dyn Store>,
    pub account: Account,
}

impl Gate {
    async fn update<T>(&self, change: impl Fn(&mut Traffic, Moment) -> T) -> Result<T> {
        let key = Traffic::record(&self.account.name);
        loop {
            let stored = self.store.get::<Traffic>(key.clone()).await?;
            let (version, before) = stored.map_or((None, Traffic::default()), |it| (Some(it.version), it.value));
            let mut after = before.clone();
            let outcome = change(&mut after, self.store.now());
            if after == before || self.store.apply(Commit::default().replace(key.clone(), version, &after)).await? {
                return Ok(outcome);
            }
            sleep(Duration::from_millis(fastrand::u64(..20))).await;
        }
    }

    fn take_turn(&self, traffic: &mut Traffic, now: Moment) -> Duration {
        let turn = traffic.next.max(now.0 as f64);
        if let Some(rate) = self.account.requests_per_minute {
            traffic.next = turn + 60_000.0 * SLACK / rate;
        }
        Moment(turn as i64) - now
    }

    /// Waits until the job may send a request. A job that the provider already has needs no new seat.
    pub async fn enter(&self, job: &Digest, errand: &Errand) -> std::result::Result<(), Failure> {
        let wait = self.update(|traffic, now| {
            if let Some((_, reason)) = traffic.paused.as_ref().filter(|(since, _)| *since >= errand.opened) {
                return Err(Failure::Held(Hold { reason: reason.clone(), need: Need::Repair }));
            }
            traffic.is_resumed = traffic.paused.is_some();
            let line = Moment(traffic.next as i64) - now;
            // Coming back at scattered times, those that were turned away keep the line full without a rush.
            let later = |least: Duration| Failure::Throttled(least + LONGEST_IN_LINE.mul_f64(fastrand::f64()));
            if line > LONGEST_IN_LINE * if errand.urgent { 5 } else { 1 } {
                return Err(later(line - LONGEST_IN_LINE));
            }
            if let Some(most) = self.account.concurrency {
                traffic.seats.retain(|_, until| *until > now);
                if traffic.seats.len() >= most && !traffic.seats.contains_key(job) && errand.handle.is_none() {
                    return Err(if errand.urgent { Failure::Throttled(Duration::ZERO) } else { later(Duration::ZERO) });
                }
                traffic.seats.insert(job.clone(), now + SEAT);
            }
            Ok(self.take_turn(traffic, now))
        });
        sleep(wait.await??).await;
        Ok(())
    }

    /// Waits for the turn of a further request in the same call.
    pub async fn permit(&self) {
        // Money may be at stake by now, so a store that is out of reach does not stop the call.
        if let Ok(wait) = self.update(|traffic, now| self.take_turn(traffic, now)).await {
            sleep(wait).await;
        }
    }

    /// Passes on to all workers what the provider said, and frees the seat of a call that is over.
    pub async fn leave(&self, job: &Digest, failure: Option<&Failure>, is_over: bool) {
        let change = |traffic: &mut Traffic, now: Moment| {
            match failure {
                Some(Failure::Throttled(wait)) => traffic.next = traffic.next.max((now + *wait).0 as f64),
                Some(Failure::Paused(reason)) => {
                    (traffic.paused, traffic.is_resumed) = (Some((now, reason.clone())), false)
                }
                _ => {}
            }
            traffic.seats.retain(|holder, _| !is_over || holder != job);
        };
        for _ in 0..20 {
            match self.update(change).await {
                Ok(()) => break,
                Err(_) => sleep(crate::turn::AFTER_AN_OUTAGE).await,
            }
        }
    }
}
