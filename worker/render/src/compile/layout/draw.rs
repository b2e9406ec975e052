//! A measured layer, drawn in its box.

use kurbo::{Point, Rect, Size, Vec2};
use reelmill_film::finish::Finish;
use reelmill_film::layer::{
    Align, Anchor, Arrival, Entrance, Flow, Form, Justify, Keyframe, Layer, LayerKind, Meter, Stagger,
};
use reelmill_film::{Clip, Color, Ease, Fit, Frames, Role, Tint};

use super::measure::{Arranged, Body, Fitted, axis, sides};
use super::surface::{self, Skin};
use super::{Timing, forms, text};
use crate::compile::motion::{ENTRANCE, Move};
use crate::compile::stage::{self, Stage};
use crate::compile::{Checked, finish, media};
use crate::timeline::{Content, Node, Paint, Track};

pub(super) fn entrance(arrival: Arrival, stage: &Stage) -> Entrance {
    match arrival {
        Arrival::Own(entrance) => entrance,
        Arrival::Heading => stage.style.motion.heading,
        Arrival::Item => stage.style.motion.item,
    }
}

/// How far along its box a thing sits, before any mirroring.
pub(super) fn share(align: Align, stage: &Stage) -> f64 {
    match (align, stage.film.right_to_left) {
        (Align::Center, _) => 0.5,
        (Align::Start, _) | (Align::Left, false) | (Align::Right, true) => 0.0,
        (Align::End, _) | (Align::Right, false) | (Align::Left, true) => 1.0,
    }
}

pub(super) fn one(mut nodes: Vec<Node>) -> Node {
    if nodes.len() == 1 { nodes.remove(0) } else { Node::group(Point::ZERO, nodes) }
}

/// What lasts as long as its scene plays on under the next one's transition.
fn ending(timing: Timing, stage: &Stage) -> Option<Frames> {
    Some(timing.until).filter(|until| *until < stage.slot.frames)
}

pub(super) fn timed(node: Node, timing: Timing, stage: &Stage) -> Node {
    Node { from: timing.from, until: ending(timing, stage), ..node }
}

pub(super) fn layer(
    fitted: &Fitted,
    rect: Rect,
    (outer, mut timing): (Timing, Timing),
    stage: &mut Stage,
) -> Checked<Vec<Node>> {
    let layer = fitted.layer;
    let around = (stage.ground, stage.pictured);
    (stage.ground, stage.pictured) = fitted.ground;
    let nodes = content(fitted, rect, &mut timing, stage);
    (stage.ground, stage.pictured) = around;
    let mut nodes = nodes?;
    if let Some(entrance) = layer.exit {
        let end = f64::from(timing.until.0);
        nodes = vec![stage.moved(one(nodes), Move { entrance, span: (end - 0.4 * timing.beat, end), leaves: true })];
    }
    let is_posed = !layer.keyframes.is_empty() || (layer.opacity, layer.scale, layer.rotation) != (1.0, 1.0, 0.0);
    if !is_posed && (timing.from, timing.until) == (outer.from, outer.until) {
        return Ok(nodes);
    }
    let (centre, frame) = (rect.center(), stage.frame);
    let keyed = |base: f64, usual: f64, value: &dyn Fn(&Keyframe) -> Option<f64>| {
        let keys = layer
            .keyframes
            .iter()
            .filter_map(|key| Some((outer.zero + key.at.0 * outer.second, value(key)?, key.ease)));
        let mut keys: Vec<_> = keys.collect();
        // A first key that comes later is reached from the layer's own value.
        if keys.first().map_or(base != usual, |key| key.0 > timing.zero + 0.5) {
            keys.insert(0, (timing.zero, base, Ease::Hold));
        }
        Track(keys)
    };
    let node = Node {
        x: keyed(0.0, 0.0, &|key| Some(f64::from(key.x?) * frame.width() - centre.x)),
        y: keyed(0.0, 0.0, &|key| Some(f64::from(key.y?) * frame.height() - centre.y)),
        scale: keyed(layer.scale.into(), 1.0, &|key| key.scale.map(f64::from)),
        rotation: keyed(layer.rotation.into(), 0.0, &|key| key.rotation.map(f64::from)),
        opacity: keyed(layer.opacity.into(), 1.0, &|key| key.opacity.map(f64::from)),
        ..Node::about(centre, nodes)
    };
    Ok(vec![timed(node, timing, stage)])
}

/// What a layer shows, brought in by its entrance.
fn content(fitted: &Fitted, rect: Rect, timing: &mut Timing, stage: &mut Stage) -> Checked<Vec<Node>> {
    let (layer, centre) = (fitted.layer, rect.center());
    let color = |tint: &Option<Tint>| stage.tint(tint.unwrap_or(Tint::ACCENT));
    let nodes = match (&layer.kind, &fitted.body) {
        (LayerKind::Text(words), Body::Text(typeset)) => {
            let is_plain = layer.keyframes.is_empty() && (!typeset.nested || words.by.is_some());
            let arrival = layer.enter.unwrap_or(if is_plain { Arrival::Item } else { Arrival::Own(Entrance::None) });
            return text::draw(words, typeset, rect, (arrival, *timing), stage);
        }
        (_, Body::Group(arranged)) => group(arranged, rect, *timing, stage)?,
        (LayerKind::Shape { form, color: tint, to, surface }, _) => {
            let colors = (color(tint), to.map(|to| stage.tint(to)));
            shape(form, colors, surface::skin(surface, false, stage), rect, layer, stage)?
        }
        (LayerKind::Picture { clip, role, mask, surface, finish }, _) => {
            let skin = surface::skin(surface, false, stage);
            picture((clip, *role), (mask.as_ref(), skin, finish), rect, layer, timing, stage)?
        }
        (LayerKind::Meter(own), _) => meter(own, color(&own.color), rect, *timing, stage),
        (LayerKind::Waveform { media, from, mute, color: tint }, _) => {
            let (color, recording) = (color(tint), stage.library.recording(media)?);
            let (stream, left) = (recording.sound.unwrap_or(0), media::after(*from, recording.length, media)?);
            if !mute {
                media::sounding(media, (stream, None), (*from, left), (timing.from, ending(*timing, stage)), stage);
            }
            let (file, rect) = (media.file.clone(), rect - centre.to_vec2());
            vec![Node {
                from: timing.from,
                ..Node::new(centre, Content::Waveform { file, stream, from: *from, rect, color })
            }]
        }
        (LayerKind::Text(_) | LayerKind::Group(_) | LayerKind::Preset(_), _) => Vec::new(),
    };
    Ok(match layer.enter.map(|arrival| entrance(arrival, stage)) {
        None | Some(Entrance::None) => nodes,
        Some(entrance) => vec![stage.moved(one(nodes), Move::arriving(entrance, timing.span(ENTRANCE)))],
    })
}

fn group(arranged: &Arranged, rect: Rect, timing: Timing, stage: &mut Stage) -> Checked<Vec<Node>> {
    let Arranged { group, children, padding, skin, .. } = arranged;
    let mut nodes = skin.nodes(rect, stage);
    let count = children.len() as f64;
    let step = match group.stagger {
        Stagger::Every(step) => step.0,
        Stagger::Spread => {
            ((f64::from(timing.until.0) - timing.zero) * 0.55 / timing.second.max(0.01) / count).min(2.5)
        }
    };
    for (n, (child, cell)) in children.iter().zip(cells(arranged, rect.inset(-padding), stage)).enumerate() {
        nodes.extend(layer(child, cell, (timing, timing.of(child.layer, step * n as f64)?), stage)?);
    }
    Ok(nodes)
}

/// The box of each child.
fn cells(Arranged { group, children, gap, align, .. }: &Arranged, inner: Rect, stage: &Stage) -> Vec<Rect> {
    let room = sides(inner.size());
    let along = [0.0, 0.5, 1.0, 0.5][group.justify as usize];
    let boxed = |corner: [f64; 2], size: [f64; 2]| {
        Rect::from_origin_size(inner.origin() + Vec2::new(corner[0], corner[1]), (size[0], size[1]))
    };
    let is_free = |child: &Fitted, axis: usize| [child.layer.place.width, child.layer.place.height][axis].is_none();
    match group.flow {
        Flow::Stack => {
            let cell = |child: &Fitted| {
                let place = &child.layer.place;
                let fills = |n: usize| child.stretches[n] || (place.grow > 0.0 && is_free(child, n));
                let size = [0, 1].map(|n| if fills(n) { room[n] } else { sides(child.size)[n] });
                let anchor = place.position.unwrap_or(Anchor::CENTRE);
                let corner = [(place.x, anchor.across, 0), (place.y, anchor.down, 1)].map(|(own, share, n)| {
                    own.map_or((room[n] - size[n]) * f64::from(share), |own| room[n] * f64::from(own) - size[n] / 2.0)
                });
                boxed(corner, size)
            };
            children.iter().map(cell).collect()
        }
        Flow::Grid(columns) => {
            let rows = children.len().div_ceil(columns) as f64;
            let size = [(room[0] + gap) / columns as f64 - gap, (room[1] + gap) / rows - gap];
            let cell = |n: usize| {
                // A last row that is not full is centred.
                let missing = columns - (children.len() - n / columns * columns).min(columns);
                let place = [(n % columns) as f64 + missing as f64 / 2.0, (n / columns) as f64];
                boxed([0, 1].map(|n| place[n] * (size[n] + gap)), size)
            };
            (0..children.len()).map(cell).collect()
        }
        flow => {
            let (main, cross, gaps) = (axis(flow), 1 - axis(flow), children.len().saturating_sub(1) as f64);
            let weights: f64 = children.iter().map(|child| f64::from(child.layer.place.grow)).sum();
            let fixed =
                children.iter().filter(|child| child.layer.place.grow == 0.0).map(|child| sides(child.size)[main]);
            let spare = room[main] - fixed.sum::<f64>() - gap * gaps;
            let (mut at, gap) = match group.justify {
                _ if weights > 0.0 => (0.0, *gap),
                Justify::Between if gaps > 0.0 => (0.0, gap + spare / gaps),
                _ => (spare * along, *gap),
            };
            let cell = |child: &Fitted| {
                let (mut size, mut corner) = (sides(child.size), [at; 2]);
                let place = &child.layer.place;
                if place.grow > 0.0 {
                    size[main] = spare * f64::from(place.grow) / weights;
                }
                if child.stretches[cross]
                    || (align.is_none() && is_free(child, cross) && !matches!(child.body, Body::Plain))
                {
                    size[cross] = room[cross];
                }
                let side = align.map_or(0.5, |align| match (cross, align) {
                    (1, Align::Left) => 0.0,
                    (1, Align::Right) => 1.0,
                    _ => share(align, stage),
                });
                corner[cross] = (room[cross] - size[cross]) * side;
                at += size[main] + gap;
                boxed(corner, size)
            };
            children.iter().map(cell).collect()
        }
    }
}

fn shape(
    form: &Form,
    (color, to): (Color, Option<Color>),
    skin: Skin,
    rect: Rect,
    layer: &Layer,
    stage: &Stage,
) -> Checked<Vec<Node>> {
    if (form, to) == (&Form::Rect, None) {
        return Ok(Skin { fill: Some(color), ..skin }.nodes(rect, stage));
    }
    let own = Rect::from_center_size(Point::ZERO, rect.size());
    let (path, stroke) = forms::outline(form, own, skin.radius_for(rect), &layer.at)?;
    let (top, foot) = (Point::new(0.0, own.y0), Point::new(0.0, own.y1));
    let paint = to.map_or(Paint::Solid(color), |to| Paint::Linear { from: top, to: foot, colors: [color, to] });
    let body = Node::new(Point::ZERO, Content::Path { path: path.clone(), paint, stroke });
    framed(vec![body], (form, path), skin, rect, layer, stage)
}

/// Puts a shadow under `nodes`, which lie around the origin, and a border along their outline.
fn framed(
    nodes: Vec<Node>,
    (form, path): (&Form, kurbo::BezPath),
    skin: Skin,
    rect: Rect,
    layer: &Layer,
    stage: &Stage,
) -> Checked<Vec<Node>> {
    let radius = match form {
        Form::Rect => skin.radius_for(rect),
        Form::Ellipse => rect.size().min_side() / 2.0,
        _ if skin.shadow => {
            let message = "is only for rectangles and ellipses; remove it";
            return Err(reelmill_film::Problem::new(&layer.at.join("shadow"), message));
        }
        _ => 0.0,
    };
    let border = skin.border.map(|color| stage::stroke(path, 5.0 * stage.unit, color, None));
    let body = Node {
        upright: forms::is_upright(form),
        ..Node::group(rect.center(), nodes.into_iter().chain(border).collect())
    };
    Ok(skin.shadow.then(|| surface::shadow(rect, radius, stage)).into_iter().chain([body]).collect())
}

fn picture(
    (clip, role): (&Clip, Role),
    (mask, skin, own): (Option<&Form>, Skin, &Finish),
    rect: Rect,
    layer: &Layer,
    timing: &mut Timing,
    stage: &mut Stage,
) -> Checked<Vec<Node>> {
    let (aspect, fit) = (media::aspect(&clip.media, role, stage.library)?, clip.fit.unwrap_or(Fit::Contain));
    let size = media::snapped(if fit == Fit::Contain { media::contained(aspect, rect.size()) } else { rect.size() });
    let scales = layer.keyframes.iter().filter_map(|key| key.scale).chain([layer.scale]);
    let enlarged = f64::from(scales.fold(0.01, f32::max));
    let (mut nodes, front) = if stage.library.is_still(&clip.media, role)? {
        media::fitted(&clip.media.file, aspect, (fit, size), enlarged, Content::Image)
    } else {
        // It leaves when it has played, unless `end` holds its last frame longer.
        let played = timing.from + stage.format.rate.frames(media::remainder(clip, stage.library)?).max(Frames(1));
        if layer.end.is_none() && played + Frames(1) < timing.until {
            timing.until = played;
        }
        let footage = stage.library.clip(&clip.media)?.0.treated(clip.key, &[]);
        media::playing((clip, &footage), (fit, size), enlarged, (timing.from, ending(*timing, stage)), stage)?
    };
    nodes.push(front);
    // A style grades photos and footage, which fill their box, and not logos and cut-outs.
    let usual = if fit == Fit::Contain { &Finish::default() } else { &stage.style.finish };
    finish::apply(&own.clone().or(usual), &mut nodes, stage)?;
    // On whole pixels, a picture at rest is not resampled.
    let corner = (rect.center() - size.to_vec2() / 2.0).to_vec2() / 2.0;
    let rect = Rect::from_origin_size((corner.round() * 2.0).to_point(), size);
    let (form, radius) = (mask.unwrap_or(&Form::Rect), skin.radius_for(rect));
    let (path, _) = forms::outline(form, Rect::from_center_size(Point::ZERO, size), radius, &layer.at)?;
    for node in nodes.iter_mut().filter(|_| *form != Form::Rect || radius > 0.0) {
        match &mut node.content {
            Content::Image(source) | Content::Clip { source, .. } => source.mask = Some(path.clone()),
            Content::Rect { color, .. } => {
                node.content = Content::Path { path: path.clone(), paint: Paint::Solid(*color), stroke: None }
            }
            _ => {}
        }
    }
    framed(nodes, (form, path), skin, rect, layer, stage)
}

fn meter(meter: &Meter, color: Color, rect: Rect, timing: Timing, stage: &Stage) -> Vec<Node> {
    let (full, span, ease) = match meter.share {
        Some(share) => (f64::from(share), timing.span(1.2), Ease::Out),
        None => (1.0, (timing.from.0.into(), f64::from(timing.until.0 - 1)), Ease::Linear),
    };
    let progress = |to: f64| Track::between(span, 0.0, to, ease);
    let track = stage.ink().with_alpha(if stage.pictured { 0.25 } else { 0.12 });
    if meter.ring {
        let outer = rect.size().min_side() / 2.0;
        let ring =
            |color| Node::new(Point::ZERO, Content::Arc { inner: outer * 0.84, outer, start: 0.0, end: 1.0, color });
        let rings = vec![ring(track), Node { progress: progress(full), ..ring(color) }];
        return vec![Node { upright: true, ..Node::group(rect.center(), rings) }];
    }
    let is_edge = rect.width() >= stage.frame.width();
    let radius = if is_edge { 0.0 } else { (f64::from(stage.style.corners) * stage.unit).min(rect.height() / 2.0) };
    let (seed, filled) =
        (rect.with_size(Size::new(0.0, rect.height())), rect.with_size((rect.width() * full, rect.height())));
    let bar = Node::new(Point::ZERO, Content::Rect { seed: Some(seed), rect: filled, radius, color });
    vec![stage::plate(rect, radius, track), Node { progress: progress(1.0), ..bar }]
}
