mod voices;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use reelmill_scheduler::{BatchId, Status};
use reelmill_shared::config::Config;
use reelmill_shared::money::Money;
use reelmill_shared::rules::Mode;
use serde_json::json;

use super::{Exit, Session, Setup};
use crate::deliver::{self, Delivered, Delivery, Entry, Mirror};
use crate::follow::{Follower, interrupted};
use crate::prepare::{self, Prepared};
use crate::terminal;

/// In a larger batch, only what goes wrong gets a line of its own.
const MOST_ROWS_LISTED: usize = 200;
const MOST_REASONS: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub inputs: prepare::Args,
    /// Where the videos and results.csv go: a folder, or s3://bucket/prefix
    #[arg(long, default_value = "out", value_name = "DIR")]
    out: PathBuf,
    /// Make only these rows
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Make the first N videos and hold the rest
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The most that the batch may spend, through all its runs [default: budget.total_usd]
    #[arg(long, value_name = "USD")]
    budget: Option<Money>,
    /// Grant every approval that the run would stop for; it never lifts the budget
    #[arg(long)]
    yes: bool,
    /// Return as soon as a scheduler has the batch
    #[arg(long)]
    detach: bool,
    /// An address that the scheduler tells of each video and of the batch [default: its webhooks.url]
    #[arg(long, value_name = "URL")]
    webhook: Option<String>,
    /// JSON of your own, which each webhook gives back
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<serde_json::Value>(text))]
    metadata: Option<serde_json::Value>,
    #[arg(from_global)]
    server: Option<String>,
}

impl Args {
    fn selects(&self, id: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|only| only.trim() == id)
    }

    /// Marks the rows that `--only` and `--sample` leave out, and gets the voices of the others.
    pub(super) fn hold_back(&self, prepared: &mut Prepared) -> Result<()> {
        self.only.iter().try_for_each(|id| prepared.row_of(id).map(drop))?;
        (prepared.spec.budget_usd, prepared.spec.yes) = (self.budget, self.yes);
        (prepared.spec.webhook, prepared.spec.metadata) = (self.webhook.clone(), self.metadata.clone().into());
        if self.webhook.is_some() && self.server.as_ref().is_none_or(String::is_empty) {
            bail!("--webhook needs a scheduler to send it; add --server URL");
        }
        let mut sample = self.sample.filter(|_| !self.yes).unwrap_or(usize::MAX);
        for row in &mut prepared.rows {
            if !self.selects(&row.id) {
                row.hold = Some("left out by --only; run without it to make this video".to_owned());
            } else if sample == 0 {
                row.hold = Some(
                    "held until the sample is approved; run `reelmill approve`, or run again without --sample"
                        .to_owned(),
                );
                row.awaits_approval = true;
            } else if row.problems.is_empty() {
                sample -= 1;
            }
        }
        // A fleet's workers get their own.
        let is_embedded = self.server.as_ref().is_none_or(String::is_empty)
            && Config::of_process().is_some_and(|config| config.state.url.is_none());
        if is_embedded { voices::fetch(&prepared.rows) } else { Ok(()) }
    }
}

pub async fn run(args: Args, setup: &Setup, json: bool) -> Result<Exit> {
    let started = Instant::now();
    let results = args.out.join("results.csv").canonicalize().ok();
    if results.is_some() && args.inputs.rows.as_ref().and_then(|sheet| sheet.canonicalize().ok()) == results {
        bail!(
            "the sheet is this run's own results.csv and would be replaced; copy it, or choose another folder with --out"
        );
    }
    let mut session = Session::open(&args.inputs, setup).await?;
    session.prepared.ensure_runnable()?;
    args.hold_back(&mut session.prepared)?;
    let Session { prepared, service, home } = &session;
    if args.detach {
        if setup.is_embedded() {
            bail!("--detach needs a scheduler to leave the batch with; add --server URL");
        }
        let batch = Follower::submit(prepared, &**service, "Submitting").await?.batch;
        if json {
            terminal::json(&json!({ "batch": batch, "name": prepared.spec.name, "rows": prepared.spec.rows }));
        } else {
            terminal::report(&batch);
            terminal::note(
                "Submitted. `reelmill status` follows it, and the same command without --detach collects the videos.",
            );
        }
        return Ok(Exit::Ok);
    }
    let _lock = home.lock(&BatchId::of(&prepared.spec.name))?;
    let mirror = Mirror::open(&args.out, &setup.config, home).await?;
    let mut delivery =
        Delivery::open(mirror.as_ref().map_or(&args.out, |mirror| &mirror.folder), prepared, &**service, home)?;
    let mut follower = Follower::submit(prepared, &**service, "Making").await?;

    let mut delivered = vec![false; prepared.rows.len()];
    let mut outcome = tokio::select! {
        outcome = deliver_all(prepared, &mut follower, &mut delivery, &mut delivered) => Some(outcome),
        () = interrupted() => None,
    };
    let Follower { mut lines, batch, meter, mut summary, .. } = follower;
    drop(meter);
    lines.iter_mut().zip(delivered).filter(|(_, delivered)| !delivered).for_each(|(lines, _)| lines.clear());
    let entries = deliver::entries(prepared, &lines);
    let mut closed = delivery.close(&entries, matches!(outcome, Some(Ok(()))));
    if let Some(mirror) = mirror.filter(|_| closed.is_ok() && outcome.is_some()) {
        closed = mirror.sync(home).await;
    }
    if matches!(outcome, Some(Ok(()))) {
        outcome = tokio::select! {
            last = service.wind_down(&batch) => Some(last.map(|last| summary = last.or(summary.take()))),
            () = interrupted() => None,
        };
    }

    let counted: Vec<&Entry> = entries.iter().filter(|entry| args.selects(&prepared.rows[entry.row].id)).collect();
    let count = |status: Status| counted.iter().filter(|entry| entry.status == status).count();
    let exit = match outcome.map(|outcome| outcome.and(closed)) {
        None => Exit::Interrupted,
        Some(Err(error)) => {
            terminal::error(&error, false);
            Exit::SomeFailed
        }
        Some(Ok(())) if count(Status::Failed) + count(Status::Cancelled) > 0 => Exit::SomeFailed,
        Some(Ok(())) if count(Status::Waiting) > 0 => Exit::SomeWaiting,
        Some(Ok(())) => Exit::Ok,
    };
    let (spent, budget) = summary.map(|summary| (summary.spent_usd, summary.budget_usd)).unwrap_or_default();
    if spent > budget && setup.config.rules().budget.mode != Mode::Observe {
        terminal::note(format!("warning: the batch has spent {spent}, which is over its budget of {budget}"));
    }
    if json {
        terminal::json(
            &json!({ "batch": batch, "name": prepared.spec.name, "out": args.out, "spent_usd": spent, "videos": entries }),
        );
    } else {
        let statuses = [Status::Ok, Status::Failed, Status::Waiting, Status::Cancelled]
            .into_iter()
            .filter(|status| count(*status) > 0);
        let tally: Vec<String> = statuses.map(|status| format!("{} {status}", count(status))).collect();
        terminal::report(format!(
            "{} in {}{}: {}",
            tally.join(", "),
            terminal::duration(started.elapsed()),
            if spent.is_zero() { String::new() } else { format!(", with {spent} of {budget} spent") },
            args.out.join("results.csv").display()
        ));
    }
    // Rows mostly wait for the same few things, so each is said once.
    let waiting = counted.iter().filter(|entry| entry.status == Status::Waiting && exit != Exit::Interrupted && !json);
    let mut said = HashSet::new();
    for entry in waiting.filter(|entry| said.insert(&entry.reason)).take(MOST_REASONS) {
        terminal::note(terminal::plain(&format!("waiting   {}  {}", entry.id, entry.reason)));
    }
    if exit == Exit::Interrupted {
        terminal::note(match setup.is_embedded() {
            true => "Stopped. Run the same command to go on from here.",
            false => "The fleet goes on with the batch. The same command collects it, and `reelmill cancel` stops it.",
        });
    }
    Ok(exit)
}

async fn deliver_all(
    prepared: &Prepared,
    follower: &mut Follower<'_>,
    delivery: &mut Delivery<'_>,
    delivered: &mut [bool],
) -> Result<()> {
    let mut redone = HashSet::new();
    while !follower.is_done() {
        'rows: for row in follower.next().await? {
            delivered[row] = false;
            for line in follower.lines[row].clone() {
                let listed = match delivery.deliver(&line).await? {
                    Delivered::Lost if redone.insert(row) => {
                        follower.redo(row, &prepared.rows[row].id).await?;
                        continue 'rows;
                    }
                    Delivered::Lost => bail!(
                        "the files of `{}` vanish from the artifact store as they are made; check what deletes them",
                        line.id
                    ),
                    Delivered::Anew => delivered.len() <= MOST_ROWS_LISTED,
                    Delivered::Unchanged => line.status == Status::Failed,
                };
                if listed {
                    let text = terminal::plain(&format!("{}  {}", line.id, prepared.reason(row, &line)));
                    follower.meter.say(&format!("{} {}", terminal::status(line.status).for_stderr(), text.trim_end()));
                }
            }
            delivered[row] = true;
        }
    }
    Ok(())
}
