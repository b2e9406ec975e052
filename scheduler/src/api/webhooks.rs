//! Sends the outbox, signed as the Standard Webhooks specification says.

use std::collections::HashSet;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hmac::{Hmac, Mac};
use reelmill_shared::config;
use reelmill_shared::store::{Commit, Stored};
use reqwest::{Client, StatusCode, Url};
use serde_json::json;
use sha2::Sha256;

use super::{Api, Refusal, Reply};
use crate::batch::Batch;
use crate::outbox::{self, Kind, Letter, News, OUTBOX};
use crate::{BatchId, DeskError, Scheduler, Spec};

const SECRET: &str = "REELMILL_WEBHOOK_SECRET";
const LOOK_EVERY: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(15);
const TOGETHER: usize = 32;
/// Seconds between attempts: three days in all, so that a receiver may be down for a weekend.
const WAITS: [u64; 12] = [2, 5, 15, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400];

pub struct Webhooks {
    usual: Option<Url>,
    allowed: Vec<Url>,
    key: Hmac<Sha256>,
    client: Client,
}

fn address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
}

impl Webhooks {
    /// `None` if the settings name no address.
    pub fn of(config: &config::Config) -> Result<Option<Self>, String> {
        let config::Webhooks { url, allow } = &config.webhooks;
        let read = |text: &String| address(text).ok_or("webhooks: each address must start with http:// or https://");
        let usual = url.as_ref().map(read).transpose()?;
        let allowed = allow.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if usual.is_none() && allowed.is_empty() {
            return Ok(None);
        }
        let secret = config.secrets.get(SECRET).map(|secret| secret.strip_prefix("whsec_").unwrap_or(secret));
        let bytes = secret.and_then(|secret| BASE64_STANDARD.decode(secret).ok()).filter(|bytes| bytes.len() >= 24);
        let key = bytes.and_then(|bytes| Hmac::new_from_slice(&bytes).ok()).ok_or(format!(
            "webhooks need {SECRET}, of 24 bytes or more in base64; make one with `echo whsec_$(openssl rand -base64 32)`"
        ))?;
        // A redirect could lead anywhere.
        let client = Client::builder().timeout(PATIENCE).redirect(reqwest::redirect::Policy::none()).build();
        Ok(Some(Self { usual, allowed, key, client: client.map_err(|error| format!("webhooks: {error}"))? }))
    }

    fn allows(&self, text: &str) -> bool {
        let Some(url) = address(text) else { return false };
        let holds = |place: &Url| place.origin() == url.origin() && super::is_under(url.path(), place.path());
        self.usual.as_ref() == Some(&url) || self.allowed.iter().any(holds)
    }

    async fn send(&self, id: &str, url: &str, body: &str, seconds: i64) -> Result<StatusCode, String> {
        if !self.allows(url) {
            return Err("its address is not under webhooks.allow".to_owned());
        }
        let signature = self.key.clone().chain_update(format!("{id}.{seconds}.{body}")).finalize().into_bytes();
        let request = self.client.post(url).header("content-type", "application/json").body(body.to_owned());
        let request = request.header("webhook-id", id).header("webhook-timestamp", seconds);
        let response = request.header("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signature))).send();
        // The address may itself be a secret.
        response.await.map(|response| response.status()).map_err(|error| error.without_url().to_string())
    }
}

impl Api {
    /// Gives a batch that names no address the usual one.
    pub(super) fn address(&self, spec: &mut Spec) -> Reply<()> {
        match (&spec.webhook, &self.webhooks) {
            (None, webhooks) => spec.webhook = webhooks.as_ref().and_then(|it| it.usual.as_ref()).map(Url::to_string),
            (Some(url), Some(webhooks)) if webhooks.allows(url) => {}
            _ => {
                let message = "the scheduler may not call that webhook; add its address to webhooks.allow";
                return Err(Refusal(StatusCode::FORBIDDEN, message.to_owned()));
            }
        }
        Ok(())
    }

    /// Only the leader sends. One that is replaced in the middle of a letter leaves it to be sent again.
    pub(super) async fn send_webhooks(&self, scheduler: &Scheduler) {
        let (Some(webhooks), store) = (&self.webhooks, &self.backends.store) else { return };
        let (mut sending, mut names) = (FuturesUnordered::new(), HashSet::new());
        loop {
            let first = store.range(OUTBOX, 0, TOGETHER).await.unwrap_or_default();
            let due: Vec<_> = first.into_iter().filter(|it| it.1 <= store.now().0 && !names.contains(&it.0)).collect();
            if !due.is_empty() && scheduler.leads().await {
                for (name, _) in due {
                    names.insert(name.clone());
                    sending.push(async move {
                        if self.attempt(webhooks, &name).await.is_err() {
                            tokio::time::sleep(LOOK_EVERY).await;
                        }
                        name
                    });
                }
            }
            tokio::select! {
                Some(name) = sending.next() => drop(names.remove(&name)),
                () = tokio::time::sleep(LOOK_EVERY) => {}
            }
        }
    }

    async fn attempt(&self, webhooks: &Webhooks, name: &str) -> Result<(), DeskError> {
        let (store, key, mut commit) = (&self.backends.store, outbox::record(name), Commit::default());
        let stored = store.get::<Letter>(key.clone()).await?;
        commit.expect(&key, stored.as_ref().map(|stored| stored.version));
        let mut again = None;
        if let Some(Stored { value: mut letter, version }) = stored {
            let Some(body) = &letter.body else {
                // The text is stored before it is sent, so that every attempt says the same.
                letter.body = self.tell_of_batch(&letter.batch).await?;
                match letter.body {
                    Some(_) => commit.put(key, &letter),
                    None => commit.expect(&key, Some(version)).delete(key).unindex(OUTBOX, name),
                };
                return Ok(store.apply(&commit).await.map(drop)?);
            };
            let fault = match webhooks.send(name, &letter.url, body, store.now().0 / 1000).await {
                Ok(status) if status.is_success() || status == StatusCode::GONE => None,
                Ok(status) => Some(format!("it answered {status}")),
                Err(fault) => Some(fault),
            };
            if let Some(fault) = fault {
                let wait = WAITS.get(letter.attempts).map(|wait| Duration::from_secs(*wait));
                letter.attempts += 1;
                let message = if wait.is_some() { "a webhook failed" } else { "a webhook was given up" };
                let fields = json!({ "id": name, "batch": letter.batch, "attempts": letter.attempts, "reason": fault });
                self.backends.telemetry.warn(message, || fields);
                again = wait.map(|wait| (letter, store.now() + wait.mul_f64(1.0 + fastrand::f64() / 10.0)));
            }
        }
        match again {
            Some((letter, due)) => commit.put(key, &letter).index(OUTBOX, name, due.0),
            None => commit.delete(key).unindex(OUTBOX, name),
        };
        Ok(store.apply(&commit).await.map(drop)?)
    }

    /// `None` if it has gone or goes on, or if its videos have each said what they wait for.
    async fn tell_of_batch(&self, id: &BatchId) -> Result<Option<String>, DeskError> {
        let Some(batch) = self.backends.store.get::<Batch>(id.record()).await? else { return Ok(None) };
        let (summary, roster) = self.rosters.of(&self.desk, id).await?;
        let kind = match roster.videos().find(|(_, video)| video.awaits_a_person && !video.awaits_sample) {
            _ if summary.rows_open > 0 || !summary.sealed => return Ok(None),
            Some(_) => return Ok(None),
            None if roster.videos().any(|(_, video)| video.awaits_sample) => Kind::ApprovalWaiting,
            None => Kind::BatchFinished,
        };
        let news = News::Batch { videos: roster.counts(), spent_usd: summary.spent_usd };
        Ok(Some(outbox::body(kind, (id, &batch.value), news, self.backends.store.now())))
    }
}
