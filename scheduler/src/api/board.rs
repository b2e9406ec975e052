//! The board's files, which are part of the binary.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use schemars::JsonSchema;
use serde::Serialize;

use super::Shared;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/board");

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "BoardSettings")]
pub(super) struct Settings {
    version: &'static str,
    has_token: bool,
    /// `{trace}` stands for a trace's id.
    trace_url: Option<String>,
}

pub(super) async fn settings(State(api): Shared) -> Json<Settings> {
    let (has_token, trace_url) = (api.settings.token.is_some(), api.settings.trace_url.clone());
    Json(Settings { version: env!("CARGO_PKG_VERSION"), has_token, trace_url })
}

pub(super) async fn page(api: Shared) -> Response {
    file(api, Path("index.html".to_owned())).await
}

pub(super) async fn file(State(api): Shared, Path(name): Path<String>) -> Response {
    let kind = mime_guess::from_path(&name).first_raw().unwrap_or_default();
    match FILES.get_file(&name) {
        Some(file) => ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], file.contents()).into_response(),
        None if name == "Inter.ttf" => {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "private, max-age=604800")], api.font)
                .into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
