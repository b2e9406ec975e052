use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use reelmill_scheduler::Status;
use reelmill_scheduler::api::{Plan, PlannedStage as Stage};
use reelmill_shared::money::Money;
use reelmill_shared::tool::Class;
use serde_json::json;

use super::check::{Preflight, preflight};
use super::{Exit, Setup, run};
use crate::terminal;

/// Seconds of one core for a job that gives no estimate of its own.
const SMALL_JOB: f64 = 0.01;

pub async fn plan(args: run::Args, setup: &Setup, json: bool) -> Result<Exit> {
    let Some(Preflight { rows, lines, findings }) = preflight(&args, setup).await? else {
        return Ok(Exit::Interrupted);
    };
    let (mut stages, mut seen, mut longest) = (Vec::<Stage>::new(), HashSet::new(), 0.0_f64);
    for job in lines.iter().flat_map(|line| &line.forecast) {
        let known = stages.iter().position(|stage| stage.stage == job.stage).unwrap_or_else(|| {
            stages.push(Stage { stage: job.stage.clone(), ..Stage::default() });
            stages.len() - 1
        });
        let stage = &mut stages[known];
        stage.jobs += 1;
        if job.key.as_ref().is_some_and(|key| !seen.insert(key)) {
            stage.shared += 1;
        } else if job.cached {
            stage.cached += 1;
        } else {
            stage.to_run += 1;
            stage.cost_usd = stage.cost_usd + job.cost_usd;
            stage.core_seconds += job.work.max(SMALL_JOB);
            longest = longest.max(job.work);
        }
    }
    let slots = setup.config.slots().get(&Class::Render).copied().unwrap_or(1);
    let seconds = (stages.iter().map(|stage| stage.core_seconds).sum::<f64>() / slots as f64).max(longest);
    let (videos, jobs) = (
        lines.iter().filter(|line| line.status == Status::Ok).count(),
        stages.iter().map(|stage| stage.to_run).sum::<usize>(),
    );
    let cost: Money = stages.iter().map(|stage| stage.cost_usd).sum();
    if json {
        let problems = findings.iter().map(|finding| json!(finding)).collect();
        terminal::json(&json!(Plan { rows, videos, jobs, stages, seconds, slots, cost_usd: cost, problems }));
    } else {
        let width = stages.iter().map(|stage| stage.stage.len()).max().unwrap_or(0).max(5);
        terminal::report(
            console::style(format!(
                "{:width$}  {:>8}  {:>8}  {:>8}  {:>8}  {:>10}",
                "stage", "jobs", "shared", "cached", "to run", "cost"
            ))
            .bold(),
        );
        for Stage { stage, jobs, shared, cached, to_run, cost_usd, .. } in &stages {
            terminal::report(format!(
                "{:width$}  {jobs:>8}  {shared:>8}  {cached:>8}  {to_run:>8}  {cost_usd:>10}",
                terminal::plain(stage)
            ));
        }
        let (time, slots) = (
            terminal::duration(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            terminal::count(slots, "slot"),
        );
        terminal::report(format!(
            "\n{}, {} to run, about {time} on {slots}, {cost}",
            terminal::count(videos, "video"),
            terminal::count(jobs, "job")
        ));
        findings.iter().for_each(|finding| terminal::note(terminal::plain(&finding.to_string())));
    }
    Ok(if findings.is_empty() { Exit::Ok } else { Exit::WrongInput })
}
