//! A draft is a folder of uploaded files, in which a batch is checked, previewed and started as on the command line.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use reelmill_shared::money::Money;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::files::MOST_FILE_BYTES;
use super::{Api, Refusal, Reply, Shared, invalid};
use crate::BatchId;

const KEPT: Duration = Duration::from_secs(86_400);

/// What the command line would be told.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// The path of a film or a manifest, or the name of a pipeline.
    pub file: String,
    /// The path of a sheet with one video in each row.
    pub rows: Option<String>,
    /// Values for every row. One that starts with @ is read from that file.
    #[serde(default)]
    pub set: BTreeMap<String, String>,
    /// Such as `tiktok` or `1280x720`, in place of the film's own.
    #[serde(default)]
    pub profile: Vec<String>,
    /// `draft`, `standard` or `best`.
    pub quality: Option<String>,
    /// The batch's name. The same name resumes and revises it.
    pub batch: Option<String>,
    /// Make this many videos, and hold the rest for approval.
    pub sample: Option<u32>,
    /// The most that the batch may spend.
    pub budget_usd: Option<Money>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub rows: usize,
    pub videos: usize,
    /// Still to run.
    pub jobs: usize,
    pub stages: Vec<PlannedStage>,
    pub seconds: f64,
    pub slots: usize,
    pub cost_usd: Money,
    /// What `check` finds: each has a `message`, and its `sheet`, `row`, `columns`, `file` and `at`.
    pub problems: Vec<Value>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct PlannedStage {
    pub stage: String,
    pub jobs: usize,
    /// Asked for by an earlier row too.
    pub shared: usize,
    pub cached: usize,
    pub to_run: usize,
    pub core_seconds: f64,
    /// The most that the jobs to run can cost, or for those whose input is not known yet, what such a call usually does.
    pub cost_usd: Money,
}

#[derive(Serialize, JsonSchema)]
pub struct Preview {
    pub sheets: Vec<Sheet>,
}

#[derive(Serialize, JsonSchema)]
pub struct Sheet {
    pub id: String,
    /// Why it was chosen, or why it has no image.
    pub reason: Option<String>,
    /// A JPEG, as a `data:` URL.
    pub image: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Started {
    pub batch: BatchId,
    pub name: String,
    pub rows: u64,
}

#[derive(Serialize, JsonSchema)]
pub struct Pipelines {
    /// Each has a `name`, a `description`, a `stability` and `inputs`.
    pub pipelines: Vec<Value>,
}

/// Reads a draft's films and sheets, and nothing outside its folder. An error is for the user.
#[async_trait]
pub trait Clerk: Send + Sync {
    fn pipelines(&self) -> Pipelines;
    async fn plan(&self, order: &Order, folder: &std::path::Path) -> Result<Plan, String>;
    async fn preview(&self, order: &Order, folder: &std::path::Path) -> Result<Preview, String>;
    async fn start(&self, order: &Order, folder: &std::path::Path) -> Result<Started, String>;
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Draft {
    id: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Place {
    /// Inside the draft, with `/` between folders. No part may start with a dot.
    path: String,
}

fn plain(path: &str) -> Reply<&str> {
    let is_plain = |part: &str| (1..=255).contains(&part.len()) && !part.starts_with('.');
    match path.len() <= 1000 && path.split('/').all(is_plain) && !path.contains(|c: char| c.is_control() || c == '\\') {
        true => Ok(path),
        false => Err(invalid(format!("`{path}` is not a path inside the draft; write it like media/photo.jpg"))),
    }
}

impl Api {
    /// Using a draft keeps it for another day.
    fn draft(&self, id: &str) -> Reply<PathBuf> {
        let folder = Some(self.scratch.join("drafts").join(id)).filter(|_| id.bytes().all(|it| it.is_ascii_hexdigit()));
        let renew = |folder: &PathBuf| std::fs::File::open(folder)?.set_modified(std::time::SystemTime::now());
        folder.filter(|folder| !id.is_empty() && renew(folder).is_ok()).ok_or_else(|| {
            let message = "there is no such draft, or the scheduler has restarted; upload the files to a new one";
            Refusal(StatusCode::NOT_FOUND, message.to_owned())
        })
    }

    fn ordered(&self, id: &str, mut order: Order) -> Reply<(Order, PathBuf)> {
        let folder = self.draft(id)?;
        let paths = [&order.file].into_iter().chain(&order.rows).map(|path| plain(path));
        let name = paths.collect::<Reply<Vec<_>>>()?.join(" + ");
        order.batch.get_or_insert(format!("{name} ({id})"));
        Ok((order, folder))
    }
}

pub(super) async fn create(State(api): Shared) -> Reply<Json<Draft>> {
    let (drafts, id) = (api.scratch.join("drafts"), format!("{:016x}", fastrand::u64(..)));
    tokio::fs::create_dir_all(drafts.join(&id)).await?;
    tokio::task::spawn_blocking(move || {
        let age = |entry: &std::fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let old = drafts.read_dir().into_iter().flatten().flatten().filter(|entry| age(entry) > Some(KEPT));
        old.for_each(|entry| drop(std::fs::remove_dir_all(entry.path())));
    });
    Ok(Json(Draft { id }))
}

pub(super) async fn upload(
    State(api): Shared,
    Path(id): Path<String>,
    Query(Place { path }): Query<Place>,
    headers: HeaderMap,
    body: Body,
) -> Reply<StatusCode> {
    let target = api.draft(&id)?.join(plain(&path)?);
    let file = api.spool(&headers, body, MOST_FILE_BYTES).await?;
    let placed = target.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| Ok(file.persist(&target)?));
    placed.map_err(|error| invalid(format!("`{path}` cannot be a file of this draft ({error}); rename it")))?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn remove(State(api): Shared, Path(id): Path<String>) -> Reply<StatusCode> {
    tokio::fs::remove_dir_all(api.draft(&id)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn pipelines(State(api): Shared) -> Json<Pipelines> {
    Json(api.clerk.pipelines())
}

pub(super) async fn plan(State(api): Shared, Path(id): Path<String>, Json(order): Json<Order>) -> Reply<Json<Plan>> {
    let (order, folder) = api.ordered(&id, order)?;
    api.clerk.plan(&order, &folder).await.map(Json).map_err(invalid)
}

pub(super) async fn preview(
    State(api): Shared,
    Path(id): Path<String>,
    Json(order): Json<Order>,
) -> Reply<Json<Preview>> {
    let (order, folder) = api.ordered(&id, order)?;
    api.clerk.preview(&order, &folder).await.map(Json).map_err(invalid)
}

pub(super) async fn start(
    State(api): Shared,
    Path(id): Path<String>,
    Json(order): Json<Order>,
) -> Reply<Json<Started>> {
    let (order, folder) = api.ordered(&id, order)?;
    api.clerk.start(&order, &folder).await.map(Json).map_err(invalid)
}
