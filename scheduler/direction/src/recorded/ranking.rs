//! Choosing excerpts with no model: by how each opens and ends, what it is about and how it is spoken.
//!
//! The lists of words are English. In any other language only the pauses, the marks and the repeated words count.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use reelmill_shared::transcript::{Sentence, Transcript};

use crate::draft;

const COMMON: &str = "about actually after again also always and another any are around because been before being but \
    can come could did does doing don down even every for from get going good got had has have her here him his how \
    into its just kind know let like little lot make many may maybe mean more most much need never not now one only \
    other our out over people really right said same say see she should some something sort still such take than that \
    the their them then there these they thing things think this those through time very want was way well were what \
    when where which while who why will with would yeah yes you your";
/// A first word that leans on what came before.
const LEANING: &str = "and but or so because also then that those these it its they he she him her them which anyway \
    yeah yes no well right okay however instead otherwise";
const STRIKING: &str = "secret mistake mistakes truth reason never always biggest best worst nobody everyone why imagine \
    wrong surprising lesson problem trick stop";
const HOUSEKEEPING: [&str; 14] = [
    "subscribe",
    "sponsor",
    "sponsored",
    "brought to you",
    "welcome back",
    "welcome to the",
    "for listening",
    "for watching",
    "next episode",
    "promo code",
    "in the description",
    "show notes",
    "a review",
    "see you",
];

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Words by their stems, each with its weight.
pub(super) type Topic = BTreeMap<String, f64>;

pub(super) fn likeness(a: &Topic, b: &Topic) -> f64 {
    let length = |topic: &Topic| topic.values().map(|it| it * it).sum::<f64>().sqrt().max(1e-9);
    a.iter().filter_map(|(word, weight)| Some(weight * b.get(word)?)).sum::<f64>() / length(a) / length(b)
}

pub(super) struct Reading<'a> {
    pub sentences: &'a [Sentence],
    words: Vec<Vec<String>>,
    /// A word counts for more the fewer sentences have it.
    topics: Vec<Topic>,
    /// For each joint between sentences, from 0 to about 1: how surely one subject ends there and another starts.
    pub turns: Vec<f64>,
}

pub(super) struct Excerpt {
    pub span: Range<usize>,
    pub merit: f64,
    pub reason: String,
}

pub(super) fn stem(word: &str) -> Option<String> {
    (word.len() > 2 && !is_among(COMMON, word)).then(|| word.trim_end_matches('s').chars().take(6).collect())
}

impl<'a> Reading<'a> {
    pub fn of(Transcript { sentences, .. }: &'a Transcript) -> Self {
        let words: Vec<_> = sentences.iter().map(|it| draft::words(&it.text)).collect();
        let mut topics: Vec<Topic> =
            words.iter().map(|own| own.iter().filter_map(|it| Some((stem(it)?, 1.0))).collect()).collect();
        let mut counts = HashMap::<String, f64>::new();
        topics.iter().flat_map(Topic::keys).for_each(|stem| *counts.entry(stem.clone()).or_default() += 1.0);
        topics
            .iter_mut()
            .flatten()
            .for_each(|(stem, weight)| *weight = (1.0 + sentences.len() as f64 / counts[stem]).ln());
        let mut reading = Self { sentences, words, topics, turns: Vec::new() };
        let turn = |n: usize| match n.checked_sub(1).zip(sentences.get(n)) {
            None => 0.6,
            Some((last, next)) => {
                let [before, after] =
                    [n.saturating_sub(4)..n, n..sentences.len().min(n + 4)].map(|it| reading.topic(it));
                let (change, pause) =
                    (1.0 - (likeness(&before, &after) * 6.0).min(1.0), next.start - sentences[last].end);
                (0.5 * change + 0.5 * (pause / 1.5).clamp(0.0, 1.0)) * if reading.leans(n) { 0.5 } else { 1.0 }
            }
        };
        reading.turns = (0..=sentences.len()).map(turn).collect();
        reading
    }

    pub fn topic(&self, span: Range<usize>) -> Topic {
        let mut topic = Topic::new();
        self.topics[span].iter().flatten().for_each(|(stem, weight)| *topic.entry(stem.clone()).or_default() += weight);
        topic
    }

    fn leans(&self, n: usize) -> bool {
        self.words[n].first().is_some_and(|it| is_among(LEANING, it))
            || self.sentences[n].text.starts_with(char::is_lowercase)
    }

    pub fn is_housekeeping(&self, n: usize) -> bool {
        let words = format!(" {} ", self.words[n].join(" "));
        HOUSEKEEPING.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
    }

    /// How well a sentence would open a clip, and why.
    pub fn opening(&self, n: usize) -> (f64, &'static str) {
        let (text, words) = (&self.sentences[n].text, &self.words[n]);
        let (merit, why) = match () {
            () if text.ends_with(['?', '？', '؟']) && words.len() > 3 => (1.0, "opens with a question"),
            () if words.iter().any(|it| is_among(STRIKING, it)) => (0.9, "opens with a bold claim"),
            () if text.contains(|it: char| it.is_ascii_digit()) => (0.6, "opens with a figure"),
            () => (0.0, ""),
        };
        (
            merit - if self.leans(n) { 1.2 } else { 0.0 } - if words.len() < 4 && text.is_ascii() { 0.4 } else { 0.0 },
            why,
        )
    }

    /// Whether it could be printed alone.
    pub fn quotability(&self, n: usize) -> Option<f64> {
        let Sentence { text, start, end, loudness, .. } = &self.sentences[n];
        let fits =
            (30..=140).contains(&text.chars().count()) && end - start > 1.5 && text.ends_with(['.', '!', '。', '।']);
        let weight = self.topics[n].values().sum::<f64>() / self.words[n].len().max(1) as f64;
        // The last word on a subject tends to sum it up.
        (fits && !self.leans(n) && !self.is_housekeeping(n))
            .then(|| self.opening(n).0 * 0.4 + self.turns[n + 1] + weight * 0.3 + loudness * 0.03)
    }

    fn excerpt(&self, span: Range<usize>) -> Excerpt {
        let (own, last) = (&self.sentences[span.clone()], &self.sentences[span.end - 1]);
        let (seconds, (opening, why)) = (last.end - own[0].start, self.opening(span.start));
        let spoken = own.iter().map(|it| it.end - it.start).sum::<f64>();
        let loudness = own.iter().map(|it| it.loudness * (it.end - it.start)).sum::<f64>() / spoken.max(0.1);
        let inner = self.turns[span.start + 1..span.end].iter().copied().fold(0.0, f64::max);
        let chores = span.clone().filter(|n| self.is_housekeeping(*n)).count() as f64;
        let ends_badly = !last.text.ends_with(['.', '!', '。', '！', '।', '"', '”']);
        let parts = [
            (opening, why),
            (self.turns[span.start], "starts a new subject"),
            (self.turns[span.end] - if ends_badly { 0.8 } else { 0.0 }, "ends where its thought does"),
            (1.2 * (1.0 - inner), "keeps to one subject"),
            ((loudness / 5.0).clamp(-0.6, 0.6), "is spoken with more force than the rest"),
            (-1.5 * chores.min(2.0) - 3.0 * (0.7 - spoken / seconds.max(0.1)).max(0.0), ""),
        ];
        let reasons: Vec<_> =
            parts.iter().filter(|(merit, why)| *merit > 0.45 && !why.is_empty()).map(|it| it.1).collect();
        let reason = match &reasons[..] {
            [] => "It is the best of what was left.".to_owned(),
            [only] => format!("It {only}."),
            [most @ .., last] => format!("It {} and {last}.", most.join(", ")),
        };
        Excerpt { span, merit: parts.iter().map(|it| it.0).sum(), reason }
    }

    /// Up to `count` that share no sentence, the best first. One that is like an earlier one counts for less.
    pub fn best(&self, count: usize, [least, most]: [f64; 2]) -> Vec<Excerpt> {
        let all = self.sentences;
        let spans = (0..all.len()).flat_map(|first| {
            let length = move |last: &usize| all[*last].to - all[first].from;
            let lasts = (first..all.len()).take_while(move |last| length(last) <= most);
            lasts.filter(move |last| length(last) >= least).map(move |last| first..last + 1)
        });
        let mut left: Vec<(Excerpt, f64)> = spans.map(|span| self.excerpt(span)).map(|it| (it, 0.0)).collect();
        let mut chosen: Vec<(Excerpt, Topic)> = Vec::new();
        let worth = |(excerpt, repeats): &(Excerpt, f64)| excerpt.merit - 4.0 * repeats * repeats;
        while chosen.len() < count
            && let Some(best) = (0..left.len()).rev().max_by(|a, b| worth(&left[*a]).total_cmp(&worth(&left[*b])))
        {
            // Likeness only ever lowers an excerpt, so it is worked out just for the one that leads.
            let topic = self.topic(left[best].0.span.clone());
            let repeats = chosen.iter().map(|it| likeness(&topic, &it.1)).fold(0.0, f64::max);
            if repeats > left[best].1 {
                left[best].1 = repeats;
                continue;
            }
            let (excerpt, _) = left.swap_remove(best);
            // A clip of greetings and adverts, or of words that another has, is worse than none.
            if repeats < 0.8 && (excerpt.merit > 0.0 || chosen.is_empty()) {
                left.retain(|(other, _)| other.span.end <= excerpt.span.start || other.span.start >= excerpt.span.end);
                chosen.push((excerpt, topic));
            }
        }
        chosen.into_iter().map(|it| it.0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recorded::tests::spoken;

    #[test]
    fn the_best_part_is_found_late_in_a_long_talk_and_only_once() {
        let chat: String = (0..400).map(|n| format!("And then we moved box{n} to shelf{n}. ")).collect();
        let gem =
            "Why does bread go stale in a fridge? Cold bread forms starch crystals. Keep bread away from the fridge. ";
        let talk = spoken(&format!("Welcome back, and why not subscribe? {chat}{gem}{chat}{gem}{chat}"));
        let best = Reading::of(&talk).best(2, [12.0, 20.0]);
        assert!([401..404, 804..807].contains(&best[0].span), "{:?}", best[0].span);
        assert!(best[0].reason.contains("question") && best[1..].iter().all(|it| !it.reason.contains("question")));
    }
}
