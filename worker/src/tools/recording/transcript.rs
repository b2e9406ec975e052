//! From what was heard in each passage, or from the user's subtitles, to a recording's sentences and its files.

use std::ops::Range;

use reelmill_film::subtitles::{self, Cue};
use reelmill_film::voice::Word;
use reelmill_film::{Role, Seconds};
use reelmill_render::Facts;
use reelmill_shared::capability::TimedWord;
use reelmill_shared::job::Failure;
use reelmill_shared::transcript::{Sentence, Transcript, rounded};
use reelmill_speech::HeardWord;
use reelmill_speech::activity::STEPS_A_SECOND;
use serde::Deserialize;
use serde_json::{Value, json};

use super::listen::Listened;
use super::{Source, glossary, pauses, sentences};
use crate::Call;
use crate::tools::obtain::timed;
use crate::tools::{Outcome, failure};

/// A shorter pause is of no use to an editor.
const PAUSE: f64 = 0.12;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Gather {
    source: Source,
    /// What `describe` gave.
    about: Transcript,
    listened: Listened,
    /// One for each passage.
    heard: Vec<Heard>,
    subtitles: Option<Source>,
    language: String,
    glossary: Vec<String>,
    needs_speech: bool,
    word_times: bool,
}

/// From our own model, whose words have their spaces and marks, or from a provider, which gives those only in `text`.
#[derive(Deserialize)]
struct Heard {
    #[serde(default)]
    language: String,
    text: Option<String>,
    words: Vec<TimedWord>,
}

/// `words` are places in `text`.
fn spelt(text: &str, words: Vec<reelmill_speech::Word>) -> Vec<HeardWord> {
    let mut written = 0;
    let word = |word: reelmill_speech::Word| {
        let space = if written == 0 && !text.starts_with(reelmill_film::is_wide) { " " } else { "" };
        let own = &text[std::mem::replace(&mut written, word.bytes.end)..word.bytes.end];
        HeardWord {
            text: format!("{space}{}", own.replace('\n', " ")),
            start: word.seconds.start,
            end: word.seconds.end,
        }
    };
    words.into_iter().map(word).collect()
}

impl Heard {
    /// Timed in the recording, of which the passage is the steps in `spans`.
    fn words(self, spans: &[Range<usize>]) -> Vec<HeardWord> {
        let seconds = |steps: usize| steps as f64 / STEPS_A_SECOND;
        let whole = 0.0..seconds(spans.iter().map(Range::len).sum());
        let mut words = match self.text {
            Some(text) => spelt(text.trim(), timed(text.trim(), &self.words, &[whole])),
            None => {
                self.words.into_iter().map(|TimedWord { text, start, end }| HeardWord { text, start, end }).collect()
            }
        };
        let (mut spans, mut passed) = (spans.iter().peekable(), 0.0);
        let mut span = spans.next().cloned().unwrap_or_default();
        for word in &mut words {
            // A word that lies across a join belongs to the later span, unless it only just reaches that.
            while let Some(next) =
                spans.next_if(|_| word.end.min(word.start + 1.0) - 0.2 > passed + seconds(span.len()))
            {
                (passed, span) = (passed + seconds(span.len()), next.clone());
            }
            let moved = |time: f64| seconds(span.start) + (time - passed).clamp(0.0, seconds(span.len()));
            (word.start, word.end) = (moved(word.start), moved(word.end.max(word.start)));
        }
        words
    }
}

/// Between a cue's own times, words are spread over where there is sound.
fn subtitled(cues: &[Cue], pauses: &[[f64; 2]]) -> Vec<HeardWord> {
    let mut words = Vec::<HeardWord>::new();
    for cue in cues {
        let edges: Vec<_> =
            [(0, cue.start)].into_iter().chain(cue.marks.iter().copied()).chain([(cue.text.len(), cue.end)]).collect();
        for [(first, from), (last, to)] in edges.array_windows().copied() {
            let from = from.0.max(words.last().map_or(0.0, |last| last.end));
            let near = pauses[pauses.partition_point(|it| it[1] <= from)..].iter().take_while(|it| it[0] < to.0);
            let ends = [from].into_iter().chain(near.clone().map(|it| it[1]));
            let mut voiced: Vec<_> = ends.zip(near.map(|it| it[0]).chain([to.0])).map(|(from, to)| from..to).collect();
            // A cue that is a little early or late has the edge of its neighbour's sound.
            let longest = voiced.iter().map(|it| it.end - it.start).fold(0.0, f64::max);
            voiced.retain(|it| {
                it.end - it.start > 0.0 && (it.end - it.start >= longest.min(0.3) || (it.start > from && it.end < to.0))
            });
            voiced.extend(voiced.is_empty().then_some(from..to.0.max(from)));
            let text = cue.text.get(first..last).unwrap_or_default().trim();
            words.extend(spelt(text, timed(text, &[], &voiced)));
        }
    }
    words
}

fn read_subtitles(source: &Source, seconds: f64, call: &Call) -> Result<Vec<Cue>, Failure> {
    match reelmill_render::examine(&source.file, Role::Subtitles, &call.studio).map_err(failure)? {
        Facts::Cues(cues) => match cues.iter().find(|cue| cue.start.0 > seconds + 1.0) {
            Some(late) => Err(source.refusal(&format!(
                "has a caption at {:.0} s, and the recording ends at {seconds:.0} s; give the subtitles of this recording",
                late.start.0
            ))),
            None => Ok(subtitles::spoken(cues)),
        },
        Facts::Unusable(reason) => Err(source.refusal(&reason)),
        _ => Ok(Vec::new()),
    }
}

pub(in crate::tools) fn transcript(input: Gather, call: &Call) -> Outcome {
    let Gather { source, about, listened, heard, subtitles, language, glossary, needs_speech, word_times } = input;
    let bytes = std::fs::read(call.studio.path(&listened.powers).map_err(failure)?)?;
    let powers: Vec<f32> = bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
    let mut pauses = pauses::of(&powers);
    let found = heard.iter().max_by_key(|it| it.words.len()).map(|it| it.language.clone()).unwrap_or_default();
    let mut words: Vec<HeardWord> = match &subtitles {
        Some(subtitles) => {
            let cues = read_subtitles(subtitles, about.seconds, call)?;
            let seconds = cues.iter().flat_map(|cue| {
                let starts = (0..).map(|half: u32| cue.start.0 + f64::from(half) / 2.0);
                starts
                    .take_while(|start| *start < cue.end.0.min(about.seconds))
                    .map(|start| [start, cue.end.0.min(start + 1.0)])
            });
            pauses::spare_soft(&mut pauses, &powers, seconds.filter(|[from, to]| to - from > 0.5));
            subtitled(&cues, &pauses)
        }
        None => {
            let passages = heard.into_iter().zip(&listened.passages);
            let words: Vec<_> = passages.flat_map(|(heard, passage)| heard.words(&passage.spans)).collect();
            // One word alone may be misplaced in a real pause.
            pauses::spare_soft(&mut pauses, &powers, words.array_windows().map(|[word, next]| [word.start, next.end]));
            words
        }
    };
    words.retain(|word| word.start < about.seconds && !word.text.trim().is_empty());
    // A model that is asked for hesitations hears some in any noise.
    if words.iter().all(sentences::is_filler) {
        words.clear();
    }
    if words.is_empty() && needs_speech {
        return Err(source.refusal(
            "has no speech that could be made out; give a recording of somebody talking, or its `subtitles`",
        ));
    }
    let is_english = || {
        whatlang::detect_lang(&words.iter().take(500).map(|it| it.text.as_str()).collect::<String>())
            == Some(whatlang::Lang::Eng)
    };
    let language = [language.trim().to_lowercase(), found].into_iter().find(|it| !it.is_empty());
    let language = language.unwrap_or_else(|| if is_english() { "en" } else { "" }.to_owned());
    pauses::hold(&mut words, &mut pauses);
    let corrections = glossary::correct(&mut words, &glossary);
    let fillers = if language.starts_with("en") { sentences::fillers(&mut words, &powers) } else { Vec::new() };
    let (mut sentences, mut said) = (Vec::new(), Vec::new());
    for (mut sentence, own) in sentences::of(&words, &powers, about.seconds) {
        let mut written = 0;
        let word = |(n, word): (usize, &HeardWord)| {
            let text = if n == 0 { word.text.trim_start() } else { &word.text };
            written += text.len();
            Word {
                bytes: written - text.trim_start().len()..written,
                start: Seconds(word.start),
                end: Seconds(word.end),
            }
        };
        let own: Vec<Word> = own.iter().enumerate().map(word).collect();
        sentence.words.extend(own.iter().filter(|_| word_times).map(|word| (word.bytes.start, rounded(word.start.0))));
        said.push((sentence.text.clone(), own));
        sentences.push(sentence);
    }
    let cues = reelmill_render::cues_of(&said, Seconds(about.seconds));
    let plain: String = sentences.iter().flat_map(|it| [&it.text, "\n"]).collect();
    let line = |it: &Sentence| format!("{} [{}] {}\n", it.id, reelmill_film::publish::clock(it.start as u32), it.text);
    let texts = [
        ("sentences.txt", sentences.iter().map(line).collect()),
        ("transcript.srt", subtitles::to_srt(&cues)),
        ("transcript.vtt", subtitles::to_vtt(&cues)),
        ("transcript.txt", plain),
    ];
    let files = texts
        .into_iter()
        .filter(|_| !cues.is_empty())
        .map(|(name, text)| Ok((name.to_owned(), call.write(name, text)?)));
    let files = files.collect::<Result<serde_json::Map<_, _>, Failure>>()?;
    let corrections: Value = corrections
        .iter()
        .map(|((heard, name), times)| json!({ "heard": heard, "name": name, "times": times }))
        .collect();
    let by = subtitles.map_or("transcription", |_| "the user's subtitles");
    let report =
        json!({ "transcript": { "by": by, "language": language, "words": words.len(), "corrections": corrections } });
    let pauses = pauses.into_iter().filter(|[from, to]| to - from >= PAUSE).map(|it| it.map(rounded)).collect();
    let mut output = json!(Transcript { language, sentences, pauses, fillers, ..about });
    (output["files"], output["report"]) = (files.into(), report);
    Ok(output)
}
