//! All of a batch's finished videos at once: into a bucket, or as one download.

use std::io::{self, BufWriter, Write};

use async_trait::async_trait;
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt, stream};
use reelmill_shared::FileRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio_util::io::{ReaderStream, SyncIoBridge};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::files::PIECE;
use super::{Api, Refusal, Reply, Shared};
use crate::desk::CHUNK;
use crate::roster::Phase;
use crate::{BatchId, Line};

/// Puts a finished file somewhere outside the artifact store.
#[async_trait]
pub trait Courier: Send + Sync {
    async fn deliver(&self, place: &str, name: &str, file: &std::path::Path) -> reelmill_shared::Result<()>;
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Destination {
    /// An s3://bucket/prefix under `server.deliver_to`.
    to: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Delivered {
    files: Vec<String>,
}

impl Api {
    /// By the names that they are delivered under.
    async fn finished(&self, id: &BatchId) -> Reply<Vec<(String, FileRef)>> {
        let (_, roster) = self.rosters.of(&self.desk, id).await?;
        let made = roster.videos().filter(|(_, video)| video.phase == Phase::Ok);
        let made: Vec<_> = made.map(|(row, video)| (row.clone(), video.id.clone())).collect();
        drop(roster);
        let mut files = Vec::new();
        for named in made.chunks(CHUNK) {
            let lines = self.lines(id, named).await?;
            files.extend(lines.iter().flatten().flat_map(Line::videos).map(|(name, file)| (name, file.clone())));
        }
        Ok(files)
    }

    async fn fetch_video(&self, name: &str, file: &FileRef) -> Reply<(std::path::PathBuf, Option<tempfile::TempDir>)> {
        let gone = || Refusal(StatusCode::GONE, format!("{name} is no longer stored; retry its row"));
        self.fetch(file).await?.ok_or_else(gone)
    }
}

pub(super) async fn deliver(
    State(api): Shared,
    Path(id): Path<BatchId>,
    Json(Destination { to }): Json<Destination>,
) -> Reply<Json<Delivered>> {
    if !api.settings.deliver_to.iter().any(|place| super::is_under(&to, place)) || to.split('/').any(|it| it == "..") {
        let message = "the scheduler may not deliver there; add the place to server.deliver_to";
        return Err(Refusal(StatusCode::FORBIDDEN, message.to_owned()));
    }
    let mut files = Vec::new();
    for (name, file) in api.finished(&id).await? {
        api.courier.deliver(&to, &name, &api.fetch_video(&name, &file).await?.0).await?;
        files.push(name);
    }
    Ok(Json(Delivered { files }))
}

fn write_archive(api: &Api, files: &[(String, FileRef)], sink: impl Write) -> io::Result<()> {
    let (mut zip, runtime) = (ZipWriter::new_stream(sink), tokio::runtime::Handle::current());
    for (name, file) in files {
        let (path, _folder) = runtime.block_on(api.fetch_video(name, file)).map_err(|it| io::Error::other(it.1))?;
        let mut video = std::fs::File::open(path)?;
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(name, options.large_file(video.metadata()?.len() >= u32::MAX.into()))?;
        io::copy(&mut video, &mut zip)?;
    }
    zip.finish()?.flush()
}

pub(super) async fn archive(State(api): Shared, Path(id): Path<BatchId>) -> Reply<Response> {
    let (files, (sink, source)) = (api.finished(&id).await?, tokio::io::duplex(PIECE));
    let sink = BufWriter::with_capacity(PIECE, SyncIoBridge::new(sink));
    let writing = tokio::task::spawn_blocking(move || write_archive(&api, &files, sink));
    // A fault breaks the download off, so that nobody takes a part for the whole.
    let end = stream::once(async { writing.await?.map(|()| Default::default()) });
    let pieces =
        ReaderStream::with_capacity(source, PIECE).chain(end).try_filter(|it| std::future::ready(!it.is_empty()));
    let name = format!("attachment; filename=\"reelmill-{id}.zip\"");
    let headers = [(header::CONTENT_TYPE, "application/zip".to_owned()), (header::CONTENT_DISPOSITION, name)];
    Ok((headers, Body::from_stream(pieces)).into_response())
}
