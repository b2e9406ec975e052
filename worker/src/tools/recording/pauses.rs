//! A recording's pauses, and holding the times of words to them. A model's times are near, and the sound's are exact.

use reelmill_film::Seconds;
use reelmill_shared::transcript::joined;
use reelmill_speech::HeardWord;
use reelmill_speech::activity::{self, STEPS_A_SECOND};

/// In seconds: how far a pause may be from the joint of two words that it parts, and how much nearer a mark makes it.
const DOUBT: f64 = 0.25;
const MARKED: f64 = 0.15;
/// No word has so long a pause inside it.
const LONG: f64 = 0.4;
const BRIEFEST_WORD: f64 = 0.04;
/// In power: a soft voice is 18 dB under the loud vowels, and still 12 dB over the room.
const SOFT: f32 = 63.0;
const AUDIBLE: f32 = 16.0;

pub(super) fn of(powers: &[f32]) -> Vec<[f64; 2]> {
    let length = powers.len() as f64 / STEPS_A_SECOND;
    let voiced = reelmill_render::voiced(powers, Seconds(length));
    let ends = [0.0].into_iter().chain(voiced.iter().map(|span| span.end.0));
    let pauses = ends.zip(voiced.iter().map(|span| span.start.0).chain([length])).filter(|(from, to)| from < to);
    pauses.map(|(from, to)| narrowed(powers, from, to)).collect()
}

/// A breathy start of a word or its dying end is too soft to count as voice, but stands over its pause's own floor.
fn narrowed(powers: &[f32], from: f64, to: f64) -> [f64; 2] {
    let [first, end] = [from, to].map(|time| ((time * STEPS_A_SECOND).round() as usize).min(powers.len()));
    let (own, mut sorted) = (&powers[first..end], powers[first..end].to_vec());
    sorted.sort_by(f32::total_cmp);
    let is_sound = |power: &&f32| **power > sorted[own.len() / 2] * 8.0 + 1e-8;
    let most = (own.len() / 4).min(15);
    let late = own.iter().take(most).take_while(is_sound).count() * usize::from(first > 0);
    let early = own.iter().rev().take(most).take_while(is_sound).count() * usize::from(end < powers.len());
    [first + late, end - early].map(|step| step as f64 / STEPS_A_SECOND)
}

/// Pauses are found against the loudest voice. This takes out of them the stretches of `said` that have a softer one.
pub(super) fn spare_soft(pauses: &mut Vec<[f64; 2]>, powers: &[f32], said: impl Iterator<Item = [f64; 2]>) {
    let mut sorted = powers.to_vec();
    sorted.sort_by(f32::total_cmp);
    let [room, loud] =
        [0.02, 0.97].map(|share| sorted.get((sorted.len() as f64 * share) as usize).map_or(0.0, |it| *it));
    let is_soft = |span: &[f64; 2]| {
        let [from, to] = span.map(|time| ((time * STEPS_A_SECOND) as usize).min(powers.len()));
        let peak = powers[from..to.max(from)].iter().copied().fold(0.0, f32::max);
        peak < loud / SOFT && peak > room * AUDIBLE + 1e-8
    };
    let soft = joined(said.filter(is_soft).map(|[from, to]| [from - DOUBT, to + DOUBT]).collect(), LONG);
    let rest = |&[from, to]: &[f64; 2]| {
        let over = soft[soft.partition_point(|it| it[1] <= from)..].iter().take_while(move |it| it[0] < to);
        let starts = [from].into_iter().chain(over.clone().map(|it| it[1]));
        starts.zip(over.map(|it| it[0]).chain([to])).filter(|(from, to)| from < to).map(<[f64; 2]>::from)
    };
    *pauses = pauses.iter().flat_map(rest).collect();
}

/// The quietest moment from `from` to `to`.
pub(super) fn lull(powers: &[f32], from: f64, to: f64) -> f64 {
    let [from, to] = [from, to].map(|time| (time * STEPS_A_SECOND) as usize);
    (activity::quietest(powers, from..to + 1, 1) as f64 + 0.5) / STEPS_A_SECOND
}

/// In decibels.
pub(super) fn level(powers: &[f32], from: f64, to: f64) -> f64 {
    let [from, to] = [from, to].map(|time| ((time * STEPS_A_SECOND) as usize).min(powers.len()));
    let own = &powers[from..(to + 1).clamp(from, powers.len())];
    10.0 * (f64::from(own.iter().sum::<f32>()) / own.len().max(1) as f64 + 1e-10).log10()
}

/// Takes out of `pauses` those in which somebody speaks softly, and moves the words out of the rest.
pub(super) fn hold(words: &mut [HeardWord], pauses: &mut Vec<[f64; 2]>) {
    let before = |words: &[HeardWord], time: f64| words.partition_point(|word| word.start + word.end < 2.0 * time);
    pauses.retain(|[from, to]| before(words, to - DOUBT).saturating_sub(before(words, from + DOUBT)) < 2);
    for &[from, to] in pauses.iter() {
        let distance = |next: usize| {
            let (last, coming) = (next.checked_sub(1).map(|n| &words[n]), words.get(next));
            let (end, start) = (last.map_or(f64::MIN, |it| it.end), coming.map_or(f64::MAX, |it| it.start));
            let is_marked = last.is_none_or(|it| !it.text.ends_with(char::is_alphanumeric));
            (end - to).max(from - start).max(0.0) - if is_marked { MARKED } else { 0.0 }
        };
        let near = before(words, from).saturating_sub(1)..=(before(words, to) + 1).min(words.len());
        let nearest = near.min_by(|a, b| distance(*a).total_cmp(&distance(*b)));
        let Some(next) = nearest.filter(|next| distance(*next) < DOUBT || to - from > LONG) else { continue };
        let (earlier, later) = words.split_at_mut(next);
        if let Some(last) = earlier.last_mut().filter(|last| last.end > from - LONG) {
            last.end = from;
        }
        if let Some(coming) = later.first_mut().filter(|coming| coming.start < to + LONG) {
            coming.start = to;
        }
        let mut latest = from;
        for word in earlier.iter_mut().rev().take(4) {
            word.end = word.end.min(latest);
            word.start = word.start.min(word.end - BRIEFEST_WORD).max(0.0);
            latest = word.start;
        }
        let mut earliest = to;
        for word in later.iter_mut().take(4) {
            word.start = word.start.max(earliest);
            word.end = word.end.max(word.start + BRIEFEST_WORD);
            earliest = word.end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_leave_a_pause_and_a_soft_voice_is_no_pause() {
        let word = |(text, start, end): (&str, f64, f64)| HeardWord { text: text.into(), start, end };
        let said = [(" Go.", 0.0, 0.8), (" A", 1.0, 1.5), (" cat", 1.5, 2.0), (" sat", 2.5, 2.9), (" still", 2.9, 3.4)];
        let (mut words, mut pauses) = (said.map(word), vec![[0.0, 0.3], [0.9, 1.6], [2.2, 4.0]]);
        hold(&mut words, &mut pauses);
        assert_eq!(pauses, [[0.0, 0.3], [0.9, 1.6]]);
        assert_eq!((words[0].start, words[0].end, words[1].start), (0.3, 0.9, 1.6));
        assert!(words[2].start > 1.6 && words[3].start == 2.5);
    }
}
