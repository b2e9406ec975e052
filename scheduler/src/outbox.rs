//! The events that webhooks are still to be told of. Each is written in the same commit as what it tells.

use reelmill_shared::errand::Hold;
use reelmill_shared::money::Money;
use reelmill_shared::store::Commit;
use reelmill_shared::time::Moment;
use reelmill_shared::{Problem, hash};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::batch::Batch;
use crate::roster::Counts;
use crate::{BatchId, Line, Status};

/// An index of the letters, by when each is next to be sent.
pub(crate) const OUTBOX: &str = "outbox";

pub(crate) fn record(letter: &str) -> String {
    format!("{OUTBOX}/{letter}")
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Letter {
    pub url: String,
    pub batch: BatchId,
    /// None for a batch that has come to rest, until its videos have been counted.
    pub body: Option<String>,
    pub attempts: usize,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Event<'a> {
    #[serde(rename = "type")]
    kind: Kind,
    /// In ISO 8601.
    timestamp: String,
    data: Subject<'a>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) enum Kind {
    #[serde(rename = "video.finished")]
    VideoFinished,
    #[serde(rename = "batch.finished")]
    BatchFinished,
    #[serde(rename = "approval.waiting")]
    ApprovalWaiting,
}

#[derive(Serialize, JsonSchema)]
struct Subject<'a> {
    batch: &'a BatchId,
    name: &'a str,
    revision: u64,
    /// As the batch was submitted with.
    metadata: &'a Value,
    #[serde(flatten)]
    news: News<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum News<'a> {
    Video {
        video: &'a str,
        status: Status,
        files: Vec<Download>,
        problems: &'a [Problem],
        holds: &'a [Hold],
        cost_usd: Money,
        trace: &'a str,
    },
    Batch {
        videos: Counts,
        spent_usd: Money,
    },
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Download {
    name: String,
    /// On the scheduler.
    path: String,
}

pub(crate) fn body(kind: Kind, (id, batch): (&BatchId, &Batch), news: News, now: Moment) -> String {
    let timestamp = jiff::Timestamp::from_millisecond(now.0).unwrap_or_default().to_string();
    let data =
        Subject { batch: id, name: &batch.spec.name, revision: batch.revision, metadata: &batch.spec.metadata, news };
    json!(Event { kind, timestamp, data }).to_string()
}

/// Letters that are the same `about` have the same id, by which a receiver knows a repeat.
fn post(about: &Value, (id, batch): (&BatchId, &Batch), body: Option<String>, now: Moment, commit: &mut Commit) {
    let Some(url) = batch.webhook() else { return };
    let name = format!("msg_{}", &hash::of_values([&json!([id, batch.submitted, about])]).as_str()[..32]);
    let letter = Letter { url: url.to_owned(), batch: id.clone(), body, attempts: 0 };
    commit.put(record(&name), &letter).index(OUTBOX, name, now.0);
}

pub(crate) fn tell_of_videos(lines: &[Line], batch: (&BatchId, &Batch), now: Moment, commit: &mut Commit) {
    for line in lines.iter().filter(|_| batch.1.webhook().is_some()) {
        let Line { id, status, trace, problems, holds, cost_usd, package, .. } = line;
        let kind = match status {
            Status::Ok | Status::Failed => Kind::VideoFinished,
            Status::Waiting if holds.iter().any(|hold| hold.need.is_decision()) => Kind::ApprovalWaiting,
            Status::Waiting | Status::Cancelled => continue,
        };
        let files = line.videos().into_iter();
        let files = files.map(|(name, file)| Download { name, path: format!("/v1/files/{}/video.mp4", file.digest) });
        let (status, cost_usd, files) = (*status, *cost_usd, files.collect());
        let news = News::Video { video: id, status, files, problems, holds, cost_usd, trace };
        // A row that is opened again for one of its videos gives the others again as they were.
        let about = package.as_ref().map_or_else(|| json!([id, trace]), |package| json!([id, package]));
        post(&about, batch, Some(body(kind, batch, news, now)), now, commit);
    }
}

pub(crate) fn tell_of_rest(batch: (&BatchId, &Batch), now: Moment, commit: &mut Commit) {
    post(&commit.id.0.into(), batch, None, now, commit);
}
