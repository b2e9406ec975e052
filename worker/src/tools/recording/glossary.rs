//! Corrects names that were written as they sound. It works on the words alone, so a new name transcribes nothing again.

use std::collections::BTreeMap;

use reelmill_shared::transcript::glossary_entry;
use reelmill_speech::HeardWord;

/// A name may be heard as this many words more than it has.
const SPLIT: usize = 2;

fn letters(text: &str) -> String {
    text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The consonants, with those that sound alike as one.
fn sound(letters: &str) -> Vec<char> {
    let plain = letters.replace("ph", "f").replace("ce", "se").replace("ci", "si").replace('x', "ks");
    let kind = |letter: char| match letter {
        'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'h' => None,
        'c' | 'q' => Some('k'),
        'z' => Some('s'),
        other => Some(other),
    };
    let mut sounds: Vec<char> = plain.chars().filter_map(kind).collect();
    sounds.dedup();
    sounds
}

struct Entry<'a> {
    name: &'a str,
    /// Of what is heard for it, or else of the name.
    letters: String,
    sound: Vec<char>,
    words: usize,
    is_spelt_out: bool,
}

impl Entry<'_> {
    /// `is_name` says that it was written with a capital inside a sentence.
    fn fits(&self, heard: &str, count: usize, is_name: bool) -> bool {
        if heard == self.letters {
            // "Will" must not take every "will", "US" every "us", nor "Notion" each "not ion".
            let is_mixed = self.name.contains(char::is_lowercase) && self.name.chars().skip(1).any(char::is_uppercase);
            let is_plain = self.words == 1 && !is_mixed && !self.name.contains(char::is_numeric);
            return self.is_spelt_out || is_name || !is_plain || count > 1 && heard.len() > 7;
        }
        let likeness = || strsim::normalized_levenshtein(heard, &self.letters);
        !self.is_spelt_out
            && heard.len().abs_diff(self.letters.len()) < 3
            && (is_name && self.letters.len() > 3 || self.sound.len() > 4)
            && sound(heard) == self.sound
            && likeness() >= if is_name { 0.6 } else { 0.7 }
    }
}

/// Gives how often each spelling was replaced by which name.
pub(super) fn correct(words: &mut Vec<HeardWord>, glossary: &[String]) -> BTreeMap<(String, String), usize> {
    let entry = |(heard, name): (Option<&str>, &'_ str)| {
        (letters(heard.unwrap_or(name)), heard.unwrap_or(name).split_whitespace().count(), heard.is_some())
    };
    let entries = glossary.iter().map(|it| glossary_entry(it)).map(|it| (it.1, entry(it)));
    let mut entries: Vec<Entry> = entries
        .map(|(name, (letters, words, is_spelt_out))| Entry {
            name,
            sound: sound(&letters),
            letters,
            words,
            is_spelt_out,
        })
        .collect();
    // Marks make no sound, so nothing tells "C++" from "C".
    let is_heard = |name: &str| name.starts_with(char::is_alphanumeric) && name.ends_with(char::is_alphanumeric);
    entries.retain(|it| it.is_spelt_out || is_heard(it.name) || it.letters.len() > 3);
    entries.retain(|entry| !entry.letters.is_empty() && !entry.name.is_empty());
    let (mut corrections, mut corrected, mut n) = (BTreeMap::new(), Vec::<HeardWord>::new(), 0);
    let most = entries
        .iter()
        .map(|entry| entry.words.max(entry.letters.chars().filter(|it| !it.is_ascii()).count()) + SPLIT)
        .max()
        .unwrap_or(0);
    while n < words.len() {
        let opens = corrected.last().is_none_or(|last| last.text.ends_with(['.', '?', '!']));
        let found = |count: usize, is_exact: bool| {
            let text: String = words.get(n..n + count)?.iter().map(|word| word.text.as_str()).collect();
            let bare = text.trim_matches(|it: char| !it.is_alphanumeric());
            let bare = bare.strip_suffix("'s").or(bare.strip_suffix("’s")).unwrap_or(bare);
            let (heard, is_name) = (letters(bare), !opens && bare.starts_with(char::is_uppercase));
            let fits = |entry: &&Entry| (heard == entry.letters) == is_exact && entry.fits(&heard, count, is_name);
            let is_parted = count > 1 && bare.contains([',', '?', '!']);
            let name = entries.iter().find(fits).filter(|entry| entry.is_spelt_out || !is_parted)?.name;
            let name = if heard == letters(name) && text.contains(name) { bare } else { name };
            Some((count, text.replacen(bare, name, 1), (bare.to_owned(), name.to_owned())))
        };
        // The fewest words that sound like it, so that a neighbour such as "a" is never swallowed.
        let swallows = |count: &usize| {
            *count > 1 && letters(&words[n].text).len() < 3 && !words[n].text.contains(char::is_uppercase)
        };
        let exact = (1..=most).rev().find_map(|count| found(count, true));
        match exact.or_else(|| (1..=most).filter(|count| !swallows(count)).find_map(|count| found(count, false))) {
            Some((count, text, change)) if change.0 != change.1 => {
                *corrections.entry(change).or_default() += 1;
                corrected.push(HeardWord { text, start: words[n].start, end: words[n + count - 1].end });
                n += count;
            }
            same => {
                let count = same.map_or(1, |it| it.0);
                corrected.extend_from_slice(&words[n..n + count]);
                n += count;
            }
        }
    }
    *words = corrected;
    corrections
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrected(text: &str, glossary: &str) -> String {
        let mut words = text.split(' ').map(|it| HeardWord { text: format!(" {it}"), start: 0.0, end: 0.0 }).collect();
        correct(&mut words, &glossary.split(';').map(str::to_owned).collect::<Vec<_>>());
        words.iter().map(|word| word.text.as_str()).collect::<String>().trim().to_owned()
    }

    #[test]
    fn names_are_corrected_by_their_sound_or_as_they_are_spelt_out() {
        let heard = "Ask shove on, or Catherine's team, about a cuber netties and git hub.";
        let wanted = "Ask Siobhan, or Kathrin's team, about a Kubernetes and GitHub.";
        assert_eq!(corrected(heard, "shove on=Siobhan; Kathrin; Kubernetes; GitHub"), wanted);
    }

    #[test]
    fn ordinary_words_are_left_alone() {
        let heard = "Mark it, and we will eat an apple with Tim at the market.";
        assert_eq!(corrected(heard, "Will; Apple; Marc; Tom"), heard);
        let heard = "Tell us who wrote it in C++ or C# or C, on .NET, with a net gain at Yahoo! today.";
        assert_eq!(corrected(heard, "US; WHO; IT; C++; .NET; Yahoo!"), heard);
    }
}
