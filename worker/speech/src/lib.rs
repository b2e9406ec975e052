//! Text to samples and samples to text, with the time of each word.
//!
//! [`Voices`] finds a [`Speaker`], which turns one sentence into [`Speech`]. It is synchronous, and equal input gives
//! equal samples. An [`Embedder`], on the same runtime and from the same hub, says how near two texts are in meaning.
//! [`Transcribers`] finds a [`Whisper`], which writes down what is said in a recording.

pub mod activity;
mod audio;
mod english;
mod error;
mod espeak;
mod hub;
mod meaning;
mod phonemes;
mod piper;
mod plain;
mod script;
mod voices;
mod warp;
mod wav;
mod whisper;
mod writing;

pub use audio::{Phoneme, RATE, Speech, Word};
pub use error::{Error, Result};
pub use espeak::version as espeak_version;
pub use hub::Progress;
use include_dir::{Dir, include_dir};
pub use meaning::{EMBEDDING, Embedder, Meaning};
pub use script::{Pronunciation, Saying};
pub use voices::{Speaker, Voices};
pub use wav::Wav;
pub use whisper::{Heard, HeardWord, Listening, Transcribers, Whisper};

/// A hash of this crate's source, so that no kept sentence outlives the code that spoke it.
pub fn version() -> String {
    fn source<'a>(folder: &'a Dir) -> Vec<&'a [u8]> {
        folder.files().map(|file| file.contents()).chain(folder.dirs().flat_map(source)).collect()
    }
    hub::checksum(&source(&include_dir!("$CARGO_MANIFEST_DIR/src")).concat())
}

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($pattern:expr) => {
        std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is a constant"))
    };
}
use pattern;
