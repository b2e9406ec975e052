//! From segments and sound to a video that can be delivered.

use std::collections::BTreeMap;

use reelmill_film::{FileRef, Problem};
use reelmill_render::{Check, Format, Promise, SegmentFacts, SoundFacts};
use reelmill_shared::job::Failure;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, failure};
use crate::Call;

#[derive(Deserialize)]
pub(super) struct Join {
    format: Format,
    segments: Vec<FileRef>,
    sound: FileRef,
}

pub(super) fn join(input: Join, call: &Call) -> Outcome {
    let (path, file) = call.new_file("video.mp4");
    reelmill_render::join(&input.format, &input.segments, &input.sound, &path, &call.studio).map_err(failure)?;
    Ok(file)
}

#[derive(Deserialize)]
pub(super) struct Review {
    video: FileRef,
    promise: Promise,
    segments: Vec<SegmentFacts>,
    sound: SoundFacts,
}

pub(super) fn review(Review { video, promise, segments, sound }: Review, call: &Call) -> Outcome {
    let checks = reelmill_render::review(call.studio.path(&video).map_err(failure)?, &promise, &segments, &sound);
    let problems: Vec<_> = checks.iter().filter_map(Check::problem).collect();
    if !problems.is_empty() {
        return Err(Failure::Refused(problems));
    }
    let Promise { profile, format, frames, .. } = promise;
    let report = json!({
        "profile": profile,
        "width": format.size.width,
        "height": format.size.height,
        "fps": format.rate.fps(),
        "quality": format.quality,
        "frames": frames,
        "seconds": format.rate.time(frames),
        "frames_encoded": segments.iter().map(|facts| facts.encoded.0).sum::<u32>(),
        "segments": segments.len(),
        "segments_capped": segments.iter().filter(|facts| facts.capped).count(),
        "loudness_lufs": sound.loudness_lufs,
        "true_peak_db": sound.true_peak_db,
        "review": checks,
    });
    Ok(json!({ "profile": profile, "file": video, "report": report }))
}

#[derive(Deserialize)]
pub(super) struct Reviewed {
    profile: String,
    file: FileRef,
    report: Value,
}

#[derive(Deserialize)]
pub(super) struct Gathered {
    film: Value,
    videos: Vec<Reviewed>,
    thumbnail: FileRef,
    captions: BTreeMap<String, FileRef>,
    #[serde(default)]
    posts: Vec<Value>,
    #[serde(default)]
    covers: Vec<Named>,
    /// What the pipeline that made the film has to say of it.
    #[serde(default)]
    direction: Value,
    /// More files for its `details`, by name.
    #[serde(default)]
    files: BTreeMap<String, FileRef>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    file: FileRef,
}

/// A name becomes a path in the user's folder.
fn plainly_named<T>(files: BTreeMap<String, T>) -> Result<BTreeMap<String, T>, Failure> {
    let is_plain = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(|it| it.is_alphanumeric() || "-_. ".contains(it))
            && name.len() <= 100
            && !["film.yaml", "report.json", "media"].contains(&name)
    };
    match files.keys().find(|name| !is_plain(name)) {
        Some(name) => {
            Err(Problem::anywhere(format!("`{name:.100}` cannot be a file's name here; use one such as notes.md"))
                .into())
        }
        None => Ok(files),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Loose {
    #[serde(default)]
    files: BTreeMap<String, FileRef>,
    #[serde(default)]
    texts: BTreeMap<String, String>,
    #[serde(default)]
    report: Value,
}

pub(super) fn deliver(Loose { files, texts, report }: Loose, call: &Call) -> Outcome {
    let mut details = json!(plainly_named(files)?);
    for (name, text) in plainly_named(texts)? {
        details[&name] = call.write(&name, text)?;
    }
    let report = call.write("report.json", json!({ "videos": [], "direction": report }).to_string())?;
    Ok(json!({ "videos": [], "details": details, "report": report, "media": [] }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Refusal {
    message: String,
}

pub(super) fn refuse(Refusal { message }: Refusal, _: &Call) -> Outcome {
    Err(Problem::anywhere(message).into())
}

pub(super) fn package(input: Gathered, call: &Call) -> Outcome {
    let Gathered { film, videos, thumbnail, captions, posts, covers, direction, files } = input;
    let mut details = json!(plainly_named(files)?.into_iter().chain(captions).collect::<BTreeMap<_, _>>());
    details["thumbnail.jpg"] = json!(thumbnail);
    let credits = film.get("credits").map(|_| reelmill_film::read(&film).film.credits);
    if let Some(credits) = credits.filter(|lines| !lines.is_empty()) {
        details["credits"] = call.write("credits", credits.join("\n") + "\n")?;
    }
    covers.into_iter().for_each(|cover| details[cover.name] = json!(cover.file));
    if !posts.is_empty() {
        details["publish.json"] = call.write("publish.json", format!("{:#}\n", json!({ "posts": posts })))?;
    }
    let mut report = json!({ "videos": videos.iter().map(|video| &video.report).collect::<Vec<_>>() });
    if ![json!(null), json!({}), json!([]), json!("")].contains(&direction) {
        report["direction"] = direction;
    }
    Ok(json!({
        "videos": videos.iter().map(|video| json!({ "profile": video.profile, "file": video.file })).collect::<Value>(),
        "details": details,
        "film": call.write("film.json", film.to_string())?,
        "report": call.write("report.json", report.to_string())?,
        "media": FileRef::all_in(&film),
    }))
}
