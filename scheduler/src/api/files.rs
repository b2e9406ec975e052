//! Files go in and out by their hashes.

use axum::Json;
use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;
use mime_guess::{Mime, mime};
use reelmill_shared::store::Commit;
use reelmill_shared::{Digest, FileRef, hash};
use serde::{Deserialize, Serialize};
use tempfile::{TempDir, TempPath};
use tokio::io::AsyncWriteExt;
use tower_http::services::ServeFile;

use super::{Api, Refusal, Reply, Shared, invalid};
use crate::desk::CHUNK;
use crate::gc::{self, upload_record};

/// More than a day of camera footage.
pub(super) const MOST_FILE_BYTES: u64 = 256 << 30;
/// The bytes that are sent at once.
pub(super) const PIECE: usize = 1 << 18;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub struct FileList {
    pub files: Vec<Digest>,
}

fn file(digest: String) -> Reply<FileRef> {
    Ok(FileRef { digest: digest.try_into().map_err(invalid)? })
}

impl Api {
    /// Writes a request's body to a scratch file.
    pub(super) async fn spool(&self, headers: &HeaderMap, body: Body, most_bytes: u64) -> Reply<TempPath> {
        let too_large = || {
            Refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the request is over the limit of {} GB; split it", most_bytes >> 30),
            )
        };
        if headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok())
            > Some(most_bytes)
        {
            return Err(too_large());
        }
        let path = TempPath::try_from_path(self.scratch.join(format!("{:016x}", fastrand::u64(..))))?;
        let mut spooled = tokio::io::BufWriter::with_capacity(1 << 20, tokio::fs::File::create(&path).await?);
        let (mut pieces, mut bytes) = (body.into_data_stream(), 0);
        while let Some(piece) =
            pieces.try_next().await.map_err(|_| invalid("the request was cut short; send it again"))?
        {
            bytes += piece.len() as u64;
            if bytes > most_bytes {
                return Err(too_large());
            }
            spooled.write_all(&piece).await?;
        }
        spooled.flush().await?;
        Ok(path)
    }

    pub(super) async fn spool_and_hash(
        &self,
        headers: &HeaderMap,
        body: Body,
        most_bytes: u64,
    ) -> Reply<(TempPath, Digest)> {
        let path = self.spool(headers, body, most_bytes).await?;
        let hashed = path.to_path_buf();
        let digest =
            tokio::task::spawn_blocking(move || hash::of_file(&hashed)).await.map_err(std::io::Error::from)??;
        Ok((path, digest))
    }

    /// A path to a stored file, which is good for as long as what comes with it.
    pub(super) async fn fetch(&self, file: &FileRef) -> Reply<Option<(std::path::PathBuf, Option<TempDir>)>> {
        if let Some(path) = self.backends.artifacts.at_hand(file) {
            return Ok(Some((path, None)));
        }
        let folder = tempfile::tempdir_in(&self.scratch)?;
        Ok(self.backends.artifacts.fetch(file, folder.path()).await?.map(|path| (path, Some(folder))))
    }

    /// Those of `files` that no client has uploaded. That a job made a file does not entitle a submission to it.
    pub(super) async fn not_uploaded(&self, files: &[FileRef]) -> Reply<Vec<Digest>> {
        let (store, artifacts, mut missing) = (&self.backends.store, &self.backends.artifacts, Vec::new());
        for files in files.chunks(CHUNK / 16) {
            gc::spare(&**store, files).await?;
            let records = store.read(&files.iter().map(upload_record).collect::<Vec<_>>()).await?;
            let stored = futures_util::future::try_join_all(files.iter().map(|file| artifacts.has(file))).await?;
            let absent =
                files.iter().zip(records).zip(stored).filter(|((_, record), stored)| record.is_none() || !stored);
            missing.extend(absent.map(|((file, _), _)| file.digest.clone()));
        }
        Ok(missing)
    }
}

pub(super) async fn missing(State(api): Shared, Json(list): Json<FileList>) -> Reply<Json<FileList>> {
    let files: Vec<FileRef> = list.files.into_iter().map(|digest| FileRef { digest }).collect();
    Ok(Json(FileList { files: api.not_uploaded(&files).await? }))
}

pub(super) async fn upload(
    State(api): Shared,
    Path(digest): Path<String>,
    headers: HeaderMap,
    body: Body,
) -> Reply<StatusCode> {
    let file = file(digest)?;
    let (path, found) = api.spool_and_hash(&headers, body, MOST_FILE_BYTES).await?;
    if found != file.digest {
        return Err(invalid(format!(
            "the content's BLAKE3 hash is {found}, not the one in the address; if the file is being written, wait for it"
        )));
    }
    gc::spare(&*api.backends.store, [&file]).await?;
    api.backends.artifacts.put(&file, &path).await?;
    api.backends.store.apply(Commit::default().put(upload_record(&file), &())).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn serve(api: &Api, digest: String, kind: &Mime, request: Request) -> Reply<Response> {
    let gone = || Refusal(StatusCode::NOT_FOUND, "that file is not stored; retry its video".to_owned());
    let (path, _folder) = api.fetch(&file(digest)?).await?.ok_or_else(gone)?;
    // Boards ask for many small pictures, and streaming each would wake four threads.
    let response = if !request.headers().contains_key(header::RANGE) && path.metadata()?.len() <= PIECE as u64 {
        ([(header::CONTENT_TYPE, kind.as_ref()), (header::ACCEPT_RANGES, "bytes")], std::fs::read(path)?)
            .into_response()
    } else {
        ServeFile::new_with_mime(path, kind).with_buf_chunk_size(PIECE).try_call(request).await?.into_response()
    };
    // What has a hash never changes. Whoever uploaded it, it must never act as a page of ours.
    let cache = if response.status().is_success() { "private, max-age=86400, immutable" } else { "no-store" };
    let policy = "default-src 'none'; media-src 'self'; frame-ancestors 'none'";
    Ok(([(header::CACHE_CONTROL, cache), (header::CONTENT_SECURITY_POLICY, policy)], response).into_response())
}

pub(super) async fn download(State(api): Shared, Path(digest): Path<String>, request: Request) -> Reply<Response> {
    serve(&api, digest, &mime::APPLICATION_OCTET_STREAM, request).await
}

pub(super) async fn show(
    State(api): Shared,
    Path((digest, name)): Path<(String, String)>,
    request: Request,
) -> Reply<Response> {
    let kind = mime_guess::from_path(name).first_or_text_plain();
    let is_media = [mime::VIDEO, mime::AUDIO, mime::IMAGE].contains(&kind.type_()) && kind.suffix().is_none();
    serve(&api, digest, if is_media { &kind } else { &mime::TEXT_PLAIN_UTF_8 }, request).await
}
