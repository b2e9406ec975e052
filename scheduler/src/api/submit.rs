//! A submission is JSON Lines: the batch's [`Spec`], then a [`NewRow`] on each line. All of it is checked before any
//! is entered, and it is read from a scratch file, so its size does not show in memory.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use reelmill_shared::store::Commit;
use reelmill_shared::{Digest, FileRef, hash};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Api, Refusal, Reply, Shared, invalid};
use crate::desk::CHUNK;
use crate::gc::SUBMISSIONS;
use crate::{BatchId, NewRow, RowInputs, Spec};

const MOST_BYTES: u64 = 8 << 30;
const MOST_LINE_BYTES: u64 = 64 << 20;
const MOST_ROWS: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Accepted {
    pub id: BatchId,
    pub revision: u64,
}

struct Lines {
    reader: BufReader<File>,
    number: usize,
    /// Bytes read since it was last set to zero.
    bytes: usize,
}

impl Lines {
    fn open(path: &Path) -> Reply<(Spec, Self)> {
        let mut lines = Self { reader: BufReader::with_capacity(1 << 16, File::open(path)?), number: 0, bytes: 0 };
        Ok((
            lines
                .next()?
                .ok_or_else(|| invalid("the submission is empty; send the batch on line 1, then a row on each line"))?,
            lines,
        ))
    }

    fn wrong(&self, cause: impl std::fmt::Display) -> Refusal {
        invalid(format!("line {} of the submission: {cause}", self.number))
    }

    fn next<T: DeserializeOwned>(&mut self) -> Reply<Option<T>> {
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            self.number += 1;
            match self.reader.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)? {
                0 => return Ok(None),
                bytes if bytes as u64 == MOST_LINE_BYTES => return Err(self.wrong("is over the limit of 64 MB")),
                bytes => self.bytes += bytes,
            }
        }
        serde_json::from_slice(&line).map(Some).map_err(|error| self.wrong(error))
    }

    /// As many rows as make one commit.
    fn rows(&mut self) -> Reply<Vec<NewRow>> {
        let mut rows = Vec::new();
        self.bytes = 0;
        while rows.len() < CHUNK && self.bytes < 4 << 20 {
            let Some(row) = self.next()? else { break };
            rows.push(row);
        }
        Ok(rows)
    }
}

/// Adds the files in `value` to `files`. A `$file` that is not a hash is a path, which nobody here may open.
fn gather(value: &Value, files: &mut HashSet<FileRef>) -> Result<(), &'static str> {
    match value {
        Value::Object(map) if map.contains_key(FileRef::KEY) => {
            files.insert(FileRef::of(value).ok_or("a `$file` must be the hash of a file that was uploaded")?);
            Ok(())
        }
        Value::Object(map) => map.values().try_for_each(|item| gather(item, files)),
        Value::Array(items) => items.iter().try_for_each(|item| gather(item, files)),
        _ => Ok(()),
    }
}

/// The files that a well-formed submission names.
fn check(api: &Api, path: &Path) -> Reply<Vec<FileRef>> {
    let (spec, mut lines) = Lines::open(path)?;
    api.desk.validate(&spec)?;
    if spec.rows > MOST_ROWS {
        return Err(lines.wrong(format!("a batch has at most {MOST_ROWS} rows; split it")));
    }
    let (mut files, mut ids) = (HashSet::new(), HashSet::new());
    spec.manifests
        .values()
        .chain(spec.supplied.values())
        .try_for_each(|value| gather(value, &mut files))
        .map_err(|cause| lines.wrong(cause))?;
    while let Some(row) = lines.next::<NewRow>()? {
        let inputs: RowInputs =
            serde_json::from_str(row.inputs.get()).map_err(|error| lines.wrong(format!("its inputs: {error}")))?;
        inputs
            .values
            .values()
            .chain(&inputs.fonts)
            .try_for_each(|value| gather(value, &mut files))
            .map_err(|cause| lines.wrong(cause))?;
        if !row.has_safe_id() || !ids.insert(row.id) || ids.len() as u64 > spec.rows {
            return Err(lines.wrong("the row is one too many, or its id is used twice or is not a plain file name"));
        }
    }
    if ids.len() as u64 != spec.rows {
        return Err(invalid(format!("the batch is said to have {} rows, but has {}", spec.rows, ids.len())));
    }
    Ok(files.into_iter().collect())
}

pub(super) async fn submit(State(api): Shared, headers: HeaderMap, body: Body) -> Reply<Json<Accepted>> {
    let (path, digest) = api.spool_and_hash(&headers, body, MOST_BYTES).await?;
    let key = headers.get("idempotency-key").map(|key| format!("submission/{}", hash::of_bytes(key.as_bytes())));
    // In a task of its own, it is not left half entered when the client goes away.
    let entering = tokio::spawn(async move { enter(api, &path, digest, key).await });
    entering.await.map_err(std::io::Error::from)?.map(Json)
}

async fn enter(api: Arc<Api>, path: &Path, digest: Digest, key: Option<String>) -> Reply<Accepted> {
    let (checker, checked) = (api.clone(), path.to_owned());
    let files =
        tokio::task::spawn_blocking(move || check(&checker, &checked)).await.map_err(std::io::Error::from)??;
    if let Some(missing) = api.not_uploaded(&files).await?.first() {
        return Err(invalid(format!("the file {missing} was not uploaded; PUT it to /v1/files/{missing} first")));
    }
    let store = &api.backends.store;
    let _turn = api.turn_of(key.as_deref()).await;
    if let Some(key) = &key
        && let Some(before) = store.get::<(Digest, Accepted)>(key.clone()).await?
    {
        let reused = || {
            Refusal(
                StatusCode::CONFLICT,
                "that Idempotency-Key was used for another submission; choose a new one".to_owned(),
            )
        };
        return if before.value.0 == digest { Ok(before.value.1) } else { Err(reused()) };
    }
    let (mut spec, mut lines) = Lines::open(path)?;
    api.address(&mut spec)?;
    let mut submission = api.desk.begin(spec).await?;
    while let rows = lines.rows()?
        && !rows.is_empty()
    {
        submission.add(&rows).await?;
    }
    let (id, revision) = submission.finish().await?;
    let accepted = Accepted { id, revision };
    if let Some(key) = key {
        store.apply(Commit::default().put(&key, &(digest, &accepted)).index(SUBMISSIONS, &key, store.now().0)).await?;
    }
    Ok(accepted)
}

impl Api {
    /// A repeat of a submission that is still being entered waits for it, and then finds it done.
    async fn turn_of(&self, key: Option<&str>) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        let lane = key?.bytes().map(usize::from).sum::<usize>() % self.entering.len();
        Some(self.entering[lane].lock().await)
    }
}
