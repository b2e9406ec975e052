//! Following a batch, and acting on it.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};

use super::{Api, Reply, Shared, invalid};
use crate::batch::BATCHES;
use crate::desk::{MOST_QUESTIONS, members};
use crate::roster::Counts;
use crate::{Amendment, Assignment, Audit, BatchId, Decision, DeskError, RowResult, Summary, Verb};

const LONGEST_WAIT_MS: u64 = 30_000;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub struct Results {
    pub results: Vec<RowResult>,
    pub batch: Summary,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub struct Amended {
    pub rows: u64,
}

#[derive(Serialize, schemars::JsonSchema)]
pub(super) struct Overview {
    #[serde(flatten)]
    summary: Summary,
    videos: Counts,
    /// At the pace of the last two minutes.
    seconds_left: Option<f64>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub(super) struct Batches {
    /// On all pages.
    total: usize,
    batches: Vec<Overview>,
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Page {
    #[serde(default)]
    skip: u32,
    /// With none, all are listed.
    limit: Option<u32>,
}

impl Api {
    async fn overview(&self, id: &BatchId) -> Result<Overview, DeskError> {
        let (summary, roster) = self.rosters.of(&self.desk, id).await?;
        Ok(Overview { summary, videos: roster.counts(), seconds_left: roster.seconds_left() })
    }
}

pub(super) async fn list(State(api): Shared, Query(page): Query<Page>) -> Reply<Json<Batches>> {
    let (ids, mut batches) = (members(&*api.backends.store, BATCHES).await?, Vec::new());
    for id in ids.iter().rev().skip(page.skip as usize).take(page.limit.unwrap_or(u32::MAX) as usize) {
        match api.overview(&BatchId(id.clone())).await {
            Err(DeskError::Unknown(_)) => {}
            overview => batches.push(overview?),
        }
    }
    Ok(Json(Batches { total: ids.len(), batches }))
}

pub(super) async fn summary(State(api): Shared, Path(id): Path<BatchId>) -> Reply<Json<Overview>> {
    Ok(Json(api.overview(&id).await?))
}

pub(super) async fn remove(State(api): Shared, Path(id): Path<BatchId>) -> Reply<StatusCode> {
    api.desk.remove(&id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub(super) struct Following {
    skip: u32,
    /// How long to wait for a result if there is none yet. More than 30,000 counts as that.
    wait_ms: u64,
}

pub(super) async fn results(
    State(api): Shared,
    Path(id): Path<BatchId>,
    Query(page): Query<Following>,
) -> Reply<Json<Results>> {
    let (results, batch) =
        api.desk.results(&id, page.skip.into(), Duration::from_millis(page.wait_ms.min(LONGEST_WAIT_MS))).await?;
    Ok(Json(Results { results, batch }))
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Explained {
    video: String,
}

pub(super) async fn decisions(
    State(api): Shared,
    Path(id): Path<BatchId>,
    Query(query): Query<Explained>,
) -> Reply<Json<Vec<Decision>>> {
    Ok(Json(api.desk.decisions(&id, &query.video).await?))
}

pub(super) async fn amend(State(api): Shared, id: BatchId, verb: Verb, body: Bytes) -> Reply<Json<Amended>> {
    let details = if body.is_empty() { Ok(Amendment::default()) } else { serde_json::from_slice(&body) };
    let details = details.map_err(|error| invalid(format!("{error}; send no body, or {{\"rows\": [\"ID\"]}}")))?;
    Ok(Json(Amended { rows: api.desk.amend(&id, verb, &details).await? }))
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Asked {
    video: Option<String>,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub struct Questions {
    pub questions: Vec<Assignment>,
}

pub(super) async fn questions(
    State(api): Shared,
    Path(id): Path<BatchId>,
    Query(query): Query<Asked>,
) -> Reply<Json<Questions>> {
    let mut videos = Vec::from_iter(query.video);
    if videos.is_empty() {
        let (_, roster) = api.rosters.of(&api.desk, &id).await?;
        let rows = roster.videos().filter(|(_, video)| video.has_questions).map(|(row, _)| row.to_string());
        videos = rows.take(MOST_QUESTIONS).collect();
        videos.dedup();
    }
    let questions = if videos.is_empty() { Vec::new() } else { api.desk.assignments(&id, &videos).await? };
    Ok(Json(Questions { questions }))
}

#[derive(Deserialize, schemars::JsonSchema)]
pub(super) struct Audited {
    batch: Option<BatchId>,
}

pub(super) async fn audit(State(api): Shared, Query(query): Query<Audited>) -> Reply<Json<Audit>> {
    Ok(Json(api.desk.audit(query.batch.as_ref()).await?))
}
