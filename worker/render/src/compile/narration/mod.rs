//! When each line of narration is heard, and how long that makes its scene.

mod fit;

use std::ops::Range;

use reelmill_film::diagram::Diagram;
use reelmill_film::voice::{Narration, Phoneme, Sentence, Word};
use reelmill_film::{FileRef, Film, Media, Pointer, Problem, Scene, SceneKind, Seconds};

use super::{Checked, Library, media, scene};

/// The silence before a scene's first word, unless its transition takes longer.
const LEAD_IN: Seconds = Seconds(0.3);
const BREATH: Seconds = Seconds(0.45);
/// One character answers another sooner, and a word or two is a whole scene.
const REPLY: Seconds = Seconds(0.15);
const RETORT: Seconds = Seconds(1.3);
/// A scene's entrances take this long at the usual tempo, with a moment to see the result.
const ENTRANCES: Seconds = Seconds(2.0);
/// Lengths are whole sixths of a second, which are whole frames at 24, 30 and 60 a second. A scene that rows share
/// then has the same frames in each, whatever was said before it.
const STEPS_A_SECOND: f64 = 6.0;

/// A sentence in the film's voice, or a whole recording.
pub(super) struct Line {
    pub at: Pointer,
    pub file: FileRef,
    /// A recording's sound stream.
    pub stream: Option<u32>,
    /// These two count from the start of the scene, until the line is [`Line::delayed`] to its place in the film.
    pub start: Seconds,
    pub scene_end: Seconds,
    pub length: Seconds,
    /// Where there is speech in the file.
    pub voiced: Vec<Range<Seconds>>,
    /// What is said, timed from the start of the file.
    pub sentences: Vec<(String, Vec<Word>)>,
    /// Likewise, if the voice gave them.
    pub phonemes: Vec<Phoneme>,
}

impl Line {
    pub fn delayed(self, by: Seconds) -> Self {
        Self { start: self.start + by, scene_end: self.scene_end + by, ..self }
    }
}

/// A scene's length and its lines.
pub(super) fn time(scene: &Scene, film: &Film, library: &Library) -> Checked<(Seconds, Vec<Line>)> {
    let mut lines = match &scene.narration {
        None => Vec::new(),
        Some(Narration::Said { at, sentences }) => said(at, sentences, scene, library)?,
        Some(Narration::Recorded { media, sentences }) => vec![recorded(media, sentences, library)?],
    };
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
        return Ok((scene::length(scene, film, library)?, lines));
    };
    let speech = (last.start + last.length).0;
    // A recording brings some silence of its own.
    let lead = LEAD_IN.0.max(scene.transition.seconds.0);
    let lead = (lead - first.voiced.first().map_or(0.0, |span| span.start.0)).max(0.0);
    let breath = if matches!(&scene.kind, SceneKind::Characters(play) if play.is_answered) { REPLY } else { BREATH };
    let breath = (breath.0 - last.voiced.last().map_or(0.0, |span| (last.length - span.end).0)).max(0.0);
    let natural = ((lead + speech + breath).max(least(scene, film)) * STEPS_A_SECOND).ceil() / STEPS_A_SECOND;
    let holding = |length: Seconds, has: &str, advice: &str| {
        let message = format!("lasts {speech:.2} s but {has} only {:.2} s; shorten it, or {advice}", length.0);
        if speech > length.0 + 0.005 { Err(Problem::new(&first.at, message)) } else { Ok(length.0) }
    };
    let length = match (scene.seconds, &scene.kind) {
        (Some(_), _) => holding(scene::length(scene, film, library)?, "the scene lasts", "raise or remove `seconds`")?,
        (None, SceneKind::Clip(_, _, edit)) if !edit.keep.is_empty() => {
            holding(scene::length(scene, film, library)?, "its `keep` plays for", "keep more")?
        }
        (None, SceneKind::Clip(clip, ..)) if clip.to.is_none() => {
            let has = format!("`{}` plays for", clip.media.name);
            holding(media::remainder(clip, library)?, &has, "use a longer clip")?.min(natural)
        }
        (None, _) => natural,
    };
    let lead = lead * ((length - speech) / (lead + breath).max(1e-9)).clamp(0.0, 1.0);
    lines.iter_mut().for_each(|line| (line.start, line.scene_end) = (line.start + Seconds(lead), Seconds(length)));
    Ok((Seconds(length), lines))
}

/// The time that a scene needs for all that arrives in it.
fn least(scene: &Scene, film: &Film) -> f64 {
    let starts = scene.layers.iter().map(|layer| layer.start).chain(scene.sounds.0.iter().map(|sound| sound.start));
    let exhibit = if let SceneKind::Characters(play) = &scene.kind { Some(play.new_card()) } else { None };
    let entrances = if matches!(exhibit, Some(None)) { RETORT } else { ENTRANCES };
    // A chart can arrive quickly, but steps cannot be followed when they are rushed.
    let steps = match exhibit.flatten().unwrap_or(&scene.kind) {
        SceneKind::Diagram(Diagram::Bars(_) | Diagram::Pie(_) | Diagram::Lines(_)) => None,
        SceneKind::Diagram(diagram) => Some(diagram.least().0),
        _ => None,
    };
    starts
        .chain([scene.transition.seconds])
        .map(|start| start.0 + 1.0)
        .chain(steps)
        .fold(entrances.0 / f64::from(film.style.motion.speed).sqrt(), f64::max)
}

fn said(at: &Pointer, sentences: &[Sentence], scene: &Scene, library: &Library) -> Checked<Vec<Line>> {
    let mut next = Seconds(0.0);
    let line = |Sentence { text, pause, .. }: &Sentence| {
        let unspoken =
            || Problem::new(at, format!("`{text}` was not spoken; make the film with the `template` pipeline"));
        let spoken = library.spoken.get(&scene.key_of(text)).ok_or_else(unspoken)?;
        let (start, runs) = (next, spoken.words.chunk_by(|word, next| next.start <= word.end));
        next = start + spoken.length + *pause;
        Ok(Line {
            at: at.clone(),
            file: spoken.file.clone(),
            stream: None,
            start,
            scene_end: Seconds(0.0),
            length: spoken.length,
            voiced: runs.map(|words| words[0].start..words[words.len() - 1].end).collect(),
            sentences: vec![(text.clone(), spoken.words.clone())],
            phonemes: spoken.phonemes.clone(),
        })
    };
    sentences.iter().map(line).collect()
}

fn recorded(media: &Media, sentences: &[Sentence], library: &Library) -> Checked<Line> {
    let recording = library.recording(media)?;
    if recording.voiced.is_empty() {
        return Err(Problem::new(&media.at, format!("`{}` is silent; use a recording that has speech", media.name)));
    }
    let texts: Vec<&str> = sentences.iter().map(|sentence| sentence.text.as_str()).collect();
    let words = fit::words(&texts, &recording.voiced);
    Ok(Line {
        at: media.at.clone(),
        file: media.file.clone(),
        stream: recording.sound,
        start: Seconds(0.0),
        scene_end: Seconds(0.0),
        length: recording.length,
        voiced: recording.voiced.clone(),
        sentences: texts.into_iter().map(str::to_owned).zip(words).collect(),
        phonemes: Vec::new(),
    })
}
