//! Recomputes the budget's counters from the journal of paid calls.

use std::collections::BTreeMap;

use reelmill_shared::Digest;
use reelmill_shared::errand::UNWANTED;
use reelmill_shared::job::{self, Job};
use reelmill_shared::ledger::{self, Entry};
use reelmill_shared::money::Money;
use serde::{Deserialize, Serialize};

use super::{Desk, Result, members};
use crate::BatchId;
use crate::batch::UNFINISHED;

#[derive(Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Audit {
    /// By their names, which the receipts have too.
    pub calls: BTreeMap<String, Entry>,
    pub spent_usd: Money,
    /// For calls that are under way, or unknown.
    pub held_usd: Money,
    /// The counters that are not what the journal adds up to.
    pub differences: Vec<Difference>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Difference {
    pub counter: String,
    /// Both in millionths of a dollar.
    pub counted: i64,
    pub recomputed: i64,
}

impl Desk {
    /// Lists the calls of one batch, or of all. Every counter is checked either way, since batches share their days.
    pub async fn audit(&self, batch: Option<&BatchId>) -> Result<Audit> {
        let mut audit = self.audit_once(batch).await?;
        // A call that settles meanwhile makes a difference too, but not the same one twice.
        for _ in 0..3 {
            if !audit.differences.is_empty() {
                let gap = |it: &Difference| (it.counter.clone(), it.counted - it.recomputed);
                let before: Vec<_> = audit.differences.iter().map(gap).collect();
                audit = self.audit_once(batch).await?;
                audit.differences.retain(|difference| before.contains(&gap(difference)));
            }
        }
        Ok(audit)
    }

    /// The batch's paid jobs that no row wants, but that are still to be cancelled or collected. `None` until its
    /// scheduler has let go of the batch, and so has marked them.
    pub async fn loose_ends(&self, batch: &BatchId) -> Result<Option<usize>> {
        if members(&*self.store, UNFINISHED).await?.contains(&batch.0) {
            return Ok(None);
        }
        let keys = members(&*self.store, UNWANTED).await?.into_iter().filter_map(|key| Digest::try_from(key).ok());
        let jobs = self.store.get_all::<Job>(&keys.map(|key| job::record(&key)).collect::<Vec<_>>()).await?;
        let is_loose = |job: &Job| !job.has_ended() && job.errand.as_ref().is_some_and(|it| it.batch == batch.0);
        Ok(Some(jobs.iter().flatten().filter(|job| is_loose(&job.value)).count()))
    }

    async fn audit_once(&self, batch: Option<&BatchId>) -> Result<Audit> {
        let (mut calls, mut from) = (BTreeMap::new(), None);
        while let Some(keys) = crate::gc::page(&*self.store, ledger::CALLS, &mut from).await? {
            let entries = keys.iter().zip(self.store.get_all::<Entry>(&keys).await?);
            calls.extend(
                entries.filter_map(|(key, entry)| Some((key.strip_prefix(ledger::CALLS)?.to_owned(), entry?.value))),
            );
        }
        let mut sums: BTreeMap<String, i64> = BTreeMap::new();
        for known in self.batches().await? {
            let scope = ledger::Scope::Batch(&known.id.0);
            sums.extend([(scope.committed(), 0), (scope.spent(), 0)]);
        }
        for (entry, scope) in calls.values().flat_map(|entry| entry.scopes().map(|scope| (entry, scope))) {
            *sums.entry(scope.committed()).or_default() += entry.committed().0;
            *sums.entry(scope.spent()).or_default() += entry.spent().0;
        }
        let mut differences = Vec::new();
        for (counter, recomputed) in sums {
            let counted = self.store.counter(&counter).await?;
            differences.extend((counted != recomputed).then_some(Difference { counter, counted, recomputed }));
        }
        calls.retain(|_, entry| batch.is_none_or(|batch| batch.0 == entry.batch));
        let (spent_usd, committed): (Money, Money) =
            (calls.values().map(Entry::spent).sum(), calls.values().map(Entry::committed).sum());
        Ok(Audit { calls, spent_usd, held_usd: committed - spent_usd, differences })
    }
}
