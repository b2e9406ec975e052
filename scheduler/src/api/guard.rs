//! Who may ask: a holder of the token, a browser that has signed in with it, or with no token this machine.

use std::net::IpAddr;
use std::time::Duration;

use axum::Form;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use hmac::{Hmac, Mac};
use reelmill_shared::time::Moment;
use reelmill_shared::{Digest, hash};
use serde::Deserialize;
use sha2::Sha256;

use super::{Refusal, Shared};

const COOKIE: &str = "reelmill_session";
const SESSION: Duration = Duration::from_secs(7 * 86_400);
const SIGN_IN: &str = include_str!("../../board/sign-in.html");

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_loopback(host: &str) -> bool {
    let name = host.parse::<Authority>().map(|authority| authority.host().trim_matches(['[', ']']).to_lowercase());
    name.is_ok_and(|name| name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()))
}

/// How long two hashes take to compare says nothing of the secret.
fn is_same(given: &str, secret: &str) -> bool {
    hash::of_bytes(given.as_bytes()) == hash::of_bytes(secret.as_bytes())
}

/// Any scheduler that has the token can check it, and a new token ends it.
fn session(token: &str, until: Moment) -> Option<String> {
    let mac = Hmac::<Sha256>::new_from_slice(token.as_bytes()).ok()?.chain_update(until.0.to_be_bytes());
    Some(format!("{}.{}", until.0, Digest::from(<[u8; 32]>::from(mac.finalize().into_bytes()))))
}

fn has_session(headers: &HeaderMap, token: &str) -> bool {
    let cookies = text(headers, "cookie").unwrap_or_default().split(';').filter_map(|it| it.trim().split_once('='));
    cookies.filter(|(name, _)| *name == COOKIE).any(|(_, given)| {
        let until = given.split('.').next().and_then(|until| until.parse().ok()).map(Moment);
        let own = until.filter(|until| *until > Moment::on_this_machine()).and_then(|until| session(token, until));
        own.is_some_and(|own| is_same(given, &own))
    })
}

/// A web page can make a browser call us, with our cookie if it is on another port, but cannot hide where it is from.
fn is_from_elsewhere(headers: &HeaderMap) -> bool {
    match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some("same-origin"), _) => false,
        (Some("cross-site" | "same-site"), _) => true,
        (_, origin) => origin.is_some_and(|origin| origin.split_once("://").map(|it| it.1) != text(headers, "host")),
    }
}

pub(super) async fn guard(State(api): Shared, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // A link from anywhere may lead to the board, whose page holds no data.
    let is_board = request.method() == Method::GET && request.uri().path() == "/";
    let is_foreign = is_from_elsewhere(headers) && (!is_board || headers.contains_key(header::ORIGIN));
    let bearer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, given)| given.trim());
    let refusal = match &api.settings.token {
        Some(token) if bearer.is_some_and(|given| is_same(given, token)) => None,
        Some(token) if !is_foreign && has_session(headers, token) => None,
        Some(_) if is_board => return form(StatusCode::UNAUTHORIZED, ""),
        Some(_) => {
            Some((StatusCode::UNAUTHORIZED, "the token is missing or wrong; set REELMILL_TOKEN to the scheduler's"))
        }
        None if !is_foreign && is_loopback(text(headers, "host").unwrap_or_default()) => None,
        None => {
            Some((StatusCode::FORBIDDEN, "with no token, only this machine may ask; set server.token to serve others"))
        }
    };
    match refusal {
        Some((status, message)) => Refusal(status, message.to_owned()).into_response(),
        None => next.run(request).await,
    }
}

/// Keeps other sites from framing or embedding what we serve, and our pages from running anything but our own files.
pub(super) async fn shield(mut response: Response) -> Response {
    let policy = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'";
    for (name, value) in [
        ("content-security-policy", policy),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    if response.status() == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

fn form(status: StatusCode, notice: &str) -> Response {
    let policy =
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'";
    (status, [(header::CONTENT_SECURITY_POLICY, policy)], Html(SIGN_IN.replace("<!--wrong-->", notice))).into_response()
}

fn with_cookie(value: &str, lasts: Duration, headers: &HeaderMap) -> Response {
    let is_secure = text(headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    let (seconds, secure) = (lasts.as_secs(), if is_secure { "; Secure" } else { "" });
    let cookie = format!("{COOKIE}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}");
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}

pub(super) async fn sign_in_page(State(api): Shared) -> Response {
    if api.settings.token.is_some() { form(StatusCode::OK, "") } else { Redirect::to("/").into_response() }
}

#[derive(Deserialize)]
pub(super) struct Credentials {
    token: String,
}

pub(super) async fn sign_in(State(api): Shared, headers: HeaderMap, Form(given): Form<Credentials>) -> Response {
    let token =
        api.settings.token.as_ref().filter(|it| is_same(given.token.trim(), it) && !is_from_elsewhere(&headers));
    match token.and_then(|token| session(token, Moment::on_this_machine() + SESSION)) {
        Some(session) => with_cookie(&session, SESSION, &headers),
        None => form(StatusCode::UNAUTHORIZED, r#"<p role="alert">That is not this scheduler's token.</p>"#),
    }
}

pub(super) async fn sign_out(headers: HeaderMap) -> Response {
    with_cookie("", Duration::ZERO, &headers)
}
