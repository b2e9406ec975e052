use std::io::{ErrorKind, Read};

use reelmill_film::edit::Hidden;
use reelmill_film::{Color, Frames, Rate, Seconds};

use super::probe::{AlphaDecoder, Matrix};
use super::process::Process;
use super::{Ffmpeg, Footage};
use crate::picture::{self, Picture, Size};
use crate::timeline::Source;
use crate::{Error, Result, Studio};

/// How far before its target a seek starts in a file with no index: longer than any usual keyframe interval.
const RUN_UP: Seconds = Seconds(12.0);
/// A file's stated length can be this much later than its last frame.
const LAST_STRETCH: Seconds = Seconds(0.2);

/// A clip's frames at the film's rate: upright, cropped, BT.709 and no larger than they are shown.
pub(crate) struct Decoder {
    process: Process,
    size: Size,
    alpha: bool,
    /// ffmpeg changes the matrix by way of RGB, which takes longer than the decoding.
    from_bt601: bool,
}

impl Decoder {
    /// Each of `skips` is a count of frames given so far, and how many are then passed over.
    pub fn open(
        source: &Source,
        footage: &Footage,
        (from, frames, skips): (Seconds, Frames, &[(Frames, Frames)]),
        rate: Rate,
        studio: &Studio,
    ) -> Result<Self> {
        let (full_width, full_height) = (f64::from(footage.width), f64::from(footage.height));
        let even_within = |pixels: f64, full: f64| ((pixels / 2.0).round().min((full / 2.0).floor()) * 2.0).max(2.0);
        let width = even_within(source.crop.width() * full_width, full_width);
        let height = even_within(source.crop.height() * full_height, full_height);
        // Enlarging is left to the compositor, so that the pipe carries the smaller picture.
        let size =
            Size { width: source.pixels.width.min(width as usize), height: source.pixels.height.min(height as usize) };

        // Near or past its end, decoding starts whole frames earlier, so that there is a last frame to hold.
        let early = rate.frames(Seconds((from.0 - (footage.length.0 - LAST_STRETCH.0).max(0.0)).max(0.0)));
        let seek = (from.0 - rate.time(early).0 - if footage.indexed { 0.0 } else { RUN_UP.0 }).max(0.0);
        let mut filters: Vec<String> = Vec::new();
        filters.extend(footage.interlaced.then(|| "yadif".to_owned()));
        // Frames before the seek point reach this filter, so one that began earlier and still shows is used.
        filters.push(format!("fps={rate}:start_time=0:eof_action=pass"));
        filters.extend(footage.hidden.iter().map(|hidden| covered(hidden, Seconds(seek), rate)));
        filters.push(format!(
            "crop=iw*{width}/{full_width}:ih*{height}/{full_height}:iw*{}:ih*{}",
            source.crop.x0, source.crop.y0
        ));
        filters.extend((early > Frames(0)).then(|| format!("tpad=stop_mode=clone:stop={}", early.0)));
        let skipped = rate.frames(Seconds(from.0 - seek));
        filters.push(format!("trim=start_frame={}", skipped.0));
        filters.extend((!skips.is_empty()).then(|| selected(skips)));
        filters.extend(colour_filters(footage, size, studio)?);
        filters.extend(footage.key.map(keyed));
        // The chroma planes are half the size.
        let sigma = source.blur.map(|sigma| sigma * size.width as f32 / source.pixels.width as f32);
        let blurs = sigma.into_iter().flat_map(|sigma| [(sigma, 0b1001), (sigma / 2.0, 0b0110)]);
        filters.extend(blurs.map(|(sigma, planes)| format!("gblur=sigma={sigma}:steps=2:planes={planes}")));

        let mut ffmpeg = Ffmpeg::new(studio);
        if footage.is_rough {
            ffmpeg = ffmpeg.args(["-skip_loop_filter", "all", "-flags2", "+fast"]);
        } else if footage.indexed {
            ffmpeg = ffmpeg.args(["-xerror"]);
        }
        if seek > 0.0 {
            ffmpeg = ffmpeg.args(["-noaccurate_seek", "-ss", &format!("{seek:.6}")]);
        }
        ffmpeg = match footage.decoder {
            Some(AlphaDecoder::Vp8) => ffmpeg.args(["-c:v", "libvpx"]),
            Some(AlphaDecoder::Vp9) => ffmpeg.args(["-c:v", "libvpx-vp9"]),
            None => ffmpeg,
        };
        let process = ffmpeg
            .media(studio.path(&source.file)?)?
            .in_step_with(footage.sound_partner)
            .args(["-map", &format!("0:{}", footage.stream), "-vf", &filters.join(","), "-fps_mode", "passthrough"])
            .args(["-frames:v", &frames.0.to_string(), "-threads", "1", "-f", "rawvideo", "pipe:1"])
            .piped_out()
            .spawn(studio)?;
        Ok(Self { process, size, alpha: footage.alpha, from_bt601: stays_bt601(footage) && !footage.is_rough })
    }

    pub fn blank(&self) -> Picture {
        Picture::new(self.size, self.alpha)
    }

    /// False at the end of the clip. The planes are not yet premultiplied.
    pub fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        match self.process.read_exact(picture.raw_mut()) {
            Ok(()) => {
                if self.from_bt601 {
                    picture::bt601_to_bt709(picture);
                }
                Ok(true)
            }
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => match self.process.finish() {
                Err(Error::Ffmpeg(complaint)) => {
                    Err(Error::Input(format!("a clip is damaged ({complaint}); export or download it again")))
                }
                ended => ended.map(|()| false),
            },
            Err(error) => Err(error.into()),
        }
    }
}

/// It starts a frame early and ends a frame late, and is a pixel too large, so that nothing shows at its edges.
fn covered(Hidden { area: [left, top, width, height], from, to, color }: &Hidden, seek: Seconds, rate: Rate) -> String {
    let frame = rate.time(Frames(1)).0;
    let (from, to) = (from.0 - seek.0 - frame, to.map_or(1e6, |to| to.0 - seek.0 + frame));
    let place = format!("x=iw*{left}-1:y=ih*{top}-1:w=iw*{width}+3:h=ih*{height}+3");
    format!("drawbox={place}:c={}:t=fill:replace=1:enable='between(t,{from:.4},{to:.4})'", hex(*color))
}

fn hex(color: Color) -> String {
    let [red, green, blue, _] = color.0;
    format!("0x{red:02x}{green:02x}{blue:02x}")
}

fn selected(skips: &[(Frames, Frames)]) -> String {
    let mut passed = 0;
    let gap = |(at, count): &(Frames, Frames)| {
        passed += count.0;
        format!("between(n,{},{})", at.0 + passed - count.0, at.0 + passed - 1)
    };
    format!("select='not({})'", skips.iter().map(gap).collect::<Vec<_>>().join("+"))
}

/// A green or a blue screen also tints what stands before it.
fn keyed(color: Color) -> String {
    let [red, green, blue, _] = color.0;
    let spill = if green > red.max(blue) {
        ",despill=type=green:green=-1"
    } else if blue > red.max(green) {
        ",despill=type=blue:green=0:blue=-1"
    } else {
        ""
    };
    format!("chromakey={}:0.11:0.07{spill},scale=out_color_matrix=bt601:out_range=tv,format=yuva420p", hex(color))
}

/// ffmpeg's keying filters know no other matrix.
fn stays_bt601(footage: &Footage) -> bool {
    footage.matrix == Matrix::Bt601 && footage.light.is_none() || footage.key.is_some()
}

fn colour_filters(footage: &Footage, Size { width, height }: Size, studio: &Studio) -> Result<Vec<String>> {
    let matrix = match footage.matrix {
        Matrix::Bt601 => "bt601",
        Matrix::Bt709 => "bt709",
        Matrix::Bt2020 => "bt2020",
    };
    let range = if footage.full_range { "pc" } else { "tv" };
    let flags = if footage.is_rough { "fast_bilinear" } else { "bicubic+accurate_rnd+full_chroma_int" };
    let scale = format!("scale={width}:{height}:flags={flags}:in_color_matrix={matrix}:in_range={range}");
    let (matrix, pixels) =
        (if stays_bt601(footage) { "bt601" } else { "bt709" }, if footage.alpha { "yuva420p" } else { "yuv420p" });
    let standard = format!("out_color_matrix={matrix}:out_range=tv,format={pixels}");
    let Some(light) = footage.light else { return Ok(vec![format!("{scale}:{standard}")]) };
    let table = format!("{light:?}.cube");
    let path = studio.scratch.join(&table);
    if !path.exists() {
        std::fs::write(path, light.table())?;
    }
    let planar = if footage.alpha { "gbrap10le" } else { "gbrp10le" };
    Ok(vec![scale, format!("format={planar},lut3d={table},scale={standard}")])
}
