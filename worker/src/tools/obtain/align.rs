//! Makes a provider's sentence like one of our own voices'.

use std::ops::Range;

use reelmill_film::{FileRef, Problem, Role, Seconds};
use reelmill_render::{Facts, inspect};
use reelmill_shared::capability::TimedWord;
use reelmill_speech::activity::{self, Activity};
use reelmill_speech::{HeardWord, Listening, RATE, Speech};
use serde::Deserialize;

use super::words;
use crate::Call;
use crate::tools::{Outcome, failure, recording, speak};

pub(super) const LONGEST_SECONDS: usize = 180;
/// Loudness is measured in steps of 5 ms.
const STEP: usize = RATE as usize / 200;
/// The steps that are kept before the first sound and after the last, and the least that make a pause.
const LEAD: usize = 2;
const TAIL: usize = 6;
const PAUSE: usize = 24;
/// Softer than this share of the loudest step is silence.
const SILENT: f64 = 0.01;

#[derive(Deserialize)]
pub(in crate::tools) struct Said {
    /// As it was written, whatever the provider was given.
    text: String,
    speech: Take,
}

#[derive(Deserialize)]
struct Take {
    file: FileRef,
    #[serde(default)]
    words: Vec<TimedWord>,
}

/// The stretches between pauses, in steps.
fn sounding(samples: &[i16]) -> Vec<Range<usize>> {
    let level = |step: &[i16]| (step.iter().map(|it| f64::from(*it).powi(2)).sum::<f64>() / STEP as f64).sqrt();
    let levels: Vec<f64> = samples.chunks(STEP).map(level).collect();
    let least = (levels.iter().copied().fold(0.0, f64::max) * SILENT).max(8.0);
    let loud: Vec<usize> = (0..levels.len()).filter(|step| levels[*step] > least).collect();
    loud.chunk_by(|a, b| b - a < PAUSE).map(|run| run[0]..run[run.len() - 1] + 1).collect()
}

/// The speech is paid for, so a model that cannot be had leaves its times to be estimated, and fails nothing.
fn heard(samples: &[i16], call: &Call) -> Vec<TimedWord> {
    let listening = Listening { language: None, hesitations: false, cancel: &call.studio.cancel };
    let has_voice = !Activity::of(samples).speech.is_empty();
    let heard = has_voice.then(|| recording::transcriber("").and_then(|it| it.transcribe(samples, &listening)).ok());
    let words = heard.flatten().into_iter().flat_map(|heard| heard.words);
    words.map(|HeardWord { text, start, end }| TimedWord { text, start, end }).collect()
}

pub(in crate::tools) fn align(Said { text, speech: Take { file, mut words } }: Said, call: &Call) -> Outcome {
    let refuse = |what: &str| {
        Err(Problem::anywhere(format!("the provider's speech cannot be used ({what}); run `reelmill reroll`")).into())
    };
    let recording = match reelmill_render::examine(&file, Role::Sound, &call.studio).map_err(failure)? {
        Facts::Recording(recording) => recording,
        Facts::Unusable(reason) => return refuse(&format!("it {reason}")),
        _ => return refuse("it is no sound"),
    };
    let decoded = |rate: u32| {
        let (mut samples, most) = (Vec::new(), Seconds(LONGEST_SECONDS as f64));
        let keep = |piece: &[i16]| {
            samples.extend_from_slice(piece);
            Ok(())
        };
        inspect::hear((&file, &recording), (rate, 1.0), most, &call.studio, keep).map_err(failure).map(|()| samples)
    };
    let mut samples = decoded(RATE)?;
    if samples.len() >= (LONGEST_SECONDS - 1) * RATE as usize {
        return refuse("it is far too long for one sentence");
    }
    let stretches = sounding(&samples);
    let (Some(first), Some(last)) = (stretches.first(), stretches.last()) else { return refuse("it is silent") };
    if words.is_empty() {
        words = heard(&decoded(activity::RATE as u32)?, call);
        call.studio.proceed().map_err(failure)?;
    }
    let start = first.start.saturating_sub(LEAD);
    samples.resize((last.end + TAIL) * STEP, 0);
    samples.drain(..start * STEP);

    let seconds = |steps: usize| (steps * STEP) as f64 / f64::from(RATE);
    let (mut earliest, end) = (0.0, seconds(last.end - start));
    for word in &mut words {
        word.start = (word.start - seconds(start)).clamp(earliest, end);
        word.end = (word.end - seconds(start)).clamp(word.start, end);
        earliest = word.end;
    }
    let voiced: Vec<_> = stretches.iter().map(|it| seconds(it.start - start)..seconds(it.end - start)).collect();
    speak::spoken(&Speech { samples, words: words::timed(&text, &words, &voiced), phonemes: Vec::new() }, call)
}
