//! A batch's videos, a page at a time.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use regex::RegexBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Api, Reply, Shared, invalid};
use crate::batch::Row;
use crate::roster::{Cause, Phase};
use crate::{BatchId, Line};

const MOST_ON_A_PAGE: u8 = 200;
const MOST_CAUSES: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Filter {
    status: Option<Phase>,
    /// A part of the id, in any letter case.
    search: String,
    /// One of `causes`.
    cause: Option<String>,
    skip: u32,
    #[schemars(range(max = MOST_ON_A_PAGE))]
    limit: u8,
}

impl Default for Filter {
    fn default() -> Self {
        Self { status: None, search: String::new(), cause: None, skip: 0, limit: 60 }
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Videos {
    /// How many match, on all pages.
    total: u64,
    videos: Vec<Video>,
    /// Why videos of the whole batch are not made: the 50 commonest causes.
    causes: Vec<Cause>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Video {
    id: Arc<str>,
    /// The row that makes it.
    row: Arc<str>,
    status: Phase,
    /// None while it is open.
    line: Option<Line>,
}

impl Api {
    /// Each is named by its row and its own id.
    pub(super) async fn lines(&self, id: &BatchId, named: &[(Arc<str>, Arc<str>)]) -> Reply<Vec<Option<Line>>> {
        let keys: Vec<String> = named.iter().map(|(row, _)| id.row(row)).collect();
        let rows = self.backends.store.get_all::<Row>(&keys).await?.into_iter().zip(named);
        Ok(rows.map(|(row, (_, video))| row?.value.lines.into_iter().find(|line| *line.id == **video)).collect())
    }

    async fn videos(&self, id: &BatchId, named: Vec<(Arc<str>, Arc<str>)>) -> Reply<Vec<Video>> {
        let status = |line: &Option<Line>| line.as_ref().map_or(Phase::Open, |line| line.status.into());
        let lines = self.lines(id, &named).await?.into_iter().zip(named);
        Ok(lines.map(|(line, (row, id))| Video { id, row, status: status(&line), line }).collect())
    }
}

pub(super) async fn list(
    State(api): Shared,
    Path(id): Path<BatchId>,
    Query(filter): Query<Filter>,
) -> Reply<Json<Videos>> {
    if filter.limit > MOST_ON_A_PAGE {
        return Err(invalid(format!("`limit` is at most {MOST_ON_A_PAGE}; use `skip` for the rest")));
    }
    let search = Some(filter.search.trim()).filter(|part| !part.is_empty());
    let search = search.map(|part| RegexBuilder::new(&regex::escape(part)).case_insensitive(true).build()).transpose();
    let search = search.map_err(|_| invalid("`search` is longer than any id; shorten it"))?;
    let (total, named, causes) = {
        let (_, roster) = api.rosters.of(&api.desk, &id).await?;
        let is_wanted = |phase: Phase, cause: Option<&str>| {
            filter.status.is_none_or(|it| it == phase) && filter.cause.as_deref().is_none_or(|it| Some(it) == cause)
        };
        let matching = || {
            let videos = roster.videos().filter(|(_, video)| is_wanted(video.phase, video.cause.as_deref()));
            videos.filter(|(_, video)| search.as_ref().is_none_or(|search| search.is_match(&video.id)))
        };
        let total = if search.is_none() { roster.count(is_wanted) } else { matching().count() as u64 };
        let page = matching().take(total as usize).skip(filter.skip as usize).take(filter.limit.into());
        (total, page.map(|(row, video)| (row.clone(), video.id.clone())).collect(), roster.causes(MOST_CAUSES))
    };
    Ok(Json(Videos { total, videos: api.videos(&id, named).await?, causes }))
}

pub(super) async fn one(State(api): Shared, Path((id, video)): Path<(BatchId, String)>) -> Reply<Json<Video>> {
    let row = api.desk.row_of(&id, &video).await?;
    let lines = api.backends.store.get::<Row>(id.row(row)).await?.map(|row| row.value.lines).unwrap_or_default();
    let (is_open, line) = (lines.is_empty(), lines.into_iter().find(|line| line.id == video));
    let status = line.as_ref().map(|line| line.status.into()).or(is_open.then_some(Phase::Open));
    let status = status.ok_or_else(|| crate::desk::no_video(&video))?;
    Ok(Json(Video { id: video.as_str().into(), row: row.into(), status, line }))
}
