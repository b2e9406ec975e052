//! A film laid out with stand-ins for the media and the speech that it does not have yet.

use std::sync::OnceLock;

use reelmill_film::voice::{Narration, Spoken, Word};
use reelmill_film::wish::{Medium, Order, Origin, Wish};
use reelmill_film::{FileRef, Film, Pointer, Reading, Role, Scene, SceneKind, Seconds};
use reelmill_render::{Facts, Library, Studio, Timeline};
use reelmill_shared::hash;
use reelmill_shared::job::Failure;
use serde_json::Value;

use super::{ffmpeg, words};
use crate::Call;
use crate::tools::failure;
use crate::tools::film::Compile;

/// What is asked for when nothing in the film says. Music loops, so one length serves every row and every edit.
const CLIP: Seconds = Seconds(5.0);
const MUSIC: Seconds = Seconds(30.0);
const EFFECT: Seconds = Seconds(3.0);
/// The stand-in for a clip that has to last as long as its scene.
const AMPLE: Seconds = Seconds(600.0);
/// Seconds for each letter: quicker than any voice, and slower than nearly all.
const QUICK: f64 = 0.04;
const SLOW: f64 = 0.085;

pub(in crate::tools) struct Rehearsal {
    pub timeline: Timeline,
    /// It has the stand-ins' files too.
    pub studio: Studio,
    /// Of the film as it was written.
    pub(super) reading: Reading,
    pub(super) film: Value,
}

fn scene_of<'a>(at: &Pointer, film: &'a Film) -> Option<&'a Scene> {
    film.scenes.iter().find(|scene| scene.at.holds(at))
}

/// The `from` beside a wish: the part of it that is never played.
fn skipped(at: &Pointer, film: &Value) -> Seconds {
    let from = at.parent().and_then(|parent| film.pointer(parent.join("from").as_str()));
    from.and_then(|it| it.as_f64().map(Seconds).or_else(|| Seconds::parse(it.as_str()?))).unwrap_or_default()
}

/// `None` for an image, and for a clip that has to last as long as its scene or its film turns out to.
fn own_length(at: &Pointer, order: &Order, (value, film): (&Value, &Film)) -> Option<Seconds> {
    let usual = match order.medium {
        Medium::Image => None,
        Medium::Music => Some(MUSIC),
        Medium::Effect => Some(EFFECT),
        Medium::Clip => scene_of(at, film).filter(|it| it.seconds.is_none() && it.narration.is_none()).map(|_| CLIP),
    };
    order.seconds.or(usual.map(|usual| usual + skipped(at, value)))
}

/// A plain grey clip with a sound track, and its facts. It is made once.
fn grey_clip(studio: &Studio) -> Result<&'static (Vec<u8>, Facts), Failure> {
    static MADE: OnceLock<(Vec<u8>, Facts)> = OnceLock::new();
    if let Some(made) = MADE.get() {
        return Ok(made);
    }
    let (path, file) = (studio.scratch.join("grey.mov"), FileRef { digest: [0; 32].into() });
    let sources =
        format!("-f lavfi -i color=0x808080:s=32x32:r=1:d={} -f lavfi -i anullsrc=r=8000:cl=mono:d=1", AMPLE.0);
    ffmpeg(&format!("{sources} -c:v libx264 -preset ultrafast -g 30 -c:a pcm_s16le"), &path, "")?;
    let desk = Studio { files: [(file.clone(), path.clone())].into(), ..studio.clone() };
    let made = (std::fs::read(path)?, reelmill_render::examine(&file, Role::Clip, &desk).map_err(failure)?);
    Ok(MADE.get_or_init(|| made))
}

/// The bytes and the facts of a stand-in of the shape `aspect`.
fn stand_in(medium: Medium, aspect: f64, length: Seconds, studio: &Studio) -> Result<(Vec<u8>, Facts), Failure> {
    if medium == Medium::Image {
        let size = format!(r#"width="{}" height="900""#, (900.0 * aspect).round());
        let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size}><rect {size} fill="gray"/></svg>"#);
        return Ok((svg.into_bytes(), Facts::Image { aspect }));
    }
    let (bytes, mut facts) = grey_clip(studio)?.clone();
    if let Facts::Recording(recording) = &mut facts {
        recording.length = length;
        recording.footage.iter_mut().for_each(|footage| (footage.length, footage.aspect) = (length, aspect));
    }
    Ok((bytes, facts))
}

/// A guess must not raise a problem that the real voice would not. So it is quick where a scene's length is set, and
/// in a film that buys, slow where it sets that length, so that a clip bought for the scene is long enough.
fn guess_speech(reading: &Reading, library: &mut Library) {
    let is_open_ended = |at: &Pointer| {
        let is_it =
            |wish: &Wish| wish.at == *at && matches!(&wish.origin, Origin::Provider(it) if it.seconds.is_none());
        reading.wishes.iter().any(is_it)
    };
    let buys = !reading.wishes.is_empty() || reading.film.voice.hires();
    let is_set = |scene: &&Scene| {
        !buys
            || scene.seconds.is_some()
            || matches!(&scene.kind, SceneKind::Clip(clip, ..) if !is_open_ended(&clip.media.at))
    };
    let scenes = reading.film.scenes.iter();
    for (scene, pace) in scenes.clone().filter(is_set).map(|it| (it, QUICK)).chain(scenes.map(|it| (it, SLOW))) {
        let Some(Narration::Said { sentences, .. }) = &scene.narration else { continue };
        let speed = scene.voice.as_ref().or(reading.film.voice.speaker.as_ref()).map_or(1.0, |it| f64::from(it.speed));
        for text in sentences.iter().map(|sentence| &sentence.text) {
            library.spoken.entry(scene.key_of(text)).or_insert_with(|| {
                let letters = if pace == QUICK { text.chars().count() as f64 } else { words::weight(text) };
                let length = letters * pace / speed;
                let time = |byte| Seconds(length * text[..byte].chars().count() as f64 / text.chars().count() as f64);
                let starts = reelmill_render::word_starts(text);
                let ends = starts.iter().skip(1).copied().chain([text.len()]);
                let word = |(start, end): (&usize, usize)| Word {
                    bytes: *start..start + text[*start..end].trim_end().len(),
                    start: time(*start),
                    end: time(end),
                };
                let words = starts.iter().zip(ends).map(word).collect();
                Spoken {
                    file: FileRef { digest: [0; 32].into() },
                    length: Seconds(length),
                    words,
                    phonemes: Vec::new(),
                }
            });
        }
    }
}

impl Rehearsal {
    pub fn of(mut input: Compile, call: &Call) -> Result<Self, Failure> {
        let (reading, film) = (reelmill_film::read(&input.film), input.film.clone());
        let (mut library, mut studio) = (input.library(&reading.film), call.studio.clone());
        guess_speech(&reading, &mut library);
        let aspect = reading.film.profiles.first().map_or(1.0, |it| f64::from(it.width) / f64::from(it.height));
        for Wish { at, role, origin } in &reading.wishes {
            let (Origin::Provider(order), Some(slot)) = (origin, input.film.pointer_mut(at.as_str())) else { continue };
            let length = own_length(at, order, (&film, &reading.film)).unwrap_or(AMPLE);
            let (bytes, facts) = stand_in(order.medium, aspect, length, &studio)?;
            let file = FileRef { digest: hash::of_bytes(format!("{:?} {length:?}", order.medium).as_bytes()) };
            let path = studio.scratch.join(file.digest.as_str());
            if studio.files.insert(file.clone(), path.clone()).is_none() {
                std::fs::write(path, bytes)?;
            }
            *slot = file.named(&format!("{:.40}", order.words));
            library.facts.insert((file, *role), facts);
        }
        // With the stand-ins in place, what was wrong inside a wish can no longer be seen.
        let staged = Reading { problems: reading.problems.clone(), ..reelmill_film::read(&input.film) };
        Ok(Self { timeline: input.lay_out(&staged, &library, &studio)?, studio, reading, film })
    }

    /// How long the clip or the sound for `at` has to be.
    pub(super) fn length_of(&self, at: &Pointer, order: &Order) -> Option<Seconds> {
        let film = &self.reading.film;
        let of_scene = || {
            let (cut, scene) = (self.timeline.cuts.first()?, scene_of(at, film));
            let pieces = cut.pieces.iter().filter(|piece| scene.is_none_or(|scene| scene.at == piece.at));
            let shown: f64 = pieces.map(|piece| cut.promise.format.rate.time(piece.segment.frames).0).sum();
            // In whole seconds, so that rows of about the same length share it.
            Some(Seconds((skipped(at, &self.film).0 + shown - 0.01).ceil()))
        };
        own_length(at, order, (&self.film, film)).or_else(|| of_scene().filter(|_| order.medium == Medium::Clip))
    }
}
