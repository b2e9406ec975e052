//! Rows, from their admission to their lines.

use std::collections::{BTreeSet, HashMap};

use reelmill_shared::ledger::Scope;
use reelmill_shared::manifest::Pipelines;
use reelmill_shared::store::Stored;
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Descriptors;
use reelmill_shared::{Digest, Problem, job};
use serde_json::json;
use serde_json::value::RawValue;

use super::batches::Active;
use super::funding::Pledges;
use super::{Floor, Result};
use crate::batch::{Batch, Row};
use crate::run::{Answers, Choosing, Context, Effects, Request, Run};
use crate::{BatchId, Line, RowInputs, Status, desk, outbox};

/// Rows are let in this many at a time, while their batch has fewer jobs than this waiting. So slots stay full,
/// memory does not grow with the sheet, and finished videos appear steadily.
const ADMITTED_TOGETHER: usize = 16;
const ENOUGH_BACKLOG: usize = 64;
/// Rows that all wait for one shared job add no backlog, so there is a limit on rows too.
const MOST_ROWS: usize = 256;
/// Work that a provider has takes no slot, so that many more rows are let in while they wait for it.
const MOST_AWAY: usize = 2000;

pub(super) struct Underway {
    pub row: Stored<Row>,
    /// Taken when the run starts.
    inputs: std::result::Result<RowInputs, String>,
    settings: serde_json::Value,
    pub run: Option<Run>,
    pub answers: Answers,
    pub effects: Effects,
    /// Jobs whose records go when the row ends.
    pub own_jobs: Vec<Digest>,
    /// How many jobs it is waiting for.
    pub jobs_out: usize,
    pub pledges: Pledges,
    /// What is put aside until the next sweep, for want of money or of a worker.
    pub unfunded: Vec<Request>,
    pub unchosen: Vec<Choosing>,
    /// Those that have been chosen for each of its videos.
    pub providers: HashMap<String, BTreeSet<String>>,
}

impl Underway {
    pub fn context<'a>(
        &'a self,
        batch: &'a BatchId,
        record: &'a Batch,
        pipelines: &'a Pipelines,
        tools: &'a Descriptors,
        now: Moment,
    ) -> Context<'a> {
        Context {
            batch,
            record,
            row: &self.row.value,
            pipelines,
            tools,
            settings: &self.settings,
            answers: &self.answers,
            now,
        }
    }
}

impl Floor<'_> {
    pub(super) fn may_admit(&self, id: &BatchId, active: &Active) -> bool {
        let slots: usize = self.dispatch.slots.values().sum();
        !active.drained
            && active.rows.len() < MOST_ROWS + 2 * slots + self.dispatch.away_for(id).min(MOST_AWAY)
            && self.dispatch.backlog_of(id) < ENOUGH_BACKLOG + slots
    }

    pub(super) async fn admit_rows(&mut self) -> Result<()> {
        let store = &self.scheduler.backends.store;
        let hungry: Vec<BatchId> =
            self.batches.iter().filter(|(id, active)| self.may_admit(id, active)).map(|(id, _)| id.clone()).collect();
        for id in hungry {
            let Some(active) = self.batches.get_mut(&id) else { continue };
            let next = store.range(&id.open(), active.cursor, ADMITTED_TOGETHER).await?;
            active.drained = next.len() < ADMITTED_TOGETHER;
            active.cursor = next.last().map_or(active.cursor, |(_, position)| position + 1);
            let keys =
                |key: fn(&BatchId, &str) -> String| next.iter().map(|(name, _)| key(&id, name)).collect::<Vec<_>>();
            let rows = store.get_all::<Row>(&keys(BatchId::row)).await?;
            let inputs = store.get_all::<Box<RawValue>>(&keys(BatchId::inputs)).await?;
            for (((name, _), row), inputs) in next.into_iter().zip(rows).zip(inputs) {
                let Some(row) = row
                    .filter(|row| row.value.revision == active.batch.value.revision && row.value.lines.is_empty())
                    .filter(|_| !active.rows.contains_key(&name))
                else {
                    continue;
                };
                let inputs = serde_json::from_str::<RowInputs>(inputs.as_ref().map_or("", |inputs| inputs.value.get()));
                let inputs = inputs.map_err(|error| format!("its inputs cannot be read ({error}); submit it again"));
                let batch = &active.batch.value.spec.settings;
                let settings = json!({ "quality": batch.quality, "profile": batch.profile, "fonts": inputs.as_ref().ok().map(|inputs| &inputs.fonts) });
                let underway = Underway {
                    row,
                    inputs,
                    settings,
                    run: None,
                    answers: Answers::new(),
                    effects: Effects::default(),
                    own_jobs: Vec::new(),
                    jobs_out: 0,
                    pledges: Pledges::default(),
                    unfunded: Vec::new(),
                    unchosen: Vec::new(),
                    providers: HashMap::new(),
                };
                active.rows.insert(name.clone(), underway);
                self.stirred.insert((id.clone(), name));
            }
        }
        Ok(())
    }

    /// Until no row can go further: an answer from the cache lets its row ask for more at once.
    pub(super) async fn advance_rows(&mut self, sweep: bool) -> Result<()> {
        for (id, active) in self.batches.iter_mut().filter(|_| sweep) {
            for (name, underway) in active.rows.iter_mut().filter(|(_, it)| it.unfunded.len() + it.unchosen.len() > 0) {
                underway.effects.requests.append(&mut underway.unfunded);
                underway.effects.choices.append(&mut underway.unchosen);
                self.stirred.insert((id.clone(), name.clone()));
            }
        }
        while !self.stirred.is_empty() {
            let (mut requests, mut choices) = (Vec::new(), Vec::new());
            for (id, name) in std::mem::take(&mut self.stirred) {
                let Some(active) = self.batches.get_mut(&id) else { continue };
                let Some(underway) = active.rows.get_mut(&name) else { continue };
                let lines = match (active.pipelines.as_ref(), underway.inputs.as_mut().map_err(|reason| &*reason)) {
                    (Ok(pipelines), Ok(inputs)) => {
                        let Underway { ref row, ref settings, ref answers, ref mut effects, ref mut run, .. } =
                            *underway;
                        let cx = Context {
                            batch: &id,
                            record: &active.batch.value,
                            row: &row.value,
                            pipelines,
                            tools: &self.scheduler.tools,
                            settings,
                            answers,
                            now: self.now,
                        };
                        let start = || {
                            let mut supplied = active.batch.value.spec.supplied.clone();
                            supplied.append(&mut inputs.supplied);
                            Run::new(
                                &pipelines.root,
                                name.clone(),
                                String::new(),
                                std::mem::take(&mut inputs.values),
                                &supplied,
                                &cx,
                                effects,
                            )
                        };
                        let ended = run.get_or_insert_with(start).advance(&cx, effects);
                        run.take_if(|_| ended).map(|run| run.into_lines(&cx))
                    }
                    (Err(reason), _) | (_, Err(reason)) => {
                        let (trace, problems) = (underway.row.value.trace(&id, &name), vec![Problem::anywhere(reason)]);
                        Some(vec![Line {
                            id: name.clone(),
                            status: Status::Failed,
                            trace,
                            problems,
                            ..Line::default()
                        }])
                    }
                };
                for decision in underway.effects.decisions.drain(..) {
                    self.commit.append(id.decisions(&name), &decision);
                    self.observed.decision(&decision, &underway.row.value.trace(&id, &decision.video), self.now);
                }
                if let Some(lines) = lines {
                    self.end_row(&id, &name, lines).await?;
                    continue;
                }
                let Effects { requests: jobs, choices: tools, .. } = &mut underway.effects;
                active.may_have_spent |= jobs.iter().any(|request| request.job.is_paid());
                requests.extend(jobs.drain(..).map(|request| (id.clone(), name.clone(), request)));
                choices.extend(tools.drain(..).map(|choosing| (id.clone(), name.clone(), choosing)));
                if !underway.pledges.ahead.is_empty() {
                    self.renew_pledges(&id, &name);
                }
            }
            self.request_jobs(requests).await?;
            self.choose(choices).await?;
        }
        Ok(())
    }

    async fn end_row(&mut self, id: &BatchId, name: &str, mut lines: Vec<Line>) -> Result<()> {
        let Some(active) = self.batches.get_mut(id) else { return Ok(()) };
        let Some(Underway { mut row, mut effects, own_jobs, .. }) = active.rows.remove(name) else { return Ok(()) };
        if active.may_have_spent {
            // What a row spent before it divided into videos goes with the first of them.
            let parent = lines.iter().all(|line| line.id != name).then_some(name);
            for (n, line) in lines.iter_mut().enumerate() {
                for video in [line.id.as_str()].into_iter().chain(parent.filter(|_| n == 0)) {
                    line.cost_usd = line.cost_usd
                        + self.scheduler.backends.store.amount(&Scope::Video(&id.0, video).spent()).await?;
                }
            }
        }
        active.rows_ended = true;
        // With nothing made or bought, the next run is free to choose again.
        if lines.iter().any(|line| line.status == Status::Ok || !line.cost_usd.is_zero()) {
            row.value.fixed.append(&mut effects.fixed);
        }
        let failed = lines.iter().any(|line| line.status != Status::Ok);
        if let Some(first) = lines.first_mut() {
            first.forecast = effects.forecast;
        }
        lines.iter().for_each(|line| self.observed.video(line, &row.value, (id, &active.batch.value), self.now));
        outbox::tell_of_videos(&lines, (id, &active.batch.value), self.now, &mut self.commit);
        self.commit.expect(id.row(name), Some(row.version));
        desk::record(id, name, &Row { lines, ..row.value }, false, &mut self.commit);
        for key in own_jobs.iter().filter(|key| self.dispatch.get(key).is_none()) {
            self.commit.delete(job::record(key)).unindex(id.loose(), key.as_str());
        }
        if failed {
            self.stop_waiting(|waiter| waiter.batch == *id && waiter.row == name);
        }
        Ok(())
    }
}
