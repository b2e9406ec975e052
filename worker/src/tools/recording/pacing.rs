//! What a reference video has to teach: how fast it cuts and speaks, and how that changes from its start to its end.

use reelmill_shared::transcript::Transcript;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Call;
use crate::tools::Outcome;

/// Each with the shares of the video that it covers.
const PARTS: [(&str, f64, f64); 4] =
    [("opening", 0.0, 0.15), ("first half", 0.15, 0.5), ("second half", 0.5, 0.85), ("ending", 0.85, 1.0)];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::tools) struct Reference {
    recording: Transcript,
    shots: Vec<Shots>,
}

#[derive(Deserialize)]
struct Shots {
    cuts: Vec<f64>,
}

pub(in crate::tools) fn pacing(
    Reference { recording: Transcript { seconds, sentences, .. }, shots }: Reference,
    _: &Call,
) -> Outcome {
    let edges: Vec<f64> = [0.0].into_iter().chain(shots.into_iter().flat_map(|it| it.cuts)).chain([seconds]).collect();
    let tenths = |number: f64| (number * 10.0).round() / 10.0;
    let shot_seconds = |from: f64, to: f64| {
        let mut lengths: Vec<f64> =
            edges.array_windows().filter(|[a, b]| *b > from && *a < to).map(|[a, b]| b - a).collect();
        lengths.sort_by(f64::total_cmp);
        lengths.get(lengths.len() / 2).copied().map(tenths)
    };
    let part = |(name, from, to): (&str, f64, f64)| {
        let (from, to) = (from * seconds, to * seconds);
        let mut said = sentences.iter().filter(|it| (from..to).contains(&it.start));
        let says = if name == "ending" { said.next_back() } else { said.next() };
        json!({ "part": name, "shot_seconds": shot_seconds(from, to), "says": says.map(|it| &it.text) })
    };
    let words: usize = sentences.iter().map(|it| reelmill_render::word_starts(&it.text).len()).sum();
    let mut pacing = json!({
        "seconds": tenths(seconds),
        "shots": edges.len() - 1,
        "shot_seconds": shot_seconds(0.0, seconds),
        "words_a_minute": (words as f64 * 60.0 / seconds).round(),
        "words_a_sentence": words / sentences.len().max(1),
        "parts": PARTS.into_iter().map(part).collect::<Value>(),
    });
    pacing["report"] = json!({ "reference": pacing });
    Ok(pacing)
}
