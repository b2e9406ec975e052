//! Finds where a recording has sound, and how long it really is.

use std::ops::Range;

use reelmill_film::{FileRef, SAMPLE_RATE, Seconds, limits};

use super::meter::Meter;
use crate::ffmpeg::{Recording, decode_sound};
use crate::{Error, Result, Studio};

/// Ten milliseconds.
const WINDOW: usize = 480;
/// In windows. A shorter silence is part of a word, and a shorter sound by itself is a click.
const PAUSE: usize = 14;
const SYLLABLE: usize = 5;
/// The power of -70 dB, below which even a quiet recording has nothing.
const NOTHING: f32 = 1e-7;
/// That of -55 dB. What never passes it is the noise of a room, and no voice.
const FAINTEST: f32 = 3e-6;
/// Codecs pad their last frame, so a stated length is only doubted beyond this.
const PADDING: f64 = 0.1;

pub(crate) fn listen(file: &FileRef, recording: Recording, studio: &Studio) -> Result<Recording> {
    let Some(stream) = recording.sound else { return Ok(recording) };
    let (mut powers, mut samples) = (Vec::<f32>::new(), 0);
    let most = (limits::LENGTH + Seconds(1.0)).samples();
    let decoded = decode_sound(studio.path(file)?, (stream, None), Seconds(0.0), most, studio, |piece| {
        powers.resize((samples + piece.len()).div_ceil(WINDOW), 0.0);
        for ([left, right], n) in piece.iter().zip(samples..) {
            powers[n / WINDOW] += (left * left + right * right) / (2 * WINDOW) as f32;
        }
        samples += piece.len();
        Ok(())
    });
    decoded.map_err(|error| match error {
        Error::Ffmpeg(complaint) => Error::Input(format!("cannot be played ({complaint}); convert it to WAV")),
        other => other,
    })?;
    let heard = samples as f64 / f64::from(SAMPLE_RATE);
    if recording.is_counted && heard + PADDING < recording.length.0.min(limits::LENGTH.0) {
        return Err(Error::Input("is cut short; export or download it again".into()));
    }
    // Some formats leave ffprobe to guess their length from the bit rate.
    let length = if (heard - recording.length.0).abs() > PADDING { Seconds(heard) } else { recording.length };
    Ok(Recording { length, voiced: voiced(&powers, length), ..recording })
}

/// In LUFS and in decibels of true peak. Silence has neither.
pub fn loudness(file: &FileRef, stream: u32, studio: &Studio) -> Result<(Option<f64>, Option<f64>)> {
    let (mut meter, most) = (Meter::with_true_peak()?, limits::LENGTH.samples());
    decode_sound(studio.path(file)?, (stream, None), Seconds(0.0), most, studio, |piece| meter.add(piece))?;
    Ok((meter.loudness(), meter.true_peak()))
}

/// The stretches between pauses, from the mean square of each ten milliseconds.
pub fn voiced(powers: &[f32], length: Seconds) -> Vec<Range<Seconds>> {
    let mut sorted = powers.to_vec();
    sorted.sort_by(f32::total_cmp);
    let rank = |sorted: &[f32], share: f64| sorted.get((sorted.len() as f64 * share) as usize).copied();
    let sounding = &sorted[sorted.partition_point(|power| *power < NOTHING)..];
    let (Some(room), Some(loud)) = (rank(sounding, 0.05), rank(sounding, 0.97).filter(|loud| *loud > FAINTEST)) else {
        return Vec::new();
    };
    // 8 dB over the room, and from 32 to 18 dB under the loud vowels.
    let threshold = (room * 6.0).clamp(loud / 1600.0, loud / 63.0).max(NOTHING);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for n in (0..powers.len()).filter(|n| powers[*n] >= threshold) {
        match spans.last_mut() {
            Some(last) if n - last.end < PAUSE => last.end = n + 1,
            _ => spans.push(n..n + 1),
        }
    }
    let time = |window: usize| Seconds(((window * WINDOW) as f64 / f64::from(SAMPLE_RATE)).min(length.0));
    spans.into_iter().filter(|span| span.len() >= SYLLABLE).map(|span| time(span.start)..time(span.end)).collect()
}
