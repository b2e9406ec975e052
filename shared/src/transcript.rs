//! What is known of a recording once it has been listened to. Times are seconds in its file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Transcript {
    pub seconds: f64,
    /// Of its picture, if it has one.
    pub aspect: Option<f64>,
    /// Blank if it is not known.
    pub language: String,
    pub sentences: Vec<Sentence>,
    /// Where it is quiet.
    pub pauses: Vec<[f64; 2]>,
    /// Each "um" and "uh" that can be cut out without harm to its neighbours.
    pub fillers: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sentence {
    /// From 1.
    pub id: usize,
    pub text: String,
    /// Of its first word and its last.
    pub start: f64,
    pub end: f64,
    /// Where to cut before it and after it: in the quiet, with a little room.
    pub from: f64,
    pub to: f64,
    /// In decibels, against the recording's usual sentence.
    pub loudness: f64,
    /// Where each word starts, in the text and in time. They are given only where they are asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<(usize, f64)>,
}

/// A glossary's entry is a name, or what is heard for it, `=` and the name.
pub fn glossary_entry(entry: &str) -> (Option<&str>, &str) {
    entry.split_once('=').map_or((None, entry.trim()), |(heard, name)| (Some(heard.trim()), name.trim()))
}

/// To the millisecond, which keeps a film readable.
pub fn rounded(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

/// Joins the spans that are less than `gap` apart.
pub fn joined(mut spans: Vec<[f64; 2]>, gap: f64) -> Vec<[f64; 2]> {
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, span| {
        let touches = next[0] - span[1] < gap;
        span[1] = if touches { span[1].max(next[1]) } else { span[1] };
        touches
    });
    spans
}

/// Divides a span into parts of about a minute, so that many workers can watch it.
pub fn minutes([from, to]: [f64; 2]) -> Vec<[f64; 2]> {
    let count = ((to - from) / 60.0).round().max(1.0);
    let edge = |n: u32| rounded(from + (to - from) * f64::from(n) / count);
    (0..count as u32).map(|n| [edge(n), edge(n + 1)]).collect()
}
