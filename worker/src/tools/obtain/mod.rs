//! What a film wants of providers: listing it once the rest is known to be right, and putting it in its places.

mod align;
mod orders;
mod place;
mod stand_ins;
mod takes;
mod words;

use std::path::Path;
use std::process::{Command, Stdio};

use reelmill_film::Pointer;
use reelmill_shared::capability::Capability;
use reelmill_shared::job::Failure;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::align::align;
pub(super) use self::orders::{aspect_of, rehearse};
pub(super) use self::place::{place, repeats};
pub(super) use self::stand_ins::Rehearsal;
pub(super) use self::words::timed;

/// So that no kept sentence outlives the code that timed it.
pub(super) const ALIGNING: &str = concat!(include_str!("align.rs"), include_str!("words.rs"));

/// One call that a film needs.
#[derive(Clone, Serialize, Deserialize)]
struct Wanted {
    at: Pointer,
    /// A URL has none.
    capability: Option<Capability>,
    input: Value,
}

/// What a short run of ffmpeg prints. Only `file`, which comes between the two lists of words, may be the user's.
fn ffmpeg(before: &str, file: &Path, after: &str) -> Result<Vec<u8>, Failure> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-nostdin"]).args(before.split_whitespace()).arg(std::path::absolute(file)?);
    let output = command.args(after.split_whitespace()).stdin(Stdio::null()).output()?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(Failure::Setback(format!("ffmpeg failed: {:.300}", String::from_utf8_lossy(&output.stderr)))),
    }
}
