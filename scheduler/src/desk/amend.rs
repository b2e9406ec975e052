//! What a person can do to the rows of a batch that has been submitted.

use std::collections::{BTreeMap, BTreeSet};

use reelmill_shared::errand::Need;
use reelmill_shared::ledger::{self, Entry, Standing};
use reelmill_shared::money::Money;
use reelmill_shared::store::Commit;
use reelmill_shared::{Digest, Problem};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CHUNK, Desk, DeskError, Result, members, record, wake};
use crate::batch::{Batch, Reroll, Row, SAMPLE};
use crate::{BatchId, Choice, Decision, Line, Status};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Ends rows that are open or waiting. Their jobs stop unless another row needs them.
    Cancel,
    /// Opens rows again, and lets their `unknown` calls be paid for a second time.
    Retry,
    Approve,
    /// Ends rows that wait for approval.
    Reject,
    /// Has what providers made for some videos made anew.
    Reroll,
    /// Gives a director stage its draft, or replaces the one that waits for approval.
    Answer,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Amendment {
    /// Rows, or videos of theirs. With none, every row that the verb suits.
    pub rows: Vec<String>,
    /// With `approve`: the batch's new total.
    pub budget_usd: Option<Money>,
    /// With `approve`: only checkpoints and samples, and no paid tool or costly call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_spending: bool,
    /// With `reject`: why. With `reroll`: what the director of `stage` is to change.
    pub note: Option<String>,
    /// With `reroll` or `answer`: only this stage.
    pub stage: Option<String>,
    /// With `reroll`: only this scene, counted from one.
    pub scene: Option<usize>,
    /// With `answer`: the draft.
    pub artifact: Option<Value>,
}

/// One amendment as it goes through the rows.
struct Amending<'a> {
    id: &'a BatchId,
    verb: Verb,
    details: &'a Amendment,
    /// What `artifact` answers.
    asked: Option<Digest>,
    now: reelmill_shared::time::Moment,
}

impl Amending<'_> {
    /// The row as it becomes, if it is one to change. `videos` are those of it that were named.
    fn row(&self, row: &Row, name: &str, videos: &[&String], batch: &mut Batch) -> Option<Row> {
        let is_named =
            |line: &&Line| videos.is_empty() || videos.iter().any(|video| *video == name || **video == line.id);
        let holds =
            || row.lines.iter().filter(is_named).flat_map(|line| line.holds.iter().map(move |hold| (line, &hold.need)));
        let awaits_approval = || holds().any(|(_, need)| matches!(need, Need::Approval { .. }));
        let opened = Row { opened: self.now, lines: Vec::new(), ..row.clone() };
        // A row that the submitter refused has nothing that could run.
        let can_run = row.lines.iter().all(|line| line.status != Status::Failed || line.stage.is_some());
        // What is made anew has not been seen, so it stops at its gates again.
        let unseen =
            |row: Row| Row { grants: row.grants.into_iter().filter(|it| !Batch::is_gate(&it.0)).collect(), ..row };
        let ended = |reason: String| {
            let (id, trace, problems) = (name.to_owned(), row.trace(self.id, name), vec![Problem::anywhere(reason)]);
            let is_ended = |line: &&Line| line.status == Status::Waiting && is_named(line);
            let end = |line: &Line| match is_ended(&line) {
                true => Line {
                    status: Status::Cancelled,
                    problems: problems.clone(),
                    holds: Vec::new(),
                    questions: Vec::new(),
                    ..line.clone()
                },
                false => line.clone(),
            };
            let lines = row.lines.iter().map(end).collect::<Vec<_>>();
            let whole = Line { id, status: Status::Cancelled, trace, problems: problems.clone(), ..Line::default() };
            Row { lines: if lines.is_empty() { vec![whole] } else { lines }, ..row.clone() }
        };
        match self.verb {
            Verb::Cancel => (row.lines.is_empty()
                || row.lines.iter().filter(is_named).any(|line| line.status == Status::Waiting))
            .then(|| ended("cancelled; `reelmill retry` or another run makes it".to_owned())),
            Verb::Reject => awaits_approval().then(|| {
                let note = self.details.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
                ended(format!("rejected{note}; edit or reroll it, and run it again"))
            }),
            Verb::Retry => {
                (!row.lines.is_empty() && (!videos.is_empty() || !row.is_made()) && can_run).then_some(opened)
            }
            Verb::Reroll => can_run.then(|| {
                let reroll = |video: Option<&String>| Reroll {
                    video: video.filter(|it| *it != name).cloned(),
                    stage: self.details.stage.clone(),
                    scene: self.details.scene,
                    note: self.details.note.clone(),
                };
                let rerolls = if videos.is_empty() {
                    vec![reroll(None)]
                } else {
                    videos.iter().map(|video| reroll(Some(video))).collect()
                };
                batch.grants.retain(|grant, _| !Batch::is_gate(grant));
                let mut row = unseen(Row { rerolls: [row.rerolls.clone(), rerolls].concat(), ..opened });
                row.fixed.retain(|place, _| place.split('@').next() != self.details.stage.as_deref());
                row
            }),
            Verb::Answer => {
                let mut row = opened;
                row.answers.insert(self.asked.clone()?, self.details.artifact.clone()?);
                Some(row)
            }
            Verb::Approve => {
                let (mut row, mut has_granted) = (opened, false);
                for (line, need) in holds() {
                    let Need::Approval { grant, usd } = need else { continue };
                    if self.details.no_spending && Batch::is_spending(grant) {
                        continue;
                    }
                    has_granted = true;
                    let raise = |known: &mut Money| *known = (*known).max(*usd);
                    raise(row.grants.entry(format!("{grant}@{}", line.id)).or_default());
                    if videos.is_empty() && grant != SAMPLE {
                        raise(batch.grants.entry(grant.clone()).or_default());
                    }
                }
                let awaits_money = self.details.budget_usd.is_some() && holds().any(|(_, need)| *need == Need::Budget);
                (has_granted || awaits_money).then_some(row)
            }
        }
    }
}

impl Desk {
    /// Returns how many rows it changed.
    pub async fn amend(&self, id: &BatchId, verb: Verb, details: &Amendment) -> Result<u64> {
        let Amendment { rows, budget_usd, no_spending, note, stage, scene, artifact } = details;
        let misplaced = ((budget_usd.is_some() || *no_spending) && verb != Verb::Approve)
            || (budget_usd.is_some() && *no_spending)
            || (note.is_some() && verb != Verb::Reject && (verb != Verb::Reroll || stage.is_none() || scene.is_some()))
            || (stage.is_some() && verb != Verb::Reroll && verb != Verb::Answer)
            || (scene.is_some() && verb != Verb::Reroll)
            || artifact.is_some() != (verb == Verb::Answer);
        if misplaced {
            return Err(DeskError::Invalid(
                "approve takes `budget_usd` or `no_spending`; reject a `note`; reroll a `scene` or a `stage`, and with a `stage` a `note`; \
                 and answer needs an `artifact`".to_owned(),
            ));
        }
        if !self.batch(id).await?.value.sealed {
            let message = "the batch's rows are still arriving; try again when they are in, or submit it again";
            return Err(DeskError::Invalid(message.to_owned()));
        }
        let mut named: BTreeMap<String, Vec<&String>> = BTreeMap::new();
        for video in rows {
            named.entry(self.row_of(id, video).await?.to_owned()).or_default().push(video);
        }
        let mut asked = None;
        if let Some(draft) = artifact {
            let (row, question) = self.answered(id, rows, stage.as_deref(), draft).await?;
            (named, asked) = ([(row, Vec::new())].into(), Some(question));
        }
        let all =
            if named.is_empty() { members(&*self.store, &id.rows()).await? } else { named.keys().cloned().collect() };
        let (amending, mut changed) = (Amending { id, verb, details, asked, now: self.store.now() }, 0);
        for names in all.chunks(CHUNK) {
            changed += loop {
                let mut batch = self.batch(id).await?;
                let keys: Vec<String> = names.iter().map(|name| id.row(name)).collect();
                let (mut commit, mut count, mut unknown) = (Commit::default(), 0, BTreeSet::new());
                for (name, stored) in names.iter().zip(self.store.get_all::<Row>(&keys).await?) {
                    let Some(stored) = stored.filter(|stored| stored.value.revision == batch.value.revision) else {
                        continue;
                    };
                    let videos = named.get(name).map_or(&[][..], Vec::as_slice);
                    if verb == Verb::Reroll && !self.has_rerollable(id, name, details).await? {
                        continue;
                    }
                    let Some(mut row) = amending.row(&stored.value, name, videos, &mut batch.value) else { continue };
                    for line in &mut row.lines {
                        line.cost_usd = self.store.amount(&ledger::Scope::Video(&id.0, &line.id).spent()).await?;
                    }
                    let holds = stored.value.lines.iter().flat_map(|line| &line.holds).filter(|_| verb == Verb::Retry);
                    unknown.extend(holds.filter_map(|hold| {
                        if let Need::Unknown { call } = &hold.need { Some(call.clone()) } else { None }
                    }));
                    let decision = Decision {
                        at: amending.now,
                        video: name.clone(),
                        stage: String::new(),
                        job: None,
                        choice: Choice::Amended { verb },
                    };
                    commit.expect(id.row(name), Some(stored.version)).append(id.decisions(name), &decision);
                    record(id, name, &row, true, &mut commit);
                    count += 1;
                }
                for call in unknown {
                    if let Some(before) = self.store.call(&call).await?.filter(|it| it.value.state == Standing::Unknown)
                    {
                        Entry { state: Standing::WrittenOff, ..before.value.clone() }.write(
                            &call,
                            Some(&before),
                            None,
                            &mut commit,
                        );
                    }
                }
                if let Some(total) = *budget_usd {
                    (batch.value.total, batch.value.rules.budget.total_usd) = (Some(total), total);
                    commit.put(ledger::budget_record(&id.0), &batch.value.rules.budget);
                }
                // A new version of the batch makes the scheduler look at its rows afresh.
                commit.replace(id.record(), Some(batch.version), &batch.value);
                if (count == 0 && budget_usd.is_none()) || self.store.apply(wake(id, &batch.value, &mut commit)).await?
                {
                    break count;
                }
            };
        }
        Ok(changed)
    }

    /// Whether the row has called a provider, in the stage that is named if one is, or that stage had a director.
    async fn has_rerollable(&self, id: &BatchId, row: &str, details: &Amendment) -> Result<bool> {
        let reroll = Reroll { video: None, stage: details.stage.clone(), scene: details.scene, note: None };
        let decisions: Vec<Decision> = self.store.entries(&id.decisions(row), 0, usize::MAX).await?;
        let is_covered = |it: &Decision| match (&it.choice, it.choice.errand()) {
            (Choice::Directed { .. }, _) => {
                reroll.stage.is_some() && reroll.covers(&it.video, &it.stage, &Default::default())
            }
            (_, call) => {
                details.note.is_none() && call.is_some_and(|call| reroll.covers(&it.video, &it.stage, &call.about))
            }
        };
        Ok(decisions.iter().any(is_covered))
    }
}
