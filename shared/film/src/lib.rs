//! The film format: the scene list that every pipeline ends in.
//!
//! [`read`] takes a film whose templates are already filled in and reports every problem at once. Whatever it
//! returns is valid: each field that was written is either in the [`Film`] or named by a [`Problem`].

pub mod captions;
pub mod cast;
mod color;
pub mod composition;
pub mod diagram;
pub mod document;
pub mod edit;
mod fields;
mod figure;
mod file;
mod film;
pub mod finish;
pub mod layer;
mod letters;
pub mod limits;
pub mod preset;
mod problem;
mod profile;
pub mod publish;
mod scene;
pub mod schema;
pub mod sound;
pub mod style;
pub mod subtitles;
pub mod template;
mod time;
pub mod transition;
pub mod voice;
pub mod wish;

pub use color::{Color, Tint};
pub use fields::{Reference, Role, plain_name};
pub use figure::Figure;
pub use file::{Digest, FileRef, Media};
pub use film::{Film, Reading, read};
pub use layer::{Align, Ease, Layer};
pub use letters::{capitalised, is_wide};
pub use problem::{Pointer, Problem, nearest, suggestion};
pub use profile::{Margins, Profile, Quality, Shape};
pub use scene::{Clip, Fit, Motion, Scene, SceneKind};
pub use style::Style;
pub use time::{Frames, Rate, SAMPLE_RATE, Samples, Seconds};
