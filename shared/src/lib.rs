//! What the scheduler and the worker agree on. Neither uses the other: they meet in a [`store::Store`], a
//! [`queue::Queue`] and [`artifacts::Artifacts`].

pub mod artifacts;
pub mod capability;
pub mod config;
pub mod errand;
pub mod hash;
pub mod job;
pub mod ledger;
pub mod manifest;
pub mod money;
pub mod notes;
pub mod package;
pub mod presence;
pub mod queue;
pub mod rules;
pub mod schema;
pub mod secrets;
pub mod store;
pub mod telemetry;
pub mod time;
pub mod tool;
pub mod transcript;

use std::sync::Arc;

pub use reelmill_film::{Digest, FileRef, Pointer, Problem, document, suggestion, template};

/// A store, queue or artifact store could not do what was asked. The text names it and holds no secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

pub type Result<T> = std::result::Result<T, Unavailable>;

#[derive(Clone)]
pub struct Backends {
    pub store: Arc<dyn store::Store>,
    pub queue: Arc<dyn queue::Queue>,
    pub artifacts: Arc<dyn artifacts::Artifacts>,
    pub telemetry: telemetry::Telemetry,
}
