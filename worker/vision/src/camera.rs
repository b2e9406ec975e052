//! Whom a narrow frame shows, and when.

use std::ops::Range;

use crate::{Face, Sighting, median, path};

/// The narrowest frame that is cut from a picture. A wider one then holds the same faces.
const TALL: f64 = 9.0 / 16.0;
/// In sightings: the longest that a face may go unseen and be the same, the fewest that make a person, the shortest
/// that a layout lasts, and how far to each side a mouth is watched.
const UNSEEN: usize = 15;
const FEWEST: usize = 3;
const SHORTEST: usize = 9;
const WATCHED: usize = 5;
/// A speaker keeps the frame through this many sightings in which nobody plainly speaks.
const PATIENCE: usize = 24;
/// How far below a face the frame's middle is, in the face's own widths.
const BELOW: f64 = 0.55;

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// Nobody to follow, or too many.
    Whole,
    One([f64; 2]),
    Two([f64; 2], [f64; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub at: f64,
    pub aim: Aim,
    /// It is reached by a move from the view before, and not by a cut.
    pub is_move: bool,
}

/// A face through a shot, with an entry for each sighting.
type Person = Vec<Option<Face>>;

#[derive(Clone, PartialEq)]
enum Layout {
    Whole,
    /// People who fit one frame.
    Group(Vec<usize>),
    Split(usize, usize),
}

/// `sightings` and `cuts` are in order, and `aspect` is the picture's.
pub fn camera(sightings: &[Sighting], cuts: &[f64], aspect: f64) -> Vec<View> {
    let (shot_of, crop) = (|it: &Sighting| cuts.partition_point(|cut| *cut <= it.at), (TALL / aspect).min(1.0));
    let mut views: Vec<View> = Vec::new();
    // A stretch that was not watched may hide a cut.
    for shot in sightings.chunk_by(|a, b| shot_of(a) == shot_of(b) && b.at - a.at < 1.0) {
        let (people, mut start) = (people(shot), 0);
        for run in layouts(&people, shot.len(), crop).chunk_by(|a, b| a == b) {
            let span = start..start + run.len();
            start = span.end;
            let groups = match &run[0] {
                Layout::Whole => Vec::new(),
                Layout::Group(group) => vec![group.clone()],
                Layout::Split(left, right) => vec![vec![*left], vec![*right]],
            };
            let axes: Vec<Vec<f64>> =
                groups.iter().flat_map(|group| follow(group, &people, span.clone(), crop, aspect)).collect();
            let points: Vec<_> =
                shot[span].iter().zip(0..).map(|(it, n)| (it.at, axes.iter().map(|axis| axis[n]).collect())).collect();
            for (n, (at, values)) in path::corners(&points, 4e-4).into_iter().map(|n| (n, &points[n])) {
                let aim = match values
                    .iter()
                    .map(|it: &f64| (it.clamp(0.0, 1.0) * 1e4).round() / 1e4)
                    .collect::<Vec<_>>()[..]
                {
                    [x, y] => Aim::One([x, y]),
                    [x, y, other_x, other_y] => Aim::Two([x, y], [other_x, other_y]),
                    _ => Aim::Whole,
                };
                if n + 1 < points.len() && n > 0 || views.last().is_none_or(|last| last.aim != aim) {
                    views.push(View { at: *at, aim, is_move: n > 0 });
                }
            }
        }
    }
    views
}

fn people(shot: &[Sighting]) -> Vec<Person> {
    let mut found: Vec<Vec<(usize, Face)>> = Vec::new();
    for (n, face) in shot.iter().enumerate().flat_map(|(n, it)| it.faces.iter().map(move |face| (n, *face))) {
        let distance = |seen: &Vec<(usize, Face)>| {
            let (then, last) = seen.last().filter(|(then, _)| (1..=UNSEEN).contains(&(n - then)))?;
            let distance = (last.x - face.x).hypot((last.y - face.y) / 2.0) / face.width.max(last.width);
            (distance < 1.0 + 0.2 * (n - then) as f64).then_some(distance)
        };
        match found.iter_mut().filter_map(|it| Some((distance(it)?, it))).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, seen)) => seen.push((n, face)),
            None => found.push(vec![(n, face)]),
        }
    }
    let filled = |seen: &Vec<(usize, Face)>| {
        let at = |n: usize| {
            let next = seen.partition_point(|it| it.0 < n);
            match (next.checked_sub(1).map(|last| seen[last]), seen.get(next).copied()) {
                (_, Some((then, face))) if then == n => Some(face),
                (Some((from, a)), Some((to, b))) => {
                    let share = (n - from) as f64 / (to - from) as f64;
                    Some(Face { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share, talk: 0.0, ..a })
                }
                // Whoever is found soon after a shot starts was there already, and likewise at its end.
                (None, Some((first, face))) => (first <= UNSEEN).then_some(face),
                (Some((last, face)), None) => (shot.len() - last <= SHORTEST).then_some(face),
                (None, None) => None,
            }
        };
        (0..shot.len()).map(at).collect()
    };
    found.iter().filter(|seen| seen.len() >= FEWEST.min(shot.len())).map(filled).collect()
}

/// One for each sighting.
fn layouts(people: &[Person], count: usize, crop: f64) -> Vec<Layout> {
    let (mut layouts, mut speaker) = (Vec::<Layout>::new(), None);
    for n in 0..count {
        let mut present: Vec<(usize, Face)> =
            people.iter().enumerate().filter_map(|(who, it)| Some((who, it[n]?))).collect();
        // A much smaller face is in the audience, or on a poster.
        let largest = present.iter().map(|it| it.1.width).fold(0.0, f64::max);
        present.retain(|it| it.1.width > largest * 0.5);
        present.sort_by(|a, b| a.1.x.total_cmp(&b.1.x));
        let talk = |who: usize| {
            let near = &people[who][n.saturating_sub(WATCHED)..count.min(n + WATCHED + 1)];
            near.iter().flatten().map(|face| face.talk).sum::<f64>() / near.len() as f64
        };
        let leads =
            |who: &usize| present.iter().all(|(other, _)| other == who || talk(*who) > 3.0 * talk(*other) + 0.6);
        speaker =
            present.iter().map(|it| it.0).find(leads).filter(|_| present.len() > 1).map(|who| (who, n)).or(speaker);
        let speaking = speaker.filter(|(who, then)| n - then < PATIENCE && present.iter().any(|it| it.0 == *who));
        layouts.push(match (&present[..], speaking) {
            ([], _) => Layout::Whole,
            ([(_, left), .., (_, right)], _) if right.x - left.x + largest * 1.6 > crop => {
                match (&present[..], speaking) {
                    (_, Some((who, _))) => Layout::Group(vec![who]),
                    ([(left, _), (right, _)], None) => Layout::Split(*left, *right),
                    _ => Layout::Whole,
                }
            }
            _ => {
                let mut group: Vec<usize> = present.iter().map(|it| it.0).collect();
                group.sort_unstable();
                Layout::Group(group)
            }
        });
    }
    // A brief layout gives way to the one before it, or at the start of a shot to the first that lasts.
    let runs: Vec<&[Layout]> = layouts.chunk_by(|a, b| a == b).collect();
    let lasting = runs.iter().find(|run| run.len() >= SHORTEST).or(runs.iter().max_by_key(|run| run.len()));
    let mut held = lasting.map_or(Layout::Whole, |run| run[0].clone());
    let settled = |run: &&[Layout]| {
        held = if run.len() >= SHORTEST { run[0].clone() } else { held.clone() };
        vec![held.clone(); run.len()]
    };
    runs.iter().flat_map(settled).collect()
}

/// The camera's path across and down, over the sightings in `span`.
fn follow(group: &[usize], people: &[Person], span: Range<usize>, crop: f64, aspect: f64) -> [Vec<f64>; 2] {
    let faces = |n: usize| group.iter().filter_map(move |who| people[*who][n]);
    let width = median(span.clone().flat_map(faces).map(|face| face.width));
    let reach = |n: usize, value: fn(Face) -> f64| {
        Some((faces(n).map(value).reduce(f64::min)?, faces(n).map(value).reduce(f64::max)?))
    };
    let spread =
        span.clone().filter_map(|n| reach(n, |face| face.x)).map(|(left, right)| right - left).fold(0.0, f64::max);
    let axis = |value: fn(Face) -> f64, offset: f64, slack: f64| {
        let middle = |n: usize| reach(n, value).map(|(least, most)| (least + most) / 2.0 + offset);
        let mut last = span.clone().find_map(middle).unwrap_or(0.5);
        let held = |n: usize| {
            last = middle(n).unwrap_or(last);
            last
        };
        path::steady(&span.clone().map(held).collect::<Vec<_>>(), slack)
    };
    let room = (crop - spread) / 2.0 - width * 0.65;
    [axis(|face| face.x, 0.0, (room * 0.6).clamp(0.015, 0.06)), axis(|face| face.y, width * aspect * BELOW, 0.08)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten seconds of the faces that `faces` gives for a time, as `(x, talk)`.
    fn aims(cuts: &[f64], faces: impl Fn(f64) -> Vec<(f64, f64)>) -> Vec<(f64, Vec<f64>)> {
        let face = |(x, talk)| Face { x, y: 0.3, width: 0.08, talk };
        let sighting = |n: u8| Sighting {
            at: f64::from(n) / 6.0,
            faces: faces(f64::from(n) / 6.0).into_iter().map(face).collect(),
        };
        let across = |view: View| match view.aim {
            Aim::Whole => (view.at, vec![]),
            Aim::One([x, _]) => (view.at, vec![x]),
            Aim::Two([left, _], [right, _]) => (view.at, vec![left, right]),
        };
        camera(&(0..60).map(sighting).collect::<Vec<_>>(), cuts, 16.0 / 9.0).into_iter().map(across).collect()
    }

    #[test]
    fn two_people_share_the_frame_until_one_plainly_speaks() {
        assert_eq!(aims(&[], |_| vec![(0.2, 1.0), (0.8, 1.2)]), [(0.0, vec![0.2, 0.8])]);
        assert_eq!(aims(&[], |_| vec![(0.45, 1.0), (0.55, 0.0)]), [(0.0, vec![0.5])]);
        let turns = aims(&[], |at| if at < 5.0 { vec![(0.2, 3.0), (0.8, 0.1)] } else { vec![(0.2, 0.1), (0.8, 3.0)] });
        assert!(matches!(&turns[..], [(0.0, a), (4.5..5.7, b)] if (a[0], b[0]) == (0.2, 0.8)), "{turns:?}");
    }

    #[test]
    fn a_cut_is_a_cut_and_a_glimpse_changes_nothing() {
        let faces = |at: f64| match at {
            2.0..2.7 => vec![],
            ..4.0 => vec![(0.3, 0.0)],
            4.0..7.0 => vec![(0.7, 0.0)],
            _ => vec![],
        };
        assert_eq!(aims(&[4.0, 7.0], faces), [(0.0, vec![0.3]), (4.0, vec![0.7]), (7.0, vec![])]);
    }
}
