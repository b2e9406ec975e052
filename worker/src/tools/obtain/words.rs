//! When each written word is heard. A provider's words are not always ours: it spells out numbers, and is given
//! respellings. Those that agree are anchors, and the rest share the time between them.

use std::ops::Range;

use reelmill_film::is_wide;
use reelmill_film::voice::takes::MOST_WORDS;
use reelmill_shared::capability::TimedWord;
use reelmill_speech::Word;

/// In letters, about how long a text takes to say. A digit stands for a word.
pub(super) fn weight(text: &str) -> f64 {
    let of = |letter: char| match letter {
        _ if letter.is_numeric() || "$€£¥%".contains(letter) => 5.0,
        _ if is_wide(letter) => 3.0,
        _ => 1.0,
    };
    text.chars().map(of).sum()
}

fn plain(word: &str) -> String {
    word.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A mark that stands alone goes with the word before it.
fn written(text: &str) -> Vec<Range<usize>> {
    let mut starts = reelmill_render::word_starts(text);
    starts.push(text.len());
    let mut words: Vec<Range<usize>> = Vec::new();
    for pair in starts.windows(2) {
        let word = pair[0]..pair[0] + text[pair[0]..pair[1]].trim_end().len();
        match words.last_mut() {
            Some(last) if plain(&text[word.clone()]).is_empty() => last.end = word.end,
            _ => words.push(word),
        }
    }
    words
}

/// The places of the longest common subsequence.
fn anchors(ours: &[String], theirs: &[String]) -> Vec<(usize, usize)> {
    let mut longest = vec![vec![0_u16; theirs.len() + 1]; ours.len() + 1];
    for (a, b) in (0..ours.len()).rev().flat_map(|a| (0..theirs.len()).rev().map(move |b| (a, b))) {
        longest[a][b] =
            if ours[a] == theirs[b] { longest[a + 1][b + 1] + 1 } else { longest[a + 1][b].max(longest[a][b + 1]) };
    }
    let (mut a, mut b, mut found) = (0, 0, Vec::new());
    while longest[a][b] > 0 {
        match () {
            () if ours[a] == theirs[b] => {
                found.push((a, b));
                (a, b) = (a + 1, b + 1);
            }
            () if longest[a + 1][b] >= longest[a][b + 1] => a += 1,
            () => b += 1,
        }
    }
    found
}

/// Shares `stretches`, of which there is at least one, among `words` by their weight.
fn share(text: &str, words: &[Range<usize>], stretches: &[Range<f64>]) -> Vec<Word> {
    let weights: Vec<f64> = words.iter().map(|word| weight(&text[word.clone()])).collect();
    let pace = stretches.iter().map(|it| it.end - it.start).sum::<f64>() / weights.iter().sum::<f64>().max(1.0);
    // At a pause, `nudge` says which side of it is meant.
    let time = |mut spoken: f64, nudge: f64| {
        for Range { start, end } in stretches {
            if spoken + nudge <= end - start {
                return (start + spoken).clamp(*start, *end);
            }
            spoken -= end - start;
        }
        stretches.last().map_or(0.0, |last| last.end)
    };
    let mut spoken = 0.0;
    let word = |(bytes, weight): (&Range<usize>, f64)| {
        let start = time(spoken, 1e-6);
        spoken += weight * pace;
        Word { bytes: bytes.clone(), seconds: start..time(spoken, -1e-6).max(start) }
    };
    words.iter().zip(weights).map(word).collect()
}

/// `heard` is in order. With none, the times are estimated from `voiced`, where the sound is.
pub(in crate::tools) fn timed(text: &str, heard: &[TimedWord], voiced: &[Range<f64>]) -> Vec<Word> {
    let (words, heard) = (written(text), heard.iter().filter(|word| !plain(&word.text).is_empty()));
    let (theirs, spans): (Vec<_>, Vec<_>) = heard.map(|word| (plain(&word.text), word.start..word.end)).unzip();
    if spans.len() > MOST_WORDS || spans.iter().all(Range::is_empty) {
        return share(text, &words, voiced);
    }
    let ours: Vec<String> = words.iter().map(|word| plain(&text[word.clone()])).collect();
    let (mut timed, mut from) = (Vec::<Word>::new(), (0, 0));
    for (a, b) in anchors(&ours, &theirs).into_iter().chain([(ours.len(), theirs.len())]) {
        // Words that the provider does not list have whatever time lies between their neighbours.
        let start = timed.last().map_or(0.0, |last| last.seconds.end);
        let end = spans.get(b).map(|next| next.start).or(voiced.last().map(|last| last.end)).unwrap_or(start);
        let between = start..end.max(start);
        let stretches = if from.1 < b { &spans[from.1..b] } else { std::slice::from_ref(&between) };
        timed.extend(share(text, &words[from.0..a], stretches));
        timed.extend(words.get(a).zip(spans.get(b)).map(|it| Word { bytes: it.0.clone(), seconds: it.1.clone() }));
        from = (a + 1, b + 1);
    }
    timed
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(text: &str, heard: &str, voiced: &[Range<f64>]) -> Vec<(String, f64, f64)> {
        let word = |(text, n): (&str, u8)| TimedWord { text: text.into(), start: n.into(), end: f64::from(n) + 0.5 };
        let heard: Vec<_> = heard.split_whitespace().zip(0..).map(word).collect();
        timed(text, &heard, voiced)
            .into_iter()
            .map(|it| (text[it.bytes].into(), it.seconds.start, it.seconds.end))
            .collect()
    }

    #[test]
    fn respelt_words_and_numbers_take_the_time_of_what_was_said_for_them() {
        let found = times("Hi Siobhan, pay $25 – now!", "Hi shiv awn pay twenty five dollars now", &[]);
        let wanted =
            [("Hi", 0.0, 0.5), ("Siobhan,", 1.0, 2.5), ("pay", 3.0, 3.5), ("$25 –", 4.0, 6.5), ("now!", 7.0, 7.5)];
        assert_eq!(found, wanted.map(|(text, start, end)| (text.to_owned(), start, end)));
    }

    #[test]
    fn an_estimate_puts_no_word_in_a_pause() {
        assert_eq!(times("one two", "", &[0.0..1.0, 3.0..4.0]), [("one".into(), 0.0, 1.0), ("two".into(), 3.0, 4.0)]);
    }
}
