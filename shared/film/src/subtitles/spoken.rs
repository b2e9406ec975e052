//! From subtitles that were made to be read, to the words that were said.

use std::ops::Range;

use super::Cue;
use crate::is_wide;

/// In seconds. Cues that start closer together are one, and a cue that is briefer only bridges two others.
const TOGETHER: f64 = 0.3;
const BRIDGE: f64 = 0.05;

/// The first part of a line that nobody says: a sound's name, a speaker's, or the mark of another speaker.
fn unspoken(line: &str) -> Option<Range<usize>> {
    let between = |open: char, close: char| {
        let start = line.find(open)?;
        Some(start..start + line[start..].find(close)? + close.len_utf8())
    };
    // Brackets inside a sentence may well hold words of it.
    let aside = between('(', ')').filter(|it| it.start == 0 || it.end == line.len() && line[it.clone()].len() < 20);
    let is_name = |name: &str| name.len() > 1 && name.chars().all(|it| it.is_uppercase() || " .".contains(it));
    let speaker =
        line.split_once(": ").filter(|(name, _)| name.len() < 24 && is_name(name)).map(|it| 0..it.0.len() + 2);
    let dash = line.strip_prefix(['-', '–', '—']).filter(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()));
    let sign = |sign: &str| line.find(sign).map(|start| start..start + sign.len());
    let gap = sign("  ").map(|it| it.start..it.start + 1).or(line.starts_with(' ').then_some(0..1));
    let marks = [between('[', ']'), aside, speaker, dash.map(|rest| 0..line.len() - rest.len()), gap];
    marks.into_iter().flatten().chain([">>", "♪", "♫"].into_iter().filter_map(sign)).next()
}

impl Cue {
    fn remove(&mut self, bytes: Range<usize>) {
        self.text.replace_range(bytes.clone(), "");
        self.marks.iter_mut().for_each(|(at, _)| *at -= (*at).clamp(bytes.start, bytes.end) - bytes.start);
    }

    fn keep_speech(&mut self) {
        let mut start = 0;
        while let Some(line) = self.text.get(start..).and_then(|rest| rest.lines().next()) {
            match unspoken(line) {
                Some(bytes) => self.remove(start + bytes.start..start + bytes.end),
                None if line.is_empty() => self.remove(start..start + 1),
                None => start += line.len() + 1,
            }
        }
        self.text.truncate(self.text.trim_end().len());
        let (start, end, length) = (self.start, self.end, self.text.len());
        self.marks.retain(|(at, time)| *at < length && (start..end).contains(time));
    }
}

/// Each word once, in cues that do not overlap.
pub fn spoken(cues: Vec<Cue>) -> Vec<Cue> {
    let (mut said, mut last_line) = (Vec::<Cue>::new(), String::new());
    for mut cue in cues {
        // Rolling captions show the last line again above each new one.
        let first = cue.text.lines().next().unwrap_or_default();
        let rolls = first == last_line && (first != cue.text || cue.end.0 - cue.start.0 < BRIDGE);
        let repeated = if rolls { first.len() } else { 0 };
        last_line = cue.text.lines().last().unwrap_or_default().to_owned();
        cue.remove(0..repeated);
        cue.keep_speech();
        match said.last_mut().filter(|last| last.end > cue.start) {
            _ if !cue.text.contains(char::is_alphanumeric) => {}
            Some(last) if cue.start.0 - last.start.0 < TOGETHER => {
                last.text.extend(["\n", &cue.text]);
                last.end.0 = last.end.0.max(cue.end.0);
            }
            Some(last) => {
                cue.end.0 = cue.end.0.max(std::mem::replace(&mut last.end, cue.start).0);
                last.marks.retain(|(_, time)| *time < cue.start);
                said.push(cue);
            }
            None => said.push(cue),
        }
    }
    // Chinese and Japanese subtitles often have no stops, and then nothing at all parts one cue from the next.
    if said.iter().all(|cue| !cue.text.contains('。')) {
        let unstopped =
            said.iter_mut().filter(|cue| cue.text.ends_with(|it: char| is_wide(it) && it.is_alphanumeric()));
        unstopped
            .filter(|cue| !cue.text.contains(|it| ('가'..='힣').contains(&it)))
            .for_each(|cue| cue.text.push('。'));
    }
    said
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn said(file: &str) -> Vec<String> {
        let cues = spoken(super::super::parse(file.as_bytes()).unwrap_or_default());
        cues.iter().map(|cue| format!("{}-{} {}", cue.start.0, cue.end.0, cue.text.replace('\n', " "))).collect()
    }

    #[test]
    fn sounds_names_and_dashes_are_not_words() {
        let file = "0:01,0 --> 0:02,0\n[Music]\n♪ ♪\n\n0:02,0 --> 0:04,0\n>> JOHN: Why [coughs] two?\n- (laughs) It is\n-4 (or less) now.";
        assert_eq!(said(file), ["2-4 Why two? It is -4 (or less) now."]);
    }

    #[test]
    fn rolling_captions_give_each_word_once_and_a_real_repeat_stays() {
        let file = "WEBVTT\n\n0:01.0 --> 0:02.0\nwhy is\n\n0:02.0 --> 0:02.01\nwhy is\n\n0:02.01 --> 0:03.0\nwhy is\nit so\n\n0:03.0 --> 0:04.0\nit so";
        assert_eq!(said(file), ["1-2 why is", "2.01-3 it so", "3-4 it so"]);
    }

    #[test]
    fn overlapping_cues_lose_no_words_and_unstopped_chinese_is_parted() {
        let file = "0:01,0 --> 0:09,0\nOne.\n\n0:01,0 --> 0:03,0\nTwo.\n\n0:05,0 --> 0:06,0\n潮汐";
        assert_eq!(said(file), ["1-5 One. Two.", "5-9 潮汐。"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn marks_stay_inside_any_text(text in r"([\[\]()>♪:A é–\n-]|<0:01.5>){0,30}") {
            for cue in spoken(super::super::parse(format!("0:01,0 --> 0:02,0\n{text}").as_bytes()).unwrap_or_default()) {
                prop_assert!(cue.marks.iter().all(|(at, _)| cue.text.is_char_boundary(*at)));
            }
        }
    }
}
