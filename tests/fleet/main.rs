//! Fleets of real processes on private servers: Redis, RabbitMQ and S3.

#[path = "../support/mod.rs"]
mod support;

mod daemon;
mod fleet;
mod http;
mod relay;
mod servers;

mod api;
mod artifacts;
mod batches;
mod board;
mod broker_faults;
mod connections;
mod directing;
mod gc;
mod money;
mod process_faults;
mod queues;
mod runtimes;
mod storage_faults;
mod stores;
mod telemetry;

/// A broker is slow to start, so its scenarios take turns on it. One that fails does not hide the rest.
macro_rules! in_turn {
    ($broker:expr; $($scenario:path),+ $(,)?) => {{
        let (broker, mut failed) = (&mut $broker, Vec::new());
        $(
            eprintln!("scenario {}", stringify!($scenario));
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| $scenario(broker))).is_err() {
                failed.push(stringify!($scenario));
            }
        )+
        assert!(failed.is_empty(), "these scenarios failed: {failed:#?}");
    }};
}

#[test]
fn a_fleet_on_rabbitmq_does_its_work() {
    in_turn!(servers::Rabbit::start();
        board::workers_backlog_and_videos_are_listed_through_a_revision,
        queues::classic_queues_keep_the_contract,
        queues::quorum_queues_keep_the_contract,
        connections::a_wrong_broker_password_or_host_is_named_and_not_shown,
        connections::a_fleet_works_over_tls_and_refuses_an_unknown_authority,
        connections::a_worker_with_other_artifacts_takes_no_jobs,
        batches::two_workers_make_the_same_folder_as_an_embedded_run,
        batches::a_batch_waits_with_a_reason_until_a_worker_comes,
        telemetry::each_video_is_one_trace_across_scheduler_and_worker,
        telemetry::a_trace_has_each_choice_and_its_cost_and_no_key_gets_out,
    );
}

#[test]
fn a_fleet_runs_each_generating_pipeline() {
    in_turn!(servers::Rabbit::start();
        directing::topics_become_videos_and_a_gate_is_answered_over_the_api,
        directing::shots_and_a_presenter_are_bought_by_a_worker,
        directing::footage_and_characters_are_made_by_a_worker,
    );
}

#[test]
fn a_fleet_survives_the_loss_of_its_processes() {
    in_turn!(servers::Rabbit::start();
        process_faults::a_worker_killed_during_ffmpeg_leaves_no_orphan_and_its_job_is_redone,
        process_faults::a_worker_that_wakes_after_its_lease_is_refused,
        process_faults::a_draining_worker_hands_back_at_no_cost_with_the_collector_dead,
        process_faults::a_standby_takes_over_from_a_killed_leader,
    );
}

#[test]
fn a_fleet_survives_the_faults_of_its_broker() {
    in_turn!(servers::Rabbit::start();
        broker_faults::a_job_that_outlasts_the_consumer_timeout_runs_once,
        broker_faults::an_alarm_is_reported_and_only_delays_the_batch,
        broker_faults::queues_are_rebuilt_after_a_restart_and_after_a_wipe,
    );
}

#[test]
fn a_fleet_keeps_to_its_budget() {
    in_turn!(servers::Rabbit::start();
        money::a_dollar_buys_three_calls_on_four_workers_and_an_approval_the_rest,
        money::a_thousand_calls_are_billed_once_while_every_part_is_killed,
    );
}
