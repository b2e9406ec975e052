//! What a recording's picture does, how loud it is, and a steadier copy of it.

use reelmill_film::{Rate, Seconds, limits};
use reelmill_render::{Footage, inspect};
use reelmill_shared::job::Failure;
use reelmill_shared::transcript::rounded;
use reelmill_vision::{Changes, Faces, Grey, Shots};
use serde::Deserialize;
use serde_json::json;

use super::Source;
use crate::Call;
use crate::tools::Outcome;

const MOST_FRAMES: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Watch {
    file: Source,
    #[serde(default)]
    from: f64,
    to: Option<f64>,
}

impl Watch {
    /// `side` is the longer side of a frame, in pixels. The frames of the `run_up` come first, at times before `from`.
    fn frames(
        &self,
        (most_fps, side, run_up): (f64, f64, f64),
        call: &Call,
        mut take: impl FnMut(f64, Grey),
    ) -> Result<(), Failure> {
        let footage = self.file.footage(call)?;
        let span = Seconds((self.from - run_up).max(0.0))..self.to.map_or(limits::LENGTH, Seconds);
        let pace = (Rate::nearest(footage.fps.clamp(1.0, most_fps)), side);
        let take = |at: Seconds, pixels: &[u8], width| take(at.0, Grey { pixels, width });
        inspect::glance((&self.file.file, &footage), span, pace, &call.studio, take).map_err(|it| self.file.failure(it))
    }

    /// Gives the times of the cuts.
    fn shots(&self, side: f64, call: &Call, mut take: impl FnMut(f64, Grey, bool)) -> Result<Vec<f64>, Failure> {
        let (mut shots, mut cuts) = (Shots::default(), Vec::new());
        self.frames((60.0, side, 0.3), call, |at, frame| match shots.is_cut(frame) {
            _ if at < self.from - 0.02 => {}
            is_cut => {
                cuts.extend(is_cut.then(|| rounded(at)));
                take(at, frame, is_cut);
            }
        })?;
        Ok(cuts)
    }
}

pub(in crate::tools) fn shots(watch: Watch, call: &Call) -> Outcome {
    Ok(json!({ "cuts": watch.shots(320.0, call, |_, _, _| {})? }))
}

pub(in crate::tools) fn faces(watch: Watch, call: &Call) -> Outcome {
    let (mut faces, mut sightings) = (Faces::default(), Vec::new());
    let cuts = watch.shots(640.0, call, |at, frame, is_cut| sightings.extend(faces.add(at, frame, is_cut)))?;
    Ok(json!({ "cuts": cuts, "sightings": sightings }))
}

pub(in crate::tools) fn changes(watch: Watch, call: &Call) -> Outcome {
    let mut changes = Changes::default();
    watch.frames((10.0, 960.0, 0.1), call, |at, frame| changes.add(at, frame))?;
    Ok(json!(changes.finish()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Sample {
    file: Source,
    /// Spread evenly.
    #[serde(default)]
    count: usize,
    #[serde(default)]
    at: Vec<f64>,
}

pub(in crate::tools) fn frames(Sample { file, count, at }: Sample, call: &Call) -> Outcome {
    let footage @ Footage { length, .. } = file.footage(call)?;
    if !(1..=MOST_FRAMES).contains(&at.len().saturating_add(count)) || at.iter().any(|at| !(0.0..length.0).contains(at))
    {
        let seconds = length.0;
        return Err(file.refusal(&format!(
            "lasts {seconds:.1} s; ask for 1 to {MOST_FRAMES} frames within that, by `count` or `at`"
        )));
    }
    let spread = (0..count).map(|n| rounded(length.0 * (n as f64 + 0.5) / count as f64));
    let frame = |(at, n): (f64, usize)| {
        let jpeg =
            inspect::still((&file.file, &footage), Seconds(at), 1280.0, &call.studio).map_err(|it| file.failure(it))?;
        Ok(json!({ "at": at, "file": call.write(&format!("frame-{n}.jpg"), jpeg)? }))
    };
    at.into_iter().chain(spread).zip(1..).map(frame).collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Whole {
    file: Source,
}

pub(in crate::tools) fn loudness(Whole { file }: Whole, call: &Call) -> Outcome {
    let stream = file.probe(call)?.sound.ok_or_else(|| file.refusal("has no sound; give a file that has"))?;
    let (lufs, peak) = reelmill_render::loudness(&file.file, stream, &call.studio).map_err(|it| file.failure(it))?;
    Ok(json!({ "loudness_lufs": lufs, "true_peak_db": peak }))
}

pub(in crate::tools) fn stabilise(Whole { file }: Whole, call: &Call) -> Outcome {
    let (path, steady) = call.new_file("steady.mkv");
    inspect::stabilise((&file.file, &file.probe(call)?), &path, &call.studio).map_err(|it| file.failure(it))?;
    Ok(steady)
}
