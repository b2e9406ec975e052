//! One axis of a camera's move. It holds still while it can, and eases into each move and out of it.

use crate::median;

/// In samples, which are about a sixth of a second apart.
const SMOOTHING: f64 = 1.8;
const REST: usize = 3;

/// Stays within about `slack` of `subject`.
pub(crate) fn steady(subject: &[f64], slack: f64) -> Vec<f64> {
    let last = subject.len().saturating_sub(1);
    let near = |all: &[f64], n: usize, reach: usize| {
        median(all[n.saturating_sub(reach)..=(n + reach).min(last)].iter().copied())
    };
    let subject: Vec<f64> = (0..subject.len()).map(|n| near(subject, n, n.min(last - n).min(2))).collect();
    let is_resting = |n: &usize| (subject[(n + REST).min(last)] - subject[n.saturating_sub(REST)]).abs() < slack * 0.3;
    let (mut path, mut start) = (subject.clone(), 0);
    while let Some(from) = (start..subject.len()).find(is_resting) {
        // As far as one place can serve, and then back to where the subject set off.
        let (mut least, mut most) = (subject[from], subject[from]);
        let mut fits = |n: &usize| {
            (least, most) = (least.min(subject[*n]), most.max(subject[*n]));
            most - least <= slack * 1.5
        };
        let end = (from..subject.len()).find(|n| !fits(n));
        let until = end.map_or(last, |end| (from..end).rfind(is_resting).unwrap_or(from));
        let (least, most) =
            subject[from..=until].iter().fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(*it), b.max(*it)));
        let place = median(subject[from..=until].iter().copied()).clamp(most - slack, least + slack);
        // A shot does not open with a nudge.
        let is_near = start == 0 && subject[..from].iter().all(|it| (it - place).abs() <= slack);
        let is_there = |n: &usize| (subject[*n] - place).abs() < slack * 0.3;
        let from = if is_near { 0 } else { (start..from).rev().take_while(is_there).last().unwrap_or(from) };
        let until = (until + 1..subject.len()).take_while(is_there).last().unwrap_or(until);
        path[from..=until].fill(place);
        start = until + 1;
    }
    let reach = (SMOOTHING * 3.0) as usize;
    let weight = |n: usize| (-((n as f64 - reach as f64) / SMOOTHING).powi(2) / 2.0).exp();
    // Past its ends a move carries on as it was going, so that it does not lag there.
    let extended = |n: usize| match n.checked_sub(reach) {
        None => 2.0 * path[0] - path[(reach - n).min(last)],
        Some(n) if n > last => 2.0 * path[last] - path[last.saturating_sub(n - last)],
        Some(n) => path[n],
    };
    let whole: f64 = (0..=2 * reach).map(weight).sum();
    (0..path.len()).map(|n| (0..=2 * reach).map(|k| extended(n + k) * weight(k) / whole).sum()).collect()
}

/// The fewest of `points`, each a time and its values, such that straight lines between them pass near the rest.
pub(crate) fn corners(points: &[(f64, Vec<f64>)], tolerance: f64) -> Vec<usize> {
    let is_straight = |from: usize, to: usize| {
        let ((start, a), (end, b)) = (&points[from], &points[to]);
        points[from..to].iter().all(|(at, values)| {
            let share = (at - start) / (end - start);
            values.iter().zip(a.iter().zip(b)).all(|(value, (a, b))| (a + (b - a) * share - value).abs() <= tolerance)
        })
    };
    // A rest ends in a corner of its own, or the camera would creep through all of it.
    let is_still = |from: usize, to: usize| points[from].1.iter().zip(&points[to].1).all(|(a, b)| (a - b).abs() < 1e-9);
    let next = |from: &usize| {
        let later = from + 1..points.len();
        let resting = later.clone().take_while(|to| is_still(*from, *to)).last();
        resting.or_else(|| later.take_while(|to| is_straight(*from, *to) && !is_still(to - 1, *to)).last())
    };
    std::iter::successors((!points.is_empty()).then_some(0), next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn noise(n: usize) -> f64 {
        (n * 7919 % 13) as f64 / 1300.0
    }

    #[test]
    fn a_fidgeting_subject_moves_nothing() {
        let path = steady(&(0..90).map(|n| 0.4 + noise(n) + (n as f64 / 4.0).sin() * 0.02).collect::<Vec<_>>(), 0.05);
        assert!(path.iter().all(|it| (it - path[0]).abs() < 1e-9), "{path:?}");
    }

    #[test]
    fn a_walk_is_one_move_between_two_rests() {
        let subject: Vec<f64> =
            (0..90).map(|n| 0.2 + (n as f64 / 24.0 - 1.0).clamp(0.0, 1.0) * 0.6 + noise(n)).collect();
        let path = steady(&subject, 0.05);
        assert!(path.iter().zip(&subject).all(|(camera, face)| (camera - face).abs() < 0.05));
        assert!(path.is_sorted_by(|a, b| a - b < 1e-9), "{path:?}");
        assert!((path[15] - path[0]).abs() < 1e-9 && (path[89] - path[60]).abs() < 1e-9);
    }
}
