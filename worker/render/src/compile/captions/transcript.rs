//! Captions that are timed by a recording, moved to where its stretches play.

use std::ops::Range;

use reelmill_film::Seconds;
use reelmill_film::capitalised;
use reelmill_film::subtitles::Cue;

use super::phrases::{self, Timed};

/// A word that starts this much before a cut belongs to what follows the cut.
const EARLY: Seconds = Seconds(0.02);

/// The words of `cues` that are heard in `stretches`, which play one after another from `zero`.
pub(super) fn through(
    cues: &[Cue],
    stretches: impl IntoIterator<Item = Range<Seconds>>,
    mut zero: Seconds,
) -> Vec<Cue> {
    let mut shown: Vec<Cue> = Vec::new();
    // The cue that the last shown one came from, and the next of its words.
    let mut open: Option<(usize, usize)> = None;
    for Range { start: from, end: to } in stretches {
        let moved = |time: Seconds| Seconds(zero.0 + time.0.clamp(from.0, to.0) - from.0);
        let coming = cues.partition_point(|cue| cue.start <= from).saturating_sub(1);
        for (n, cue) in
            cues.iter().enumerate().skip(coming).take_while(|(_, cue)| cue.start < to).filter(|it| it.1.end > from)
        {
            let timed = Timed::new(cue);
            for (place, word) in phrases::words(&cue.text).into_iter().enumerate() {
                let (time, goes_on) =
                    (timed.time_at(word.start), open.is_some_and(|open| open.0 == n && open.1 <= place));
                // A guessed time may lie in a pause that was cut out, and its word is still heard.
                let is_early = time + EARLY < from && !(goes_on && cue.marks.is_empty());
                if is_early || time + EARLY >= to {
                    continue;
                }
                let word = &cue.text[word];
                match shown.last_mut().filter(|_| goes_on) {
                    Some(last) => {
                        last.marks.push((last.text.len(), moved(time)));
                        last.text += word;
                    }
                    None => {
                        let text =
                            if cue.text.starts_with(char::is_uppercase) { capitalised(word) } else { word.to_owned() };
                        shown.push(Cue { start: moved(time), end: moved(time), text, marks: Vec::new() });
                    }
                }
                open = Some((n, place + 1));
            }
            shown
                .last_mut()
                .filter(|_| open.is_some_and(|open| open.0 == n))
                .into_iter()
                .for_each(|it| it.end = moved(cue.end));
        }
        zero = zero + (to - from);
    }
    shown.iter_mut().for_each(|cue| cue.text.truncate(cue.text.trim_end().len()));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_are_cut_out_go_and_the_rest_move_up() {
        let marks = [(4, 11.0), (7, 12.0), (11, 14.0)].map(|(byte, time)| (byte, Seconds(time))).to_vec();
        let cue = Cue { start: Seconds(10.0), end: Seconds(15.0), text: "Um, we uh, won.".into(), marks };
        let kept = [Seconds(11.0)..Seconds(12.0), Seconds(13.5)..Seconds(20.0)];
        let wanted =
            Cue { start: Seconds(2.0), end: Seconds(4.5), text: "We won.".into(), marks: vec![(3, Seconds(3.5))] };
        assert_eq!(through(&[cue], kept, Seconds(2.0)), [wanted]);
    }
}
