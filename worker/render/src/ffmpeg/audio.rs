use std::io::Read;
use std::path::Path;

use reelmill_film::{SAMPLE_RATE, Samples, Seconds};

use super::Ffmpeg;
use super::process::Process;
use crate::sound::Stereo;
use crate::{Result, Studio};

/// Hands `take` up to `most` of a stream's sound, a piece at a time. Gaps in the stream become silence.
pub(crate) fn decode_sound(
    path: &Path,
    streams: (u32, Option<u32>),
    from: Seconds,
    most: Samples,
    studio: &Studio,
    mut take: impl FnMut(&mut [Stereo]) -> Result<()>,
) -> Result<()> {
    decode(path, streams, (from, most), (SAMPLE_RATE, &["-ac", "2", "-f", "f32le"], ""), studio, |bytes| {
        let mut piece: Vec<Stereo> = bytemuck::pod_collect_to_vec(bytes);
        piece.as_flattened_mut().iter_mut().filter(|sample| !sample.is_finite()).for_each(|sample| *sample = 0.0);
        take(&mut piece)
    })
}

/// The same in mono at any rate. A `tempo` over 1 quickens it and keeps its pitch.
pub(crate) fn decode_voice(
    path: &Path,
    streams: (u32, Option<u32>),
    (rate, tempo): (u32, f64),
    most: Samples,
    studio: &Studio,
    mut take: impl FnMut(&[i16]) -> Result<()>,
) -> Result<()> {
    let quickened = if tempo == 1.0 { String::new() } else { format!(",atempo={tempo}") };
    let form = (rate, &["-ac", "1", "-f", "s16le"][..], quickened.as_str());
    decode(path, streams, (Seconds(0.0), most), form, studio, |bytes| take(&bytemuck::pod_collect_to_vec(bytes)))
}

fn decode(
    path: &Path,
    (stream, partner): (u32, Option<u32>),
    (from, most): (Seconds, Samples),
    (rate, form, more_filters): (u32, &[&str], &str),
    studio: &Studio,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let seek = (from.0 > 0.0).then(|| ["-ss".to_owned(), format!("{:.6}", from.0)]);
    let filters =
        format!("aresample={rate}:async=1:min_hard_comp=0.02:first_pts=0,atrim=end_sample={}{more_filters}", most.0);
    let mut process = Ffmpeg::new(studio)
        .args(seek.into_iter().flatten())
        .media(path)?
        .in_step_with(partner)
        .args(["-map", &format!("0:{stream}"), "-af", &filters])
        .args(form.iter().chain(&["pipe:1"]))
        .piped_out()
        .spawn(studio)?;
    let mut bytes = Vec::new();
    while process.by_ref().take(1 << 18).read_to_end(&mut bytes)? > 0 {
        take(&bytes)?;
        bytes.clear();
    }
    process.finish()
}

/// Takes [`Stereo`] samples and writes AAC frames with ADTS headers.
pub(crate) fn encode_sound(target: &Path, studio: &Studio) -> Result<Process> {
    Ffmpeg::new(studio)
        .args(["-f", "f32le", "-ar", &SAMPLE_RATE.to_string(), "-ch_layout", "stereo", "-probesize", "32"])
        .piped_in()
        // Noise substitution makes peaks that the samples do not have.
        .args([
            "-c:a",
            "aac",
            "-b:a",
            "192k",
            "-aac_coder",
            "fast",
            "-aac_pns",
            "0",
            "-flags",
            "+bitexact",
            "-f",
            "adts",
        ])
        .args([std::path::absolute(target)?])
        .spawn(studio)
}
