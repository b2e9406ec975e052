use std::sync::Arc;

use reelmill_film::{Frames, Rate, Seconds};

use super::Picture;
use super::grade::Grader;
use super::sprite::Pyramid;
use crate::ffmpeg::{Decoder, Footage};
use crate::timeline::{Colouring, Source};
use crate::{Error, Result, Studio};

/// A file's stated length and its last frame can differ by this much in good files.
const SLACK: Seconds = Seconds(0.3);

/// Steps through a clip, and notices when its picture stays the same.
pub(super) struct Player {
    decoder: Option<Decoder>,
    grader: Option<Grader>,
    spare: Picture,
    time: Seconds,
    length: Seconds,
    rate: Rate,
    /// Goes up with each new picture.
    pub serial: u32,
}

impl Player {
    pub fn open(
        (source, colouring): (&Source, Option<&Colouring>),
        footage: &Footage,
        (from, skips): (Seconds, &[(Frames, Frames)]),
        (played, frames): (Frames, Frames),
        rate: Rate,
        studio: &Studio,
    ) -> Result<Self> {
        let (past, coming) = skips.split_at(skips.partition_point(|skip| skip.0 <= played));
        let skipped = |skips: &[(Frames, Frames)]| Frames(skips.iter().map(|skip| skip.1.0).sum());
        let from = from + rate.time(played + skipped(past));
        let coming: Vec<_> = coming.iter().map(|(at, count)| (*at - played, *count)).collect();
        let (start, frames) = match ((footage.length.0 - from.0) * rate.fps()).round() {
            _ if !footage.is_trimmed => (from, frames),
            left @ 1.0.. => (from, frames.min(Frames(left as u32))),
            // Going back by whole frames finds the one that an earlier segment holds.
            left => (Seconds((from.0 + (left - 1.0) / rate.fps()).max(0.0)), Frames(1)),
        };
        let decoder = Decoder::open(source, footage, (start, frames, &coming), rate, studio)?;
        let grader = colouring.map(|colouring| Grader::new(colouring, studio)).transpose()?;
        Ok(Self {
            spare: decoder.blank(),
            decoder: Some(decoder),
            grader,
            time: from + rate.time(skipped(&coming)),
            length: footage.length,
            rate,
            serial: 0,
        })
    }

    /// Moves on one frame. True if the picture is frozen: the file ended before the time that it promised.
    pub fn advance(&mut self, shown: &mut Option<Pyramid>) -> Result<bool> {
        self.time = self.time + self.rate.time(Frames(1));
        if !self.decoder.as_mut().map_or(Ok(false), |decoder| decoder.read(&mut self.spare))? {
            self.decoder = None;
        }
        if let Some(decoder) = &self.decoder {
            self.grader.iter_mut().for_each(|grader| grader.apply(&mut self.spare));
            self.spare.premultiply();
            if shown.as_ref().is_none_or(|shown| *shown.full() != self.spare) {
                let recycled = shown.take().and_then(Pyramid::into_full).unwrap_or_else(|| decoder.blank());
                *shown = Some(Pyramid::new(Arc::new(std::mem::replace(&mut self.spare, recycled))));
                self.serial += 1;
            }
        }
        if shown.is_none() {
            return Err(Error::Input(
                "a clip has no picture where the scene needs one; export or download it again".into(),
            ));
        }
        Ok(self.decoder.is_none() && self.time + SLACK < self.length)
    }
}
