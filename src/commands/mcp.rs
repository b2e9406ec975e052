//! The commands as tools for an agent, over standard input and output.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use reelmill_scheduler::api::Order;
use reelmill_shared::config::Config;
use reelmill_shared::money::Money;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::Exit;
use crate::delegate::{Delegate, Line};

const GUIDE: &str = include_str!("../../skills/agent.md");
/// Clients commonly give up on a call after a minute.
const LONGEST_CALL: Duration = Duration::from_secs(50);
/// Of any list of videos or problems. An agent reads every word, and pays for it.
const MOST_LISTED: usize = 50;

type Answer = Result<CallToolResult, String>;

struct Agency {
    delegate: Delegate,
    may_spend: bool,
    /// Runs of one order take turns, so that the last one reads the files as they now are.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Batches {
    /// Its name or id. With none, all batches.
    batch: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Videos {
    /// Its name or id.
    batch: String,
    /// A video's id. With none, all that the tool suits.
    video: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Video {
    /// Its name or id.
    batch: String,
    video: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    batch: String,
    video: Option<String>,
    stage: Option<String>,
    /// What the question's `schema` describes. A script may also be plain text.
    #[schemars(extend("type" = ["object", "string"]))]
    artifact: Value,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Approval {
    batch: String,
    video: Option<String>,
    /// The batch's new total.
    budget_usd: Option<Money>,
}

fn shorten(report: &mut Value) {
    for (key, value) in report.as_object_mut().into_iter().flatten() {
        let Some(items) = value.as_array_mut() else { continue };
        if ["videos", "problems", "not_ok", "batches"].contains(&key.as_str()) && items.len() > MOST_LISTED {
            items.sort_by_key(|item| item["status"] == "ok");
            let more = items.drain(MOST_LISTED..).count();
            items.push(format!("and {more} more").into());
        }
        items.iter_mut().for_each(shorten);
    }
}

fn reply(mut report: Value) -> Answer {
    shorten(&mut report);
    Ok(CallToolResult::success(vec![ContentBlock::text(report.to_string())]))
}

impl Agency {
    async fn relay(&self, line: Line) -> Answer {
        reply(self.delegate.clone().report(line).await?)
    }

    fn allow(&self, budget: Option<Money>) -> Result<(), String> {
        match budget.is_none() || self.may_spend {
            true => Ok(()),
            false => {
                Err("an agent may not set a budget here; ask the user to run `reelmill approve BATCH --budget USD`, \
                          or to set mcp.may_spend in config.yaml"
                    .to_owned())
            }
        }
    }
}

#[tool_router]
impl Agency {
    /// List the pipelines and their inputs.
    #[tool(annotations(read_only_hint = true))]
    async fn list_pipelines(&self) -> Answer {
        self.relay(Line::new("pipelines", &[])).await
    }

    /// List the providers' tools by capability, with their prices and the keys that they still lack.
    #[tool(annotations(read_only_hint = true))]
    async fn list_providers(&self) -> Answer {
        let mut report: Value = self.delegate.clone().report(Line::new("tools", &[])).await?;
        let tools = report["tools"].take();
        for capability in report["capabilities"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
            for entry in capability["tools"].as_array_mut().into_iter().flatten() {
                let tool = &tools[entry.as_str().unwrap_or_default()];
                *entry = json!({ "name": entry, "best_for": tool["best_for"], "price": tool["price"], "missing": tool["missing"] });
            }
        }
        reply(report["capabilities"].take())
    }

    /// List every problem of a film or pipeline and its sheet, without rendering or spending.
    #[tool(annotations(read_only_hint = true))]
    async fn check(&self, Parameters(order): Parameters<Order>) -> Answer {
        self.relay(Line::of("check", &order)).await
    }

    /// Say what a run would cost and how long it would take, without spending.
    #[tool(annotations(read_only_hint = true))]
    async fn plan(&self, Parameters(order): Parameters<Order>) -> Answer {
        self.relay(Line::of("plan", &order)).await
    }

    /// Draw a picture of every scene, for the three rows with the longest text and the smallest images.
    #[tool(annotations(read_only_hint = true))]
    async fn preview(&self, Parameters(order): Parameters<Order>) -> Answer {
        let line = Line::of("preview", &order).with("worst", order.rows.as_ref().map(|_| "3"));
        let blocks = self.delegate.clone().sheets(line).await?.into_iter().flat_map(|sheet| {
            let caption = ContentBlock::text(json!({ "id": sheet.id, "reason": sheet.reason }).to_string());
            [caption].into_iter().chain(sheet.image.map(|image| ContentBlock::image(image, "image/jpeg")))
        });
        Ok(CallToolResult::success(blocks.collect()))
    }

    /// Make the videos, in the folder out. Call it again with the same arguments to wait longer, to go on after an
    /// answer or an approval, or to redo what was edited.
    #[tool]
    async fn run(&self, Parameters(order): Parameters<Order>) -> Answer {
        self.allow(order.budget_usd)?;
        let deadline = Instant::now() + LONGEST_CALL;
        let turn = self.turns.lock().await.entry(format!("{order:?}")).or_default().clone();
        if let Ok(turn) = timeout_at(deadline, turn.lock_owned()).await {
            let (delegate, line) = (self.delegate.clone(), Line::of("run", &order));
            let running = tokio::spawn(async move { (delegate.report(line).await, turn).0 });
            if let Ok(ended) = timeout_at(deadline, running).await {
                return reply(ended.map_err(|error| error.to_string())??);
            }
        }
        reply(json!({ "running": true, "next": "call `run` again to wait for it, or `status` for its progress" }))
    }

    /// Show the progress and the spending of batches, and what waits and why.
    #[tool(annotations(read_only_hint = true))]
    async fn status(&self, Parameters(Batches { batch }): Parameters<Batches>) -> Answer {
        self.relay(Line::new("status", batch.as_deref().as_slice())).await
    }

    /// Show each decision that was made for one video, with its providers' scores and its cost.
    #[tool(annotations(read_only_hint = true))]
    async fn explain(&self, Parameters(Video { batch, video }): Parameters<Video>) -> Answer {
        self.relay(Line::new("explain", &[&batch]).with("video", [video])).await
    }

    /// Take the next director stage that waits: its skill, its material, and the schema of its answer.
    #[tool(annotations(read_only_hint = true))]
    async fn take_question(&self, Parameters(Videos { batch, video }): Parameters<Videos>) -> Answer {
        let mut report: Value =
            self.delegate.clone().report(Line::new("answer", &[&batch]).with("video", video)).await?;
        let mut questions = std::mem::take(report["questions"].as_array_mut().unwrap_or(&mut Vec::new())).into_iter();
        let question = questions.next();
        let others: Value = questions.map(|it| json!({ "video": it["video"], "stage": it["stage"] })).collect();
        reply(json!({ "question": question, "others": others }))
    }

    /// Answer a director stage. An answer that fails its checks comes back with what to mend.
    #[tool]
    async fn answer(&self, Parameters(Draft { batch, video, stage, artifact }): Parameters<Draft>) -> Answer {
        let file = tempfile::Builder::new().suffix(".json").tempfile().map_err(|error| error.to_string())?;
        serde_json::to_writer(&file, &artifact).map_err(|error| error.to_string())?;
        let line = Line::new("answer", &[&batch, &file.path().to_string_lossy()]);
        self.relay(line.with("video", video).with("stage", stage)).await
    }

    /// Pass checkpoints and samples. Paid tools, costly calls and budgets stay with the user, unless they allow more.
    #[tool]
    async fn approve(&self, Parameters(Approval { batch, video, budget_usd }): Parameters<Approval>) -> Answer {
        self.allow(budget_usd)?;
        let line = Line::new("approve", &[&batch]).with("video", video).with("budget", budget_usd.map(Money::plain));
        let mut report: Value = self.delegate.clone().report(line.flag("no-spending", !self.may_spend)).await?;
        if !self.may_spend && report["rows"] == 0 {
            report["next"] = format!("if spending waits, ask the user to run `reelmill approve {batch}`").into();
        }
        reply(report)
    }

    /// Stop the videos that have not ended.
    #[tool]
    async fn cancel(&self, Parameters(Videos { batch, video }): Parameters<Videos>) -> Answer {
        self.relay(Line::new("cancel", &[&batch]).with("video", video)).await
    }
}

#[tool_handler]
impl ServerHandler for Agency {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("reelmill", env!("CARGO_PKG_VERSION")))
            .with_instructions(GUIDE)
    }
}

pub async fn mcp(delegate: Delegate, config: &Config) -> anyhow::Result<Exit> {
    let agency = Agency { delegate, may_spend: config.mcp.may_spend, turns: Mutex::default() };
    agency.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(Exit::Ok)
}
