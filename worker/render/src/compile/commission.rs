//! A scene that another runtime draws. Laying the film out says what to ask of it, and what comes back is a clip.

use reelmill_film::composition::{Composition, Runtime};
use reelmill_film::{Clip, Color, Frames, Media, Pointer, Problem, Profile, Rate, Seconds};
use serde::{Deserialize, Serialize};

use super::stage::{self, Stage};
use super::{Checked, Timeline, media};
use crate::timeline::Node;

/// A runtime rounds each animation to whole frames, and a container rounds their sum.
const ROUNDING: Seconds = Seconds(0.1);

/// All that a runtime is told. It has no place in the film, so equal scenes are drawn once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commission {
    #[serde(flatten)]
    pub of: Composition,
    /// The profile's own, also for a draft: a layout in pixels would not survive half the frame.
    pub width: u32,
    pub height: u32,
    pub rate: Rate,
    /// With those under the next scene's transition.
    pub frames: Frames,
}

/// One scene in one profile, by the profile's name.
pub type Showing = (Pointer, String);

/// Grey, until the library has its clip.
pub(super) fn scene(of: &Composition, mute: bool, stage: &mut Stage, timeline: &mut Timeline) -> Checked<Vec<Node>> {
    let (&Profile { width, height, rate, ref name, .. }, at) = (stage.profile, stage.at.clone());
    let (showing, frames) = ((at.clone(), name.clone()), stage.slot.frames + stage.slot.tail);
    let Some(file) = stage.library.composed.get(&showing).cloned() else {
        timeline.commissions.push((showing, Commission { of: of.clone(), width, height, rate, frames }));
        return Ok(vec![stage::plate(stage.frame, 0.0, Color::BLACK.mix(Color::WHITE, 0.5))]);
    };
    let media = Media { file, name: of.project.clone(), at: at.clone() };
    let ((made, _), wanted) = (stage.library.clip(&media)?, rate.time(frames));
    let slack = ROUNDING + rate.time(Frames(1));
    let lasts = format!("lasts {:.2} s where the scene has {:.2} s", made.length.0, wanted.0);
    let fault = if (made.width, made.height) != (width, height) {
        format!(
            "came out at {}x{} and not {width}x{height}; have it keep the size it is given",
            made.width, made.height
        )
    } else if made.length > wanted + slack {
        format!("{lasts}; raise `seconds`, or have it keep to the length it is given")
    // Manim cannot be told a length, so its last frame is held.
    } else if made.length + slack < wanted && of.runtime != Runtime::Manim {
        format!("{lasts}; have it keep to the length it is given")
    } else {
        let clip = Clip { media, from: Seconds(0.0), to: None, fit: None, mute, key: None };
        return media::footage((&clip, stage.library.clip(&clip.media)?.0), stage);
    };
    Err(Problem::new(&at, format!("`{}` {fault}", of.project)))
}
