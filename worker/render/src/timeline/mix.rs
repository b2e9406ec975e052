use std::ops::Range;

use reelmill_film::edit::Repair;
use reelmill_film::{FileRef, Samples, Seconds, sound};
use serde::{Deserialize, Serialize};

/// A film's sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mix {
    pub(crate) length: Samples,
    pub(crate) parts: Vec<Part>,
    pub(crate) speech: Vec<Speech>,
    pub(crate) effects: Vec<Effect>,
    pub(crate) music: Option<Bed>,
    /// How many decibels music and clips go down under speech.
    pub(crate) duck: f32,
}

impl Mix {
    /// Each line of narration, with its start.
    pub fn lines(&self) -> impl Iterator<Item = (&FileRef, Samples)> {
        self.speech.iter().map(|line| (&line.file, line.at))
    }
}

/// A stretch of a clip's own sound.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub file: FileRef,
    pub stream: u32,
    /// The picture stream, where the two have to be kept in step.
    pub partner: Option<u32>,
    pub from: Seconds,
    pub at: Samples,
    pub length: Samples,
    pub fade_in: Samples,
    pub fade_out: Samples,
    pub repair: Repair,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bed {
    pub file: FileRef,
    pub stream: u32,
    pub volume: f32,
    /// Decibels against the voice or the clips, before `volume`.
    pub level: f32,
}

impl Bed {
    /// Why a volume is refused.
    pub const ALONE: &str = "has nothing to set the music against: it is the film's only sound, \
        and every video is brought to -14 LUFS; remove `volume`";
}

/// A line of narration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Speech {
    pub file: FileRef,
    /// A recording's sound stream. Without one, the file is a sentence in the film's own voice.
    pub stream: Option<u32>,
    pub at: Samples,
    pub length: Samples,
    /// Where in the film it has words.
    pub voiced: Vec<Range<Samples>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effect {
    pub source: Source,
    pub at: Samples,
    pub volume: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Source {
    BuiltIn(sound::Effect),
    /// With its sound stream.
    File(FileRef, u32),
}
