//! Tools for pipelines that start from a recording.

mod analysis;
mod dress;
mod dub;
mod glossary;
mod listen;
mod pacing;
mod pauses;
mod sentences;
mod transcript;

use reelmill_film::{FileRef, Problem};
use reelmill_render::{Error, Footage, Recording};
use reelmill_shared::job::Failure;
use serde::Deserialize;

pub(super) use self::analysis::{changes, faces, frames, loudness, shots, stabilise};
pub(super) use self::dress::dress;
pub(super) use self::dub::{lay_dub, long_lines};
pub(super) use self::listen::{describe, listen, pauses, transcribe, transcriber};
pub(super) use self::pacing::pacing;
pub(super) use self::transcript::transcript;
use super::failure;
use crate::Call;

/// So that a change to the picture's code listens to nothing again.
pub(super) const LISTENING: &str = include_str!("listen.rs");

/// A recording that was handed in.
#[derive(Deserialize)]
pub(in crate::tools) struct Source {
    #[serde(flatten)]
    file: FileRef,
    name: Option<String>,
}

impl Source {
    fn refusal(&self, reason: &str) -> Failure {
        let name = self.name.as_ref().map_or("the recording".to_owned(), |name| format!("`{name}`"));
        Problem::anywhere(format!("{name} {reason}")).into()
    }

    fn failure(&self, error: Error) -> Failure {
        match error {
            Error::Input(reason) => self.refusal(&reason),
            Error::Ffmpeg(complaint) => self.refusal(&format!("cannot be played ({complaint}); export it again")),
            other => failure(other),
        }
    }

    fn probe(&self, call: &Call) -> Result<Recording, Failure> {
        reelmill_render::probe(&self.file, &call.studio).map_err(|error| self.failure(error))
    }

    fn footage(&self, call: &Call) -> Result<Footage, Failure> {
        self.probe(call)?.footage.ok_or_else(|| self.refusal("has no picture; give a video"))
    }
}
