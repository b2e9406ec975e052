//! Sources whose content is known exactly.

use std::process::Command;

use super::{BLUE, Color, Frame, GREEN, Project, RED, WHITE};

/// A picture of ten stripes that spell its frame's number in binary, for [`Frame::number`] to read.
pub fn numbered(fps: u32, seconds: f64) -> String {
    format!(
        "-f lavfi -i color=s=160x90:r={fps}:d={seconds},format=yuv420p,\
         geq=lum='16+219*mod(floor(N/pow(2,floor(X/16))),2)':cb=128:cr=128"
    )
}

pub const H264: &str = "-c:v libx264 -preset veryfast -crf 12";

/// Top left, top right, bottom left, bottom right.
pub const QUARTERS: [Color; 4] = [RED, GREEN, BLUE, WHITE];

pub fn quartered(width: u32, height: u32) -> image::RgbImage {
    image::RgbImage::from_fn(width, height, |x, y| QUARTERS[(y * 2 / height * 2 + x * 2 / width) as usize].into())
}

impl Frame {
    pub fn number(&self) -> usize {
        (0..10).map(|bit| usize::from(self.at((f64::from(bit) + 0.5) / 10.0, 0.1)[1] > 128) << bit).sum()
    }
}

impl Project {
    /// `line` is split at its spaces.
    #[track_caller]
    pub fn ffmpeg(&self, line: &str) {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-nostdin", "-y"]).args(line.split_whitespace()).current_dir(self.path(""));
        let output = ffmpeg.output().expect("ffmpeg is needed");
        assert!(output.status.success(), "ffmpeg {line}: {}", String::from_utf8_lossy(&output.stderr));
    }

    pub fn flat_image(&self, name: &str, color: Color) {
        image::RgbImage::from_pixel(64, 36, color.into()).save(self.path(name)).unwrap();
    }

    /// `more` are options for ffmpeg.
    pub fn flat_clip(&self, name: &str, [r, g, b]: Color, seconds: f64, more: &str) {
        let source = format!("-f lavfi -i color=0x{r:02x}{g:02x}{b:02x}:s=64x36:r=10:d={seconds}");
        self.ffmpeg(&format!("{source} {H264} -colorspace smpte170m {more} {name}"));
    }

    pub fn tone(&self, name: &str, hertz: u32, seconds: f64) {
        self.ffmpeg(&format!("-f lavfi -i sine={hertz}:r=48000:d={seconds} {name}"));
    }

    /// An SRT file of (start, end, text).
    pub fn subtitles(&self, name: &str, cues: &[(f64, f64, &str)]) {
        let clock = |seconds: f64| {
            let ms = (seconds * 1000.0).round() as u32;
            format!("00:{:02}:{:02},{:03}", ms / 60_000, ms / 1000 % 60, ms % 1000)
        };
        let cue = |(&(start, end, text), n)| format!("{n}\n{} --> {}\n{text}\n\n", clock(start), clock(end));
        self.write(name, cues.iter().zip(1..).map(cue).collect::<String>());
    }

    /// `talk.mov` and `talk.srt`: numbered frames, and a tone for each sentence. Sentence `n`, from 0, has the pitch
    /// `300 + 50 n` and sounds from `3 n + 1` to `3 n + 2.5` seconds.
    pub fn talk(&self, sentences: &[&str]) {
        let (seconds, wave) =
            (sentences.len() as f64 * 3.0 + 1.0, "sin(2*PI*(300+50*floor(t/3))*t)/4*between(mod(t,3),1,2.5)");
        let sound = format!("-f lavfi -i aevalsrc='{wave}':s=48000:d={seconds}");
        self.ffmpeg(&format!("{} {sound} {H264} -c:a pcm_s16le talk.mov", numbered(30, seconds)));
        let cue = |(text, n): (&&'_ str, u8)| (f64::from(n) * 3.0 + 1.0, f64::from(n) * 3.0 + 2.5, text.to_string());
        let cues: Vec<_> = sentences.iter().zip(0..).map(cue).collect();
        self.subtitles("talk.srt", &cues.iter().map(|it| (it.0, it.1, it.2.as_str())).collect::<Vec<_>>());
    }

    /// Keeps the first two thirds of a file, as a broken download would.
    pub fn truncate(&self, name: &str) {
        let bytes = self.bytes(name);
        self.write(name, &bytes[..bytes.len() * 2 / 3]);
    }
}
