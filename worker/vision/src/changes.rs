//! Where and when a screen changes.

use serde::{Deserialize, Serialize};

use crate::{Grey, rounded};

const CELL: usize = 8;
/// In levels of brightness, more than an encoder's noise.
const CHANGED: u8 = 24;
/// A change of up to this many cells may be a caret or a clock, if it comes again in the same place within `BLINK` s.
const TINY: usize = 6;
const BLINK: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub at: f64,
    /// Left, top, right and bottom.
    pub area: [f64; 4],
}

#[derive(Default)]
pub struct Changes {
    /// Each cell as it was when it last changed, so that a slow change adds up.
    known: Vec<u8>,
    size: (usize, usize),
    /// The cells that each frame changed.
    frames: Vec<(f64, Vec<usize>)>,
}

impl Changes {
    pub fn add(&mut self, at: f64, frame: Grey) {
        if self.known.is_empty() {
            (self.known, self.size) = (frame.pixels.to_vec(), (frame.width, frame.height()));
        }
        let (width, columns) = (frame.width, frame.width.div_ceil(CELL));
        let differing = frame
            .pixels
            .iter()
            .zip(&self.known)
            .enumerate()
            .filter(|(_, (now, known))| now.abs_diff(**known) > CHANGED);
        let mut cells: Vec<usize> = differing.map(|(n, _)| n / width / CELL * columns + n % width / CELL).collect();
        cells.sort_unstable();
        cells.dedup();
        for (left, top) in cells.iter().map(|cell| (cell % columns * CELL, cell / columns * CELL)) {
            for y in top..(top + CELL).min(frame.height()) {
                let row = y * width + left..y * width + (left + CELL).min(width);
                self.known[row.clone()].copy_from_slice(&frame.pixels[row]);
            }
        }
        self.frames.push((at, cells));
    }

    /// Without what only blinks.
    pub fn finish(self) -> Vec<Change> {
        let Self { size: (width, height), mut frames, .. } = self;
        let columns = width.div_ceil(CELL);
        frames.retain(|(_, cells)| !cells.is_empty());
        let repeats = |n: usize, others: &mut dyn Iterator<Item = &(f64, Vec<usize>)>| {
            let (at, cells) = &frames[n];
            let mut near = others.take_while(|other| (other.0 - at).abs() <= BLINK);
            near.any(|other| other.1 == *cells && (other.0 - at).abs() > 0.3)
        };
        let blinks = |n: &usize| {
            frames[*n].1.len() <= TINY
                && (repeats(*n, &mut frames[..*n].iter().rev()) || repeats(*n, &mut frames[n + 1..].iter()))
        };
        // A caret also blinks in the frames in which something else changes.
        let blinked: Vec<_> = (0..frames.len()).filter(blinks).map(|n| frames[n].clone()).collect();
        for (at, cells) in &mut frames {
            let near = blinked[blinked.partition_point(|it| it.0 < *at - BLINK)..].iter();
            near.take_while(|it| it.0 <= *at + BLINK).for_each(|it| cells.retain(|cell| !it.1.contains(cell)));
        }
        frames.retain(|(_, cells)| !cells.is_empty());
        let change = |n: usize| {
            let reach = |place: &dyn Fn(&usize) -> usize, side: usize| {
                let (least, most) = frames[n]
                    .1
                    .iter()
                    .map(place)
                    .fold((side, 0), |(least, most), it| (least.min(it), most.max(it + 1)));
                [least, most].map(|cell| rounded(((cell * CELL) as f64 / side as f64).min(1.0)))
            };
            let ([left, right], [top, bottom]) = (reach(&|it| it % columns, width), reach(&|it| it / columns, height));
            Change { at: rounded(frames[n].0), area: [left, top, right, bottom] }
        };
        (0..frames.len()).map(change).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_is_a_change_and_a_blinking_caret_is_none() {
        let (mut changes, mut pixels) = (Changes::default(), vec![0; 160 * 80]);
        for n in 0..60 {
            pixels[3] = if n / 5 % 2 == 0 { 255 } else { 0 };
            pixels[40 * 160 + 80] = if n >= 30 { 255 } else { 0 };
            changes.add(f64::from(n) / 10.0, Grey { pixels: &pixels, width: 160 });
        }
        assert_eq!(changes.finish(), [Change { at: 3.0, area: [0.5, 0.5, 0.55, 0.6] }]);
    }
}
