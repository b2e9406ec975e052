//! Where a long talk turns to another subject, and what to call each part, with no model.

use std::ops::Range;

use reelmill_film::capitalised;

use super::ranking::{Reading, stem};
use super::shortened;
use crate::draft;

pub(super) const TITLE_LETTERS: usize = 70;

/// Each chapter's sentences. There are about as many as twice the root of the minutes.
pub(super) fn spans(reading: &Reading) -> Vec<Range<usize>> {
    let (all, mut starts) = (reading.sentences, vec![0]);
    let seconds = all.last().map_or(0.0, |last| last.to);
    let count = (2.0 * (seconds / 60.0).sqrt()).round().max(1.0);
    // A chapter's turn shows over more sentences than a clip's.
    let depth = |n: usize| {
        let reach = (all.len() / count as usize / 2).clamp(3, 20);
        let [before, after] = [n.saturating_sub(reach)..n, n..all.len().min(n + reach)].map(|it| reading.topic(it));
        reading.turns[n] - 2.0 * super::ranking::likeness(&before, &after) + 0.2 * reading.opening(n).0
    };
    let mut joints: Vec<(f64, usize)> = (1..all.len()).map(|n| (depth(n), n)).collect();
    joints.sort_by(|a, b| b.0.total_cmp(&a.0));
    let apart = (seconds / count * 0.4).max(12.0);
    for (_, n) in joints {
        let is_clear =
            starts.iter().map(|it| all[*it].from).chain([seconds]).all(|time| (time - all[n].from).abs() >= apart);
        starts.extend((is_clear && starts.len() < count as usize).then_some(n));
    }
    starts.sort_unstable();
    starts
        .iter()
        .zip(starts.iter().skip(1).chain([&all.len()]))
        .map(|(start, end)| *start..*end)
        .filter(|it| !it.is_empty())
        .collect()
}

/// The question that it opens with, or else the words that set it apart.
pub(super) fn title(reading: &Reading, span: Range<usize>) -> String {
    let first = &reading.sentences[span.start].text;
    if first.ends_with('?') && first.chars().count() <= TITLE_LETTERS && reading.opening(span.start).0 > 0.5 {
        return first.clone();
    }
    let mut stems: Vec<_> = reading.topic(span.clone()).into_iter().collect();
    stems.sort_by(|a, b| b.1.total_cmp(&a.1));
    let said: Vec<String> = reading.sentences[span].iter().flat_map(|it| draft::words(&it.text)).collect();
    let word = |(own, _): &(String, f64)| said.iter().find(|word| stem(word).as_ref() == Some(own)).map(String::as_str);
    let words: Vec<&str> = stems.iter().take(3).filter_map(word).collect();
    shortened(&if words.is_empty() { first.clone() } else { capitalised(&words.join(", ")) }, TITLE_LETTERS)
}
