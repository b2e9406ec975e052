//! A recording's sound, divided at its pauses into passages that any worker can transcribe.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, LazyLock};

use reelmill_film::{FileRef, Problem, Seconds, limits};
use reelmill_render::{Recording, inspect};
use reelmill_shared::config::Config;
use reelmill_shared::job::Failure;
use reelmill_shared::transcript::{minutes, rounded};
use reelmill_speech::activity::{self, Activity, Listener, RATE, STEP, STEPS_A_SECOND};
use reelmill_speech::{Listening, Transcribers, Whisper};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Source;
use crate::Call;
use crate::tools::{Outcome, failure, speak};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Describe {
    file: Source,
    #[serde(default)]
    needs_picture: bool,
    #[serde(default)]
    needs_sound: bool,
}

/// A screen recorder may write no frames while nothing moves, so the sound can go on long after the last.
fn length(recording: &Recording) -> Seconds {
    let picture = recording.footage.as_ref().map(|footage| footage.length);
    picture.filter(|it| recording.sound.is_none() || recording.length.0 < it.0 + 0.5).unwrap_or(recording.length)
}

pub(in crate::tools) fn describe(Describe { file, needs_picture, needs_sound }: Describe, call: &Call) -> Outcome {
    let mut recording = file.probe(call)?;
    // A cover that is stored as a moment of video is no picture of the talk.
    recording.footage.take_if(|footage| !needs_picture && footage.length.0 < recording.length.0 / 2.0);
    let (seconds, footage) = (length(&recording), recording.footage.as_ref());
    let reason = match (footage, recording.sound) {
        (None, None) => "has no picture and no sound; give a recording",
        (None, _) if needs_picture => "has no picture; give a video, or use `podcast-repurpose` or `clip-factory`",
        (_, None) if needs_sound => "has no sound, so there are no words to go by; give a recording that has speech",
        _ if seconds > limits::LENGTH => "is longer than six hours; divide it",
        _ => {
            let picture = footage.map(|it| json!({ "width": it.width, "height": it.height, "fps": it.fps }));
            return Ok(json!({
                "seconds": seconds, "aspect": footage.map(|it| it.aspect), "picture": picture,
                "has_sound": recording.sound.is_some(), "minutes": minutes([0.0, seconds.0]),
            }));
        }
    };
    Err(file.refusal(reason))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Listen {
    file: Source,
    /// Its words are known, so it needs no passages.
    #[serde(default)]
    has_subtitles: bool,
}

#[derive(Deserialize)]
pub(super) struct Listened {
    /// The power of each step, as little-endian floats.
    pub powers: FileRef,
    pub passages: Vec<Passage>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Passage {
    file: serde_json::Value,
    seconds: f64,
    /// The steps of the recording that it is made of. What lies between them has no voice.
    pub spans: Vec<Range<usize>>,
}

fn activity(
    source: &Source,
    call: &Call,
    mut keep: impl FnMut(&[i16]) -> std::io::Result<()>,
) -> Result<Activity, Failure> {
    let (recording, mut listener) = (source.probe(call)?, Listener::default());
    let heard = inspect::hear((&source.file, &recording), (RATE as u32, 1.0), limits::LENGTH, &call.studio, |piece| {
        listener.add(piece);
        Ok(keep(piece)?)
    });
    heard.map_err(|error| source.failure(error)).map(|()| listener.finish())
}

pub(in crate::tools) fn listen(Listen { file, has_subtitles }: Listen, call: &Call) -> Outcome {
    let path = call.new_file("all").0;
    let mut all = BufWriter::new(File::create(&path)?);
    let keep = |piece: &[i16]| if has_subtitles { Ok(()) } else { all.write_all(bytemuck::cast_slice(piece)) };
    let Activity { powers, speech } = activity(&file, call, keep)?;
    all.write_all(&[0; STEP * 2]).and_then(|()| all.flush())?;
    let all = File::open(path)?;
    // Whisper takes as long over silence as over speech, and finds words in it.
    let steps: Vec<usize> = speech.into_iter().flatten().filter(|_| !has_subtitles).collect();
    let windows = activity::windows(&steps.iter().map(|step| powers[*step]).collect::<Vec<_>>());
    // Passages of one size end together, and an even number of them keeps pairs of cores busy.
    let count = match windows.len().div_ceil(Whisper::TOGETHER) {
        few @ ..=1 => few,
        many => many.next_multiple_of(2),
    };
    let passage = |n: usize| {
        let own = &steps[windows[windows.len() * n / count].start..windows[windows.len() * (n + 1) / count - 1].end];
        let spans: Vec<_> =
            own.chunk_by(|step, next| step + 1 == *next).map(|run| run[0]..run[0] + run.len()).collect();
        let (path, file) = call.new_file(&format!("passage-{n}.wav"));
        let mut wav = reelmill_speech::Wav::create(&path, RATE as u32)?;
        for span in &spans {
            let mut samples = vec![0_i16; span.len() * STEP];
            all.read_exact_at(bytemuck::cast_slice_mut(&mut samples), (span.start * STEP * 2) as u64)?;
            wav.add(&samples)?;
        }
        wav.finish().map(|()| Passage { file, seconds: own.len() as f64 / STEPS_A_SECOND, spans })
    };
    let passages = (0..count).map(passage).collect::<std::io::Result<Vec<_>>>()?;
    let powers = call.write("powers", powers.iter().flat_map(|power| power.to_le_bytes()).collect::<Vec<_>>())?;
    Ok(json!({ "powers": powers, "passages": passages }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Pauses {
    file: Source,
    /// In seconds.
    #[serde(default)]
    least: f64,
}

pub(in crate::tools) fn pauses(Pauses { file, least }: Pauses, call: &Call) -> Outcome {
    let pauses = super::pauses::of(&activity(&file, call, |_| Ok(()))?.powers);
    Ok(pauses
        .iter()
        .filter(|[from, to]| to - from >= least)
        .map(|it| json!({ "from": rounded(it[0]), "to": rounded(it[1]) }))
        .collect())
}

/// This process's model. All its slots share it.
pub(in crate::tools) fn transcriber(name: &str) -> reelmill_speech::Result<Arc<Whisper>> {
    static SHELF: LazyLock<Transcribers> =
        LazyLock::new(|| Transcribers::new(Config::of_process().and_then(|config| config.models.clone())));
    let (name, mut is_told) =
        (Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(Transcribers::DEFAULT), false);
    SHELF.named(name, &mut |_, bytes| {
        if !std::mem::replace(&mut is_told, true) {
            eprintln!("Downloading the model {name} ({} MB), once", bytes.div_ceil(1_000_000));
        }
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Transcribe {
    /// A passage.
    file: FileRef,
    #[serde(default)]
    model: String,
    #[serde(default)]
    language: String,
    #[serde(default)]
    hesitations: bool,
}

pub(in crate::tools) fn transcribe(
    Transcribe { file, model, language, hesitations }: Transcribe,
    call: &Call,
) -> Outcome {
    let samples = reelmill_speech::Wav::read(call.studio.path(&file).map_err(failure)?, RATE as u32)
        .map_err(|_| Problem::anywhere("the file is not a passage; give one that `listen` made"))?;
    let (language, cancel) = (Some(language.trim()).filter(|it| !it.is_empty()), &*call.studio.cancel);
    let heard =
        transcriber(&model).and_then(|it| it.transcribe(&samples, &Listening { language, hesitations, cancel }));
    // What was cut short must not be kept as the passage's words.
    call.studio.proceed().map_err(failure)?;
    Ok(json!(heard.map_err(speak::failed)?))
}
