//! Where one shot is cut to the next.

use std::collections::VecDeque;

use crate::Grey;

/// The side of a cell, in pixels. Comparing cells ignores grain and slight movement.
const CELL: usize = 16;
/// In levels of brightness, the least by which the cells of two shots differ on average.
const LEAST: f64 = 7.0;
/// A cut is this many times the largest change of the frames before it. Fast movement builds up, and a cut does not.
const SUDDEN: f64 = 3.0;
const REMEMBERED: usize = 8;

#[derive(Default)]
pub struct Shots {
    cells: Vec<u32>,
    changes: VecDeque<f64>,
}

impl Shots {
    /// Whether this frame starts a new shot. A dissolve does not.
    pub fn is_cut(&mut self, frame: Grey) -> bool {
        let columns = frame.width.div_ceil(CELL);
        let mut cells = vec![0; columns * frame.height().div_ceil(CELL)];
        for (y, row) in frame.pixels.chunks(frame.width).enumerate() {
            let sums = row.chunks(CELL).map(|part| part.iter().map(|it| u32::from(*it)).sum::<u32>());
            cells[y / CELL * columns..].iter_mut().zip(sums).for_each(|(cell, sum)| *cell += sum);
        }
        let moved: u32 = cells.iter().zip(&self.cells).map(|(now, before)| now.abs_diff(*before)).sum();
        let change = f64::from(moved) / frame.pixels.len() as f64;
        let is_cut =
            self.changes.len() > 2 && change > self.changes.iter().fold(LEAST, |most, it| most.max(it * SUDDEN));
        self.cells = cells;
        self.changes.push_front(change);
        self.changes.truncate(REMEMBERED);
        is_cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_found_and_a_quickening_pan_is_none() {
        let mut shots = Shots::default();
        let cuts = (0..40usize).filter(|n| {
            let shift = n * n / 6 + if *n >= 8 { 45 } else { 0 };
            let pixels: Vec<u8> = (0..128 * 64).map(|at| ((at % 128 + shift) % 200).abs_diff(100) as u8 * 2).collect();
            shots.is_cut(Grey { pixels: &pixels, width: 128 })
        });
        assert_eq!(cuts.collect::<Vec<_>>(), [8]);
    }
}
