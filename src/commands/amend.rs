//! `cancel`, `retry`, `approve`, `reject` and `reroll`.

use anyhow::{Result, bail};
use reelmill_scheduler::{Amendment, BatchId, Verb};
use reelmill_shared::money::Money;
use serde_json::json;

use super::{Exit, Office};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A batch's name or id, or the part of either that only it has
    batch: String,
    /// Only these videos
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    video: Vec<String>,
}

#[derive(clap::Args)]
pub struct Approval {
    #[command(flatten)]
    which: Args,
    /// The batch's new total, in dollars
    #[arg(long, value_name = "USD")]
    budget: Option<Money>,
    /// Pass only checkpoints and samples, and no paid tool or costly call
    #[arg(long, conflicts_with = "budget")]
    no_spending: bool,
}

#[derive(clap::Args)]
pub struct Rejection {
    #[command(flatten)]
    which: Args,
    /// The reason, for results.csv
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

#[derive(clap::Args)]
pub struct Reroll {
    #[command(flatten)]
    which: Args,
    /// Only what this stage made
    #[arg(long, value_name = "NAME")]
    stage: Option<String>,
    /// Only what was made for this scene, counted from 1
    #[arg(long, value_name = "N")]
    scene: Option<usize>,
    /// Send the stage's draft back to its director, with what to change
    #[arg(long, value_name = "TEXT", requires = "stage", conflicts_with = "scene")]
    note: Option<String>,
}

/// The batch as it was named, and what to do to it.
pub struct Order(String, Amendment);

impl Args {
    fn with(self, details: Amendment) -> Order {
        Order(self.batch, Amendment { rows: self.video, ..details })
    }
}

impl From<Args> for Order {
    fn from(args: Args) -> Self {
        args.with(Amendment::default())
    }
}

impl From<Approval> for Order {
    fn from(Approval { which, budget, no_spending }: Approval) -> Self {
        which.with(Amendment { budget_usd: budget, no_spending, ..Amendment::default() })
    }
}

impl From<Rejection> for Order {
    fn from(Rejection { which, note }: Rejection) -> Self {
        which.with(Amendment { note, ..Amendment::default() })
    }
}

impl From<Reroll> for Order {
    fn from(Reroll { which, stage, scene, note }: Reroll) -> Self {
        which.with(Amendment { stage, scene, note, ..Amendment::default() })
    }
}

pub async fn amend(verb: Verb, Order(batch, details): Order, office: Office, json: bool) -> Result<Exit> {
    apply(verb, &office.find(&batch).await?.id, &details, &office, json).await
}

pub(super) async fn apply(
    verb: Verb,
    batch: &BatchId,
    details: &Amendment,
    office: &Office,
    json: bool,
) -> Result<Exit> {
    let rows = office.service.amend(batch, verb, details).await?;
    let (done, reopens) = match verb {
        Verb::Cancel => ("cancelled", false),
        Verb::Reject => ("rejected", false),
        Verb::Retry => ("opened again", true),
        Verb::Approve => ("approved", true),
        Verb::Answer => ("answered", true),
        Verb::Reroll if rows == 0 => {
            bail!("no provider made anything there; `reelmill explain` shows each stage and its calls")
        }
        Verb::Reroll => ("rerolled", true),
    };
    if reopens && rows > 0 {
        terminal::note("Run the batch's command again to collect the videos.");
    }
    if json {
        terminal::json(&json!({ "rows": rows }));
    } else {
        terminal::report(format!("{} {done}", terminal::count(rows, "row")));
    }
    Ok(Exit::Ok)
}
