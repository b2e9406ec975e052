//! Every error has one shape, and a code that a program can rely on.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use reelmill_shared::Unavailable;
use schemars::JsonSchema;
use serde::Serialize;

use crate::DeskError;

pub(super) struct Refusal(pub StatusCode, pub String);

pub(super) type Reply<T> = Result<T, Refusal>;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Error")]
pub(super) struct Body {
    /// What is wrong, and what to do. Its words may change.
    error: String,
    code: Code,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Code {
    Invalid,
    Unauthorized,
    Forbidden,
    NotFound,
    WrongMethod,
    Conflict,
    Gone,
    TooLarge,
    Unavailable,
}

pub(super) fn invalid(message: impl Into<String>) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, message.into())
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let code = match self.0 {
            StatusCode::UNAUTHORIZED => Code::Unauthorized,
            StatusCode::FORBIDDEN => Code::Forbidden,
            StatusCode::NOT_FOUND => Code::NotFound,
            StatusCode::METHOD_NOT_ALLOWED => Code::WrongMethod,
            StatusCode::CONFLICT => Code::Conflict,
            StatusCode::GONE => Code::Gone,
            StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge,
            status if status.is_server_error() => Code::Unavailable,
            _ => Code::Invalid,
        };
        (self.0, Json(Body { error: self.1, code })).into_response()
    }
}

/// Gives that shape to what the libraries refuse, such as a query that cannot be parsed.
pub(super) async fn reshape(response: Response) -> Response {
    let is_plain =
        response.headers().get(header::CONTENT_TYPE).is_none_or(|it| it.as_bytes().starts_with(b"text/plain"));
    if !is_plain || response.status().as_u16() < 400 {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, 1 << 16).await.unwrap_or_default();
    let cause = if text.is_empty() { parts.status.to_string().into() } else { String::from_utf8_lossy(&text) };
    let status = if parts.status == StatusCode::UNPROCESSABLE_ENTITY { StatusCode::BAD_REQUEST } else { parts.status };
    parts.headers.remove(header::CONTENT_LENGTH);
    parts.headers.remove(header::CONTENT_TYPE);
    (parts.headers, Refusal(status, format!("{cause}; /v1/openapi.json says what each route takes"))).into_response()
}

impl From<DeskError> for Refusal {
    fn from(error: DeskError) -> Self {
        let status = match error {
            DeskError::Invalid(_) => StatusCode::BAD_REQUEST,
            DeskError::Unknown(_) => StatusCode::NOT_FOUND,
            DeskError::Superseded => StatusCode::CONFLICT,
            DeskError::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self(status, error.to_string())
    }
}

impl From<Unavailable> for Refusal {
    fn from(error: Unavailable) -> Self {
        DeskError::from(error).into()
    }
}

impl From<std::io::Error> for Refusal {
    fn from(error: std::io::Error) -> Self {
        Unavailable(format!("the scheduler cannot use its scratch folder: {error}; check its free space")).into()
    }
}
