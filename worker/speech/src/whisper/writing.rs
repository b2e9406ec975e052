//! Choosing each window's tokens: always the likeliest, so that a recording gives the same words every time.

use std::ops::Range;

use rten_simd::SimdOp;
use rten_vecmath::LogSoftmax;

use super::decoder::{MOST_TOKENS, Reading};
use super::words::{HeardWord, Vocabulary};
use super::{Failed, Whisper, timing};
use crate::activity::STEPS_A_SECOND;

/// A phrase that comes this often in a row, and fills this many tokens, is a loop and not speech.
const LOOP: (usize, usize) = (4, 24);

/// Attention moves to a word this many steps before it sounds, against the times of a voice that knows them.
const EARLY: usize = 7;

#[derive(Default)]
pub(super) struct Written {
    tokens: Vec<usize>,
    /// For each token, and for the end.
    attention: Vec<Vec<Vec<f32>>>,
    /// The sum of the logarithms of their chances.
    likelihood: f32,
    /// The chance that nobody speaks, as the model saw it before it wrote anything.
    silence: f32,
    /// That of the likeliest language. Music is in none.
    language: f32,
    has_ended: bool,
    /// It ended by itself.
    pub is_whole: bool,
}

pub(super) fn log_chances(mut logits: Vec<f32>) -> Vec<f32> {
    LogSoftmax::new_mut(&mut logits).dispatch();
    logits
}

/// How many tokens at the end only repeat those before them.
fn looping(tokens: &[usize]) -> Option<usize> {
    (1..=tokens.len() / LOOP.0).find_map(|period| {
        let length = (period * LOOP.0).max(LOOP.1);
        let end = &tokens[tokens.len().checked_sub(length)?..];
        (end[period..] == end[..length - period]).then_some(length - period)
    })
}

impl Whisper {
    pub(super) fn write(&self, readings: &mut [Reading], opening: &[usize]) -> Result<Vec<Written>, Failed> {
        let mut all: Vec<Written> = readings.iter().map(|_| Written::default()).collect();
        let (end, no_speech) = (self.tokens.eos_token_id, self.tokens.no_timestamps_token_id - 1);
        for position in 0..MOST_TOKENS {
            let open = readings.iter_mut().zip(&mut all).filter(|(_, written)| !written.has_ended);
            let (mut steps, open): (Vec<_>, Vec<_>) = open
                .map(|(reading, it)| {
                    ((reading, opening.get(position).or(it.tokens.last()).copied().unwrap_or(end)), it)
                })
                .unzip();
            if steps.is_empty() {
                break;
            }
            for ((logits, (reading, token)), written) in self.decoder.step(&mut steps)?.into_iter().zip(steps).zip(open)
            {
                let chances = log_chances(logits);
                if token == self.tokens.decoder_start_token_id {
                    written.silence = chances[no_speech].exp();
                    let languages = self.tokens.lang_to_id.values().map(|id| chances[*id].exp());
                    written.language = languages.reduce(f32::max).unwrap_or(1.0);
                }
                if position + 1 < opening.len() {
                    continue;
                }
                let best = (0..=end).fold(end, |best, id| if chances[id] > chances[best] { id } else { best });
                written.likelihood += chances[best];
                written.attention.push(std::mem::take(&mut reading.attention));
                written.is_whole = best == end;
                written.has_ended = written.is_whole || position + 1 == MOST_TOKENS;
                written.tokens.extend((!written.has_ended).then_some(best));
                if let Some(repeated) = looping(&written.tokens) {
                    written.tokens.truncate(written.tokens.len() - repeated);
                    written.attention.truncate(written.tokens.len() + 1);
                    written.has_ended = true;
                }
            }
        }
        Ok(all)
    }
}

impl Written {
    pub fn is_silent(&self) -> bool {
        self.silence > 0.5
    }

    /// Timed from the start of the recording, of which `window` is the steps.
    pub fn words(&self, window: &Range<usize>, vocabulary: &Vocabulary) -> Vec<HeardWord> {
        let certainty = self.likelihood / self.attention.len().max(1) as f32;
        // Related languages share their chance, and a quiet voice looks like none, so neither counts alone.
        if certainty < if self.is_silent() || self.language < 0.45 { -0.4 } else { -1.5 } {
            return Vec::new();
        }
        let starts = timing::starts(&self.attention, window.len().div_ceil(2));
        let time = |place: usize| (window.start + place * 2 + EARLY).min(window.end) as f64 / STEPS_A_SECOND;
        vocabulary
            .words(self.tokens.iter().zip(starts.windows(2)).map(|(token, at)| (*token, time(at[0])..time(at[1]))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_told_from_a_word_that_is_said_again() {
        assert_eq!(looping(&[vec![9; 5], [1, 2, 3].repeat(8)].concat()), Some(21));
        assert_eq!(looping(&[(10..40).collect(), [1, 2].repeat(5)].concat()), None);
    }
}
