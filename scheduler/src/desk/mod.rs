//! What users do to batches. Each action is a change in the store, so it works whether or not a scheduler is up.

mod amend;
mod audit;
mod questions;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use reelmill_shared::errand::{Hold, Need};
use reelmill_shared::ledger::{self, Scope};
use reelmill_shared::manifest::Pipelines;
use reelmill_shared::money::Money;
use reelmill_shared::rules::Rules;
use reelmill_shared::store::{Commit, Notice, Store, Stored, Version};
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Descriptors;
use reelmill_shared::{Digest, Problem, Unavailable, hash};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::amend::{Amendment, Verb};
pub use self::audit::Audit;
pub(crate) use self::questions::MOST_LISTED as MOST_QUESTIONS;
pub use self::questions::{Assignment, Question};
use crate::batch::{BATCHES, Batch, Row, SAMPLE, UNFINISHED};
use crate::{BatchId, Choice, Decision, Line, NewRow, Progress, RowResult, Spec, Status};

/// Rows to a commit: few enough that the store keeps answering others.
pub(crate) const CHUNK: usize = 1000;
/// Every webhook repeats it.
const MOST_METADATA_BYTES: usize = 16 << 10;

#[derive(Debug, thiserror::Error)]
pub enum DeskError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Unknown(String),
    #[error("the batch was submitted again by someone else meanwhile; run it once more")]
    Superseded,
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

type Result<T> = std::result::Result<T, DeskError>;

#[derive(Clone)]
pub struct Desk {
    pub store: Arc<dyn Store>,
    pub tools: Descriptors,
    pub rules: Rules,
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Summary {
    pub id: BatchId,
    pub name: String,
    pub pipeline: String,
    pub priority: i32,
    pub revision: u64,
    pub submitted: Moment,
    pub rows: u64,
    pub rows_open: u64,
    /// The length of its log of results.
    pub results: u64,
    /// All its rows have arrived.
    pub sealed: bool,
    /// A scheduler leads the store's fleet.
    pub led: bool,
    pub progress: Progress,
    pub spent_usd: Money,
    /// For calls that are under way, or unknown.
    pub held_usd: Money,
    pub budget_usd: Money,
    /// The part of the budget that only retries and overruns may use.
    #[serde(default)]
    pub holdback_usd: Money,
    /// It is only a check or a preview, and goes when that ends.
    #[serde(default)]
    pub preflight: bool,
}

/// A batch whose rows are arriving. The first may be worked on before the last is in.
pub struct Submission {
    store: Arc<dyn Store>,
    id: BatchId,
    batch: Stored<Batch>,
    /// Covers the manifests, the settings and the tools' versions.
    fingerprint: Digest,
    seen: HashSet<String>,
}

impl Desk {
    pub(crate) fn validate(&self, spec: &Spec) -> Result<Pipelines> {
        let pipelines = Pipelines::read(&spec.pipeline, &spec.manifests, &self.tools).map_err(|(name, problems)| {
            DeskError::Invalid(
                problems.iter().map(|problem| format!("{name}: {problem}")).collect::<Vec<_>>().join("\n"),
            )
        })?;
        if spec.rows == 0 || spec.name.trim().is_empty() {
            return Err(DeskError::Invalid("a batch needs a name and at least one row".to_owned()));
        }
        if spec.metadata.to_string().len() > MOST_METADATA_BYTES {
            return Err(DeskError::Invalid("`metadata` is over 16 kB; send an id, and keep the rest".to_owned()));
        }
        questions::check_directors(&pipelines, spec)?;
        Ok(pipelines)
    }

    /// Starts a batch, or revises the one of the same name.
    pub async fn begin(&self, spec: Spec) -> Result<Submission> {
        let pipelines = self.validate(&spec)?;
        let mut rules = spec.rules.clone().map_or_else(|| self.rules.clone(), |own| own.under(&self.rules));
        rules.budget.per_video_usd = rules.budget.per_video_usd.or(pipelines.root.per_video);
        let steered = rules.selection.pin.values().chain(&rules.selection.forbid);
        if let Some(name) = steered.into_iter().find(|name| !self.tools.values().any(|tool| tool.answers_to(name))) {
            let known =
                self.tools.values().filter(|tool| tool.runs_errands()).flat_map(|tool| [tool.provider(), &tool.name]);
            return Err(DeskError::Invalid(format!(
                "selection: there is no tool or provider `{name}`; {}",
                reelmill_shared::suggestion(name, known)
            )));
        }
        let chosen = self.tools.values().filter(|tool| tool.selectable().is_some() || tool.class.is_runtime());
        let chosen = chosen.map(|tool| tool.name.as_str());
        let versions: BTreeMap<_, _> =
            pipelines.tools().chain(chosen).map(|tool| (tool, self.tools.get(tool).map(|it| &it.version))).collect();
        let fingerprint = hash::of_values([&json!([
            spec.pipeline,
            spec.manifests,
            spec.skills,
            spec.supplied,
            spec.settings,
            spec.preflight,
            rules.selection.pin,
            rules.selection.forbid,
            versions
        ])]);
        let id = BatchId::of(&spec.name);
        loop {
            let before = self.store.get::<Batch>(id.record()).await?;
            let revision = before.as_ref().map_or(1, |before| before.value.revision + 1);
            let total = spec.budget_usd.or(before.as_ref().and_then(|before| before.value.total));
            let mut rules = rules.clone();
            rules.budget.total_usd = total.unwrap_or(rules.budget.total_usd);
            // A yes to spending lasts. A yes to what a stage made is kept by each row for as long as it is unchanged.
            let mut grants = before.as_ref().map(|before| before.value.grants.clone()).unwrap_or_default();
            grants.retain(|grant, _| !Batch::is_gate(grant));
            let batch = Batch {
                spec: spec.clone(),
                revision,
                submitted: self.store.now(),
                sealed: false,
                rules,
                total,
                grants,
            };
            let mut commit = Commit::default();
            commit.put(ledger::budget_record(&id.0), &batch.rules.budget);
            commit.replace(id.record(), before.map(|before| before.version), &batch);
            commit.delete(id.open()).delete(id.results()).delete(id.progress()).index(
                BATCHES,
                &id.0,
                batch.submitted.0,
            );
            if self.store.apply(&commit).await? {
                let batch = Stored { version: commit.id, value: batch };
                return Ok(Submission { store: self.store.clone(), id, batch, fingerprint, seen: HashSet::new() });
            }
        }
    }

    async fn batch(&self, id: &BatchId) -> Result<Stored<Batch>> {
        self.store
            .get(id.record())
            .await?
            .ok_or_else(|| DeskError::Unknown(format!("there is no batch `{id}`; `reelmill status` lists them")))
    }

    pub async fn summary(&self, id: &BatchId) -> Result<Summary> {
        let summary = self.uncounted(id).await?;
        Ok(Summary { rows_open: self.store.count(&id.open()).await?, ..summary })
    }

    /// Without `rows_open`, which SQLite counts one by one.
    pub(crate) async fn uncounted(&self, id: &BatchId) -> Result<Summary> {
        let Batch { spec, revision, submitted, sealed, rules, .. } = self.batch(id).await?.value;
        let spent_usd = self.store.amount(&Scope::Batch(&id.0).spent()).await?;
        let progress = self.store.get(id.progress()).await?.map(|stored| stored.value).unwrap_or_default();
        let Spec { name, pipeline, priority, rows, preflight, .. } = spec;
        Ok(Summary {
            id: id.clone(),
            name,
            pipeline,
            priority,
            revision,
            submitted,
            rows,
            rows_open: 0,
            results: self.store.log_length(&id.results()).await?,
            sealed,
            led: crate::scheduler::has_leader(&*self.store).await?,
            progress,
            spent_usd,
            held_usd: self.store.amount(&Scope::Batch(&id.0).committed()).await? - spent_usd,
            budget_usd: rules.budget.total_usd,
            holdback_usd: rules.budget.total_usd - rules.budget.for_first_attempts(),
            preflight,
        })
    }

    /// The newest first.
    pub async fn batches(&self) -> Result<Vec<Summary>> {
        let mut summaries = Vec::new();
        for (id, _) in self.store.range(BATCHES, 0, usize::MAX).await?.into_iter().rev() {
            match self.summary(&BatchId(id)).await {
                Err(DeskError::Unknown(_)) => {}
                summary => summaries.push(summary?),
            }
        }
        Ok(summaries)
    }

    /// Rows as they ended, after the first `skip`. If there are none yet it waits for some, up to `patience`.
    pub async fn results(&self, id: &BatchId, skip: u64, patience: Duration) -> Result<(Vec<RowResult>, Summary)> {
        let (mut notices, log) = (self.store.notices(), id.results());
        let mut results = self.store.entries(&log, skip, CHUNK).await?;
        if results.is_empty() {
            self.batch(id).await?;
            let news = async {
                while notices
                    .recv()
                    .await
                    .is_ok_and(|notice| !matches!(notice, Notice::Results(batch) if batch == id.0))
                {}
            };
            let _ = tokio::time::timeout(patience, news).await;
            results = self.store.entries(&log, skip, CHUNK).await?;
        }
        // Read after the results, its revision shows whether they are still those of the caller's submission.
        Ok((results, self.summary(id).await?))
    }

    /// The row that makes a video, which is the video's own id unless it is a child.
    pub(crate) async fn row_of<'a>(&self, id: &BatchId, video: &'a str) -> Result<&'a str> {
        let mut row = video;
        while self.store.get::<Row>(id.row(row)).await?.is_none() {
            row = row.rsplit_once('-').ok_or_else(|| no_video(video))?.0;
        }
        Ok(row)
    }

    pub async fn decisions(&self, id: &BatchId, video: &str) -> Result<Vec<Decision>> {
        let row = self.row_of(id, video).await?;
        // A replay after a crash logs again what it passes.
        let mut seen = HashSet::new();
        let decisions: Vec<Decision> = self.store.entries(&id.decisions(row), 0, usize::MAX).await?;
        let wanted = |it: &Decision| {
            // A job that one pass ran is reused by the replay, and is the same decision.
            let kind = match it.choice {
                Choice::Ran { .. } | Choice::Reused { .. } => None,
                Choice::Amended { .. } => Some((std::mem::discriminant(&it.choice), it.at.0)),
                _ => Some((std::mem::discriminant(&it.choice), 0)),
            };
            (it.video == video || it.video == row || row == video)
                && seen.insert((it.video.clone(), it.stage.clone(), it.job.clone(), kind))
        };
        Ok(decisions.into_iter().filter(wanted).collect())
    }

    /// Forgets a batch, unless it has been submitted since `revision`. The results of its jobs stay for others, and
    /// what it spent stays in the ledger.
    pub async fn remove(&self, id: &BatchId, revision: Option<u64>) -> Result<bool> {
        let Stored { version, value: batch } = self.batch(id).await?;
        // As a submission that never got its rows, it is worked on no more and is easily submitted again.
        let mut closing = Commit::default();
        closing.replace(
            id.record(),
            Some(version),
            &Batch { revision: batch.revision + 1, sealed: false, ..batch.clone() },
        );
        closing.delete(id.open()).delete(id.results()).unindex(UNFINISHED, &id.0).notify(Notice::Batch(id.0.clone()));
        if revision.is_some_and(|revision| revision != batch.revision) || !self.store.apply(&closing).await? {
            return Ok(false);
        }
        let mut last = Commit::default();
        last.expect(id.record(), Some(closing.id)).delete(id.record()).delete(id.progress()).unindex(BATCHES, &id.0);
        last.delete(id.loose()).delete(ledger::budget_record(&id.0));
        Ok(forget(&*self.store, (id, closing.id), &members(&*self.store, &id.rows()).await?).await?
            && self.store.apply(&last).await?)
    }
}

pub(crate) fn no_video(video: &str) -> DeskError {
    DeskError::Unknown(format!("the batch has no video `{video}`; the ids are in its results.csv"))
}

pub(crate) async fn members(store: &dyn Store, index: &str) -> reelmill_shared::Result<Vec<String>> {
    Ok(store.range(index, 0, usize::MAX).await?.into_iter().map(|(member, _)| member).collect())
}

/// False if the batch is no longer at that version.
async fn forget(store: &(dyn Store + 'static), (id, version): (&BatchId, Version), rows: &[String]) -> Result<bool> {
    for names in rows.chunks(CHUNK) {
        let mut commit = Commit::default();
        for name in names {
            commit.delete(id.row(name)).delete(id.inputs(name)).delete(id.decisions(name)).unindex(id.rows(), name);
        }
        if !store.apply(commit.expect(id.record(), Some(version))).await? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Writes a row, and keeps the index of open rows and the log of results in step with it. `logged` says that the
/// log may hold an earlier result of the row.
pub(crate) fn record(batch: &BatchId, id: &str, row: &Row, logged: bool, commit: &mut Commit) {
    commit.put(batch.row(id), row);
    if row.lines.is_empty() {
        commit.index(batch.open(), id, row.position);
    } else {
        commit.unindex(batch.open(), id);
    }
    if logged || !row.lines.is_empty() {
        commit.append(batch.results(), &RowResult { id: id.to_owned(), lines: row.lines.clone() });
    }
}

fn wake<'a>(id: &BatchId, batch: &Batch, commit: &'a mut Commit) -> &'a Commit {
    commit
        .index(UNFINISHED, &id.0, batch.submitted.0)
        .notify(Notice::Batch(id.0.clone()))
        .notify(Notice::Results(id.0.clone()))
}

impl Submission {
    /// The next rows, in the sheet's order. A row that is made and unchanged stays as it is; the rest are opened.
    pub async fn add(&mut self, rows: &[NewRow]) -> Result<()> {
        for rows in rows.chunks(CHUNK) {
            let keys: Vec<String> = rows.iter().map(|row| self.id.row(&row.id)).collect();
            let known =
                if self.batch.value.revision == 1 { Vec::new() } else { self.store.get_all::<Row>(&keys).await? };
            let mut known: HashMap<_, _> =
                rows.iter().zip(known).filter_map(|(row, stored)| Some((&row.id, stored?.value))).collect();
            let mut commit = Commit::default();
            for row in rows {
                self.enter(row, known.remove(&row.id), &mut commit)?;
            }
            self.batch.value.sealed = self.seen.len() as u64 == self.batch.value.spec.rows;
            commit.expect(self.id.record(), Some(self.batch.version));
            if self.batch.value.sealed {
                commit.put(self.id.record(), &self.batch.value);
                self.batch.version = commit.id;
            }
            if !self.store.apply(wake(&self.id, &self.batch.value, &mut commit)).await? {
                return Err(DeskError::Superseded);
            }
        }
        Ok(())
    }

    fn enter(&mut self, new: &NewRow, before: Option<Row>, commit: &mut Commit) -> Result<()> {
        let (id, position, Batch { revision, submitted, spec, .. }) =
            (&self.id, self.seen.len() as i64, &self.batch.value);
        if !new.has_safe_id() || position as u64 >= spec.rows || !self.seen.insert(new.id.clone()) {
            return Err(DeskError::Invalid(format!(
                "row {} is one too many, or its id is used twice or is not a plain file name",
                position + 1
            )));
        }
        let fingerprint = hash::of_bytes([self.fingerprint.as_str(), new.inputs.get()].concat().as_bytes());
        let lasting = before.as_ref().map(|it| (it.rerolls.clone(), it.answers.clone(), it.fixed.clone()));
        let (rerolls, answers, fixed) = lasting.unwrap_or_default();
        let mut row = Row {
            revision: *revision,
            position,
            fingerprint,
            opened: *submitted,
            lines: Vec::new(),
            grants: BTreeMap::new(),
            rerolls,
            answers,
            fixed,
        };
        let unchanged =
            before.as_ref().filter(|before| before.fingerprint == row.fingerprint && new.problems.is_empty());
        row.grants = unchanged.map(|before| before.grants.clone()).unwrap_or_default();
        let hold = new
            .hold
            .as_ref()
            .filter(|_| !new.awaits_approval || !row.grants.contains_key(&format!("{SAMPLE}@{}", new.id)));
        let cost_usd: Money = before.iter().flat_map(|before| &before.lines).map(|line| line.cost_usd).sum();
        if unchanged.is_none() {
            commit.put(id.inputs(&new.id), &new.inputs);
        }
        let line = |status, problems| Line {
            id: new.id.clone(),
            status,
            trace: row.trace(id, &new.id),
            problems,
            cost_usd,
            ..Line::default()
        };
        let has_run = |before: &Row| before.lines.iter().any(|line| line.status != Status::Waiting);
        match (unchanged, hold) {
            (Some(before), hold) if before.is_made() || (hold.is_some() && has_run(before)) => {
                (row.opened, row.lines) = (before.opened, before.lines.clone());
            }
            _ if !new.problems.is_empty() => {
                row.lines = vec![line(Status::Failed, new.problems.clone())];
                crate::outbox::tell_of_videos(&row.lines, (id, &self.batch.value), *submitted, commit);
            }
            (_, Some(reason)) => {
                let need = || Need::Approval { grant: SAMPLE.to_owned(), usd: Money::ZERO };
                let holds =
                    new.awaits_approval.then(|| Hold { reason: reason.clone(), need: need() }).into_iter().collect();
                row.lines = vec![Line { holds, ..line(Status::Waiting, vec![Problem::anywhere(reason)]) }];
            }
            _ => {}
        }
        // A row that goes on from a wait keeps the record of what it has bought and been granted.
        let goes_on = unchanged.is_some_and(|before| {
            !cost_usd.is_zero() || !before.grants.is_empty() || !before.rerolls.is_empty() || !before.answers.is_empty()
        });
        if !goes_on && before.is_some_and(|before| before.opened != row.opened) {
            commit.delete(id.decisions(&new.id));
        }
        record(id, &new.id, &row, false, commit.index(id.rows(), &new.id, position));
        Ok(())
    }

    /// Drops the rows that the batch no longer has. Returns its id and its revision.
    pub async fn finish(self) -> Result<(BatchId, u64)> {
        if !self.batch.value.sealed {
            return Err(DeskError::Invalid(format!(
                "{} of the batch's {} rows arrived; submit it again",
                self.seen.len(),
                self.batch.value.spec.rows
            )));
        }
        // A store that rolls back between two commits of rows refuses neither. Rows only move from open to ended.
        let held = self.store.count(&self.id.open()).await? + self.store.log_length(&self.id.results()).await?;
        if held < self.batch.value.spec.rows {
            return Err(match self.store.get::<Batch>(self.id.record()).await? {
                Some(now) if now.value.revision > self.batch.value.revision => DeskError::Superseded,
                _ => Unavailable("the state store lost some rows as they arrived; submit the batch again".to_owned())
                    .into(),
            });
        }
        if self.batch.value.revision > 1 {
            let mut gone = members(&*self.store, &self.id.rows()).await?;
            gone.retain(|name| !self.seen.contains(name));
            forget(&*self.store, (&self.id, self.batch.version), &gone).await?;
        }
        Ok((self.id, self.batch.value.revision))
    }
}
