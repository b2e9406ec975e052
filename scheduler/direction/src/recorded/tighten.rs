//! What is left of a stretch of talk without its pauses and its fillers.

use reelmill_shared::transcript::{Transcript, joined};

/// The quiet that stays after a word and before one, in seconds.
const AFTER: f64 = 0.15;
const BEFORE: f64 = 0.11;
/// Cuts lie on whole frames of the usual rate, so that rounding moves none of them into a word.
const FRAME: f64 = 1.0 / 30.0;
/// A jump is not worth less.
const LEAST_CUT: f64 = 0.1;

pub(super) struct Tightening<'a> {
    /// The longest that stays as it is.
    pub pause: f64,
    pub fillers: bool,
    /// Spans that go, whatever is in them.
    pub dropped: &'a [[f64; 2]],
}

impl Tightening<'_> {
    pub fn keep(&self, recording: &Transcript, [from, to]: [f64; 2]) -> Vec<[f64; 2]> {
        let unwanted = joined([self.dropped, if self.fillers { &recording.fillers } else { &[] }].concat(), 0.0);
        let (mut keep, mut start) = (Vec::new(), from);
        for [first, last] in joined([&unwanted[..], &recording.pauses].concat(), 0.06) {
            let own =
                &unwanted[unwanted.partition_point(|it| it[0] < first)..unwanted.partition_point(|it| it[0] < last)];
            let (end, resumes) = match own.first().zip(own.last()) {
                Some((earliest, latest)) => ((first + AFTER).min(earliest[0]), (last - BEFORE).max(latest[1])),
                None if last - first > self.pause || first <= from || last >= to => (first + AFTER, last - BEFORE),
                None => continue,
            };
            let [end, resumes] = [end, resumes].map(|time| (time / FRAME).round() * FRAME);
            if resumes - end >= LEAST_CUT && resumes > start && end < to {
                // Only quiet lies before a pause that the span opens with.
                keep.extend((first > start).then_some([start, end]));
                start = resumes;
            }
        }
        let ends_quietly = recording.pauses.last().is_some_and(|it| it[0] <= start && it[1] >= to - FRAME);
        keep.extend((!ends_quietly).then_some([start, to]));
        keep.retain(|[from, to]| to - from > FRAME);
        // The last word may ring on.
        keep.last_mut().into_iter().for_each(|last| last[1] = (last[1] + if ends_quietly { 0.2 } else { 0.0 }).min(to));
        keep
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_pauses_and_fillers_go_and_short_pauses_stay() {
        let pauses = vec![[0.0, 1.0], [3.0, 3.3], [5.0, 7.0], [8.0, 8.2], [8.6, 9.0], [11.0, 14.0]];
        let recording = Transcript { pauses, fillers: vec![[8.2, 8.6]], ..Transcript::default() };
        let keep = Tightening { pause: 0.5, fillers: true, dropped: &[] }.keep(&recording, [0.0, 14.0]);
        let frames: Vec<_> = keep.iter().map(|it| it.map(|time| (time * 30.0).round())).collect();
        assert_eq!(frames, [[27.0, 155.0], [207.0, 245.0], [267.0, 341.0]]);
    }
}
