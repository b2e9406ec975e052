//! Fits spoken lines to the slots of the sentences that they replace.

use reelmill_film::voice::{Spoken, Word};
use reelmill_film::{SAMPLE_RATE, Seconds, subtitles};
use reelmill_render::inspect;
use reelmill_shared::transcript::{Transcript, joined, rounded};
use reelmill_speech::Wav;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Call;
use crate::tools::{Outcome, failure};

/// Any quicker, and a voice sounds hurried.
const MOST_TEMPO: f64 = 1.25;
/// Nobody hears this much, so it is not worth other words.
const UNHEARD_TEMPO: f64 = 1.06;
const BREATH: f64 = 0.08;
/// The recording's own sound comes back only in a longer gap between sentences.
const GAP: f64 = 2.0;

#[derive(Deserialize)]
struct Line {
    id: usize,
    text: String,
    /// Its slot, which lasts until the next line's.
    start: f64,
    end: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Lines {
    lines: Vec<Line>,
    spoken: Vec<Spoken>,
    #[serde(default)]
    recording: Transcript,
}

/// Each with the number of letters that would fit.
pub(in crate::tools) fn long_lines(Lines { lines, spoken, .. }: Lines, _: &Call) -> Outcome {
    let long = |(line, spoken): (&Line, &Spoken)| {
        let share = (line.end - line.start - BREATH).max(0.0) / spoken.length.0;
        let letters = (line.text.chars().count() as f64 * share) as usize;
        (share * UNHEARD_TEMPO < 1.0)
            .then(|| json!({ "sentence": line.id, "text": line.text, "most_letters": letters }))
    };
    Ok(lines.iter().zip(&spoken).filter_map(long).collect())
}

/// No line is ever cut off. One that still does not fit runs on, and the next start late until they have caught up.
pub(in crate::tools) fn lay_dub(Lines { lines, spoken, recording }: Lines, call: &Call) -> Outcome {
    let (path, mut voice) = call.new_file("voice.wav");
    let (mut track, rate) = (Wav::create(&path, SAMPLE_RATE)?, f64::from(SAMPLE_RATE));
    let (mut said, mut quickened, mut overruns, mut now) = (Vec::new(), Vec::new(), Vec::new(), -BREATH);
    for (line, Spoken { file, length, words, .. }) in lines.into_iter().zip(spoken) {
        let start = line.start.max(now + BREATH);
        let tempo = ((length.0 / (line.end - BREATH - start).max(0.01)).clamp(1.0, MOST_TEMPO) * 100.0).ceil() / 100.0;
        track.pad((start * rate) as u64)?;
        if tempo == 1.0 {
            track.add(&Wav::read(call.studio.path(&file).map_err(failure)?, SAMPLE_RATE)?)?;
        } else {
            let probed = reelmill_render::probe(&file, &call.studio).map_err(failure)?;
            let add = |piece: &[i16]| Ok(track.add(piece)?);
            inspect::hear((&file, &probed), (SAMPLE_RATE, tempo), length + Seconds(1.0), &call.studio, add)
                .map_err(failure)?;
            quickened.push(json!({ "sentence": line.id, "tempo": tempo }));
        }
        now = track.samples() as f64 / rate;
        let over =
            json!({ "sentence": line.id, "at": rounded(start), "seconds": rounded(now - line.end), "text": line.text });
        overruns.extend((now > line.end).then_some(over));
        let moved = |time: Seconds| Seconds(start + time.0 / tempo);
        said.push((
            line.text,
            words.into_iter().map(|it| Word { start: moved(it.start), end: moved(it.end), ..it }).collect(),
        ));
    }
    let seconds = rounded(recording.seconds.max(now + if now > recording.seconds { 0.3 } else { 0.0 }));
    track.pad((seconds * rate) as u64)?;
    track.finish()?;
    let mut captions =
        call.write("words.vtt", subtitles::to_vtt(&reelmill_render::cues_of(&said, Seconds(seconds))))?;
    (captions["name"], voice["name"]) = ("words.vtt".into(), "voice.wav".into());
    // A soft start or end of a word may lie outside its sentence's times.
    let speech = joined(recording.sentences.iter().map(|it| [(it.from - 0.3).max(0.0), it.to + 0.3]).collect(), GAP);
    let silence: Value =
        speech.iter().map(|[from, to]| json!({ "from": rounded(*from), "to": rounded(*to) })).collect();
    let report = json!({ "lines": said.len(), "quickened": quickened, "overruns": overruns });
    Ok(json!({ "voice": voice, "captions": captions, "silence": silence, "seconds": seconds, "report": report }))
}
