use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use reelmill_shared::tool::Descriptors;

use super::description::Routes;
use super::{Shared, batches, board, drafts, files, fleet, handover, submit, videos};
use crate::{Amendment, Audit, BatchId, Decision, NewRow, Spec, Verb};

const VERBS: [(&str, Verb, &str); 6] = [
    ("cancel", Verb::Cancel, "End rows that are open or waiting"),
    ("retry", Verb::Retry, "Open rows again, and pay again for their unknown calls"),
    ("approve", Verb::Approve, "Grant what rows wait for, or raise the budget"),
    ("reject", Verb::Reject, "End rows that wait for approval"),
    ("reroll", Verb::Reroll, "Have a stage or a scene made anew"),
    ("answer", Verb::Answer, "Give a director stage its draft"),
];

#[rustfmt::skip]
pub(super) fn all() -> Routes {
    let mut api = Routes::new();
    api.add("POST /v1/files/missing", "missing_files", files::missing, "Say which files need uploading")
        .takes::<files::FileList>().gives::<files::FileList>();
    api.add("PUT /v1/files/{digest}", "upload_file", files::upload, "Upload a file under its BLAKE3 hash")
        .takes_bytes().gives_nothing();
    api.add("GET /v1/files/{digest}", "download_file", files::download, "Download a stored file")
        .gives_bytes("application/octet-stream").header("Range").or_a_range();
    api.add("GET /v1/files/{digest}/{name}", "show_file", files::show, "The same, with the type that its name implies")
        .gives_bytes("*/*").header("Range").or_a_range();

    api.add("POST /v1/batches", "submit_batch", submit::submit, "Submit a batch, or revise the one of that name")
        .header("Idempotency-Key").takes_lines::<Spec, NewRow>().gives::<submit::Accepted>();
    api.add("GET /v1/batches", "list_batches", batches::list, "List batches, the newest first")
        .query::<batches::Page>().gives::<batches::Batches>();
    api.add("GET /v1/batches/{id}", "get_batch", batches::summary, "Say where a batch stands")
        .gives::<batches::Overview>();
    api.add("DELETE /v1/batches/{id}", "delete_batch", batches::remove, "Stop a batch and forget it")
        .gives_nothing();
    api.add("GET /v1/batches/{id}/results", "list_results", batches::results, "Follow rows as they end")
        .query::<batches::Following>().gives::<batches::Results>();
    api.add("GET /v1/batches/{id}/videos", "list_videos", videos::list, "List videos, in the sheet's order")
        .query::<videos::Filter>().gives::<videos::Videos>();
    api.add("GET /v1/batches/{id}/videos/{video}", "get_video", videos::one, "Give one video")
        .gives::<videos::Video>();
    api.add("GET /v1/batches/{id}/decisions", "list_decisions", batches::decisions, "Explain one video")
        .query::<batches::Explained>().gives::<Vec<Decision>>();
    api.add("GET /v1/batches/{id}/questions", "list_questions", batches::questions, "Give the first 100 waiting briefs")
        .query::<batches::Asked>().gives::<batches::Questions>();
    for (name, verb, summary) in VERBS {
        let amend = async move |api: Shared, Path(id): Path<BatchId>, body: Bytes| batches::amend(api, id, verb, body).await;
        api.add(&format!("POST /v1/batches/{{id}}/{name}"), name, amend, summary)
            .may_take::<Amendment>().gives::<batches::Amended>();
    }
    api.add("POST /v1/batches/{id}/deliver", "deliver", handover::deliver, "Copy the finished videos to a bucket")
        .takes::<handover::Destination>().gives::<handover::Delivered>();
    api.add("GET /v1/batches/{id}/archive", "download_archive", handover::archive, "Download the finished videos")
        .gives_bytes("application/zip");

    api.add("POST /v1/drafts", "create_draft", drafts::create, "Open a folder for a film, its sheet and its media")
        .gives::<drafts::Draft>();
    api.add("PUT /v1/drafts/{draft}/files", "upload_to_draft", drafts::upload, "Put a file into it")
        .query::<drafts::Place>().takes_bytes().gives_nothing();
    api.add("POST /v1/drafts/{draft}/plan", "plan_draft", drafts::plan, "Check it and price it")
        .takes::<drafts::Order>().gives::<drafts::Plan>();
    api.add("POST /v1/drafts/{draft}/preview", "preview_draft", drafts::preview, "Draw its first row")
        .takes::<drafts::Order>().gives::<drafts::Preview>();
    api.add("POST /v1/drafts/{draft}/start", "start_draft", drafts::start, "Submit it as a batch")
        .takes::<drafts::Order>().gives::<drafts::Started>();
    api.add("DELETE /v1/drafts/{draft}", "delete_draft", drafts::remove, "Delete it")
        .gives_nothing();

    api.add("GET /v1/audit", "audit", batches::audit, "List paid calls, and check the counters against them")
        .query::<batches::Audited>().gives::<Audit>();
    api.add("GET /v1/fleet", "get_fleet", fleet::fleet, "List workers, backlogs and hindered providers")
        .gives::<fleet::Fleet>();
    api.add("GET /v1/pipelines", "list_pipelines", drafts::pipelines, "List the built-in pipelines")
        .gives::<drafts::Pipelines>();
    api.add("GET /v1/tools", "list_tools", async |State(api): Shared| Json(api.desk.tools.clone()), "Describe each tool")
        .gives::<Descriptors>();
    api.add("GET /v1/board", "get_board", board::settings, "Give the board its settings")
        .gives::<board::Settings>();
    api
}
