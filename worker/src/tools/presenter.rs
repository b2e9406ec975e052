//! A film's speech as one recording for each scene, and a presenter's clips put to those.
//!
//! The finished film plays the very recordings that the presenter was given, each in a scene of exactly its length. So
//! the lips keep to the sound, and the film needs no voice to be made again.

use reelmill_film::voice::Narration;
use reelmill_film::{FileRef, Frames, Pointer, Problem, Role, Samples, SceneKind, Seconds, subtitles};
use reelmill_render::Facts;
use reelmill_shared::job::Failure;
use reelmill_speech::{RATE, Speech, Wav};
use serde::Deserialize;
use serde_json::{Value, json};

use super::film::{self, Compile};
use super::obtain::{Rehearsal, aspect_of};
use super::{Outcome, failure};
use crate::Call;

/// The silence that a presenter is given after its scene's end, since a clip may stop a few frames before its sound.
const SPARE: Seconds = Seconds(0.25);
/// A clip whose shape is further than this from the frame's is shown whole, or the crop could take the face.
const MOST_CROP: f64 = 1.2;

pub(super) fn spoken_files(input: &Value) -> Vec<FileRef> {
    [film::fonts(input), FileRef::all_in(&input["spoken"])].concat()
}

fn write(samples: Vec<i16>, name: &str, call: &Call) -> Outcome {
    let (path, mut file) = call.new_file(name);
    Speech { phonemes: Vec::new(), samples, words: Vec::new() }.write_wav(&path)?;
    file["name"] = name.into();
    Ok(file)
}

/// Gives the film with its speech as `narration`, and a take for each `blank` scene that speaks.
pub(super) fn takes(input: Compile, call: &Call) -> Outcome {
    let mut value = input.film.clone();
    let (film, timeline) = (reelmill_film::read(&value).film, Rehearsal::of(input, call)?.timeline);
    let Some(cut) = timeline.cuts.first() else { return Ok(json!({ "film": value, "takes": [] })) };
    let (rate, mut start, mut takes) = (cut.promise.format.rate, Frames(0), Vec::new());
    for (n, scene) in film.scenes.iter().enumerate() {
        let pieces = cut.pieces.iter().filter(|piece| piece.at == scene.at);
        let frames = Frames(pieces.map(|piece| piece.segment.frames.0).sum());
        let (first, end) = (rate.samples(start), rate.samples(start + frames));
        start = start + frames;
        let Some(Narration::Said { at, .. }) = &scene.narration else { continue };
        let mut samples = vec![0; (end - first).0 as usize];
        for ((file, from), _) in cut.mix.lines().zip(&cut.promise.speech).filter(|(_, own)| *own == at) {
            let sentence = Wav::read(call.studio.path(file).map_err(failure)?, RATE)?;
            let Samples(lead) = from.max(first) - first;
            samples.iter_mut().skip(lead as usize).zip(sentence).for_each(|(slot, sample)| *slot = sample);
        }
        if matches!(scene.kind, SceneKind::Blank) {
            let spared = [&samples[..], &vec![0; SPARE.samples().0 as usize]].concat();
            let audio = write(spared, &format!("take-{}.wav", n + 1), call)?;
            let seconds = ((rate.time(frames) + SPARE).0 * 1e3).ceil() / 1e3;
            let (audio, aspect) = (json!({ FileRef::KEY: audio[FileRef::KEY] }), film.profiles.first().map(aspect_of));
            takes.push(json!({ "at": scene.at, "audio": audio, "seconds": seconds, "aspect": aspect }));
        }
        let own = &mut value["scenes"][n];
        own["narration"] = write(samples, &format!("speech-{}.wav", n + 1), call)?;
        own["seconds"] = json!(rate.time(frames));
    }
    // The words of a recording can only be estimated, and the voice knew when it said each.
    if film.captions.as_ref().is_none_or(|captions| captions.media.is_none()) && !timeline.cues.is_empty() {
        let mut captions = match value["captions"].take() {
            keys @ Value::Object(_) => keys,
            Value::Null => json!({ "mode": "none" }),
            mode => json!({ "mode": mode }),
        };
        captions["file"] = call.write("words.vtt", subtitles::to_vtt(&timeline.cues))?;
        captions["file"]["name"] = "words.vtt".into();
        value["captions"] = captions;
    }
    value.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, _| key != "voice" && key != "pronounce"));
    Ok(json!({ "film": value, "takes": takes }))
}

#[derive(Deserialize)]
pub(super) struct Clips {
    film: Value,
    takes: Vec<Take>,
    /// One for each of `takes`.
    clips: Vec<Clip>,
}

#[derive(Deserialize)]
struct Take {
    at: Pointer,
}

#[derive(Deserialize)]
struct Clip {
    file: FileRef,
}

pub(super) fn clip_files(input: &Value) -> Vec<FileRef> {
    FileRef::all_in(&input["clips"])
}

pub(super) fn place_takes(Clips { mut film, takes, clips }: Clips, call: &Call) -> Outcome {
    let (read, mut problems) = (reelmill_film::read(&film).film, Vec::new());
    for (Take { at }, Clip { file }) in takes.iter().zip(&clips) {
        let number = read.scenes.iter().position(|scene| scene.at == *at);
        let (Some(number), Some(scene @ Value::Object(_))) = (number, film.pointer_mut(at.as_str())) else {
            return Err(Problem::new(at, "is not a scene of the film; give the film that `takes` made").into());
        };
        let length = read.scenes[number].seconds.unwrap_or_default();
        let footage = match reelmill_render::examine(file, Role::Clip, &call.studio).map_err(failure)? {
            Facts::Recording(recording) => recording.footage,
            _ => None,
        };
        let fault = match footage {
            None => "is no video that can be played".to_owned(),
            Some(it) if it.length.0 + 0.001 < length.0 => {
                format!("lasts {:.2} s, and its speech {:.2} s", it.length.0, length.0)
            }
            Some(footage) => {
                let mut shapes =
                    read.profiles.iter().map(|it| footage.aspect * f64::from(it.height) / f64::from(it.width));
                let covers = shapes.all(|shape| (1.0 / MOST_CROP..MOST_CROP).contains(&shape));
                (scene["type"], scene["file"]) = ("clip".into(), file.named("presenter"));
                (scene["fit"], scene["mute"]) = (if covers { "cover" } else { "blur" }.into(), true.into());
                continue;
            }
        };
        let advice =
            format!("run `reelmill reroll --stage presenter --scene {}`, or use another presenter", number + 1);
        problems.push(Problem::new(at, format!("the presenter's clip {fault}; {advice}")));
    }
    if problems.is_empty() { Ok(film) } else { Err(Failure::Refused(problems)) }
}
