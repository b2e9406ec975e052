//! Where a recording has a voice, and where it is best divided.

use std::ops::Range;

/// Of the samples that are listened to, which are mono.
pub const RATE: usize = 16_000;
/// Ten milliseconds, in samples. Places in a recording are counted in these.
pub const STEP: usize = 160;
pub const STEPS_A_SECOND: f64 = (RATE / STEP) as f64;
/// The most that Whisper hears at once, in steps.
pub const WINDOW: usize = 3000;

/// What the detector takes, in samples.
const FRAME: usize = 256;
const VOICED: f32 = 0.5;
/// In frames. A voice goes on through a shorter gap, and a stretch with less voice than this is a noise.
const GAP: usize = 62;
const LEAST: usize = 9;
/// The steps that are kept around a voice, since the detector misses soft consonants.
const MARGIN: usize = 40;

/// Takes a recording a piece at a time.
pub struct Listener {
    detector: Box<earshot::Detector>,
    frame: Vec<i16>,
    samples: usize,
    powers: Vec<f32>,
    /// The frames that have a voice.
    voiced: Vec<usize>,
}

pub struct Activity {
    /// The mean square of each step.
    pub powers: Vec<f32>,
    /// In steps, with a margin.
    pub speech: Vec<Range<usize>>,
}

impl Default for Listener {
    fn default() -> Self {
        let (frame, samples, powers, voiced) = Default::default();
        Self { detector: earshot::Detector::default_boxed(), frame, samples, powers, voiced }
    }
}

impl Listener {
    pub fn add(&mut self, piece: &[i16]) {
        self.powers.resize((self.samples + piece.len()).div_ceil(STEP), 0.0);
        for &sample in piece {
            self.powers[self.samples / STEP] += (f32::from(sample) / 32768.0).powi(2) / STEP as f32;
            self.frame.push(sample);
            if self.frame.len() == FRAME {
                self.voiced.extend((self.detector.predict_i16(&self.frame) >= VOICED).then_some(self.samples / FRAME));
                self.frame.clear();
            }
            self.samples += 1;
        }
    }

    pub fn finish(self) -> Activity {
        let runs = self.voiced.chunk_by(|frame, next| next - frame <= GAP).filter(|run| run.len() >= LEAST);
        let step = |frame: usize| frame * FRAME / STEP;
        let span = |run: &[usize]| {
            step(run[0]).saturating_sub(MARGIN)..(step(run[run.len() - 1] + 1) + MARGIN).min(self.powers.len())
        };
        Activity { speech: runs.map(span).collect(), powers: self.powers }
    }
}

impl Activity {
    pub fn of(samples: &[i16]) -> Self {
        let mut listener = Listener::default();
        listener.add(samples);
        listener.finish()
    }
}

/// The step among `steps` with the least sound within `reach` of it.
pub fn quietest(powers: &[f32], steps: Range<usize>, reach: usize) -> usize {
    let around = |step: &usize| {
        let near = &powers[step.saturating_sub(reach).min(powers.len())..(step + reach + 1).min(powers.len())];
        // In decibels, so that a long pause beats a deep one.
        near.iter().map(|power| (power + 1e-9).log10()).sum::<f32>() / near.len().max(1) as f32
    };
    steps.clone().rev().min_by(|a, b| around(a).total_cmp(&around(b))).unwrap_or(steps.start)
}

/// Stretches of up to [`WINDOW`], each ending in the longest pause near its end.
pub fn windows(powers: &[f32]) -> Vec<Range<usize>> {
    let mut windows: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < powers.len() {
        let end = match start + WINDOW {
            most if most >= powers.len() => powers.len(),
            // A scrap at the end would have no context.
            most => quietest(powers, most - 700..most.min(powers.len() - 200), 25),
        };
        windows.push(std::mem::replace(&mut start, end)..end);
    }
    windows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_ends_in_the_longest_pause_near_its_end() {
        let mut powers = vec![0.01; 5000];
        powers[2500..2560].fill(1e-6);
        powers[2900..2905].fill(0.0);
        let [first, second] = &windows(&powers)[..] else { panic!() };
        assert!((2500..2560).contains(&first.end) && *second == (first.end..5000), "{first:?}");
    }
}
