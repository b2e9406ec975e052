//! Where each video of a batch stands. It is kept in memory and follows the log of results, so that a page of a large
//! batch is found without reading its rows.

mod cause;

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use reelmill_shared::Problem;
use reelmill_shared::errand::{Hold, Need};
use reelmill_shared::time::Moment;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tokio::sync::OwnedMutexGuard;

use crate::batch::{BATCHES, SAMPLE, UNFINISHED};
use crate::desk::{CHUNK, members};
use crate::{BatchId, Desk, DeskError, Status, Summary};

const FOLLOWED_EVERY: Duration = Duration::from_secs(1);
/// The time left follows from the pace over this many of those looks.
const LOOKS_IN_PACE: usize = 120;

/// A [`Status`], or that there is none yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Open,
    Ok,
    Waiting,
    Failed,
    Cancelled,
}

impl From<Status> for Phase {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Ok,
            Status::Waiting => Self::Waiting,
            Status::Failed => Self::Failed,
            Status::Cancelled => Self::Cancelled,
        }
    }
}

/// An open row counts as one video, since it is not known yet how many it will make.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub(crate) struct Counts {
    open: u64,
    ok: u64,
    waiting: u64,
    failed: u64,
    cancelled: u64,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Cause {
    status: Phase,
    cause: Arc<str>,
    videos: u64,
}

pub(crate) struct Video {
    pub id: Arc<str>,
    pub phase: Phase,
    pub cause: Option<Arc<str>>,
    pub has_questions: bool,
    pub awaits_a_person: bool,
    pub awaits_sample: bool,
}

/// What is needed of an entry in the log.
#[derive(Deserialize)]
struct Entry {
    id: String,
    lines: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    id: String,
    status: Status,
    #[serde(default)]
    problems: Vec<Problem>,
    #[serde(default)]
    holds: Vec<Hold>,
    #[serde(default)]
    questions: Vec<IgnoredAny>,
}

#[derive(Default)]
pub(crate) struct Roster {
    submission: (u64, Moment),
    /// It has every row of that submission, and none of an earlier one.
    is_whole: bool,
    next_position: i64,
    entries_read: u64,
    /// In the sheet's order.
    rows: Vec<(Arc<str>, Box<[Video]>)>,
    places: HashMap<Arc<str>, usize>,
    counts: HashMap<(Phase, Option<Arc<str>>), u64>,
    /// The rows that were open at each look.
    pace: VecDeque<(Moment, u64)>,
}

impl Video {
    fn open(id: Arc<str>) -> Self {
        Self { id, phase: Phase::Open, cause: None, has_questions: false, awaits_a_person: false, awaits_sample: false }
    }

    fn of(line: Outcome, row: &Arc<str>) -> Self {
        let needs = || line.holds.iter().map(|hold| &hold.need);
        Self {
            id: if *line.id == **row { row.clone() } else { line.id.as_str().into() },
            phase: line.status.into(),
            cause: cause::of(&line.holds, &line.problems).map(Arc::from),
            has_questions: !line.questions.is_empty(),
            awaits_a_person: needs().any(Need::is_decision),
            awaits_sample: needs().any(|need| matches!(need, Need::Approval { grant, .. } if grant == SAMPLE)),
        }
    }
}

impl Roster {
    /// Each with its row.
    pub fn videos(&self) -> impl Iterator<Item = (&Arc<str>, &Video)> {
        self.rows.iter().flat_map(|(row, videos)| videos.iter().map(move |video| (row, video)))
    }

    pub fn count(&self, is_wanted: impl Fn(Phase, Option<&str>) -> bool) -> u64 {
        self.counts.iter().filter(|((phase, cause), _)| is_wanted(*phase, cause.as_deref())).map(|it| it.1).sum()
    }

    pub fn counts(&self) -> Counts {
        let [open, ok, waiting, failed, cancelled] =
            [Phase::Open, Phase::Ok, Phase::Waiting, Phase::Failed, Phase::Cancelled]
                .map(|wanted| self.count(|phase, _| phase == wanted));
        Counts { open, ok, waiting, failed, cancelled }
    }

    /// The commonest first.
    pub fn causes(&self, most: usize) -> Vec<Cause> {
        let cause = |((status, cause), videos): (&(Phase, Option<Arc<str>>), &u64)| {
            Some(Cause { status: *status, cause: cause.clone()?, videos: *videos })
        };
        let mut causes: Vec<Cause> = self.counts.iter().filter_map(cause).collect();
        causes.sort_unstable_by(|a, b| (b.videos, &a.cause).cmp(&(a.videos, &b.cause)));
        causes.truncate(most);
        causes
    }

    pub fn seconds_left(&self) -> Option<f64> {
        let (&(then, before), &(now, open)) = self.pace.front().zip(self.pace.back())?;
        (0 < open && open < before).then(|| ((now - then).as_secs_f64() * open as f64 / (before - open) as f64).ceil())
    }

    fn set(&mut self, place: usize, mut videos: Box<[Video]>) {
        for video in &mut videos {
            let known = self.counts.entry((video.phase, video.cause.take()));
            // Videos that have the same cause share its text.
            video.cause.clone_from(&known.key().1);
            *known.or_default() += 1;
        }
        for Video { phase, cause, .. } in std::mem::replace(&mut self.rows[place].1, videos) {
            let key = (phase, cause);
            if let Some(count) = self.counts.remove(&key).filter(|count| *count > 1) {
                self.counts.insert(key, count - 1);
            }
        }
    }

    async fn catch_up(&mut self, desk: &Desk, batch: &mut Summary) -> reelmill_shared::Result<()> {
        let (store, id, submission) = (&desk.store, &batch.id.clone(), (batch.revision, batch.submitted));
        if self.submission != submission || self.entries_read > batch.results {
            *self = Self { submission, ..Self::default() };
        }
        if !self.is_whole {
            let is_whole = batch.sealed && store.count(&id.rows()).await? == batch.rows;
            // Until now the index also had the last revision's rows, in their old order.
            if is_whole && batch.revision > 1 {
                *self = Self { submission, ..Self::default() };
            }
            while let rows = store.range(&id.rows(), self.next_position, 4 * CHUNK).await?
                && let Some((_, last)) = rows.last()
            {
                self.next_position = last + 1;
                for row in rows.into_iter().map(|(row, _)| Arc::<str>::from(row)) {
                    if *self.places.entry(row.clone()).or_insert(self.rows.len()) == self.rows.len() {
                        self.rows.push((row.clone(), Box::default()));
                        self.set(self.rows.len() - 1, [Video::open(row)].into());
                    }
                }
            }
            self.is_whole = is_whole;
        }
        while let unread @ 1.. = (batch.results - self.entries_read).min(CHUNK as u64) as usize
            && let entries = store.entries::<Entry>(&id.results(), self.entries_read, unread).await?
            && !entries.is_empty()
        {
            self.entries_read += entries.len() as u64;
            for Entry { id, lines } in entries {
                let Some((row, &place)) = self.places.get_key_value(&*id) else { continue };
                let open = lines.is_empty().then(|| Video::open(row.clone()));
                let videos = lines.into_iter().map(|line| Video::of(line, row)).chain(open).collect();
                self.set(place, videos);
            }
        }
        batch.rows_open = match self.is_whole {
            true => self.count(|phase, _| phase == Phase::Open),
            false => store.count(&id.open()).await?,
        };
        self.keep_pace(store.now(), batch.rows_open);
        Ok(())
    }

    fn keep_pace(&mut self, now: Moment, open: u64) {
        if self.pace.back().is_some_and(|(_, before)| open > *before) {
            self.pace.clear();
        }
        if self.pace.back().is_none_or(|(then, _)| open == 0 || now - *then >= FOLLOWED_EVERY) {
            self.pace.push_back((now, open));
            self.pace.drain(..self.pace.len().saturating_sub(LOOKS_IN_PACE));
        }
    }
}

#[derive(Default)]
pub struct Rosters(Mutex<HashMap<BatchId, Arc<tokio::sync::Mutex<Roster>>>>);

impl Rosters {
    pub(crate) async fn of(&self, desk: &Desk, id: &BatchId) -> Result<(Summary, OwnedMutexGuard<Roster>), DeskError> {
        let mut summary = desk.uncounted(id).await?;
        let roster = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(id.clone()).or_default().clone();
        let mut roster = roster.lock_owned().await;
        // Another request may have read further while this one waited.
        if roster.entries_read > summary.results || roster.submission.0 > summary.revision {
            summary = desk.uncounted(id).await?;
        }
        roster.catch_up(desk, &mut summary).await?;
        Ok((summary, roster))
    }

    /// Reads ahead of the requests: every batch once a minute, and in between those that are under way.
    pub(crate) async fn follow(&self, desk: &Desk) {
        let mut unended = HashSet::new();
        for look in (0..60).cycle() {
            // Whoever asks while the store is away is told so.
            if let Ok(ids) = members(&*desk.store, if look == 0 { BATCHES } else { UNFINISHED }).await {
                let mut unread: Vec<BatchId> = ids.into_iter().map(BatchId).collect();
                if look == 0 {
                    let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
                    let stored: HashSet<&BatchId> = unread.iter().collect();
                    known.retain(|id, _| stored.contains(id));
                    unread.retain(|id| !known.contains_key(id));
                }
                // One that has ended since the last look has its last results still to be read.
                let ended: Vec<BatchId> = unended.drain().filter(|id| !unread.contains(id)).collect();
                for id in ended.into_iter().chain(unread.into_iter().rev()) {
                    if self.of(desk, &id).await.is_ok_and(|(batch, _)| batch.rows_open > 0 || !batch.sealed) {
                        unended.insert(id);
                    }
                }
            }
            tokio::time::sleep(FOLLOWED_EVERY).await;
        }
    }
}
