//! A camera over a screen: close on where things change, and wide whenever anything changes elsewhere.

use reelmill_shared::transcript::rounded;
use serde::Deserialize;
use serde_json::{Value, json};

/// In seconds: how long a move takes, the least that is worth one, and how long the camera stays once nothing changes.
pub(super) const MOVE: f64 = 0.6;
const WORTH: f64 = 1.0;
const LINGER: f64 = 3.5;
/// In shares of the screen: the most that a close view is made for, and how much of the view that fills.
const CLOSE: f64 = 0.5;
const FILLED: f64 = 0.72;
const MOST_ZOOM: f64 = 2.0;

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Change {
    pub at: f64,
    /// Left, top, right and bottom.
    pub area: [f64; 4],
}

struct Burst {
    from: f64,
    to: f64,
    area: [f64; 4],
}

fn side([left, top, right, bottom]: [f64; 4]) -> f64 {
    (right - left).max(bottom - top)
}

fn bursts(changes: &[Change]) -> Vec<Burst> {
    let mut bursts: Vec<Burst> = Vec::new();
    for &Change { at, area } in changes {
        let both = |own: [f64; 4]| [own[0].min(area[0]), own[1].min(area[1]), own[2].max(area[2]), own[3].max(area[3])];
        match bursts.last_mut().filter(|last| at - last.to < LINGER && side(both(last.area)) <= CLOSE) {
            Some(last) => (last.to, last.area) = (at, both(last.area)),
            None => bursts.push(Burst { from: at, to: at, area }),
        }
    }
    bursts
}

/// The `camera` of a clip. Each move is over before the change that it is for.
pub(super) fn camera(changes: &[Change]) -> Vec<Value> {
    let wide = [0.5, 0.5, 1.0];
    let (mut keys, mut view, mut free) = (vec![(0.0, wide, false)], wide, 0.0);
    let mut go = |arrival: f64, free: f64, next: [f64; 3]| {
        if next != view {
            keys.extend([((arrival - MOVE).max(free), view, false), (arrival, next, true)]);
            view = next;
        }
    };
    for burst in bursts(changes) {
        if burst.from - free > LINGER + 3.0 * MOVE {
            go(free + LINGER + MOVE, free, wide);
        }
        // A move that has no time would be a jolt.
        let is_close = side(burst.area) <= CLOSE && burst.to - burst.from >= WORTH;
        let [left, top, right, bottom] = burst.area;
        let zoom = (FILLED / side(burst.area)).min(MOST_ZOOM);
        let middle = |low: f64, high: f64| ((low + high) / 2.0).clamp(0.5 / zoom, 1.0 - 0.5 / zoom);
        let arrival = burst.from.max(free + MOVE);
        go(arrival, free, if is_close { [middle(left, right), middle(top, bottom), zoom] } else { wide });
        free = if is_close { burst.to.max(arrival) } else { burst.to.max(arrival.min(burst.from + MOVE)) };
    }
    go(free + LINGER + MOVE, free, wide);
    let key = |(at, [x, y, zoom], is_move): (f64, [f64; 3], bool)| {
        let mut key = json!({ "at": rounded(at), "x": rounded(x), "y": rounded(y), "zoom": rounded(zoom) });
        if is_move {
            key["ease"] = "ease_in_out".into();
        }
        key
    };
    let mut latest = 0.0;
    let in_order = keys.into_iter().map(|(at, view, is_move)| {
        latest = f64::max(latest, at);
        (latest, view, is_move)
    });
    in_order.map(key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_close_while_somebody_types_and_wide_before_the_page_changes() {
        let typing = (0..20).map(|n| Change { at: 3.0 + f64::from(n) / 10.0, area: [0.1, 0.1, 0.3, 0.2] });
        let keys = camera(&typing.chain([Change { at: 7.0, area: [0.0, 0.0, 1.0, 1.0] }]).collect::<Vec<_>>());
        let found: Vec<_> = keys.iter().map(|it| (it["at"].as_f64().unwrap(), it["zoom"].as_f64().unwrap())).collect();
        assert_eq!(found, [(0.0, 1.0), (2.4, 1.0), (3.0, 2.0), (6.4, 2.0), (7.0, 1.0)]);
    }
}
