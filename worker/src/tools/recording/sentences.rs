//! From words to sentences, each with the places at which it can be cut out.

use std::ops::Range;

use reelmill_shared::transcript::{Sentence, rounded};
use reelmill_speech::HeardWord;

use super::pauses::{level, lull};

/// In seconds. A longer silence ends a sentence, with or without a stop.
const SILENCE: f64 = 1.4;
const MOST_LETTERS: usize = 240;
/// The quiet that is kept before a sentence and after it, where there is that much.
const LEAD: f64 = 0.18;
const TAIL: f64 = 0.35;
const FILLERS: [&str; 9] = ["um", "umm", "uh", "uhh", "uhm", "er", "erm", "hmm", "mm"];
/// In decibels. A filler that is no better parted from its neighbours cannot be cut out cleanly.
const PARTED: f64 = 10.0;

fn ends_sentence(word: &HeardWord, next: &HeardWord) -> bool {
    // A film's own rule knows the abbreviations.
    let is_stopped = !word.text.ends_with(char::is_alphanumeric)
        && reelmill_film::voice::sentences(&format!("So{}{}", word.text, next.text)).len() > 1;
    is_stopped || next.start - word.end > SILENCE
}

/// Divides what is too long at its best pause or comma, again and again.
fn shortened(words: &[HeardWord], span: Range<usize>, sentences: &mut Vec<Range<usize>>) {
    let (own, count) = (&words[span.clone()], span.len());
    let merit = |n: &usize| {
        let comma = if own[n - 1].text.ends_with(char::is_alphanumeric) { 0.0 } else { 0.25 };
        own[*n].start - own[n - 1].end + comma - 0.2 * n.abs_diff(count / 2) as f64 / count as f64
    };
    let is_long = own.iter().map(|word| word.text.chars().count()).sum::<usize>() > MOST_LETTERS;
    match (count.div_ceil(6)..count - count / 6).filter(|_| is_long).max_by(|a, b| merit(a).total_cmp(&merit(b))) {
        Some(n) => [span.start..span.start + n, span.start + n..span.end]
            .into_iter()
            .for_each(|it| shortened(words, it, sentences)),
        None => sentences.push(span),
    }
}

/// Each with its words.
pub(super) fn of<'w>(words: &'w [HeardWord], powers: &[f32], seconds: f64) -> Vec<(Sentence, &'w [HeardWord])> {
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in words.chunk_by(|word, next| !ends_sentence(word, next)) {
        shortened(words, start..start + run.len(), &mut spans);
        start += run.len();
    }
    // Where the word before a joint may end, and where the word after it may start.
    let joint = |n: usize| match (n.checked_sub(1).map(|last| words[last].end), words.get(n).map(|next| next.start)) {
        (Some(end), Some(start)) if start - end < 0.1 => [lull(powers, end.min(start) - 0.08, start + 0.06); 2],
        (end, start) => {
            let (end, start) = (end.unwrap_or(-1.0), start.unwrap_or(seconds + 1.0));
            [end + TAIL.min((start - end) * 0.6), start - LEAD.min((start - end) * 0.4)]
        }
    };
    let sentence = |(span, id): (Range<usize>, usize)| {
        let own = &words[span.clone()];
        let (start, end) = (own[0].start, own[own.len() - 1].end);
        let times =
            [start, end, joint(span.start)[1], joint(span.end)[0]].map(|time| rounded(time.clamp(0.0, seconds)));
        let text = own.iter().map(|word| word.text.as_str()).collect::<String>().trim().to_owned();
        let ([start, end, from, to], loudness) = (times, level(powers, start, end));
        (
            Sentence {
                id,
                text,
                start,
                end,
                from: from.min(start),
                to: to.max(from + 0.05).min(seconds),
                loudness,
                words: Vec::new(),
            },
            own,
        )
    };
    let mut sentences: Vec<_> = spans.into_iter().zip(1..).map(sentence).collect();
    let mut levels: Vec<f64> = sentences.iter().map(|it| it.0.loudness).collect();
    levels.sort_by(f64::total_cmp);
    sentences
        .iter_mut()
        .for_each(|(it, _)| it.loudness = ((it.loudness - levels[levels.len() / 2]) * 10.0).round() / 10.0);
    sentences
}

pub(super) fn is_filler(word: &HeardWord) -> bool {
    FILLERS.contains(&word.text.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase().as_str())
}

/// The English fillers that can be cut out. Their words and their neighbours are moved to where those cuts are.
pub(super) fn fillers(words: &mut [HeardWord], powers: &[f32]) -> Vec<[f64; 2]> {
    let mut found = Vec::new();
    for n in 0..words.len() {
        let HeardWord { text, start, end } = &words[n];
        let bare = text.trim_matches(|it: char| !it.is_alphanumeric());
        // "ER" is a place, and "mm" after a number a length.
        let is_unit = n.checked_sub(1).is_some_and(|last| words[last].text.ends_with(|it: char| it.is_ascii_digit()));
        if !is_filler(&words[n]) || bare.ends_with(char::is_uppercase) || (is_unit && bare == "mm") {
            continue;
        }
        let (from, to) = (lull(powers, start - 0.12, start + 0.04), lull(powers, end - 0.05, end + 0.1));
        let is_parted = [from, to].iter().all(|at| level(powers, *at, *at) < level(powers, from, to) - PARTED);
        if is_parted && (0.08..1.5).contains(&(to - from)) {
            found.push([from, to].map(rounded));
            (words[n].start, words[n].end) = (from + 0.03, to - 0.03);
            words[..n].last_mut().into_iter().for_each(|last| last.end = last.end.min(from));
            words
                .get_mut(n + 1)
                .into_iter()
                .for_each(|next| (next.start, next.end) = (next.start.max(to), next.end.max(to)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_at_stops_and_silences_and_are_cut_in_the_quiet() {
        let said = [(" Ask", 1.0), (" Dr.", 1.3), (" Li.", 1.6), (" Then", 2.4), (" wait", 2.7), (" go", 6.0)];
        let words = said.map(|(text, start)| HeardWord { text: text.into(), start, end: start + 0.3 });
        let found: Vec<_> = of(&words, &[], 6.4).into_iter().map(|(it, _)| (it.text, it.from, it.to)).collect();
        let wanted = [("Ask Dr. Li.", 0.82, 2.2), ("Then wait", 2.22, 3.35), ("go", 5.82, 6.4)];
        assert_eq!(found, wanted.map(|(text, from, to)| (text.to_owned(), from, to)));
    }
}
