//! The film's cues, from a file, from its clips' transcripts or from its narration.

use std::ops::Range;

use reelmill_film::captions::Captions;
use reelmill_film::subtitles::Cue;
use reelmill_film::voice::Word;
use reelmill_film::{Film, Problem, Role, SceneKind, Seconds};

use super::phrases::Timed;
use super::transcript;
use crate::compile::narration::Line;
use crate::compile::{Checked, Facts, Library, edit, schedule};

type Said = (String, Vec<Word>);

/// Two lines of a player's own subtitles.
const CUE_BREADTH: usize = 84;
/// A silence this long inside a sentence ends a cue.
const SILENCE: Seconds = Seconds(0.5);
/// How long a cue stays after its last word, if its scene does.
const LINGER: Seconds = Seconds(0.6);
/// A shorter gap between two cues would be a flicker, so the first stays through it.
const FLICKER: Seconds = Seconds(0.5);
/// The same, where a change of scene explains the gap.
const FLICKER_BETWEEN_SCENES: Seconds = Seconds(0.25);

pub(in crate::compile) fn cues(
    film: &Film,
    lines: &[Line],
    lengths: &[Option<Seconds>],
    library: &Library,
) -> Checked<Vec<Cue>> {
    let (captions, length) = (film.captions.as_ref(), schedule::total(lengths));
    let read =
        |media| library.find(media, Role::Subtitles, |it| if let Facts::Cues(cues) = it { Some(cues) } else { None });
    let (mut transcribed, mut start, mut transcript) = (Vec::new(), Seconds(0.0), None);
    for (scene, length) in film.scenes.iter().zip(lengths) {
        let end = start + schedule::total(&[*length]);
        if let SceneKind::Clip(clip, _, edit) = &scene.kind
            && let Some(media) = &edit.transcript
        {
            let played = edit::stretches(clip, edit, library)?.into_iter().map(|(span, _)| span);
            transcribed.extend(within(&transcript::through(read(media)?, played, start), end));
            transcript = Some(media);
        }
        start = end;
    }
    if let Some(Captions { media: Some(media), from, .. }) = captions {
        if let Some(transcript) = transcript {
            return Err(Problem::new(&transcript.at, "is not used, since `captions` has a file; remove one of them"));
        }
        let moved =
            from.map(|from| Checked::Ok(transcript::through(read(media)?, [from..from + length], Seconds(0.0))));
        let shown = within(moved.transpose()?.as_ref().unwrap_or(read(media)?), length);
        let late =
            format!("`{}` has its first caption after the film ends at {:.1} s; check its times", media.name, length.0);
        return if shown.is_empty() { Err(Problem::new(&media.at, late)) } else { Ok(shown) };
    }
    if let Some(captions) = captions.filter(|captions| captions.mode.is_some()) {
        if transcript.is_none() && film.scenes.iter().all(|scene| scene.narration.is_none()) {
            let message = "there is no narration to caption; give a scene a `say`, or write `{ file: talk.srt }`";
            return Err(Problem::new(&captions.at, message));
        }
        if let Some(line) = lines.iter().find(|line| line.sentences.is_empty()) {
            return Err(Problem::new(&line.at, "has no words to caption; add a `say` with what the recording says"));
        }
    }
    let mut cues = narrated(lines.iter().map(|line| (&line.sentences[..], line.start, line.scene_end)));
    if !transcribed.is_empty() {
        cues.append(&mut transcribed);
        cues.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        cues = within(&cues, length);
    }
    Ok(cues)
}

/// Subtitles for sentences whose words are timed, in a recording of that `length`.
pub fn cues_of(sentences: &[Said], length: Seconds) -> Vec<Cue> {
    narrated([(sentences, Seconds(0.0), length)].into_iter())
}

/// The cues up to the end of the film, one at a time: a cue that overlaps the next gives way to it.
fn within(cues: &[Cue], length: Seconds) -> Vec<Cue> {
    let mut shown: Vec<Cue> = Vec::new();
    for cue in cues.iter().take_while(|cue| cue.start < length) {
        let end = Seconds(cue.end.0.min(length.0));
        match shown.last_mut() {
            Some(last) if cue.start.0 - last.start.0 < 0.1 && cue.start < last.end => {
                last.text.extend(["\n", &cue.text]);
                last.end.0 = last.end.0.max(end.0);
            }
            last => {
                last.into_iter().for_each(|last| last.end.0 = last.end.0.min(cue.start.0));
                shown.push(Cue { end, ..cue.clone() });
            }
        }
    }
    shown
}

/// Each line has the time that its words count from, and the end of its scene.
fn narrated<'a>(lines: impl Iterator<Item = (&'a [Said], Seconds, Seconds)>) -> Vec<Cue> {
    let (mut cues, mut scene_end) = (Vec::<Cue>::new(), Seconds(0.0));
    for (sentences, start, end) in lines {
        for mut cue in sentences.iter().flat_map(|(text, words)| of_sentence(text, words, start)) {
            let flicker = if scene_end == end { FLICKER } else { FLICKER_BETWEEN_SCENES };
            scene_end = end;
            if let Some(last) = cues.last_mut().filter(|last| cue.start - last.end < flicker) {
                last.end = cue.start;
            }
            cue.end = Seconds((cue.end + LINGER).0.min(end.0));
            cues.push(cue);
        }
    }
    cues.retain(|cue| cue.end > cue.start && !cue.text.is_empty());
    cues
}

/// `words` are timed from `zero`.
fn of_sentence(text: &str, words: &[Word], zero: Seconds) -> Vec<Cue> {
    let cue = |bytes: Range<usize>| {
        let before = |byte: usize| words.partition_point(|word| word.bytes.start < byte);
        let first = words.partition_point(|word| word.bytes.end <= bytes.start);
        let own = words.get(first..before(bytes.end))?;
        let marks = own.iter().skip(1).map(|word| (word.bytes.start.saturating_sub(bytes.start), zero + word.start));
        let (start, end, marks) = (zero + own.first()?.start, zero + own.last()?.end, marks.collect());
        Some(Cue { start, end, text: text.get(bytes)?.trim_end().to_owned(), marks })
    };
    let Some(whole) = cue(0..text.len()) else { return Vec::new() };
    let mut starts: Vec<usize> = Timed::new(&whole).divide(CUE_BREADTH).iter().map(|page| page.start).collect();
    let after_silence = words.windows(2).filter(|pair| pair[1].start - pair[0].end > SILENCE);
    // An opening quotation mark goes with its word.
    let written = super::phrases::words(text);
    let holding = |byte: usize| written.get(written.partition_point(|word| word.end <= byte)).map(|word| word.start);
    starts.extend(after_silence.filter_map(|pair| holding(pair[1].bytes.start)));
    starts.sort_unstable();
    // What is shown and not spoken, such as an emoji, stays with the words before it.
    starts.dedup_by_key(|start| words.partition_point(|word| word.bytes.end <= *start));
    starts.retain(|start| *start == 0 || words.last().is_some_and(|word| word.bytes.end > *start));
    starts.iter().zip(starts.iter().skip(1).chain([&text.len()])).filter_map(|(start, end)| cue(*start..*end)).collect()
}
