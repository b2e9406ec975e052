//! Faces, and how much their mouths move.
//!
//! The whole frame is searched now and then. In between, a face is looked for only where it was, which costs a hundredth.

use std::sync::LazyLock;

use rustface::{Detector, ImageData};
use serde::{Deserialize, Serialize};

use crate::{Grey, rounded};

/// SeetaFace's, for faces that look roughly at the camera.
static MODEL: LazyLock<rustface::Model> =
    LazyLock::new(|| rustface::read_model(&include_bytes!(env!("FACE_MODEL"))[..]).expect("it is built in"));

/// In seconds: between sightings; between searches of the whole frame, while nobody is in it and while somebody is.
const EVERY: f64 = 0.16;
const SEARCH_EVERY: [f64; 2] = [0.9, 1.9];
/// How long a head that has turned away is still followed by its likeness.
const TURNED_AWAY: f64 = 12.0;
const LIKENESS: f64 = 0.6;
/// The side of a face that is looked for again, and of the patch that keeps its likeness, in pixels.
const SIDE: usize = 48;
const PATCH: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Face {
    /// Its middle.
    pub x: f64,
    pub y: f64,
    pub width: f64,
    /// How much more its mouth has moved than its eyes, in levels of brightness a frame.
    pub talk: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub at: f64,
    pub faces: Vec<Face>,
}

/// In pixels.
#[derive(Clone, Copy)]
struct Square {
    x: f64,
    y: f64,
    side: f64,
}

struct Head {
    square: Square,
    /// When it last showed its face, how it looked then, and how often it has.
    seen: f64,
    patch: Vec<f64>,
    hits: u32,
    talk: Vec<f64>,
}

pub struct Faces {
    detector: Box<dyn Detector>,
    heads: Vec<Head>,
    before: Vec<u8>,
    sighted: f64,
    searched: f64,
}

impl Square {
    /// `count` by `count` pixels, spread evenly over it.
    fn samples(self, frame: Grey, count: usize) -> impl Iterator<Item = f64> {
        let step = self.side / count as f64;
        let (left, top) = (self.x - self.side / 2.0 + step / 4.0, self.y - self.side / 2.0 + step / 4.0);
        (0..count * count).map(move |n| {
            let (x, y) = (left + (n % count) as f64 * step, top + (n / count) as f64 * step);
            [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.5, 0.5)]
                .iter()
                .map(|(right, down)| frame.at(x + right * step, y + down * step) / 4.0)
                .sum()
        })
    }

    /// With a mean of 0 and a length of 1, so that light makes no difference.
    fn patch(self, frame: Grey) -> Vec<f64> {
        let samples: Vec<f64> = Self { side: self.side * 1.2, ..self }.samples(frame, PATCH).collect();
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        let length = samples.iter().map(|it| (it - mean).powi(2)).sum::<f64>().sqrt().max(40.0);
        samples.iter().map(|it| (it - mean) / length).collect()
    }

    fn overlaps(self, other: Self) -> bool {
        (self.x - other.x).abs().max((self.y - other.y).abs()) < self.side.max(other.side) * 0.7
    }
}

impl Default for Faces {
    fn default() -> Self {
        let mut detector = rustface::create_detector_with_model(MODEL.clone());
        detector.set_pyramid_scale_factor(0.8);
        detector.set_slide_window_step(4, 4);
        Self { detector, heads: Vec::new(), before: Vec::new(), sighted: f64::MIN, searched: f64::MIN }
    }
}

impl Faces {
    /// Takes every frame, and gives a sighting for some, among them the first of each shot.
    pub fn add(&mut self, at: f64, frame: Grey, is_cut: bool) -> Option<Sighting> {
        if is_cut {
            (self.heads, self.sighted, self.searched) = (Vec::new(), f64::MIN, f64::MIN);
        }
        let before = Grey { pixels: &self.before, ..frame };
        for Head { square, talk, .. } in &mut self.heads {
            let moved = |down: f64| {
                let part = Square { y: square.y + square.side * down, side: square.side * 0.34, ..*square };
                part.samples(frame, 8)
                    .zip(part.samples(before, 8))
                    .map(|(now, then)| (now - then).abs() / 64.0)
                    .sum::<f64>()
            };
            talk.push((moved(0.28) - moved(-0.12)).max(0.0));
        }
        frame.pixels.clone_into(&mut self.before);
        if at - self.sighted < EVERY {
            return None;
        }
        self.sighted = at;
        let heads = std::mem::take(&mut self.heads);
        let count = heads.len();
        self.heads = heads.into_iter().filter_map(|head| self.followed(head, at, frame)).collect();
        if self.heads.len() < count || at - self.searched > SEARCH_EVERY[usize::from(count > 0)] {
            self.searched = at;
            let longer = frame.width.max(frame.height()) as u32;
            for square in self.detect(frame, (longer / 22).max(20)..longer, 4.0) {
                self.heads.push(Head { square, seen: at, patch: square.patch(frame), hits: 1, talk: Vec::new() });
            }
        }
        let squares: Vec<Square> = self.heads.iter().map(|head| head.square).collect();
        let mut is_first = (0..squares.len()).map(|n| !squares[..n].iter().any(|it| it.overlaps(squares[n])));
        self.heads.retain(|_| is_first.next() == Some(true));
        let face = |head: &mut Head| {
            let (Square { x, y, side }, count) = (head.square, head.talk.len().max(1) as f64);
            let (width, talk) = (frame.width as f64, head.talk.drain(..).sum::<f64>() / count);
            Face {
                x: rounded(x / width),
                y: rounded(y / frame.height() as f64),
                width: rounded(side / width),
                talk: rounded(talk),
            }
        };
        Some(Sighting { at: rounded(at), faces: self.heads.iter_mut().map(face).collect() })
    }

    fn detect(&mut self, frame: Grey, sides: std::ops::Range<u32>, least_score: f64) -> Vec<Square> {
        // The detector has no answer for a picture that is smaller than its window.
        if frame.width.min(frame.height()) < 2 * sides.start.max(40) as usize {
            return Vec::new();
        }
        self.detector.set_min_face_size(sides.start);
        self.detector.set_max_face_size(sides.end);
        self.detector.set_score_thresh(least_score);
        let found = self.detector.detect(&ImageData::new(frame.pixels, frame.width as u32, frame.height() as u32));
        let square = |face: &rustface::FaceInfo| {
            let side = f64::from(face.bbox().width());
            Square { x: f64::from(face.bbox().x()) + side / 2.0, y: f64::from(face.bbox().y()) + side / 2.0, side }
        };
        found.iter().map(square).collect()
    }

    fn followed(&mut self, head: Head, at: f64, frame: Grey) -> Option<Head> {
        const AROUND: usize = SIDE * 5 / 2;
        let (last, scale) = (head.square, head.square.side / SIDE as f64);
        let pixels: Vec<u8> =
            Square { side: AROUND as f64 * scale, ..last }.samples(frame, AROUND).map(|it| it as u8).collect();
        let off = |at: f64| (at - AROUND as f64 / 2.0) * scale;
        let found = self.detect(Grey { pixels: &pixels, width: AROUND }, 40..64, 1.5).into_iter();
        if let Some(it) = found.min_by(|a, b| off(a.x).hypot(off(a.y)).total_cmp(&off(b.x).hypot(off(b.y)))) {
            let square = Square {
                x: last.x + off(it.x),
                y: last.y + off(it.y),
                side: (it.side * scale + last.side * 3.0) / 4.0,
            };
            return Some(Head { square, seen: at, patch: square.patch(frame), hits: head.hits + 1, ..head });
        }
        let moved = |n: i32| Square {
            x: last.x + f64::from(n % 13 - 6) * last.side / 12.0,
            y: last.y + f64::from(n / 13 - 3) * last.side / 12.0,
            ..last
        };
        let likeness = |square: Square| square.patch(frame).iter().zip(&head.patch).map(|(a, b)| a * b).sum::<f64>();
        let (square, likeness) =
            (0..13 * 7).map(moved).map(|it| (it, likeness(it))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        // What passed for a face only once or twice was none.
        let patience = (f64::from(head.hits.saturating_sub(2))).min(TURNED_AWAY);
        (likeness > LIKENESS && at - head.seen < patience).then_some(Head { square, ..head })
    }
}
