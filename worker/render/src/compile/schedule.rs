//! When each scene plays, and where the film is divided into segments.

use reelmill_film::transition::Effect;
use reelmill_film::{Color, Frames, Rate, Scene, Seconds};

use super::Staged;
use crate::timeline::{Content, Format, Node, Pace, Piece, Segment, Shot, Track};

/// Longer segments start fewer encoders; shorter ones spread over more cores and seek better.
const SEGMENT: Seconds = Seconds(6.0);

/// A scene's place in the film.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub start: Frames,
    pub frames: Frames,
    /// How long its transition takes, out of its own frames.
    pub fade: Frames,
    /// How long it plays on under the next scene's transition.
    pub tail: Frames,
}

/// A scene whose length is unknown is given one, so that the rest of the film can still be checked.
const STAND_IN: Seconds = Seconds(60.0);

pub(super) fn total(lengths: &[Option<Seconds>]) -> Seconds {
    Seconds(lengths.iter().map(|length| length.unwrap_or(STAND_IN).0).sum())
}

/// Each start is rounded from the exact running time, so rounding never adds up.
pub(super) fn slots(scenes: &[Scene], lengths: &[Option<Seconds>], rate: Rate) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    let mut time = Seconds(0.0);
    for (scene, length) in scenes.iter().zip(lengths) {
        let start = rate.frames(time);
        time = time + length.unwrap_or(STAND_IN);
        let frames = rate.frames(time) - start;
        let fade = rate.frames(scene.transition.seconds).min(frames);
        if let Some(before) = slots.last_mut() {
            before.tail = fade;
        }
        slots.push(Slot { start, frames, fade, tail: Frames(0) });
    }
    slots
}

/// Where a scene's segments start once its transition is over, and where the last ends.
pub(super) fn edges(slot: Slot, rate: Rate) -> impl Iterator<Item = Frames> + Clone {
    let rest = u64::from((slot.frames - slot.fade).0);
    let count = rest.div_ceil(rate.frames(SEGMENT).0.into());
    (0..=count).map(move |part| slot.fade + Frames((rest * part / count.max(1)) as u32))
}

impl Shot {
    /// The part that shows in `frames` frames from `from`.
    fn excerpt(&self, from: Frames, frames: Frames) -> Self {
        let shows = |node: &&Node| node.from < from + frames && node.until.is_none_or(|until| until > from);
        Self { from, background: self.background, nodes: self.nodes.iter().filter(shows).cloned().collect() }
    }
}

pub(super) fn pieces(
    scenes: &[Scene],
    slots: &[Slot],
    staged: &[Staged],
    over: &[Node],
    format: Format,
    right_to_left: bool,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for (n, ((scene, slot), Staged { shot, .. })) in scenes.iter().zip(slots).zip(staged).enumerate() {
        let mut add = |from: Frames, frames: Frames, outgoing: Option<Shot>| {
            let effect = outgoing.as_ref().map_or(Effect::Cut, |_| scene.transition.effect.directed(right_to_left));
            let shots = outgoing.into_iter().chain([shot.excerpt(from, frames)]).collect();
            let overlay = over.iter().filter_map(|node| node.excerpt(slot.start + from, frames, format.rate));
            let (segment, work) = paced(format, frames, (shots, effect), overlay.collect());
            pieces.push(Piece { segment, at: scene.at.clone(), work });
        };
        if slot.fade > Frames(0) {
            let black = Shot { from: Frames(0), background: Color::BLACK, nodes: Vec::new() };
            let outgoing =
                n.checked_sub(1).map_or(black, |before| staged[before].shot.excerpt(slots[before].frames, slot.fade));
            add(Frames(0), slot.fade, Some(outgoing));
        }
        let edges = edges(*slot, format.rate);
        edges.clone().zip(edges.skip(1)).for_each(|(from, until)| add(from, until - from, None));
    }
    pieces
}

/// The first scene once it has settled, without captions.
pub(super) fn poster(slots: &[Slot], staged: &[Staged], format: Format) -> Option<Segment> {
    let frame = format.rate.frames(Seconds(2.5)).min(Frames(slots.first()?.frames.0 * 3 / 4));
    Some(paced(format, Frames(1), (vec![staged.first()?.shot.excerpt(frame, Frames(1))], Effect::Cut), Vec::new()).0)
}

/// The share of a segment's frames in which photos or footage change.
fn photographic(nodes: &[Node], moving: f64, from: Frames, frames: Frames, format: Format) -> f64 {
    let share = |node: &Node| {
        let moving = ((node.rests_from() - f64::from(from.0)) / f64::from(frames.0)).clamp(moving, 1.0);
        match &node.content {
            Content::Group(children) => photographic(children, moving, from, frames, format),
            Content::Clip { footage, .. } => (footage.fps / format.rate.fps()).clamp(moving, 1.0),
            // A logo that moves is no reason to encode the frame as a photo.
            Content::Image(source) if source.rect.area() > format.size.rect().area() / 8.0 => moving,
            _ => 0.0,
        }
    };
    nodes.iter().map(share).fold(0.0, f64::max)
}

/// Marks the frames, from `from` on, in which anything moves, comes or goes.
fn mark_changes(nodes: &[Node], from: Frames, changed: &mut [bool]) {
    for node in nodes {
        let ends = [Some(node.from), node.until].map(|end| end.map_or(f64::MAX, |frame| frame.0.into()));
        let plays = matches!(node.content, Content::Clip { .. } | Content::Waveform { .. });
        let moves =
            node.tracks().flat_map(Track::moves).chain(ends.map(|end| (end, end))).chain(plays.then(|| ends.into()));
        for (first, last) in moves {
            let [first, end] =
                [first, last + 1.0].map(|frame| ((frame.ceil() - f64::from(from.0)) as usize).min(changed.len()));
            changed[first.min(end)..end].fill(true);
        }
        if let Content::Group(children) = &node.content {
            mark_changes(children, from, changed);
        }
    }
}

fn paced(
    format: Format,
    frames: Frames,
    (shots, effect): (Vec<Shot>, Effect),
    overlay: Vec<Node>,
) -> (Segment, Seconds) {
    let shares = shots.iter().map(|shot| photographic(&shot.nodes, 0.0, shot.from, frames, format));
    let photographic = shares.fold(0.0, f64::max);
    let mut changed = vec![shots.len() > 1; frames.0 as usize];
    shots.iter().for_each(|shot| mark_changes(&shot.nodes, shot.from, &mut changed));
    mark_changes(&overlay, Frames(0), &mut changed);
    // Seconds of one core for each million pixels that change, as `make bench` shows them.
    let (pace, cost) = match photographic {
        share if shots.len() > 1 => (Pace::Transition { effect, photographic: share > 0.3 }, 0.007),
        share if share > 0.9 => (Pace::Flowing, 0.0055),
        share if share > 0.3 => (Pace::Halting, 0.007),
        _ => (Pace::Graphics, 0.004),
    };
    let megapixels = format.size.rect().area() / 1e6 * changed.iter().filter(|changed| **changed).count() as f64;
    (Segment { format, frames, pace, shots, overlay }, Seconds(0.15 + megapixels * cost))
}
