//! Text in any script, shaped once when the timeline is made.

mod block;
mod capitals;
mod fonts;
mod installed;
mod typeset;

pub(crate) use block::Block;
pub(crate) use capitals::capitals;
pub use fonts::{Face, INTER, check_font};
pub(crate) use fonts::{Typeface, load};
pub use installed::{InstalledFace, InstalledFonts};
pub use typeset::word_starts;
pub(crate) use typeset::{Setting, Typesetter};

/// Whether a cluster is meant as a colour picture even where a text font has a plain form of it.
fn wants_colour(cluster: &str) -> bool {
    cluster.chars().any(|c| matches!(c, '\u{FE0F}' | '\u{1F1E6}'..='\u{1FAFF}')) && !cluster.contains('\u{FE0E}')
}
