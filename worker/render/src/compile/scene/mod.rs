//! One scene: its ground and ornament, what its type shows, and then the film's own layers.

mod length;
mod mosaic;
mod ornament;

use kurbo::{Point, Rect};
use reelmill_film::finish::Finish;
use reelmill_film::preset::{Dressing, Instance};
use reelmill_film::style::{Font, Ornament};
use reelmill_film::{Align, Color, Fit, Frames, Media, Motion, Pointer, Problem, Scene, SceneKind, Shape};

pub(super) use self::length::length;
use super::layout::{Layout, Timing};
use super::motion::{ENTRANCE, Move};
use super::schedule::Slot;
use super::stage::{self, Stage};
use super::{Checked, Staged, Timeline, characters, commission, diagram, edit, finish, media};
use crate::text::Setting;
use crate::timeline::{Content, Node, Shot};

/// The box that a brand's logo fits, and the room under it, in units.
const LOGO: (f64, f64) = (280.0, 68.0);
const UNDER_LOGO: f64 = 24.0;
/// In fiftieths. A backdrop is lost under more.
const THICKEST_VEIL: u8 = 40;

pub(super) fn stage(scene: &Scene, slot: Slot, stage: &mut Stage, timeline: &mut Timeline) -> Staged {
    let usual = if matches!(scene.kind, SceneKind::Clip(..)) { Color::BLACK } else { stage.style.background };
    let (background, safe) = (scene.background.unwrap_or(usual), stage.safe);
    (stage.at, stage.slot, stage.ground) = (scene.at.clone(), slot, background);
    (stage.pictured, stage.flat) = (scene.kind.is_picture(), scene.background.is_some() || scene.backdrop.is_some());
    let mut nodes = Vec::new();
    if slot.frames == Frames(0) {
        timeline.note::<()>(Err(Problem::new(&scene.at.join("seconds"), "is less than one frame; make it longer")));
    } else {
        let mut layout = Layout::default();
        let behind = scene.backdrop.as_ref().map(|media| match scene.kind.is_keyed() {
            true => media::photo(media, Motion::None, Fit::Cover, stage),
            false => backdrop(media, stage),
        });
        let shows_logo = matches!(&scene.kind, SceneKind::Preset(instance) if instance.preset.shows_logo());
        let logo = stage.style.logo.as_ref().filter(|_| !shows_logo).map(|media| logo(media, stage));
        let own = match &scene.kind {
            SceneKind::Blank => Ok(Vec::new()),
            SceneKind::Photo { media, motion, fit, finish } => {
                media::photo(media, *motion, *fit, stage).and_then(|nodes| finished(nodes, finish, stage))
            }
            SceneKind::Clip(clip, finish, edit) => {
                edit::draw(clip, edit, stage).and_then(|nodes| finished(nodes, finish, stage))
            }
            SceneKind::Composition { of, mute } => commission::scene(of, *mute, stage, timeline),
            SceneKind::Diagram(diagram) => diagram::draw(diagram, stage).map(|nodes| stage.directed(nodes)),
            SceneKind::Characters(play) => characters::draw(play, scene, stage).map(|nodes| stage.directed(nodes)),
            SceneKind::Preset(instance) => preset(instance, &mut layout, stage).map(|nodes| stage.directed(nodes)),
        };
        let layers: Vec<_> = scene.layers.iter().map(|layer| layout.own(layer, stage)).collect();
        let parts = behind.into_iter().chain([own]).chain(logo).chain(layers);
        nodes.extend(parts.filter_map(|part| timeline.note(part)).flatten());
    }
    (stage.safe, stage.centred) = (safe, stage.style.centred);
    Staged { shot: Shot { from: Frames(0), background, nodes }, sounds: std::mem::take(&mut stage.sounds) }
}

/// The film's overlays, as one scene that is as long as the film and may lie on anything.
pub(super) fn overlays(frames: Frames, stage: &mut Stage, timeline: &mut Timeline) -> Staged {
    (stage.at, stage.slot) = (Pointer::default(), Slot { frames, ..Slot::default() });
    (stage.ground, stage.pictured, stage.flat) = (stage.style.background, true, false);
    let logo = Rect::from_origin_size(stage.safe.origin(), (LOGO.0 * stage.unit, (LOGO.1 + UNDER_LOGO) * stage.unit));
    let mut layout = Layout::clear_of(stage.style.logo.as_ref().map(|_| logo));
    let layers = stage.film.overlays.iter().filter(|_| frames > Frames(0));
    let nodes = layers.filter_map(|layer| timeline.note(layout.own(layer, stage))).flatten().collect();
    Staged { shot: Shot { from: Frames(0), background: Color::NONE, nodes }, sounds: std::mem::take(&mut stage.sounds) }
}

fn finished(mut nodes: Vec<Node>, own: &Finish, stage: &Stage) -> Checked<Vec<Node>> {
    finish::apply(&own.clone().or(&stage.style.finish), &mut nodes, stage).map(|()| nodes)
}

/// The veil is as thin as it can be while text still reads over the picture's worst possible pixel. A middling
/// colour would have to hide the picture for that, so it is shaded away from the text's instead.
fn backdrop(media: &Media, stage: &mut Stage) -> Checked<Vec<Node>> {
    let mut nodes = finished(media::photo(media, Motion::ZoomIn, Fit::Cover, stage)?, &Finish::default(), stage)?;
    let (color, ink) = (stage.ground, stage.ink());
    let away = if ink.contrast(Color::BLACK) > color.contrast(Color::BLACK) { Color::BLACK } else { Color::WHITE };
    let shades = (0..=10u8).map(|step| color.mix(away, f32::from(step) / 10.0));
    let mut veils =
        shades.flat_map(|shade| (25..=THICKEST_VEIL).map(move |step| shade.with_alpha(f32::from(step) / 50.0)));
    let reads = |veil: &Color| {
        stage.pictured = true;
        stage.cover(*veil);
        ink.contrast(stage.ground) >= 5.2
    };
    let veil = veils.find(reads).unwrap_or(away.with_alpha(f32::from(THICKEST_VEIL) / 50.0));
    nodes.push(stage::plate(stage.frame, 0.0, veil));
    Ok(nodes)
}

/// It takes the top of the safe area, and the scene gets the rest.
fn logo(media: &Media, stage: &mut Stage) -> Checked<Vec<Node>> {
    let (aspect, safe, unit) = (stage.library.aspect(media)?, stage.safe, stage.unit);
    stage.safe.y0 += (LOGO.1 + UNDER_LOGO) * unit;
    let size = media::snapped(media::contained(aspect, kurbo::Size::from(LOGO) * unit));
    let (_, node) = media::fitted(&media.file, aspect, (Fit::Contain, size), 1.0, Content::Image);
    let corner = Point::new((safe.x0 / 2.0).round() * 2.0, (safe.y0 / 2.0).round() * 2.0);
    Ok(stage.directed(vec![Node { origin: corner + size.to_vec2() / 2.0, ..node }]))
}

pub(super) fn preset(instance: &Instance, layout: &mut Layout, stage: &mut Stage) -> Checked<Vec<Node>> {
    let expansion = instance.expand(stage.film, stage.shape)?;
    let (mut nodes, room) = ornament::dress(expansion.dressing, stage);
    // With no ornament to balance it, a heading at the side would tip the frame.
    stage.centred |= expansion.dressing == Dressing::Hero && nodes.is_empty();
    let timing = Timing::of_scene(stage);
    let mut draw = || {
        let (title, room) = titled(expansion.title.as_deref(), room, timing, stage)?;
        Ok([title, layout.all(&expansion.layers, room, timing, stage)?].concat())
    };
    nodes.extend(draw().map_err(|problem| expansion.locate(problem))?);
    Ok(nodes)
}

/// A diagram's ornament and title, and the room that is left under them.
pub(super) fn heading(title: Option<&str>, stage: &mut Stage) -> Checked<(Vec<Node>, Rect)> {
    let (ornament, room) = ornament::dress(Dressing::Quiet, stage);
    let (title, room) =
        titled(title, room, Timing::of_scene(stage), stage).map_err(|problem| problem.inside(&stage.at))?;
    Ok(([ornament, title].concat(), room))
}

/// A title at the top of `room`, and what is left of it.
pub(super) fn titled(title: Option<&str>, room: Rect, timing: Timing, stage: &mut Stage) -> Checked<(Vec<Node>, Rect)> {
    let Some(title) = title else { return Ok((Vec::new(), room)) };
    let (unit, style) = (stage.unit, stage.style);
    // The less height there is, the less of it a title may take.
    let tight = (room.height() / (880.0 * unit)).clamp(0.75, 1.0);
    let size = match stage.shape {
        Shape::Wide => 88.0,
        Shape::Square => 74.0,
        Shape::Tall => 96.0,
    } * tight;
    let setting =
        stage.setting(size, Font::Heading, stage.ink(), (room.width(), (room.height() * 0.2).max(size * unit * 1.4)));
    let align = if style.centred { Align::Center } else { Align::Start };
    let block = stage.set(title, &Setting { align, ..setting }, &Pointer::default().join("title"))?;
    let across = |width: f64| if style.centred { room.center().x } else { room.x0 + width / 2.0 };
    let span = (timing.zero, timing.zero + ENTRANCE * timing.beat);
    let is_ruled = !stage.flat && style.logo.is_none() && matches!(style.ornament, Ornament::Mosaic | Ornament::Panels);
    let above = if is_ruled { 32.0 * unit * tight } else { 0.0 };
    let rule = Rect::from_center_size((across(104.0 * unit), room.y0 + 5.0 * unit), (104.0 * unit, 10.0 * unit));
    let rule = is_ruled.then(|| stage.grow(Rect { x1: rule.x0, ..rule }, rule, 5.0 * unit, stage.color(0), span));
    let centre = Point::new(across(block.extent.width), room.y0 + above + block.extent.height / 2.0);
    let words = stage.kinetic(&block, centre, Move::arriving(style.motion.heading, span), style.motion.by);
    let below = Rect { y0: room.y0 + above + block.extent.height + 48.0 * unit * tight, ..room };
    Ok((rule.into_iter().chain([words]).collect(), below))
}
