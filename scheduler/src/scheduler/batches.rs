//! The batches under way.

use std::collections::BTreeMap;

use reelmill_shared::ledger::Scope;
use reelmill_shared::manifest::Pipelines;
use reelmill_shared::store::{Notice, Stored};
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Class;

use super::rows::Underway;
use super::{Floor, Remit, Result};
use crate::batch::{Batch, Row, UNFINISHED};
use crate::dispatch::Phase;
use crate::{Backlog, BatchId, Progress, outbox};

pub(super) struct Active {
    pub batch: Stored<Batch>,
    /// Why not, if its manifests name a tool that this scheduler lacks.
    pub pipelines: std::result::Result<Pipelines, String>,
    pub rows: BTreeMap<String, Underway>,
    /// The position of the next row to admit, and whether there was none at the last look.
    pub cursor: i64,
    pub drained: bool,
    pub rows_ended: bool,
    /// Until it has, no row's cost needs to be read.
    pub may_have_spent: bool,
    pub progress: Progress,
    reported: Progress,
    /// When it last took the place of an earlier submission.
    pub rejoined: Moment,
}

impl Active {
    pub fn is_finished(&self) -> bool {
        self.batch.value.sealed && self.drained && self.rows.is_empty()
    }
}

impl Floor<'_> {
    pub(super) async fn refresh_batches(&mut self) -> Result<()> {
        let store = &self.scheduler.backends.store;
        let unfinished = store.range(UNFINISHED, 0, usize::MAX).await?.into_iter().map(|(id, _)| BatchId(id));
        let is_ours = |id: &BatchId| !matches!(&self.scheduler.remit, Remit::Own { batch, .. } if batch != id);
        let ids: Vec<BatchId> = unfinished.filter(is_ours).collect();
        let keys: Vec<String> = ids.iter().map(BatchId::record).collect();
        let mut before = std::mem::take(&mut self.batches);
        for (id, (key, stored)) in ids.into_iter().zip(keys.iter().zip(store.read(&keys).await?)) {
            let active = match before.remove(&id) {
                Some(known) if Some(known.batch.version) == stored.map(|stored| stored.version) => {
                    Active { drained: known.drained && known.batch.value.sealed, ..known }
                }
                known => {
                    let Some(batch) = store.get::<Batch>(key.clone()).await? else {
                        self.stop_waiting(|waiter| waiter.batch == id);
                        continue;
                    };
                    self.take_up(&id, batch, known).await?
                }
            };
            self.batches.insert(id, active);
        }
        if !before.is_empty() {
            self.stop_waiting(|waiter| before.contains_key(&waiter.batch));
        }
        self.dispatch.tidy(|id| self.batches.contains_key(id));
        Ok(())
    }

    /// When a batch is sealed or amended, only the rows that changed start afresh. When it is submitted again they all
    /// do, and find their jobs again by their keys.
    async fn take_up(&mut self, id: &BatchId, batch: Stored<Batch>, known: Option<Active>) -> Result<Active> {
        let store = &self.scheduler.backends.store;
        let rejoined = if known.is_some() { self.now } else { Moment::default() };
        // A row under way may have been held for what has now been granted, so that starts them all afresh too.
        let submission =
            |Stored { value: it, .. }: &Stored<Batch>| (it.revision, it.submitted, it.total, it.grants.clone());
        if let Some(mut known) = known.filter(|known| submission(&known.batch) == submission(&batch)) {
            let keys: Vec<String> = known.rows.keys().map(|name| id.row(name)).collect();
            let mut versions = store.get_all::<Row>(&keys).await?.into_iter().map(|row| row.map(|row| row.version));
            known.rows.retain(|_, underway| versions.next().flatten() == Some(underway.row.version));
            self.stop_waiting(|waiter| waiter.batch == *id && !known.rows.contains_key(&waiter.row));
            return Ok(Active { batch, cursor: 0, drained: false, ..known });
        }
        self.stop_waiting(|waiter| waiter.batch == *id);
        let spec = &batch.value.spec;
        let pipelines = Pipelines::read(&spec.pipeline, &spec.manifests, &self.scheduler.tools)
            .map_err(|(name, problems)| problems.iter().map(|problem| format!("{name}: {problem}")).collect());
        let progress: Progress = store.get(id.progress()).await?.map(|stored| stored.value).unwrap_or_default();
        Ok(Active {
            batch,
            pipelines,
            rows: BTreeMap::new(),
            cursor: 0,
            drained: false,
            rows_ended: false,
            may_have_spent: !store.amount(&Scope::Batch(&id.0).spent()).await?.is_zero(),
            reported: progress.clone(),
            progress,
            rejoined,
        })
    }

    /// Reports progress, and lets go of the batches that have no row left.
    pub(super) fn settle_batches(&mut self, sweep: bool) {
        self.batches.retain(|id, active| {
            let finished = active.is_finished();
            if sweep || finished {
                let jobs: Vec<_> = self.dispatch.jobs_of(id).filter(|_| !finished).collect();
                let classes = &mut active.progress.classes;
                classes.clear();
                for job in &jobs {
                    let Backlog { running, waiting } = classes.entry(job.class).or_default();
                    *if matches!(job.phase, Phase::Sent(_) | Phase::Running) { running } else { waiting } += 1;
                }
                active.progress.jobs_running = classes.values().map(|jobs| jobs.running).sum();
                active.progress.jobs_waiting = jobs.len() as u64 - active.progress.jobs_running;
                let unserved = jobs
                    .iter()
                    .map(|job| job.class)
                    .chain(active.rows.values().any(|row| !row.unchosen.is_empty()).then_some(Class::Provider))
                    .filter(|class| self.dispatch.slots.get(class).is_none_or(|slots| *slots == 0))
                    .min();
                let lacking = |class: Class| match self.other_builds {
                    _ if class.is_runtime() => super::fleet::without_runtime(class),
                    true => format!(
                        "the {} workers have another reelmill, ffmpeg, `tools/` or `providers` than the scheduler; run the same on all",
                        class.name()
                    ),
                    false => format!("no worker takes {} jobs; start `reelmill worker`", class.name()),
                };
                active.progress.held_by = self.queue_fault.clone().filter(|_| !finished).or(unserved.map(lacking));
                if active.progress != active.reported {
                    active.reported = active.progress.clone();
                    self.commit.put(id.progress(), &active.progress);
                }
            }
            if finished {
                self.commit.unindex(UNFINISHED, &id.0);
                outbox::tell_of_rest((id, &active.batch.value), self.now, &mut self.commit);
                self.observed.batch(id, &active.batch.value, self.now);
            }
            // What ends here must belong to the batch as it now stands.
            if std::mem::take(&mut active.rows_ended) || finished {
                self.commit.expect(id.record(), Some(active.batch.version)).notify(Notice::Results(id.0.clone()));
            }
            !finished
        });
    }
}
