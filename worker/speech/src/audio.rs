//! From a voice's raw samples to finished speech.

use std::f64::consts::PI;
use std::ops::Range;
use std::path::Path;

use crate::Result;
use crate::script::{Script, nothing_in};

pub const RATE: u32 = 48_000;

/// Seconds in which loudness is measured.
const STEP: f64 = 0.005;
/// Of the loudest step: what is softer than the first is trimmed from the ends, and than the second is a pause.
const SILENT: f32 = 0.008;
const QUIET: f32 = 0.02;
/// Seconds kept, and faded, before the first sound and after the last.
const LEAD: f64 = 0.01;
const TAIL: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Its place in the text, with its punctuation.
    pub bytes: Range<usize>,
    pub seconds: Range<f64>,
}

/// It lasts until the next, or to the end of its word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phoneme {
    /// In IPA.
    pub symbol: char,
    pub start: f64,
}

/// One sentence, in mono at [`RATE`], with hardly any silence at either end.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    pub samples: Vec<i16>,
    pub words: Vec<Word>,
    /// Only a Piper voice gives them.
    pub phonemes: Vec<Phoneme>,
}

/// What a voice makes.
pub struct Take {
    pub samples: Vec<f32>,
    pub rate: u32,
    /// For each of the script's words. One that made no sound has none.
    pub times: Vec<Option<Range<f64>>>,
    pub phonemes: Vec<Phoneme>,
}

impl Take {
    pub fn new(script: &Script, rate: u32) -> Self {
        Self { samples: Vec::new(), rate, times: vec![None; script.words.len()], phonemes: Vec::new() }
    }

    /// Notes that a word sounds during these samples too.
    pub fn hear(&mut self, word: usize, samples: Range<usize>) {
        let [start, end] = [samples.start, samples.end].map(|sample| sample as f64 / f64::from(self.rate));
        self.times[word].get_or_insert(start..end).end = end;
    }

    /// Notes that a phoneme sounds from this sample on, unless it has begun already.
    pub fn voice(&mut self, symbol: char, sample: usize) {
        if self.phonemes.last().is_none_or(|last| last.symbol != symbol) {
            self.phonemes.push(Phoneme { symbol, start: sample as f64 / f64::from(self.rate) });
        }
    }

    pub fn finish(self, script: &Script, text: &str) -> Result<Speech> {
        let mut samples = resample(&self.samples, self.rate);
        let at = |seconds: f64| (seconds * f64::from(RATE)).round() as usize;
        let level = |step: &[f32]| (step.iter().map(|sample| sample * sample).sum::<f32>() / step.len() as f32).sqrt();
        let levels: Vec<f32> = samples.chunks(at(STEP)).map(level).collect();
        let loudest = levels.iter().copied().fold(1e-3, f32::max);
        let sounding = |seconds: Range<f64>, share: f32| {
            let mut steps = (seconds.start / STEP) as usize..levels.len().min((seconds.end / STEP).ceil() as usize);
            let is_loud = |step: &usize| levels[*step] > loudest * share;
            let (first, last) = (steps.clone().find(is_loud)?, steps.rfind(is_loud)?);
            Some(seconds.start.max(first as f64 * STEP)..seconds.end.min((last + 1) as f64 * STEP))
        };
        let whole = sounding(0.0..f64::MAX, SILENT).ok_or_else(|| nothing_in(text))?;
        let start = (whole.start - LEAD).max(0.0);
        samples.resize(at(whole.end + TAIL), 0.0);
        samples.drain(..at(start));

        let (count, length) = (samples.len(), samples.len() as f64 / f64::from(RATE));
        let gain = 32_000.0 / samples.iter().fold(1.0, |peak, sample| sample.abs().max(peak));
        let fade = |n: usize| (n as f32 / at(LEAD) as f32).min((count - 1 - n) as f32 / at(TAIL) as f32).min(1.0);
        let samples = samples.iter().enumerate().map(|(n, sample)| (sample * gain * fade(n)).round() as i16).collect();

        let (mut words, mut unsaid) = (Vec::<Word>::new(), None);
        for (bytes, time) in script.words.iter().zip(self.times) {
            match (time, words.last_mut()) {
                (Some(time), _) => {
                    // A voice counts part of a pause towards the words beside it.
                    let time = sounding(time.clone(), QUIET).unwrap_or(time);
                    let [start, end] = [time.start, time.end].map(|time| (time - start).clamp(0.0, length));
                    words.push(Word { bytes: unsaid.take().unwrap_or(bytes.start)..bytes.end, seconds: start..end });
                }
                (None, Some(last)) => last.bytes.end = bytes.end,
                (None, None) => unsaid = unsaid.or(Some(bytes.start)),
            }
        }
        let trimmed = |it: &Phoneme| Phoneme { start: (it.start - start).clamp(0.0, length), ..*it };
        let phonemes = self.phonemes.iter().map(trimmed).collect();
        if words.is_empty() { Err(nothing_in(text)) } else { Ok(Speech { samples, words, phonemes }) }
    }
}

impl Speech {
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(RATE)
    }

    pub fn write_wav(&self, path: &Path) -> std::io::Result<()> {
        let mut file = crate::Wav::create(path, RATE)?;
        file.add(&self.samples)?;
        file.finish()
    }
}

/// Up to [`RATE`], by a sinc in a Blackman window, with one kernel for each place that falls between two samples.
fn resample(samples: &[f32], rate: u32) -> Vec<f32> {
    const TAPS: usize = 64;
    const CUTOFF: f64 = 0.92;
    let (from, to) = (rate as usize, RATE as usize);
    let places = (1..=to).find(|places| (places * from).is_multiple_of(to)).unwrap_or(to);
    let kernel = |place: usize| -> [f32; TAPS] {
        std::array::from_fn(|tap| {
            let x = PI * (tap as f64 - (TAPS / 2) as f64 - (place * from % to) as f64 / to as f64);
            let turn = (x / (TAPS / 2) as f64).max(-PI);
            let window = 0.42 + 0.5 * turn.cos() + 0.08 * (2.0 * turn).cos();
            (window * if x == 0.0 { CUTOFF } else { (CUTOFF * x).sin() / x }) as f32
        })
    };
    let kernels: Vec<_> = (0..places).map(kernel).collect();
    let padded = [&[0.0; TAPS / 2], samples, &[0.0; TAPS / 2]].concat();
    let sample = |n: usize| {
        // Eight sums side by side become vector instructions.
        let mut sums = [0.0; 8];
        for (near, weights) in
            padded[n * from / to..][..TAPS].as_chunks::<8>().0.iter().zip(kernels[n % places].as_chunks::<8>().0)
        {
            sums = std::array::from_fn(|lane| sums[lane] + near[lane] * weights[lane]);
        }
        sums.iter().sum()
    };
    (0..samples.len() * to / from).map(sample).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resampled_tone_keeps_its_time_and_gains_no_images() {
        for (rate, hertz) in [(22_050, 8_000.0), (16_000, 440.0)] {
            let tone =
                |rate: u32| (0..rate).map(move |n| (2.0 * PI * hertz * f64::from(n) / f64::from(rate)).sin() as f32);
            let made = resample(&tone(rate).collect::<Vec<_>>(), rate);
            assert_eq!(made.len(), RATE as usize);
            let errors = made.iter().zip(tone(RATE)).map(|(made, wanted)| (made - wanted).abs());
            let worst = errors.skip(200).take(47_000).fold(0.0, f32::max);
            assert!(worst < 3e-4, "{hertz} Hz at {rate} is off by {worst}");
        }
    }
}
