//! A recording's picture and sound, for tools that analyse it or make a new file of it.

use std::ops::Range;
use std::path::Path;

use kurbo::Rect;
use reelmill_film::{FileRef, Frames, Rate, Samples, Seconds};

use crate::ffmpeg::{self, Decoder, Footage, Recording};
use crate::picture::{self, Picture, Size};
use crate::timeline::Source;
use crate::{Result, Studio};

/// All of the picture, with its longer side at most `side`.
fn whole(file: &FileRef, footage: &Footage, side: f64) -> Source {
    let size = kurbo::Size::new(f64::from(footage.height) * footage.aspect, footage.height.into());
    let size = size * (side / size.max_side()).min(1.0);
    let (crop, pixels) = (Rect::new(0.0, 0.0, 1.0, 1.0), Size::nearest(size.width, size.height));
    Source { file: file.clone(), crop, rect: pixels.rect(), pixels, blur: None, mask: None }
}

/// Hands `take` the time, the brightness and the width of each frame in `span`, small and roughly decoded.
pub fn glance(
    (file, footage): (&FileRef, &Footage),
    span: Range<Seconds>,
    (rate, side): (Rate, f64),
    studio: &Studio,
    mut take: impl FnMut(Seconds, &[u8], usize),
) -> Result<()> {
    // On the file's own frames, so that a cut has its exact time.
    let (mut frame, end) = (rate.frames(span.start), rate.frames(Seconds(span.end.0.min(footage.length.0))));
    if frame >= end {
        return Ok(());
    }
    let playing = (rate.time(frame), end - frame, &[][..]);
    let mut decoder = Decoder::open(&whole(file, footage, side), &footage.rough(), playing, rate, studio)?;
    let mut picture = decoder.blank();
    while decoder.read(&mut picture)? {
        let Size { width, height } = picture.size();
        take(rate.time(frame), &picture.raw()[..width * height], width);
        frame = frame + Frames(1);
    }
    Ok(())
}

/// The frame at `time`, as a JPEG.
pub fn still((file, footage): (&FileRef, &Footage), time: Seconds, side: f64, studio: &Studio) -> Result<Vec<u8>> {
    let mut decoder =
        Decoder::open(&whole(file, footage, side), footage, (time, Frames(1), &[]), Rate::whole(30), studio)?;
    let mut picture: Picture = decoder.blank();
    decoder.read(&mut picture)?;
    picture::to_jpeg(&picture)
}

/// Hands `take` the sound in mono at `rate`, a piece at a time, on the clock of the picture.
pub fn hear(
    (file, recording): (&FileRef, &Recording),
    (rate, tempo): (u32, f64),
    most: Seconds,
    studio: &Studio,
    take: impl FnMut(&[i16]) -> Result<()>,
) -> Result<()> {
    let Some(stream) = recording.sound else { return Ok(()) };
    let streams = (stream, recording.footage.as_ref().and_then(Footage::picture_partner));
    let most = Samples((most.0 * f64::from(rate)) as u64);
    ffmpeg::decode_voice(studio.path(file)?, streams, (rate, tempo), most, studio, take)
}

/// Writes a Matroska file whose picture is steadied, with the sound as it was.
pub fn stabilise((file, recording): (&FileRef, &Recording), target: &Path, studio: &Studio) -> Result<()> {
    ffmpeg::stabilise(studio.path(file)?, recording, target, studio)
}
