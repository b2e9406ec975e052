use std::io::Read;
use std::path::Path;

use super::{Ffmpeg, Recording};
use crate::{Error, Result, Studio};

/// With vid.stab, which measures the shake in one pass and takes it out in another.
pub(crate) fn stabilise(path: &Path, recording: &Recording, target: &Path, studio: &Studio) -> Result<()> {
    let Some(footage) = recording.footage.as_ref().filter(|it| it.light.is_none() && !it.alpha) else {
        return Err(Error::Input("cannot be stabilised; give a video that is not HDR or see-through".into()));
    };
    let pass = |filter: &str, output: &dyn Fn(Ffmpeg) -> Ffmpeg| {
        let (picture, filter) = (format!("0:{}", footage.stream), format!("format=yuv420p,{filter}"));
        // What it prints of its progress shows that it has not stalled.
        let ffmpeg =
            Ffmpeg::new(studio).args(["-progress", "pipe:1"]).media(path)?.args(["-map", &picture, "-vf", &filter]);
        let mut process = output(ffmpeg).piped_out().spawn(studio)?;
        std::io::copy(process.by_ref(), &mut std::io::sink())?;
        process.finish().map_err(|error| match error {
            Error::Ffmpeg(complaint) if complaint.contains("No such filter") => {
                Error::Input("cannot be stabilised by this ffmpeg; install one that has libvidstab".into())
            }
            other => other,
        })
    };
    pass("vidstabdetect=shakiness=6:accuracy=9:result=shake", &|ffmpeg| ffmpeg.args(["-f", "null", "-"]))?;
    let target = std::path::absolute(target)?;
    pass("vidstabtransform=input=shake:smoothing=20:interpol=bicubic", &|ffmpeg| {
        let sound =
            recording.sound.into_iter().flat_map(|it| ["-map".into(), format!("0:{it}"), "-c:a".into(), "flac".into()]);
        let picture = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "15", "-g", "60", "-threads", "2"];
        ffmpeg.args::<String>(sound).args(picture).args(["-fflags", "+bitexact", "-f", "matroska"]).args([&target])
    })
}
