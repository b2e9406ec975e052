//! Film to timeline to frames and samples to file. Everything here is synchronous and knows no queue.
//!
//! The steps, in order: [`examine`] each file, [`compile`] the film, [`render_segment`] and [`mix`] in any order
//! and anywhere, [`join`], [`review`]. Each gives the same bytes for the same input and [`VERSION`].

mod cache;
mod compile;
mod cover;
mod error;
mod ffmpeg;
mod h264;
pub mod inspect;
mod mp4;
mod picture;
mod preview;
mod review;
mod segment;
mod sound;
mod studio;
mod text;
mod timeline;

pub use compile::{Commission, Facts, Library, Timeline, compile, cues_of, examine};
pub use cover::cover;
pub use error::{Error, Result};
pub use ffmpeg::{Footage, Recording, ffmpeg_version, ffprobe_version, probe, tags};
pub use mp4::join;
pub use preview::contact_sheet;
pub use review::{Check, review};
pub use segment::{SegmentFacts, render_segment, thumbnail};
pub use sound::{SoundFacts, beats, loudness, mix, voiced};
pub use studio::Studio;
pub use text::{Face, INTER, InstalledFace, InstalledFonts, word_starts};
pub use timeline::{Cut, Format, Mix, Piece, Promise, Segment};

/// A hash of the renderer's own source and fonts, so that no cached result outlives the code that made it.
pub const VERSION: &str = env!("RENDER_VERSION");
