//! The only place that starts ffmpeg. It gets argument lists, our own numbers in its filter graphs, and files that
//! we stored: never a shell line or a user's text.

mod audio;
mod cut_short;
mod decode;
mod encode;
mod pipe;
mod probe;
mod process;
mod stabilise;
mod tags;
mod tone_map;

pub(crate) use audio::{decode_sound, decode_voice, encode_sound};
pub(crate) use decode::Decoder;
pub(crate) use encode::{Encoder, RateControl};
pub use probe::{Footage, Recording, probe};
use process::Ffmpeg;
pub(crate) use stabilise::stabilise;
pub use tags::tags;

use crate::{Error, Result, Studio};

/// It is part of the key of every job that ffmpeg helps with.
pub fn ffmpeg_version() -> Result<String> {
    version("ffmpeg")
}

pub fn ffprobe_version() -> Result<String> {
    version("ffprobe")
}

fn version(program: &'static str) -> Result<String> {
    let banner = Ffmpeg::program(program).args(["-version"]).output(&Studio::default())?;
    let banner = String::from_utf8_lossy(&banner);
    let version = banner.split(" Copyright").next().unwrap_or_default().trim();
    // A build from git has no number, and is taken to be recent.
    let mut numbers =
        version.rsplit(' ').next().unwrap_or_default().trim_start_matches('n').split(['.', '-']).map(str::parse::<u32>);
    if matches!((numbers.next(), numbers.next()), (Some(Ok(major)), Some(Ok(minor))) if (major, minor) < (5, 1)) {
        return Err(Error::Input(format!("{version} is too old; install 5.1 or later")));
    }
    if !banner.contains("--enable-libx264") {
        return Err(Error::Input(format!("{version} was built without libx264; install one that has it")));
    }
    Ok(version.to_owned())
}
