//! The most that one film may ask for. Each is well above real use, so that passing one is a mistake.

use crate::Seconds;

pub const SCENES: usize = 10_000;
pub const LAYERS: usize = 500;
/// In each of a clip's `keep`, `camera`, `hide` and `silence`.
pub const EDITS: usize = 100_000;
pub const TEXT_CHARACTERS: usize = 5_000;
/// Groups inside groups.
pub const NESTING: usize = 6;
pub const SCENE_TYPES: usize = 200;
pub const LENGTH: Seconds = Seconds(6.0 * 3600.0);
/// H.264's highest level ends here.
pub const SIDE_PIXELS: u32 = 8192;
pub const FRAME_PIXELS: u32 = 8192 * 4320;
pub const FRAMES_A_SECOND: f64 = 120.0;
pub const IMAGE_PIXELS: u64 = 200_000_000;
/// Films, manifests, styles, subtitles and SVG.
pub const TEXT_FILE_BYTES: u64 = 32 << 20;
