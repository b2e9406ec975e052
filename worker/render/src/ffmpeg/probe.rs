use std::collections::HashMap;
use std::ops::Range;

use reelmill_film::edit::Hidden;
use reelmill_film::{Color, FileRef, Seconds};
use serde::{Deserialize, Serialize};

use super::Ffmpeg;
use super::cut_short::is_cut_short;
use super::tone_map::Light;
use crate::error::fault;
use crate::{Error, Result, Studio};

/// What a video or sound file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub footage: Option<Footage>,
    /// The index of its sound stream.
    pub sound: Option<u32>,
    /// That of its sound, which is zero if the file does not say.
    pub length: Seconds,
    /// The length is a count of samples, and the file has no other sign of having lost its end.
    #[serde(skip)]
    pub(crate) is_counted: bool,
    /// The stretches between its pauses, once it has been listened to.
    pub(crate) voiced: Vec<Range<Seconds>>,
}

/// A video stream, with all that decoding it depends on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footage {
    pub(super) stream: u32,
    /// Stored pixels, after any rotation.
    pub width: u32,
    pub height: u32,
    /// Width over height as it is shown, which differs when pixels are not square.
    pub aspect: f64,
    pub fps: f64,
    pub length: Seconds,
    /// The file goes on after `length`, with frames that must not be shown.
    #[serde(default)]
    pub is_trimmed: bool,
    pub alpha: bool,
    /// ffmpeg's own VP8 and VP9 decoders drop the alpha plane.
    pub(super) decoder: Option<AlphaDecoder>,
    pub(super) matrix: Matrix,
    pub(super) full_range: bool,
    pub(super) light: Option<Light>,
    pub(super) interlaced: bool,
    /// Without an index, a seek can land after the keyframe that it needs.
    pub(super) indexed: bool,
    /// The sound stream, where the two have to be kept in step.
    pub(super) sound_partner: Option<u32>,
    /// These two are a film's doing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) key: Option<Color>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) hidden: Vec<Hidden>,
    /// It is only to be analysed, so speed counts for more than looks.
    #[serde(skip)]
    pub(super) is_rough: bool,
}

impl Footage {
    pub(crate) fn treated(&self, key: Option<Color>, hidden: &[Hidden]) -> Self {
        Self { key, alpha: self.alpha || key.is_some(), hidden: hidden.to_vec(), ..self.clone() }
    }

    pub(crate) fn rough(&self) -> Self {
        Self { is_rough: true, light: None, alpha: false, ..self.clone() }
    }

    pub(crate) fn until(&self, end: Seconds) -> Self {
        Self { length: Seconds(end.0.min(self.length.0)), is_trimmed: end < self.length, ..self.clone() }
    }

    /// This stream, where its sound has to be kept in step with it.
    pub(crate) fn picture_partner(&self) -> Option<u32> {
        self.sound_partner.map(|_| self.stream)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum AlphaDecoder {
    Vp8,
    Vp9,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Matrix {
    Bt601,
    Bt709,
    Bt2020,
}

#[derive(Deserialize)]
struct Report {
    streams: Vec<Stream>,
    format: Format,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Format {
    format_name: String,
    start_time: String,
    duration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stream {
    index: u32,
    codec_type: String,
    codec_name: String,
    width: u32,
    height: u32,
    pix_fmt: String,
    sample_aspect_ratio: String,
    avg_frame_rate: String,
    color_range: String,
    color_space: String,
    color_transfer: String,
    color_primaries: String,
    field_order: String,
    start_time: String,
    duration: String,
    disposition: HashMap<String, u8>,
    tags: HashMap<String, String>,
    side_data_list: Vec<SideData>,
}

#[derive(Deserialize)]
struct SideData {
    rotation: Option<f64>,
}

pub fn probe(file: &FileRef, studio: &Studio) -> Result<Recording> {
    let ffprobe = Ffmpeg::program("ffprobe").args(["-v", "error", "-of", "json", "-show_streams", "-show_format"]);
    let json = ffprobe.media(studio.path(file)?)?.output(studio).map_err(|error| match error {
        // An MP4's index is usually at its end, so it is the first thing that a broken download loses.
        Error::Ffmpeg(complaint) if complaint.contains("moov atom not found") => {
            Error::Input("is cut short or is not a video: it has no index; export or download it again".into())
        }
        Error::Ffmpeg(complaint) if complaint.contains("not on whitelist") => Error::Input(
            "is not a plain video or sound file; use `type: photo` for an image, or convert it to MP4 or WAV".into(),
        ),
        Error::Ffmpeg(complaint) => {
            Error::Input(format!("is not video or sound that ffmpeg can read ({complaint}); convert it to MP4 or WAV"))
        }
        other => other,
    })?;
    let report: Report = serde_json::from_str(&String::from_utf8_lossy(&json)).map_err(fault)?;
    if is_cut_short(studio.path(file)?, &report.format.format_name)? {
        return Err(Error::Input("is cut short; export or download it again".into()));
    }
    // Players take the first default stream. ffmpeg would take the largest, which on phones can be a still.
    let main = |kind: &str| {
        let streams = report.streams.iter().filter(|stream| stream.codec_type == kind && !stream.is("attached_pic"));
        streams.filter(|stream| !stream.codec_name.is_empty()).min_by_key(|stream| !stream.is("default"))
    };
    let sound = main("audio").map(|stream| stream.index);
    let footage = main("video").map(|stream| stream.footage(&report.format, sound)).transpose()?;
    let length = main("audio").and_then(|stream| stream.length(&report.format)).unwrap_or_default();
    Ok(Recording { footage, sound, length, is_counted: report.format.format_name == "flac", voiced: Vec::new() })
}

fn ratio(text: &str) -> Option<f64> {
    let (over, under) = text.split_once([':', '/'])?;
    Some(over.parse::<f64>().ok()? / under.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal())
}

impl Stream {
    fn is(&self, disposition: &str) -> bool {
        self.disposition.get(disposition) == Some(&1)
    }

    fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// From the start of the file to the end of this stream.
    fn length(&self, format: &Format) -> Option<Seconds> {
        let number = |text: &str| text.parse::<f64>().ok();
        let origin = number(&format.start_time).unwrap_or(0.0);
        let own = number(&self.duration).map(|length| length + number(&self.start_time).unwrap_or(origin) - origin);
        let tagged = self.tag("duration").and_then(Seconds::parse).map(|end| end.0 - origin.max(0.0));
        own.or(tagged).or(number(&format.duration)).filter(|length| *length > 0.0).map(Seconds)
    }

    fn footage(&self, format: &Format, sound: Option<u32>) -> Result<Footage> {
        let length = self.length(format).filter(|_| self.width > 1 && self.height > 1).ok_or_else(|| {
            Error::Input("does not say how long or large it is; copy it with `ffmpeg -i FILE -c copy new.mkv`".into())
        })?;
        let turned = self.side_data_list.iter().filter_map(|data| data.rotation).any(|turn| turn.abs() % 180.0 == 90.0);
        let aspect = f64::from(self.width) / f64::from(self.height) * ratio(&self.sample_aspect_ratio).unwrap_or(1.0);
        let decoder = match (self.codec_name.as_str(), self.tag("alpha_mode")) {
            ("vp8", Some("1")) => Some(AlphaDecoder::Vp8),
            ("vp9", Some("1")) => Some(AlphaDecoder::Vp9),
            _ => None,
        };
        let alpha_formats = ["yuva", "rgba", "bgra", "argb", "abgr", "gbrap", "ya", "pal8"];
        let indexed = !["mpegts", "mpeg"].contains(&format.format_name.as_str());
        Ok(Footage {
            is_trimmed: false,
            key: None,
            hidden: Vec::new(),
            is_rough: false,
            stream: self.index,
            width: if turned { self.height } else { self.width },
            height: if turned { self.width } else { self.height },
            aspect: if turned { 1.0 / aspect } else { aspect },
            fps: ratio(&self.avg_frame_rate).unwrap_or(30.0),
            length,
            alpha: decoder.is_some() || alpha_formats.iter().any(|name| self.pix_fmt.starts_with(name)),
            decoder,
            matrix: match self.color_space.as_str() {
                "bt709" => Matrix::Bt709,
                "bt2020nc" | "bt2020c" => Matrix::Bt2020,
                "smpte170m" | "bt470bg" => Matrix::Bt601,
                // Untagged video is read as players read it: by its size.
                _ if self.width >= 1280 || self.height > 576 => Matrix::Bt709,
                _ => Matrix::Bt601,
            },
            full_range: self.color_range == "pc" || self.pix_fmt.starts_with("yuvj"),
            light: match (self.color_transfer.as_str(), self.color_primaries.as_str()) {
                ("smpte2084", _) => Some(Light::Pq),
                ("arib-std-b67", _) => Some(Light::Hlg),
                (_, "bt2020") => Some(Light::WideGamut),
                _ => None,
            },
            interlaced: ["tt", "bb", "tb", "bt"].contains(&self.field_order.as_str()),
            indexed,
            sound_partner: sound.filter(|_| !indexed),
        })
    }
}
