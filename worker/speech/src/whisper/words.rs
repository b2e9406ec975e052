//! From tokens to words.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeardWord {
    /// With its punctuation, and with the space before it in a language that has them.
    pub text: String,
    /// In seconds.
    pub start: f64,
    pub end: f64,
}

/// The bytes of each token.
pub(super) struct Vocabulary(Vec<Vec<u8>>);

/// Chinese, Japanese, Thai, Lao, Burmese and Khmer.
fn needs_no_space(letter: char) -> bool {
    matches!(letter, '\u{0E00}'..='\u{0EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{9FFF}')
}

impl Vocabulary {
    /// Of the first `count` tokens, which are text.
    pub fn new(tokens: HashMap<String, usize>, count: usize) -> Self {
        let (bytes, mut all) = (rten_text::models::char_to_byte(), vec![Vec::new(); count]);
        for (token, id) in tokens.into_iter().filter(|(_, id)| *id < count) {
            all[id] = token.chars().filter_map(|letter| bytes.get(&letter).copied()).collect();
        }
        Self(all)
    }

    /// By the longest token each time, which for common words is how they were learnt.
    pub fn spell(&self, text: &str) -> Vec<usize> {
        let mut rest = text.as_bytes();
        let next = || {
            let fitting = self.0.iter().enumerate().filter(|(_, it)| !it.is_empty() && rest.starts_with(it));
            let (id, bytes) = fitting.max_by_key(|(_, bytes)| bytes.len())?;
            rest = &rest[bytes.len()..];
            Some(id)
        };
        std::iter::from_fn(next).collect()
    }

    /// Without what only describes a sound, such as `[Music]`.
    pub fn words(&self, tokens: impl Iterator<Item = (usize, Range<f64>)>) -> Vec<HeardWord> {
        let (mut words, mut bytes, mut begun) = (Vec::<HeardWord>::new(), Vec::new(), None);
        let (mut closer, mut is_open) = (None, false);
        for (token, time) in tokens {
            // A letter may take several tokens.
            bytes.extend(&self.0[token]);
            let start = *begun.get_or_insert(time.start);
            if str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_none()) {
                continue;
            }
            let mut piece = String::from_utf8_lossy(&bytes).into_owned();
            (bytes, begun) = (Vec::new(), None);
            piece.retain(|letter| {
                let was_inside = closer.is_some();
                closer = match (closer, letter) {
                    (Some(end), _) => Some(end).filter(|end| *end != letter),
                    (None, '[') => Some(']'),
                    (None, '(') => Some(')'),
                    (None, '（') => Some('）'),
                    (None, '*') => Some('*'),
                    (None, _) => None,
                };
                !was_inside && closer.is_none() && !"♪♫>\u{FFFD}".contains(letter)
            });
            let first = piece.graphemes(true).next().and_then(|it| it.chars().next());
            let has_letters = piece.contains(char::is_alphanumeric);
            match words.last_mut() {
                Some(word) if is_open && first.is_none_or(|it| it != ' ' && !needs_no_space(it)) => {
                    // A mark takes the time of the pause after its word.
                    word.start = if word.text.contains(char::is_alphanumeric) { word.start } else { start };
                    word.end = if has_letters { time.end } else { word.end };
                    word.text += &piece;
                }
                _ => words.push(HeardWord { text: piece, start, end: time.end }),
            }
            is_open = true;
        }
        // A stop that stands alone, as in French, goes with the word before it.
        words.dedup_by(|next, word| {
            let is_stop =
                !next.text.contains(char::is_alphanumeric) && next.text.contains(['?', '!', ':', ';', '&', '%']);
            word.text.extend(is_stop.then_some(next.text.as_str()));
            is_stop
        });
        words.retain(|word| word.text.contains(char::is_alphanumeric));
        // The first word after a pause or music is given all of that too.
        for word in &mut words {
            let letters = word.text.chars().map(|it| if it.is_ascii_digit() || needs_no_space(it) { 4.0 } else { 1.0 });
            word.start = word.start.max(word.end - 0.3 - 0.11 * letters.sum::<f64>());
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(pieces: &[&[u8]]) -> Vec<(String, f64, f64)> {
        let vocabulary = Vocabulary(pieces.iter().map(|it| it.to_vec()).collect());
        let words = vocabulary.words((0..pieces.len()).map(|n| (n, n as f64 / 8.0..(n + 1) as f64 / 8.0)));
        words.into_iter().map(|it| (it.text, it.start * 8.0, it.end * 8.0)).collect()
    }

    #[test]
    fn marks_stay_with_their_words_and_sounds_are_no_words() {
        let found = words(&[b" [", b"Music", b"]", b" Hel", b"lo", b",", b" \"", b"you", b" ?"]);
        assert_eq!(found, [(" Hello,".to_owned(), 3.0, 5.0), (" \"you ?".to_owned(), 7.0, 8.0)]);
    }

    #[test]
    fn a_letter_of_several_tokens_is_one_word() {
        let found = words(&["你".as_bytes(), &"好".as_bytes()[..2], &"好".as_bytes()[2..], "。".as_bytes()]);
        assert_eq!(found, [("你".to_owned(), 0.0, 1.0), ("好。".to_owned(), 1.0, 3.0)]);
    }
}
