//! What a recording's picture does: its shots, its faces and its changes, and a camera to follow them.
//!
//! Frames come in one at a time, small and grey. Times are seconds in the file, and places are shares of the picture.

mod camera;
mod changes;
mod faces;
mod path;
mod shots;

pub use camera::{Aim, View, camera};
pub use changes::{Change, Changes};
pub use faces::{Face, Faces, Sighting};
pub use shots::Shots;

/// A frame's brightness, row by row.
#[derive(Clone, Copy)]
pub struct Grey<'a> {
    pub pixels: &'a [u8],
    pub width: usize,
}

impl Grey<'_> {
    fn height(self) -> usize {
        self.pixels.len() / self.width.max(1)
    }

    /// The nearest pixel that there is.
    fn at(self, x: f64, y: f64) -> f64 {
        self.pixels[(y as usize).min(self.height() - 1) * self.width + (x as usize).min(self.width - 1)].into()
    }
}

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

fn median(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let mut numbers: Vec<f64> = numbers.into_iter().collect();
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or_default()
}
