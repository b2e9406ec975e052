//! A film's sound, mixed as samples from start to end and encoded once. It lives in scratch files as it is made,
//! so a long film takes no more memory than a short one.

mod beats;
mod clips;
mod effects;
mod envelope;
mod listen;
mod master;
mod meter;
mod music;
mod speech;
mod synth;
mod tape;

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use reelmill_film::{FileRef, Samples, Seconds};
use serde::{Deserialize, Serialize};

pub use self::beats::beats;
use self::envelope::{BLOCK, Envelope, blocks, gain_of};
pub(crate) use self::listen::listen;
pub use self::listen::{loudness, voiced};
use self::meter::Meter;
use self::tape::Tape;
use crate::ffmpeg::decode_sound;
use crate::timeline::mix::{Bed, Mix};
use crate::{Error, Result, Studio};

pub(crate) type Stereo = [f32; 2];

pub(crate) const TARGET_LUFS: f64 = -14.0;
pub(crate) const MOST_TRUE_PEAK: f64 = -1.0;
/// Below this there is only room noise, which is not turned up.
const NOISE_LUFS: f64 = -55.0;
/// Long enough to stop a click at the edge of a sound, and too short to hear.
const EDGE: Samples = Samples(240);

/// Decibels against the voice, for the clips of a narrated film. Quiet ones are raised only so far, since their
/// sound is then the room's.
const CLIPS_BESIDE_VOICE: f64 = -3.0;
const MOST_CLIP_GAIN: f64 = 12.0;

/// Measured on the encoded sound, decoded again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SoundFacts {
    pub samples: Samples,
    /// Whether there is more than room noise and effects, and so the mix was brought to the target loudness.
    pub levelled: bool,
    pub loudness_lufs: Option<f64>,
    pub true_peak_db: Option<f64>,
    /// The first line of narration that is silent where it has words, and for how long.
    pub silence: Option<(usize, Seconds)>,
}

/// Writes the mix to `target` as AAC.
pub fn mix(mix: &Mix, target: &Path, studio: &Studio) -> Result<SoundFacts> {
    let mut tape = Tape::new(&studio.scratch.join("mix.f32"), mix.length)?;
    clips::lay(&mix.parts, &mut tape, studio)?;
    // The blocks in which music gives way.
    let mut busy = vec![false; mix.length.0.div_ceil(BLOCK) as usize];
    let count = busy.len();
    mix.speech.iter().flat_map(|line| &line.voiced).for_each(|span| busy[blocks(span, count)].fill(true));
    // The loudness of what leads the mix, which all else is set against.
    let mut lead = (!mix.speech.is_empty()).then_some(TARGET_LUFS);
    let has_company = lead.is_some() || mix.music.is_some() || !mix.effects.is_empty();
    if !mix.parts.is_empty() && has_company {
        let clips = Meter::of(&mut tape)?;
        let loudness = clips.loudness().filter(|lufs| *lufs > NOISE_LUFS);
        if let Some(voice) = lead {
            let gain = gain_of(loudness.map_or(0.0, |lufs| (voice + CLIPS_BESIDE_VOICE - lufs).min(MOST_CLIP_GAIN)));
            let ducking = Envelope::ducking(&busy, mix.duck);
            tape.scale(|n| gain * ducking.at(n))?;
        }
        // Beside a voice, music does not make way for the mere noise of a room.
        let is_heard = |lufs: &f64| lead.is_none_or(|voice| lufs + MOST_CLIP_GAIN > voice - 10.0);
        let threshold = loudness.filter(is_heard).map_or(f32::MAX, |lufs| gain_of(lufs - 12.0));
        busy.iter_mut().zip(&clips.peaks).for_each(|(busy, peak)| *busy |= *peak > threshold);
        lead = lead.or(loudness);
    }
    let voice = speech::lay(&mix.speech, &mut tape, studio)?;
    let mut levels = lead.is_some() || mix.effects.is_empty();
    if let Some(bed) = &mix.music {
        if lead.is_none() && mix.effects.is_empty() && bed.volume != 1.0 {
            return Err(Error::Input(format!("the clips are silent, so the music's `volume` {}", Bed::ALONE)));
        }
        let lift = if mix.speech.is_empty() { 0.0 } else { music::lift(bed, &busy) };
        let level = lead.map_or(TARGET_LUFS, |lufs| lufs + f64::from(bed.level + lift));
        levels |= music::lay(bed, level, &Envelope::ducking(&busy, mix.duck + lift), &mut tape, studio)?;
    }
    effects::lay(&mix.effects, lead.unwrap_or(TARGET_LUFS), &mut tape, studio)?;
    let (facts, encoded) = master::master(&mut tape, levels, target, studio)?;
    Ok(SoundFacts { silence: speech::silence(&mix.speech, [&voice, &encoded]), ..facts })
}

/// Rises from 0 to 1 over `length`, at equal power.
fn ramp(position: u64, length: Samples) -> f32 {
    if position >= length.0 { 1.0 } else { (position as f32 / length.0 as f32 * FRAC_PI_2).sin() }
}

/// Fades both ends of a sound that is `length` long.
fn edges(position: u64, length: Samples, (fade_in, fade_out): (Samples, Samples)) -> f32 {
    ramp(position, fade_in) * ramp(length.0.saturating_sub(position + 1), fade_out)
}

/// `first` is the place of the first sample.
fn amplify(piece: &mut [Stereo], first: u64, gain: impl Fn(u64) -> f32) {
    for (sample, n) in piece.iter_mut().zip(first..) {
        let gain = gain(n);
        *sample = sample.map(|value| value * gain);
    }
}

/// Up to `most` of a file's sound, on a tape of its own that is as long as what was found.
fn load(file: &FileRef, stream: u32, most: Samples, studio: &Studio) -> Result<Tape> {
    let (mut tape, mut done) = (Tape::new(&studio.scratch.join("take.f32"), most)?, Samples(0));
    decode_sound(studio.path(file)?, (stream, None), Seconds(0.0), most, studio, |piece| {
        tape.add(done, piece)?;
        done.0 += piece.len() as u64;
        Ok(())
    })?;
    tape.cut(done);
    Ok(tape)
}

/// Sums the first `length` of `take` into `tape` from `at` on. `gain` goes by the place in `take`.
fn dub(take: &mut Tape, length: Samples, (tape, at): (&mut Tape, Samples), gain: impl Fn(u64) -> f32) -> Result<()> {
    take.play(length, |from, piece| {
        amplify(piece, from.0, &gain);
        tape.add(at + from, piece)
    })
}
