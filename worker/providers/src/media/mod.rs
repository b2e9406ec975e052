//! Images, video and presenters. A tool's `params.input` gives its request's fields; an adapter gives the rest.

mod attachment;
mod comfyui;
mod fal;
mod gemini;
mod heygen;
mod kling;
mod mapping;
mod openai;
mod order;
mod replicate;
mod runway;
mod xai;

use reelmill_render::Facts;
use reelmill_shared::capability::{Asset, Capability};
use reelmill_shared::job::Failure;
use reelmill_shared::{Digest, hash};
use reqwest::RequestBuilder;
use serde_json::Value;

use crate::adapter::{Adapter, Result, Step, wrong};
use crate::http::{Reply, segment};
use crate::wire::Wire;

pub const ADAPTERS: &[&dyn Adapter] = &[
    &comfyui::ComfyUi,
    &fal::Fal,
    &gemini::Images,
    &gemini::Video,
    &heygen::HeyGen,
    &kling::Kling,
    &openai::Images,
    &replicate::Replicate,
    &runway::Runway,
    &xai::Xai,
];

const PICTURES: &[Capability] = &[Capability::Image, Capability::Video];
const ALL: &[Capability] = &[
    Capability::Image,
    Capability::Video,
    Capability::Presenter,
    Capability::LipSync,
    Capability::Upscale,
    Capability::RemoveBackground,
    Capability::RestoreFace,
];
const RESULT: &str = "result";

/// What is not media must not be cached as the result. Work with a handle is then asked for again, for nothing.
async fn made(wire: &Wire<'_>, file: Value) -> Result<Step> {
    match wire.examine(&wire.call.new_file(RESULT).0).await? {
        Facts::Unusable(reason) => {
            Err(wire.setback(format!("sent a result that {}", reason.rsplit_once("; ").map_or(&*reason, |it| it.0))))
        }
        _ => Step::done(Asset { file, credit: None }),
    }
}

/// Downloads the result of work that has ended.
async fn collect(wire: &Wire<'_>, url: &Value) -> Result<Step> {
    let url = url.as_str().filter(|url| !url.is_empty()).ok_or_else(|| empty(wire))?;
    made(wire, wire.download(url, RESULT).await?).await
}

fn pending(handle: &Value) -> Result<Step> {
    Ok(Step::Pending(handle.clone()))
}

/// The work has ended badly, so asking after it again would not help.
fn failed(wire: &Wire<'_>, reason: &Value) -> Failure {
    let reason = if reason.is_null() { "it gave no reason".to_owned() } else { reason.to_string() };
    let reason: String = wire.scrub(reason.trim_matches('"')).chars().take(300).collect();
    wrong(format!("{} could not make it ({reason}); change the input, or run it again", wire.provider()))
}

fn empty(wire: &Wire<'_>) -> Failure {
    failed(wire, &"it finished with no result".into())
}

fn expired(wire: &Wire<'_>) -> Failure {
    wrong(format!("the work at {} has expired or is gone; run it again to have it made anew", wire.provider()))
}

/// A poll's reply. One that is refused says nothing of the work, which is paid for and is asked after again.
fn progress(wire: &Wire<'_>, reply: Reply) -> Result<Value> {
    let (status, said) = (reply.status, reply.complaint());
    match wire.accept(reply, false) {
        Ok(reply) if status == 202 => Ok(reply.json()),
        Ok(reply) => Some(reply.json()).filter(Value::is_object).ok_or_else(|| wire.garbled("JSON")),
        Err(Failure::Refused(_)) if matches!(status, 404 | 410) => Err(expired(wire)),
        Err(Failure::Refused(_)) => Err(wire.setback(format!("would not say how the work is going ({said})"))),
        Err(failure) => Err(failure),
    }
}

async fn ask_after(wire: &Wire<'_>, request: RequestBuilder) -> Result<Value> {
    progress(wire, wire.ask_raw(request).await?)
}

/// For a handle that is the provider's id, as a part of a path.
fn id(handle: &Value) -> Result<String> {
    segment(handle.as_str().unwrap_or_default())
}

/// The same for every try at one attempt.
fn attempt(wire: &Wire<'_>) -> Digest {
    hash::of_bytes(wire.call.name.as_bytes())
}

/// For providers that let the caller name the work. It has the form of a UUID.
fn own_name(wire: &Wire<'_>) -> String {
    let digest = attempt(wire);
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digest.as_str()[part]).join("-")
}
