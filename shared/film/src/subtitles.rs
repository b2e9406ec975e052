//! SRT and WebVTT, read as editors really save them and written back clean.

mod spoken;

use std::fmt::Write;

use serde::{Deserialize, Serialize};

pub use self::spoken::spoken;
use crate::Seconds;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub start: Seconds,
    pub end: Seconds,
    /// Without markup. Line breaks are kept.
    pub text: String,
    /// WebVTT's times inside a cue: the byte in `text` that is reached at each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<(usize, Seconds)>,
}

/// The cues in order of time. An error names the line and the next step.
pub fn parse(bytes: &[u8]) -> Result<Vec<Cue>, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        return Err("is not UTF-8 text; save it as UTF-8".to_owned());
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<&str> =
        text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')).collect();
    let web = lines.iter().find(|line| !line.is_empty()).is_some_and(|line| line.starts_with("WEBVTT"));
    let is_timing = |n: usize| lines.get(n).is_some_and(|line| looks_like_timing(line));
    let mut cues: Vec<Cue> = Vec::new();
    let mut open = false;
    for (n, line) in lines.iter().enumerate() {
        let starts_block = n == 0 || lines[n - 1].is_empty();
        if is_timing(n) {
            let (start, end) = timing(line).ok_or_else(|| {
                format!("line {}: `{line}` is not a span of time; write it as 00:00:01,500 --> 00:00:03,000", n + 1)
            })?;
            cues.push(Cue { start, end, text: String::new(), marks: Vec::new() });
            open = true;
        } else if is_timing(n + 1) && (line.parse::<u64>().is_ok() || (web && starts_block)) {
            // The next cue's number or name.
        } else if web && starts_block && ["NOTE", "STYLE", "REGION"].iter().any(|word| line.starts_with(word)) {
            open = false;
        } else if let Some(cue) = cues.last_mut().filter(|_| open) {
            cue.append(line);
        }
    }
    cues.retain(|cue| !cue.text.is_empty() && cue.end > cue.start);
    cues.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
    if cues.is_empty() { Err("holds no captions; use an SRT or VTT file".to_owned()) } else { Ok(cues) }
}

/// Loose on purpose: a damaged time must be refused, not shown as a caption.
fn looks_like_timing(line: &str) -> bool {
    let clock_only = line.chars().all(|c| c.is_ascii_digit() || ":,.->–—→ \t".contains(c));
    line.starts_with(|c: char| c.is_ascii_digit())
        && ((line.contains("-->") && line.contains(':')) || (clock_only && line.matches(':').count() >= 4))
}

fn timing(line: &str) -> Option<(Seconds, Seconds)> {
    let (start, rest) = line.split_once("-->")?;
    let (start, end) = (Seconds::parse(start)?, Seconds::parse(rest.split_whitespace().next()?)?);
    (end >= start).then_some((start, end))
}

const TAGS: [&str; 11] = ["b", "i", "u", "s", "c", "v", "font", "lang", "ruby", "rt", "span"];
const ENTITIES: [(&str, &str); 9] = [
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&nbsp;", "\u{a0}"),
    ("&lrm;", "\u{200e}"),
    ("&rlm;", "\u{200f}"),
    ("\\N", "\n"),
];

impl Cue {
    fn append(&mut self, line: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        let mut rest = line;
        while let Some(next) = rest.chars().next() {
            let used = self.take_markup(rest).unwrap_or_else(|| {
                let doubled = next == ' ' && self.text.chars().next_back().is_none_or(char::is_whitespace);
                self.text.extend((!doubled).then_some(next));
                next.len_utf8()
            });
            rest = &rest[used..];
        }
        self.text.truncate(self.text.trim_end().len());
    }

    /// The length of the markup that `rest` starts with. `a < b` and `<3` are text.
    fn take_markup(&mut self, rest: &str) -> Option<usize> {
        let closed = |end: u8| rest.bytes().take(256).position(|byte| byte == end);
        if rest.starts_with("{\\") {
            return closed(b'}').map(|end| end + 1);
        }
        if let Some((entity, text)) = ENTITIES.iter().find(|(entity, _)| rest.starts_with(entity)) {
            self.text.push_str(text);
            return Some(entity.len());
        }
        let inside = rest.strip_prefix('<').and_then(|_| Some(&rest[1..closed(b'>')?]))?;
        let name = inside.trim_start_matches('/').split([' ', '.', '/']).next()?.to_lowercase();
        match Seconds::parse(inside).filter(|_| inside.contains(':')) {
            Some(time) => self.marks.push((self.text.len(), time)),
            None if name == "br" => self.text.push('\n'),
            None if TAGS.contains(&name.as_str()) => {}
            None => return None,
        }
        Some(inside.len() + 2)
    }
}

fn clock(time: Seconds, point: char) -> String {
    let ms = (time.0 * 1000.0).round() as u64;
    format!("{:02}:{:02}:{:02}{point}{:03}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000)
}

pub fn to_srt(cues: &[Cue]) -> String {
    cues.iter().zip(1..).fold(String::new(), |mut text, (cue, number): (_, u32)| {
        let _ = write!(text, "{number}\n{} --> {}\n{}\n\n", clock(cue.start, ','), clock(cue.end, ','), cue.text);
        text
    })
}

/// With the times inside each cue, which WebVTT wants in order and between the cue's own.
pub fn to_vtt(cues: &[Cue]) -> String {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    cues.iter().fold("WEBVTT\n\n".to_owned(), |mut text, cue| {
        let (mut written, mut last, end) = (0, cue.start, clock(cue.end, '.'));
        let _ = writeln!(text, "{} --> {end}", clock(cue.start, '.'));
        for &(byte, time) in &cue.marks {
            let is_between = time.0 - last.0 > 0.001 && cue.end.0 - time.0 > 0.001;
            if let Some(before) = cue.text.get(written..byte).filter(|_| is_between) {
                let _ = write!(text, "{}<{}>", escaped(before), clock(time, '.'));
                (written, last) = (byte, time);
            }
        }
        let _ = write!(text, "{}\n\n", escaped(&cue.text[written..]));
        text
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn texts(file: &str) -> Vec<String> {
        parse(file.as_bytes()).unwrap().into_iter().map(|cue| cue.text).collect()
    }

    #[test]
    fn markup_is_removed_and_other_brackets_stay() {
        let srt = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>a</i> < b <3 {x} &amp; <font color=\"red\">c</font>\n";
        assert_eq!(texts(srt), ["a < b <3 {x} & c"]);
    }

    #[test]
    fn a_caption_that_is_a_number_is_kept() {
        assert_eq!(
            texts("1\r0:01,0 --> 0:02,0\r42\r\r2\r0:02,0 --> 0:03,0\rnext\r3\r0:03,0 --> 0:04,0\rlast"),
            ["42", "next", "last"]
        );
    }

    #[test]
    fn webvtt_names_notes_and_word_times_are_understood() {
        let vtt = "WEBVTT\n\nNOTE made by hand\n\nintro\n00:01.000 --> 00:03.000 line:0\n<v A>one <00:02.500><c>two</c>\n\nNOTE\nend";
        let cues = parse(vtt.as_bytes()).unwrap();
        assert_eq!((cues.len(), cues[0].text.as_str(), &cues[0].marks), (1, "one two", &vec![(4, Seconds(2.5))]));
    }

    #[test]
    fn a_damaged_time_names_its_line() {
        for line in ["00:00:03,000 -> 00:00:04,000", "00:00:05,000 --> 00:00:04,000", "00:00:03,000 --> soon"] {
            let error =
                parse(format!("1\n00:00:01,000 --> 00:00:02,000\nfine\n\n2\n{line}\nlost\n").as_bytes()).unwrap_err();
            assert!(error.starts_with("line 6:"), "{error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn written_webvtt_reads_back(text in "[a-zé你<>&]{1,12}( [a-z<>&]{1,8}){0,3}", start in 0u32..90_000) {
            let marks = text.find(' ').map(|space| (space + 1, Seconds(f64::from(start) + 0.5))).into_iter().collect();
            let cues = vec![Cue { start: Seconds(start.into()), end: Seconds(f64::from(start) + 1.5), text, marks }];
            prop_assert_eq!(parse(to_vtt(&cues).as_bytes()).unwrap(), cues);
        }

        #[test]
        fn any_cue_text_parses_without_blank_captions(text in "[ -~é你\n]{0,60}") {
            let cues = parse(format!("0:01,0 --> 0:02,0\n{text}").as_bytes()).unwrap_or_default();
            prop_assert!(cues.iter().all(|cue| !cue.text.trim().is_empty()));
        }
    }
}
