//! fal's queue, for any of its models.

use async_trait::async_trait;
use reelmill_shared::capability::Capability;
use reelmill_shared::money::Money;
use reqwest::Method;
use serde_json::{Value, json};

use super::attachment::Attachment;
use super::order::Order;
use super::{ALL, ask_after, collect, failed, mapping, pending, progress};
use crate::adapter::{About, Adapter, Result, Step, items};
use crate::catalogue::Model;
use crate::http::{Auth, Fault, Reply};
use crate::wire::Wire;

pub struct Fal;

async fn upload(wire: &Wire<'_>, file: &Attachment) -> Result<String> {
    let storage = wire.params["storage_url"].as_str().unwrap_or_default().trim_end_matches('/');
    let request = wire.post(&format!("{storage}/storage/upload/initiate?storage_type=fal-cdn-v3"))?;
    let place =
        wire.ask_json(request.json(&json!({ "content_type": file.media_type, "file_name": file.name }))).await?;
    let request = wire.request(Method::PUT, wire.text(&place, "/upload_url")?)?;
    wire.ask(request.header("content-type", file.media_type).body(file.bytes.clone())).await?;
    wire.text(&place, "/file_url").map(str::to_owned)
}

#[async_trait]
impl Adapter for Fal {
    fn about(&self) -> About {
        let auth = Auth::Header("authorization", "Key ");
        About { name: "fal", capabilities: ALL, auth, params: &["input", "storage_url"] }
    }

    fn check(&self, model: &Model) -> std::result::Result<(), String> {
        match model.id.contains('/') {
            true => mapping::check(model),
            false => Err("the tool's `model` is not an endpoint; write one such as fal-ai/flux/dev".to_owned()),
        }
    }

    /// The status for a locked account is not documented, so its text decides.
    fn fault(&self, reply: &Reply) -> Fault {
        let detail = reply.json()["detail"].as_str().unwrap_or_default().to_lowercase();
        match reply.status {
            400..500 if detail.contains("balance") || detail.contains("is locked") => Fault::Empty,
            _ => Fault::usual(reply),
        }
    }

    async fn start(&self, wire: &Wire<'_>, input: Value) -> Result<Step> {
        let mut order = Order::read(wire, input).await?;
        for file in std::mem::take(&mut order.files) {
            order.attach(&file, &upload(wire, &file).await?);
        }
        let reply = wire.submit_json(wire.post(&format!("/{}", wire.id))?.json(&order.body(wire))).await?;
        // These cannot be made from the endpoint, of which they keep only a part.
        let (status, response) = (wire.text(&reply, "/status_url")?, wire.text(&reply, "/response_url")?);
        pending(&json!({ "status": status, "response": response, "cancel": reply["cancel_url"] }))
    }

    async fn poll(&self, wire: &Wire<'_>, _input: Value, handle: &Value) -> Result<Step> {
        let state = ask_after(wire, wire.get(wire.text(handle, "/status")?)?).await?;
        if state["status"] != "COMPLETED" {
            return pending(handle);
        }
        // A failure is COMPLETED too, and only the result's status says whether it was charged.
        let reply = wire.ask_raw(wire.get(wire.text(handle, "/response")?)?).await?;
        let has_failed = !state["error"].is_null() || reply.header("x-fal-error-type").is_some();
        if has_failed || matches!(reply.status, 400 | 422) {
            if reply.status >= 500 {
                wire.charge(Money::ZERO);
            }
            return Err(failed(wire, &state["error"].as_str().map_or_else(|| reply.complaint(), str::to_owned).into()));
        }
        let result = progress(wire, reply)?;
        // The picture is then a black one.
        if items(&result["has_nsfw_concepts"]).contains(&Value::Bool(true)) {
            return Err(wire.refusal("withheld the picture as unsafe"));
        }
        let file = match wire.capability {
            Capability::Image => &result["images"][0],
            _ => result.get("video").unwrap_or(&result["image"]),
        };
        collect(wire, &file["url"]).await
    }

    async fn cancel(&self, wire: &Wire<'_>, handle: &Value) -> Result<bool> {
        wire.ask(wire.request(Method::PUT, wire.text(handle, "/cancel")?)?).await.map(|_| true)
    }
}
