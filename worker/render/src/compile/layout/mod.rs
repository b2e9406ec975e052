//! Layers to nodes. Each layer of a scene is measured, shrunk until it fits, placed, and then drawn.

mod draw;
mod forms;
mod measure;
pub(super) mod surface;
mod text;

use kurbo::{Point, Rect};
use reelmill_film::layer::{Anchor, Layer, LayerKind, Place};
use reelmill_film::preset::Instance;
use reelmill_film::{Color, Frames, Problem, Tint};

use super::Checked;
use super::stage::Stage;
use crate::timeline::Node;

/// Scene types that use one another.
const MOST_DEPTH: usize = 4;
const MOST_LAYERS: usize = 5_000;

/// When a layer shows and how fast its clock runs, in frames.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub from: Frames,
    pub until: Frames,
    /// Where its clock stands at zero. A scene's own moves wait for its transition.
    pub zero: f64,
    /// A second of `start`, `end` and keyframes.
    pub second: f64,
    /// A second of an entrance.
    pub beat: f64,
}

impl Timing {
    /// For the layers that a film lists, whose times are exact.
    pub fn exact(stage: &Stage) -> Self {
        let second = stage.format.rate.fps();
        let beat = second / f64::from(stage.style.motion.speed);
        Self { from: Frames(0), until: stage.slot.frames, zero: 0.0, second, beat }
    }

    /// For a scene's own layers, which follow the style and quicken in a short scene.
    pub fn of_scene(stage: &Stage) -> Self {
        let (zero, one) = stage.span(0.0, 1.0);
        Self { zero, second: one - zero, beat: one - zero, ..Self::exact(stage) }
    }

    /// That of a layer inside, which waits `delay` seconds more than it says.
    fn of(self, layer: &Layer, delay: f64) -> Checked<Self> {
        let frame = |seconds: f64| Frames((self.zero + seconds * self.second).round() as u32);
        let start = layer.start.0 + delay;
        let from = if start > 0.0 { frame(start) } else { self.from };
        if from >= self.until {
            let message = "is after the scene or the group has ended; start earlier, or lengthen the scene";
            return Err(Problem::new(&layer.at.join("start"), message));
        }
        let until = layer.end.map_or(self.until, |end| frame(end.0 + delay).clamp(from + Frames(1), self.until));
        let beat = self.beat.min(f64::from((until - from).0) / 1.3);
        Ok(Self { from, until, zero: self.zero + start * self.second, beat, ..self })
    }

    fn span(self, length: f64) -> (f64, f64) {
        (self.zero, self.zero + length * self.beat)
    }
}

/// Lays out the layers of one scene, each over those before it.
#[derive(Default)]
pub(super) struct Layout {
    /// What has been laid so far that text could end up on: a colour, or with none a picture.
    grounds: Vec<(Rect, Option<Color>, Timing)>,
    /// A corner of the room that something else has taken.
    taken: Option<Rect>,
    depth: usize,
    layers: usize,
}

impl Layout {
    pub fn clear_of(taken: Option<Rect>) -> Self {
        Self { taken, ..Self::default() }
    }

    /// A layer that the film lists itself. It stays at the side that it names, whichever way the film reads.
    pub fn own(&mut self, layer: &Layer, stage: &mut Stage) -> Checked<Vec<Node>> {
        if !stage.film.right_to_left || matches!(layer.kind, LayerKind::Preset(_)) {
            return self.layer(layer, stage.safe, Timing::exact(stage), stage).map(|nodes| stage.directed(nodes));
        }
        let mut layer = layer.clone();
        let Place { position, x, .. } = &mut layer.place;
        let across = position.iter_mut().map(|anchor| &mut anchor.across).chain(x);
        across.chain(layer.keyframes.iter_mut().flat_map(|key| &mut key.x)).for_each(|share| *share = 1.0 - *share);
        let turns = layer.keyframes.iter_mut().flat_map(|key| &mut key.rotation).chain([&mut layer.rotation]);
        turns.for_each(|degrees| *degrees = -*degrees);
        self.layer(&layer, stage.safe, Timing::exact(stage), stage).map(|nodes| stage.directed(nodes))
    }

    pub fn all(&mut self, layers: &[Layer], room: Rect, timing: Timing, stage: &mut Stage) -> Checked<Vec<Node>> {
        let nodes = layers.iter().map(|layer| self.layer(layer, room, timing, stage));
        Ok(nodes.collect::<Checked<Vec<_>>>()?.concat())
    }

    fn layer(&mut self, layer: &Layer, room: Rect, outer: Timing, stage: &mut Stage) -> Checked<Vec<Node>> {
        let timing = outer.of(layer, 0.0)?;
        if let LayerKind::Preset(instance) = &layer.kind {
            return self.preset(layer, instance, room, timing, stage);
        }
        let scene = (stage.ground, stage.pictured);
        let mut fitted = measure::fit(layer, room.size(), stage)?;
        let usual = placed(layer, fitted.size, room, stage);
        let is_in_the_way = |taken: &Rect| taken.intersect(usual).area() > 0.0 && usual.height() < room.y1 - taken.y1;
        let room = self.taken.filter(is_in_the_way).map_or(room, |taken| Rect { y0: taken.y1, ..room });
        let mut rect = placed(layer, fitted.size, room, stage);
        // What it lies on decides its colours, and whether it needs a plate.
        for (under, color, shows) in self.grounds.iter().filter(|it| it.0.intersect(rect).area() > rect.area() * 0.02) {
            match color {
                None => stage.pictured = true,
                Some(_)
                    if shows.until < timing.until || shows.until < stage.slot.frames && shows.from > timing.from => {}
                Some(color) if under.intersect(rect).area() > rect.area() * 0.9 => stage.cover(*color),
                Some(_) => {}
            }
        }
        let outcome = (|| {
            if (stage.ground, stage.pictured) != scene {
                fitted = measure::fit(layer, room.size(), stage)?;
                rect = placed(layer, fitted.size, room, stage);
            }
            let nodes = draw::layer(&fitted, rect, (outer, timing), stage)?;
            let moves = layer.keyframes.iter().any(|key| key.x.is_some() || key.y.is_some());
            if !moves && layer.opacity > 0.0 && rect.intersect(stage.frame).area() == 0.0 && rect.area() > 0.0 {
                return Err(Problem::new(&layer.at, "lies outside the frame; `x` and `y` run from 0 to 1 across it"));
            }
            Ok(nodes)
        })();
        match &layer.kind {
            LayerKind::Shape { color, to: None, .. } if layer.keyframes.is_empty() => {
                let color = stage.tint(color.unwrap_or(Tint::ACCENT));
                self.grounds.push((
                    rect,
                    Some(color.with_alpha(f32::from(color.alpha()) / 255.0 * layer.opacity)),
                    timing,
                ));
            }
            _ if fitted.has_picture() && layer.keyframes.is_empty() => self.grounds.push((rect, None, timing)),
            _ => {}
        }
        (stage.ground, stage.pictured) = scene;
        outcome
    }

    fn preset(
        &mut self,
        layer: &Layer,
        instance: &Instance,
        room: Rect,
        timing: Timing,
        stage: &mut Stage,
    ) -> Checked<Vec<Node>> {
        let expansion = instance.expand(stage.film, stage.shape)?;
        self.layers += expansion.layers.len() * usize::from(self.depth > 0);
        if self.depth == MOST_DEPTH || self.layers > MOST_LAYERS {
            return Err(Problem::new(
                &layer.at,
                "is a scene type that uses itself, or too many others; use plain layers",
            ));
        }
        self.depth += 1;
        let nodes = (|| {
            let (mut nodes, room) = super::scene::titled(expansion.title.as_deref(), room, timing, stage)?;
            nodes.extend(self.all(&expansion.layers, room, timing, stage)?);
            Ok(nodes)
        })();
        self.depth -= 1;
        let nodes = nodes.map_err(|problem| expansion.locate(problem))?;
        Ok(vec![draw::timed(Node::group(Point::ZERO, nodes), timing, stage)])
    }
}

/// What is too large for the room is placed in the frame instead.
fn placed(layer: &Layer, size: kurbo::Size, room: Rect, stage: &Stage) -> Rect {
    let (Place { position, x, y, .. }, frame) = (&layer.place, stage.frame);
    let along = |own: Option<f32>, share: f32, size: f64, (start, end): (f64, f64), full: f64| {
        let (start, end) = if size > end - start + 0.5 { (0.0, full) } else { (start, end) };
        own.map_or((start + (end - start - size) * f64::from(share)).round() + size / 2.0, |own| f64::from(own) * full)
    };
    let (anchor, shown) = (position.unwrap_or(Anchor::CENTRE), size * f64::from(layer.scale));
    let x = along(*x, anchor.across, shown.width, (room.x0, room.x1), frame.width());
    Rect::from_center_size((x, along(*y, anchor.down, shown.height, (room.y0, room.y1), frame.height())), size)
}
