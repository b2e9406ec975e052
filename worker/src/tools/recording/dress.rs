//! Gives the film of an edit its captions and its camera.

use reelmill_film::{FileRef, subtitles};
use reelmill_vision::{Aim, Sighting, View};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Call;
use crate::tools::{Outcome, failure};

/// The words this far around an edit go with it, so that its owner can lengthen it.
const AROUND: f64 = 60.0;
/// A camera that aims lower has its face in the middle of the frame, or under that.
const LOW: f64 = 0.62;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Dress {
    film: Value,
    /// The part of the recording that it draws on.
    span: [f64; 2],
    aspect: Option<f64>,
    transcript: Option<FileRef>,
    seen: Vec<Seen>,
}

#[derive(Deserialize)]
struct Seen {
    cuts: Vec<f64>,
    sightings: Vec<Sighting>,
}

fn key(View { at, aim, is_move }: View) -> Value {
    let mut key = match aim {
        Aim::Whole => json!({ "at": at, "fit": "blur" }),
        Aim::One([x, y]) => json!({ "at": at, "x": x, "y": y }),
        Aim::Two([x, y], [other_x, other_y]) => {
            json!({ "at": at, "x": x, "y": y, "second": { "x": other_x, "y": other_y } })
        }
    };
    if is_move {
        key["ease"] = "smooth".into();
    }
    key
}

pub(in crate::tools) fn dress(
    Dress { mut film, span: [from, to], aspect, transcript, seen }: Dress,
    call: &Call,
) -> Outcome {
    let mut words = Value::Null;
    if let Some(file) = transcript {
        let mut cues = subtitles::parse(&std::fs::read(call.studio.path(&file).map_err(failure)?)?).unwrap_or_default();
        cues.retain(|cue| cue.end.0 > from - AROUND && cue.start.0 < to + AROUND);
        words = call.write("words.vtt", subtitles::to_vtt(&cues))?;
        words["name"] = "words.vtt".into();
    }
    let (cuts, sightings): (Vec<_>, Vec<_>) = seen.into_iter().map(|it| (it.cuts, it.sightings)).unzip();
    let views = reelmill_vision::camera(&sightings.concat(), &cuts.concat(), aspect.unwrap_or(1.0));
    let has_room_above = views.first().is_some_and(|view| match view.aim {
        Aim::Whole => true,
        Aim::One([_, y]) => y > LOW,
        Aim::Two(..) => false,
    });
    if let Some(hook) = film.pointer_mut("/scenes/0/layers/0").filter(|it| has_room_above && it["type"] == "hook") {
        hook["position"] = "top".into();
    }
    let camera: Vec<Value> = views.into_iter().map(key).collect();
    for scene in film["scenes"].as_array_mut().into_iter().flatten().filter(|scene| scene.get("keep").is_some()) {
        for (key, value) in [("transcript", words.clone()), ("camera", camera.clone().into())] {
            if !value.is_null() && value != json!([]) {
                scene[key] = value;
            }
        }
    }
    if film["captions"].get("from").is_some() {
        film["captions"]["file"] = words;
    }
    Ok(film)
}
