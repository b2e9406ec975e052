//! Turns batches into jobs, and jobs into finished rows.
//!
//! A row's progress is not stored. It follows from the row's inputs and the results of its jobs, which are found by
//! their keys, so the [`Scheduler`] recovers from any crash or conflict by forgetting what it knew and replaying.

pub mod api;
mod batch;
mod decision;
mod desk;
mod dispatch;
pub mod gc;
mod outbox;
mod roster;
mod run;
mod scheduler;
mod selection;

pub use batch::{Backlog, BatchId, Forecast, Line, NewRow, Progress, RowInputs, RowResult, Settings, Spec, Status};
pub use decision::{Call, Choice, Decision};
pub use desk::{Amendment, Assignment, Audit, Desk, DeskError, Question, Submission, Summary, Verb};
pub use scheduler::{Remit, Scheduler};
pub use selection::{Candidate, Ranking, Verdict};
