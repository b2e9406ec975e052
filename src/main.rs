//! The command line.

mod commands;
mod delegate;
mod deliver;
mod follow;
mod prepare;
mod registry;
mod service;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use reelmill_scheduler::Verb;
use reelmill_shared::config::Config;

use crate::commands::{
    Exit, Office, Setup, amend, answer, audit, check, doctor, explain, gc, init, mcp, pipelines, plan, preview, run,
    scheduler, schema, status, tools, worker,
};

/// Turns a spreadsheet into a folder of finished videos.
#[derive(Parser)]
#[command(version, after_help = "New here? `reelmill init` writes a film and a sheet to start from.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Settings [default: config.yaml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// A scheduler to work through, in place of this process
    #[arg(long, global = true, value_name = "URL", env = "REELMILL_SERVER", hide_env_values = true)]
    server: Option<String>,
    /// Report as JSON on standard output
    #[arg(long, global = true)]
    json: bool,
    /// For the scheduler's drafts: work in this folder, and read no file of a batch from outside it
    #[arg(long, global = true, hide = true)]
    within: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Make the videos; run it again to resume, or to redo only what changed
    Run(run::Args),
    /// List every problem at once, without rendering
    Check(run::Args),
    /// Show the jobs that a run needs and how long they will take
    Plan(run::Args),
    /// Draw a contact sheet of one row, or of the worst
    Preview(preview::Args),
    /// Show the progress of batches, and what waits and why
    Status(status::Args),
    /// Show each decision that was made for one video
    Explain(explain::Args),
    /// Stop the rows that have not ended
    Cancel(amend::Args),
    /// Open the rows that failed, wait or were cancelled again, and pay again for their unknown calls
    Retry(amend::Args),
    /// Grant what rows wait for, or raise their budget
    Approve(amend::Approval),
    /// End the rows that wait for approval
    Reject(amend::Rejection),
    /// Have what providers made for some videos made anew
    Reroll(amend::Reroll),
    /// Print what a director stage asks, or answer it
    Answer(answer::Args),
    /// List the paid calls, and check the budget's counters against them
    Audit(audit::Args),
    /// Serve the API and the board, and hand out jobs; with no queue configured, also work them
    Scheduler(scheduler::Args),
    /// Offer these commands to an agent, over the Model Context Protocol
    Mcp,
    /// Work a fleet's jobs
    Worker(worker::Args),
    /// Delete old batches, and the cached work and files that nothing uses
    Gc(gc::Args),
    /// List the providers and tools, their prices, and what each still needs
    Tools,
    /// List the built-in pipelines and your own, with their inputs
    Pipelines,
    /// Check that this machine can make videos
    Doctor(doctor::Args),
    /// Write a film, a sheet and settings to start from
    Init(init::Args),
    /// Print the JSON Schemas of the files that you write
    Schema(schema::Args),
}

async fn execute(Cli { command, config, server, json, within }: Cli) -> anyhow::Result<Exit> {
    let server = server.filter(|server| !server.is_empty());
    let delegate = delegate::Delegate { config: config.clone(), server: server.clone() };
    let config = || {
        let mut config = Config::load(config.as_deref()).map_err(anyhow::Error::msg)?;
        if let Some(folder) = &within {
            config.home = std::path::absolute(&config.home)?;
            reelmill_shared::document::confine(folder)?;
        }
        anyhow::Ok(config)
    };
    let setup = || config().map(|config| Setup { config, server: server.clone() });
    let office = async || Office::open(&setup()?).await;
    match command {
        Command::Run(args) => run::run(args, &setup()?, json).await,
        Command::Check(args) => check::check(args, &setup()?, json).await,
        Command::Plan(args) => plan::plan(args, &setup()?, json).await,
        Command::Preview(args) => preview::preview(args, &setup()?, json).await,
        Command::Status(args) => status::status(args, office().await?, json).await,
        Command::Explain(args) => explain::explain(args, office().await?, json).await,
        Command::Cancel(args) => amend::amend(Verb::Cancel, args.into(), office().await?, json).await,
        Command::Retry(args) => amend::amend(Verb::Retry, args.into(), office().await?, json).await,
        Command::Approve(args) => amend::amend(Verb::Approve, args.into(), office().await?, json).await,
        Command::Reject(args) => amend::amend(Verb::Reject, args.into(), office().await?, json).await,
        Command::Reroll(args) => amend::amend(Verb::Reroll, args.into(), office().await?, json).await,
        Command::Answer(args) => answer::answer(args, office().await?, json).await,
        Command::Audit(args) => audit::audit(args, office().await?, json).await,
        Command::Scheduler(args) => scheduler::scheduler(args, delegate, &config()?).await,
        Command::Mcp => mcp::mcp(delegate, &config()?).await,
        Command::Worker(args) => worker::worker(args, &config()?).await,
        Command::Gc(_) if server.is_some() => {
            anyhow::bail!("gc works on the stores themselves; run it with the scheduler's settings and no --server")
        }
        Command::Gc(args) => gc::gc(args, &config()?, json).await,
        Command::Tools => tools::tools(&setup()?, json).await,
        Command::Pipelines => pipelines::pipelines(json),
        Command::Doctor(args) => doctor::doctor(args, config(), json).await,
        Command::Schema(args) => schema::schema(&args),
        Command::Init(args) => init::init(&args, json),
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let json = cli.json;
    // Two threads carry all the waiting; rendering has threads of its own.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(execute(cli));
        runtime.shutdown_timeout(Duration::from_secs(2));
        outcome
    });
    let exit = outcome.unwrap_or_else(|error| {
        terminal::error(&error, json);
        Exit::WrongInput
    });
    ExitCode::from(exit as u8)
}
