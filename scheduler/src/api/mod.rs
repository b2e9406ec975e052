//! The HTTP API and the board. Every scheduler serves them, whether or not it leads, since what they do is in the store.

mod batches;
mod board;
mod description;
mod drafts;
mod files;
mod fleet;
mod guard;
mod handover;
mod refusal;
mod routes;
mod submit;
mod videos;
mod webhooks;

use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use reelmill_shared::Backends;
use reelmill_shared::config::Server;

pub use self::batches::{Amended, Questions, Results};
pub use self::drafts::{Clerk, Order, Pipelines, Plan, PlannedStage, Preview, Sheet, Started};
pub use self::files::FileList;
pub use self::handover::Courier;
use self::refusal::{Refusal, Reply, invalid};
pub use self::submit::Accepted;
pub use self::webhooks::Webhooks;
pub use crate::roster::Rosters;
use crate::{Desk, Scheduler};

pub struct Api {
    pub backends: Backends,
    pub desk: Desk,
    pub settings: Server,
    pub scratch: PathBuf,
    pub courier: Box<dyn Courier>,
    pub clerk: Box<dyn Clerk>,
    pub webhooks: Option<Webhooks>,
    /// The board's typeface.
    pub font: &'static [u8],
    pub rosters: Rosters,
    /// Submissions with the same idempotency key take the same one of these.
    pub entering: [tokio::sync::Mutex<()>; 32],
}

type Shared = State<Arc<Api>>;

/// Whether `path` is `place` or inside it.
fn is_under(path: &str, place: &str) -> bool {
    path.strip_prefix(place.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Api {
    pub fn router(self: Arc<Self>) -> Router {
        let (routes, description) = routes::all().finish();
        routes
            .route("/", get(board::page))
            .route("/board/{*file}", get(board::file))
            .route("/sign-out", post(guard::sign_out))
            .route("/metrics", get(async |State(api): Shared| api.backends.telemetry.metrics.exposition()))
            .fallback(async || {
                Refusal(StatusCode::NOT_FOUND, "there is nothing here; /v1/openapi.json lists the routes".to_owned())
            })
            .layer(middleware::from_fn_with_state(self.clone(), guard::guard))
            .route("/sign-in", get(guard::sign_in_page).post(guard::sign_in))
            .route("/v1/openapi.json", get(Json(Arc::new(description))))
            .route("/healthz", get(async || "ok\n"))
            .route("/readyz", get(ready))
            .layer(middleware::map_response(refusal::reshape))
            .layer(middleware::map_response(guard::shield))
            .with_state(self)
    }

    /// What it does between requests. It never ends.
    pub async fn attend(&self, scheduler: &Scheduler) {
        tokio::join!(self.rosters.follow(&self.desk), self.send_webhooks(scheduler));
    }
}

/// Anyone may ask, so the answer does not say where the store is.
async fn ready(State(api): Shared) -> Reply<&'static str> {
    match api.backends.store.count(crate::batch::UNFINISHED).await {
        Ok(_) => Ok("ok\n"),
        Err(_) => Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "the state store is out of reach".to_owned())),
    }
}
