//! How long a scene lasts when it has no narration.

use reelmill_film::layer::LayerKind;
use reelmill_film::{Film, Layer, Problem, Scene, SceneKind, Seconds, Shape};

use crate::compile::{Checked, Library, edit, media};

pub(in crate::compile) fn length(scene: &Scene, film: &Film, library: &Library) -> Checked<Seconds> {
    match (&scene.kind, scene.seconds) {
        (SceneKind::Clip(clip, _, edit), None) if !edit.keep.is_empty() => {
            Ok(Seconds(edit::stretches(clip, edit, library)?.iter().map(|(span, _)| (span.end - span.start).0).sum()))
        }
        (SceneKind::Clip(clip, ..), None) => media::remainder(clip, library),
        (SceneKind::Clip(clip, _, edit), Some(seconds)) => match media::remainder(clip, library)? {
            left if seconds > left + media::OVERRUN && clip.to.is_none() && edit.keep.is_empty() => Err(Problem::new(
                &scene.at.join("seconds"),
                format!(
                    "is {} but `{}` has only {:.2} s to play; shorten the scene",
                    seconds.0, clip.media.name, left.0
                ),
            )),
            _ => Ok(seconds),
        },
        (_, Some(seconds)) => Ok(seconds),
        (kind, None) => {
            let mut ends = playing(&scene.layers, library)?;
            if let SceneKind::Preset(instance) = kind {
                // Any shape will do: a film is as long in one as in another.
                let expansion = instance.expand(film, Shape::Wide)?;
                let own = playing(&expansion.layers, library).map_err(|problem| expansion.locate(problem))?;
                // Side by side, none should run out before the scene does.
                ends.extend(own.into_iter().reduce(f64::min));
            }
            Ok(ends.into_iter().reduce(f64::max).map_or_else(|| reading_time(scene), Seconds))
        }
    }
}

/// When each clip or sound among `layers` ends.
fn playing(layers: &[Layer], library: &Library) -> Checked<Vec<f64>> {
    let mut ends = Vec::new();
    for layer in layers {
        let lengths = match &layer.kind {
            LayerKind::Picture { clip, role, .. } if !library.is_still(&clip.media, *role)? => {
                vec![media::remainder(clip, library)?.0]
            }
            LayerKind::Waveform { media, from, .. } => {
                vec![media::after(*from, library.recording(media)?.length, media)?.0]
            }
            LayerKind::Group(group) => playing(&group.layers, library)?,
            _ => Vec::new(),
        };
        ends.extend(lengths.into_iter().map(|length| layer.end.map_or(layer.start.0 + length, |end| end.0)));
    }
    Ok(ends)
}

/// Time to arrive, and then fifteen letters a second. It is rounded up to half seconds, so that rows with text of
/// about the same length share their sound.
fn reading_time(scene: &Scene) -> Seconds {
    let layers = scene.layers.iter().map(|layer| layer.start.0 + layer.letters as f64 / 15.0);
    let least = match &scene.kind {
        SceneKind::Photo { .. } | SceneKind::Composition { .. } => 4.0,
        SceneKind::Diagram(diagram) => diagram.least().0,
        SceneKind::Preset(instance) => instance.preset.least.map_or(3.0, |least| least.0),
        SceneKind::Blank | SceneKind::Characters(_) | SceneKind::Clip(..) => 3.0,
    };
    Seconds(((1.5 + scene.letters as f64 / 15.0 + layers.fold(0.0, f64::max)).max(least) * 2.0).ceil() / 2.0)
}
