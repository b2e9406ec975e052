//! The log-mel spectrogram that the encoder was trained on.

use std::f64::consts::TAU;

use super::layers::Linear;
use crate::activity::{RATE, STEP, WINDOW};

/// In samples. It is no power of two, and as a product of matrices its transform is under 1% of the encoder's work.
const FRAME: usize = 400;
const BINS: usize = FRAME / 2 + 1;

pub(super) struct Mel {
    transform: Linear,
    bands: Linear,
}

/// Slaney's scale: even up to 1 kHz, which is 15, and in equal ratios from there.
fn hertz(mel: f64) -> f64 {
    if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * 6.4f64.powf((mel - 15.0) / 27.0) }
}

impl Mel {
    pub fn new(bands: usize) -> Self {
        let wave = |(row, n): (usize, usize)| {
            let (hann, turn) = (0.5 - 0.5 * (TAU * n as f64 / FRAME as f64).cos(), (row / 2 * n) as f64 / FRAME as f64);
            (hann * if row % 2 == 0 { (TAU * turn).cos() } else { (TAU * turn).sin() }) as f32
        };
        let top = 15.0 + 27.0 * (RATE as f64 / 2000.0).log(6.4);
        let triangle = |(band, bin): (usize, usize)| {
            let [low, middle, high] = [0, 1, 2].map(|n| hertz(top * (band + n) as f64 / (bands + 1) as f64));
            let at = (bin * RATE) as f64 / FRAME as f64;
            (((at - low) / (middle - low)).min((high - at) / (high - middle)).max(0.0) * 2.0 / (high - low)) as f32
        };
        let cells = |rows: usize, width: usize| (0..rows * width).map(move |n| (n / width, n % width));
        Self {
            transform: Linear::new(&cells(BINS * 2, FRAME).map(wave).collect::<Vec<_>>(), None, FRAME),
            bands: Linear::new(&cells(bands, BINS).map(triangle).collect::<Vec<_>>(), None, BINS),
        }
    }

    /// A row for each step of a whole window, of which silence fills the rest.
    pub fn of(&self, samples: &[i16]) -> Vec<f32> {
        let mirrored = |n: usize| samples.get(n.abs_diff(FRAME / 2)).map_or(0.0, |it| f32::from(*it) / 32768.0);
        let padded: Vec<f32> = (0..WINDOW * STEP + FRAME).map(mirrored).collect();
        let spectrum = self.transform.sliding(&padded, WINDOW, STEP);
        let powers: Vec<f32> = spectrum.as_chunks().0.iter().map(|[a, b]| a * a + b * b).collect();
        let levels: Vec<f32> = self.bands.of(&powers).into_iter().map(|power| power.max(1e-10).log10()).collect();
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        levels.into_iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
    }
}
