//! The sound of clips, with what is done to mend a recorded voice.

use nnnoiseless::DenoiseState;
use reelmill_film::{Samples, Seconds};

use super::envelope::{BLOCK, Envelope};
use super::tape::Tape;
use super::{EDGE, Stereo, amplify, edges, ramp};
use crate::ffmpeg::decode_sound;
use crate::timeline::mix::Part;
use crate::{Result, Studio};

/// Decoding through a longer gap is slower than starting another decoder.
const NEAR: Seconds = Seconds(10.0);
/// The denoiser needs this long to learn the noise.
const RUN_UP: Seconds = Seconds(1.0);
/// This share of the sound passes the denoiser by, since a voice in dead silence sounds cut out.
const UNTOUCHED: f32 = 0.1;

pub(super) fn lay(parts: &[Part], tape: &mut Tape, studio: &Studio) -> Result<()> {
    let goes_on = |part: &Part, next: &Part| {
        (&part.file, part.stream, part.repair) == (&next.file, next.stream, next.repair)
            && part.from <= next.from
            && next.from.samples() < part.from.samples() + part.length + NEAR.samples()
    };
    let (levelled, rest): (Vec<_>, Vec<_>) = parts.chunk_by(goes_on).partition(|run| run[0].repair.level);
    levelled.iter().try_for_each(|run| record(run, tape, studio))?;
    if !levelled.is_empty() {
        let mut powers = vec![0.0; tape.length().0.div_ceil(BLOCK) as usize];
        tape.play(tape.length(), |at, piece| {
            let each = piece.iter().zip(at.0..);
            each.for_each(|([left, right], n)| {
                powers[(n / BLOCK) as usize] += (left * left + right * right) / BLOCK as f32
            });
            Ok(())
        })?;
        let evening = Envelope::evening(&powers);
        tape.scale(|n| evening.at(n))?;
    }
    rest.iter().try_for_each(|run| record(run, tape, studio))
}

/// `parts` are of one file, in its order.
fn record(parts: &[Part], tape: &mut Tape, studio: &Studio) -> Result<()> {
    let Part { file, stream, partner, from, repair, .. } = &parts[0];
    let mut denoiser = repair.denoise.then(Denoiser::new);
    let start = Seconds((from.0 - if repair.denoise { RUN_UP.0 } else { 0.0 }).max(0.0));
    let delay = Samples(denoiser.as_ref().map_or(0, |_| FRAME as u64));
    let first = |part: &Part| ((part.from - start).samples() + delay).0;
    let most = parts.iter().map(|part| first(part) + part.length.0 + delay.0).max().unwrap_or(0);
    let (mut done, mut last) = (0, vec![(0, [0.0; 2]); parts.len()]);
    decode_sound(studio.path(file)?, (*stream, *partner), start, Samples(most), studio, |piece| {
        let cleaned = denoiser.as_mut().map(|denoiser| denoiser.clean(piece));
        let piece = cleaned.as_deref().unwrap_or(piece);
        let end = done + piece.len() as u64;
        for (part, last) in
            parts.iter().zip(&mut last).filter(|(it, _)| first(it) < end && first(it) + it.length.0 > done)
        {
            let (from, until) = (first(part).max(done), (first(part) + part.length.0).min(end));
            let (mut own, played) =
                (piece[(from - done) as usize..(until - done) as usize].to_vec(), from - first(part));
            amplify(&mut own, played, |n| edges(n, part.length, (part.fade_in, part.fade_out)));
            tape.add(part.at + Samples(played), &own)?;
            *last = (until - first(part), own.last().copied().unwrap_or(last.1));
        }
        done = end;
        Ok(())
    })?;
    // Sound that ends before its picture has missed its fade, and is eased back to rest.
    parts.iter().zip(last).try_for_each(|(part, (played, sample))| {
        let mut rest = [sample; EDGE.0 as usize];
        amplify(&mut rest, 0, |n| 1.0 - ramp(n, EDGE));
        tape.add(part.at + Samples(played), &rest)
    })
}

const FRAME: usize = DenoiseState::FRAME_SIZE;

/// RNNoise. What comes out is mono, and one frame late.
struct Denoiser {
    state: Box<DenoiseState<'static>>,
    /// The frame before, and then what has not filled one yet.
    waiting: Vec<f32>,
}

impl Denoiser {
    fn new() -> Self {
        Self { state: DenoiseState::new(), waiting: vec![0.0; FRAME] }
    }

    fn clean(&mut self, piece: &[Stereo]) -> Vec<Stereo> {
        self.waiting.extend(piece.iter().map(|[left, right]| (left + right) * 16_384.0));
        let (mut cleaned, mut frame) = (Vec::with_capacity(piece.len() + FRAME), [0.0; FRAME]);
        for [before, now] in self.waiting.as_chunks::<FRAME>().0.array_windows() {
            self.state.process_frame(&mut frame, now);
            cleaned.extend(
                frame.iter().zip(before).map(|(clean, own)| [(clean + (own - clean) * UNTOUCHED) / 32_768.0; 2]),
            );
        }
        self.waiting.drain(..cleaned.len());
        cleaned
    }
}
