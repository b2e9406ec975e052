//! Whisper, on the matrix kernels that the voices run on.

mod checkpoint;
mod decoder;
mod encoder;
mod layers;
mod mel;
mod shelf;
mod timing;
mod words;
mod writing;

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

use self::checkpoint::{Shape, Tokens, Weights};
use self::decoder::{Decoder, Reading};
use self::encoder::Encoder;
pub use self::shelf::Transcribers;
pub use self::words::HeardWord;
use self::words::Vocabulary;
use crate::activity::{self, Activity, STEP, STEPS_A_SECOND};
use crate::piper::THREADS;
use crate::{Error, Result};

type Failed = Box<dyn std::error::Error + Send + Sync>;

/// Whisper leaves hesitations out unless the text before has some.
const HESITANT: &str = " So, um, this is, uh, what I found. Hmm, and, um, it works.";
/// In steps. A shorter window is not divided again.
const SHORTEST: usize = 400;
/// This many steps of voice with no word in them were passed over.
const PASSED_OVER: usize = 300;

pub struct Whisper {
    encoder: Encoder,
    decoder: Decoder,
    tokens: Tokens,
    vocabulary: Vocabulary,
}

pub struct Listening<'a> {
    /// Such as `de` or `pt-BR`. With none, it is found.
    pub language: Option<&'a str>,
    /// Whether "um" and "uh" are written down, in English.
    pub hesitations: bool,
    pub cancel: &'a AtomicBool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Heard {
    pub language: String,
    pub words: Vec<HeardWord>,
}

impl Whisper {
    /// How many windows are decoded together. They share each pass over the weights, and each holds 37 MB.
    pub const TOGETHER: usize = 3;

    fn load(folder: &Path) -> std::result::Result<Self, Failed> {
        let (shape, tokens): (Shape, Tokens) =
            (checkpoint::json(folder, "config.json")?, checkpoint::json(folder, "generation_config.json")?);
        let special = [tokens.decoder_start_token_id, tokens.eos_token_id, tokens.no_timestamps_token_id];
        let mut all = special.iter().chain(tokens.lang_to_id.values()).chain(tokens.task_to_id.values());
        let sizes = [shape.d_model, shape.encoder_ffn_dim, shape.decoder_ffn_dim, shape.num_mel_bins, shape.vocab_size];
        if all.any(|id| !(2..shape.vocab_size).contains(id)) || sizes.iter().any(|size| !(1..1 << 20).contains(size)) {
            return Err("its settings are not those of a Whisper model".into());
        }
        let weights = Weights::open(folder)?;
        Ok(Self {
            encoder: Encoder::load(&weights, &shape)?,
            decoder: Decoder::load(weights, &shape, tokens.alignment_heads.clone())?,
            vocabulary: Vocabulary::new(checkpoint::json(folder, "vocab.json")?, tokens.eos_token_id),
            tokens,
        })
    }

    /// `samples` are at [`activity::RATE`]. After a cancellation, the words are incomplete.
    pub fn transcribe(&self, samples: &[i16], listening: &Listening) -> Result<Heard> {
        let code = |tag: &str| tag.split(['-', '_']).next().unwrap_or_default().trim().to_lowercase();
        let mut heard = Heard { language: listening.language.map(code).unwrap_or_default(), words: Vec::new() };
        if !["", "en"].contains(&heard.language.as_str()) && self.language_token(&heard.language).is_none() {
            let language = heard.language;
            return Err(Error::Text(format!("the model knows no language `{language}`; give a code such as en or de")));
        }
        let activity = Activity::of(samples);
        let (mut waiting, mut is_known) = (activity::windows(&activity.powers), !heard.language.is_empty());
        let work = || -> std::result::Result<(), Failed> {
            while !waiting.is_empty() && !listening.cancel.load(Ordering::Relaxed) {
                let windows: Vec<_> = waiting.drain(..waiting.len().min(Self::TOGETHER)).collect();
                let part = |window: &Range<usize>| &samples[window.start * STEP..samples.len().min(window.end * STEP)];
                let mut readings: Vec<_> =
                    windows.iter().map(|it| self.decoder.open(&self.encoder.of(part(it)))).collect();
                let language =
                    if is_known { heard.language.clone() } else { self.language_of(&mut readings, &windows)? };
                let opening = self.opening(&language, listening.hesitations);
                for (window, written) in windows.iter().zip(self.write(&mut readings, &opening)?) {
                    let words = written.words(window, &self.vocabulary);
                    let is_sound = match words.is_empty() {
                        // Words may be lost in a window that is mostly music.
                        true => written.is_silent(),
                        false => written.is_whole && !passes_over(&words, window, &activity),
                    };
                    if is_sound || window.len() < SHORTEST * 2 {
                        // Until then, the language may be one that was heard in music.
                        if !words.is_empty() {
                            (heard.language, is_known) = (language.clone(), true);
                        }
                        heard.words.extend(words);
                    } else {
                        // The halves are new input, on which it seldom goes astray again.
                        let edge = window.len() / 4;
                        let middle = activity::quietest(&activity.powers, window.start + edge..window.end - edge, 25);
                        waiting.extend([window.start..middle, middle..window.end]);
                    }
                }
            }
            Ok(())
        };
        THREADS.run(work).map_err(|why| Error::Machine(format!("the model could not be read ({why}); run again")))?;
        heard.words.sort_by(|a, b| a.start.total_cmp(&b.start));
        Ok(heard)
    }

    fn language_token(&self, code: &str) -> Option<usize> {
        self.tokens.lang_to_id.get(&format!("<|{code}|>")).copied()
    }

    /// The windows vote by their length, since one alone may be misheard.
    fn language_of(&self, readings: &mut [Reading], windows: &[Range<usize>]) -> std::result::Result<String, Failed> {
        let mut first: Vec<_> = readings.iter_mut().map(|it| (it, self.tokens.decoder_start_token_id)).collect();
        let chances: Vec<_> = self.decoder.step(&mut first)?.into_iter().map(writing::log_chances).collect();
        readings.iter_mut().for_each(Reading::rewind);
        let votes =
            |id: usize| chances.iter().zip(windows).map(|(all, it)| all[id].exp() * it.len() as f32).sum::<f32>();
        let best = self.tokens.lang_to_id.iter().max_by(|a, b| votes(*a.1).total_cmp(&votes(*b.1)));
        Ok(best.map_or("en", |(name, _)| name.trim_matches(['<', '|', '>'])).to_owned())
    }

    /// The tokens that come before the first word.
    fn opening(&self, language: &str, hesitations: bool) -> Vec<usize> {
        let Tokens { decoder_start_token_id: start, no_timestamps_token_id: untimed, task_to_id, .. } = &self.tokens;
        let before =
            (hesitations && language == "en").then(|| [vec![untimed - 2], self.vocabulary.spell(HESITANT)].concat());
        let task = self.language_token(language).into_iter().chain(task_to_id.get("transcribe").copied());
        before.into_iter().flatten().chain([*start]).chain(task).chain([*untimed]).collect()
    }
}

/// Whether a long stretch of voice has no word.
fn passes_over(words: &[HeardWord], window: &Range<usize>, activity: &Activity) -> bool {
    let starts = words.iter().map(|word| (word.start * STEPS_A_SECOND) as usize);
    let marks: Vec<usize> = [window.start].into_iter().chain(starts).chain([window.end]).collect();
    let voice = |from: usize, to: usize| {
        activity.speech.iter().map(|span| span.end.min(to).saturating_sub(span.start.max(from))).sum::<usize>()
    };
    marks.windows(2).any(|pair| voice(pair[0], pair[1]) > PASSED_OVER)
}
