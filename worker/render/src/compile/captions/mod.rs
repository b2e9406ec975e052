//! Cues, divided into pages that fit and set in a band of the safe area.

mod cues;
mod look;
pub(super) mod phrases;
mod transcript;

use std::ops::Range;

use kurbo::{Rect, Size, Vec2};
use reelmill_film::captions::{Backing, CaptionMode, Look, Position};
use reelmill_film::subtitles::Cue;
use reelmill_film::{Color, Film, Frames, Pointer, Problem, Scene, SceneKind, Shape};

pub(super) use self::cues::cues;
pub use self::cues::cues_of;
use self::look::Dress;
use self::phrases::{Timed, breadth};
use super::Checked;
use super::edit::Reel;
use super::schedule::Slot;
use super::stage::Stage;
use crate::text::{Setting, word_starts};
use crate::timeline::{Node, Piece};

/// Between a scene and the captions, in units. A scene's title starts at its very top, and so needs more.
const GAP: f64 = 16.0;
const GAP_OVER_TITLE: f64 = 44.0;
/// Letters as common as they are in running text, to measure a typeface by.
const SAMPLE: &str = "We know the road home and take it most days";

/// How a film's captions are set in one shape of frame.
#[derive(Clone, Copy)]
struct Band<'a> {
    at: &'a Pointer,
    mode: CaptionMode,
    look: Look,
    position: Position,
    /// Of the type, in units.
    size: f64,
    lines: usize,
    /// The most letters on a page.
    most: usize,
}

impl<'a> Band<'a> {
    fn of(film: &'a Film, shape: Shape) -> Option<Self> {
        let (captions, style) = (film.captions.as_ref()?, &film.style.captions);
        let mode = captions.mode?;
        let look = captions.look.unwrap_or(if mode == CaptionMode::Words { style.look } else { Look::Plain });
        let (size, lines, most) = match (mode, look, shape) {
            (CaptionMode::Words, Look::Pop, Shape::Tall) => (100.0, 1, 16),
            (CaptionMode::Words, Look::Pop, _) => (88.0, 1, 18),
            (CaptionMode::Words, _, Shape::Tall) => (82.0, 2, 30),
            (CaptionMode::Words, _, Shape::Square) => (64.0, 1, 32),
            (CaptionMode::Words, _, Shape::Wide) => (76.0, 1, 40),
            (CaptionMode::Lines, _, Shape::Tall) => (56.0, 2, 56),
            (CaptionMode::Lines, _, Shape::Square) => (46.0, 2, 68),
            // A file's cues are written for two lines. Our own can be cut to one.
            (CaptionMode::Lines, _, Shape::Wide) if captions.media.is_some() => (50.0, 2, 90),
            (CaptionMode::Lines, _, Shape::Wide) => (50.0, 1, 64),
        };
        // Lines are small already, so they take a style's scale only in part.
        let scale = f64::from(style.scale).powf(if mode == CaptionMode::Words { 1.0 } else { 0.4 });
        let (at, position) = (captions.media.as_ref().map_or(&captions.at, |it| &it.at), captions.position);
        Some(Self { at, mode, look, position: position.unwrap_or(style.position), size: size * scale, lines, most })
    }

    /// In units. It holds the tall scripts too, and a plate.
    fn height(self) -> f64 {
        self.size * if self.lines == 1 { 1.62 } else { 2.72 }
    }
}

/// The room that scenes leave for captions at `position`, in units.
pub(super) fn room(film: &Film, shape: Shape, position: Position) -> f64 {
    let gap = if position == Position::Top { GAP_OVER_TITLE } else { GAP };
    Band::of(film, shape).filter(|band| band.position == position).map_or(0.0, |band| band.height() + gap)
}

/// In order of time, timed from the start of the film.
pub(super) fn pages<'a>(cues: &[Cue], slots: &[Slot], stage: &mut Stage<'a>) -> Checked<Vec<Node>> {
    let Some(band) = Band::of(stage.film, stage.shape) else { return Ok(Vec::new()) };
    let (rate, style) = (stage.format.rate, &stage.style.captions);
    let shown = |text: &str| {
        // A thin space more gives the box room between the words.
        let text = text.replace(' ', if band.look == Look::Boxed { "\u{2009} " } else { " " });
        if style.capitals { crate::text::capitals(&text) } else { text }
    };
    let size = band.size * stage.unit;
    // A page that springs in overshoots.
    let spring = if band.look == Look::Pop { 0.94 } else { 1.0 };
    let room = Size::new(stage.platform_safe.width(), band.height() * stage.unit) * spring;
    let setting = Setting { size, ..stage.setting(band.size, style.font, Color::WHITE, room) };
    let sample = Setting { room: Size::new(size * 100.0, size * 2.0), one_line: true, ..setting };
    let letter = stage.set(&shown(SAMPLE), &sample, band.at)?.extent.width / SAMPLE.len() as f64;
    let across = (room.width - size) / letter * 0.94;
    let most = band.most.min((across * if band.lines == 1 { 1.0 } else { 1.8 }) as usize).max(1);
    let reel = |(scene, slot): (&'a Scene, &Slot)| match &scene.kind {
        SceneKind::Clip(clip, _, edit) if !edit.is_plain() => Reel::new((clip, edit), *slot, stage).ok(),
        _ => None,
    };
    let reels: Vec<_> = stage.film.scenes.iter().zip(slots).map(reel).collect();
    let is_placed = stage.film.captions.as_ref().is_some_and(|captions| captions.position.is_some());
    let mut nodes = Vec::new();
    for timed in cues.iter().map(Timed::new) {
        let cue = timed.cue;
        let stays_whole = band.mode == CaptionMode::Lines && breadth(&cue.text) <= most;
        for page in if stays_whole { std::iter::once(0..cue.text.len()).collect() } else { timed.divide(most) } {
            let frame_at = |at: usize| rate.frames(timed.time_at(at));
            let (from, until) = (frame_at(page.start), frame_at(page.end));
            let scene = slots.partition_point(|slot| slot.start <= from).saturating_sub(1);
            if stage.film.scenes.get(scene).is_some_and(|scene| !scene.is_captioned) {
                continue;
            }
            let middle = Frames((from.0 + until.0) / 2);
            let reel = reels.get(scene).and_then(Option::as_ref).filter(|_| !is_placed);
            let is_stacked = reel.is_some_and(|reel| reel.is_stacked(middle - slots[scene].start));
            // The writer's line breaks are kept where the cue stays whole and they have room.
            let text = cue.text[page.clone()].trim_end();
            let keeps_lines = stays_whole
                && text.lines().count() <= band.lines
                && text.lines().all(|line| breadth(line) <= most * 3 / 5);
            let across = if band.lines == 1 { usize::MAX } else { across as usize };
            let text = if keeps_lines { text.to_owned() } else { phrases::lines(text, across) };
            let dress = Dress::new(backing(band, from..until, slots, stage), stage.style);
            let block = stage.set(&shown(&text), &dress.setting(setting), band.at).map_err(|problem| Problem {
                message: format!("{}at {:.1} s: {}", source(stage.film), cue.start.0, problem.message),
                ..problem
            })?;
            let words: Vec<Frames> = word_starts(&text).iter().map(|start| frame_at(page.start + start)).collect();
            let node = dress.page(&block, &words, band, stage);
            nodes.extend((from < until).then(|| Node {
                from,
                until: Some(until),
                ..placed(node, band, is_stacked, stage)
            }));
        }
    }
    Ok(nodes)
}

fn source(film: &Film) -> String {
    let media = film.captions.as_ref().and_then(|captions| captions.media.as_ref());
    media.map(|media| format!("`{}` ", media.name)).unwrap_or_default()
}

/// An outline is too heavy for small type, and leaves white letters hollow on a light card.
fn backing(band: Band, shown: Range<Frames>, slots: &[Slot], stage: &Stage) -> Backing {
    let first = slots.partition_point(|slot| slot.start + slot.frames + slot.tail <= shown.start);
    let scenes = slots.iter().zip(&stage.film.scenes).skip(first).take_while(|(slot, _)| slot.start < shown.end);
    let mut cards = scenes.filter(|(_, scene)| !scene.kind.is_picture());
    let is_light = |ground: Color| ground.contrast(Color::WHITE) < 3.0;
    match stage.style.captions.backing {
        Backing::Outline if cards.any(|(_, it)| is_light(it.background.unwrap_or(stage.style.background))) => {
            Backing::Dark
        }
        Backing::Outline if band.mode == CaptionMode::Lines => Backing::Shade,
        backing => backing,
    }
}

/// Pages of one line share their baseline. Others keep to the band's outer edge.
fn placed(page: Node, band: Band, is_stacked: bool, stage: &Stage) -> Node {
    let (safe, bounds) = (stage.platform_safe, page.bounds());
    let least = if band.lines == 1 { band.height() } else { band.size * 1.5 };
    let reach = |ink: f64| ink.max(least * stage.unit / 2.0) * if band.look == Look::Pop { 1.03 } else { 1.0 };
    let y = match band.position {
        _ if is_stacked => stage.frame.center().y.round(),
        Position::Top => (safe.y0 + reach(-bounds.y0)).ceil(),
        Position::Center => safe.center().y.round(),
        Position::Bottom => (safe.y1 - reach(bounds.y1)).floor(),
    };
    page.shifted(Vec2::new(safe.center().x, y))
}

pub(super) fn is_inside(page: &Node, safe: Rect) -> bool {
    safe.inflate(1.0, 1.0).contains_rect(page.bounds())
}

/// Gives each piece the pages that show in it. Both are in order of time, so no piece looks at all of them.
pub(super) fn lay_over(pieces: &mut [Piece], pages: &[Node]) {
    let mut start = Frames(0);
    for Piece { segment, .. } in pieces {
        let coming = &pages[pages.partition_point(|page| page.until <= Some(start))..];
        segment
            .overlay
            .extend(coming.iter().map_while(|page| page.excerpt(start, segment.frames, segment.format.rate)));
        start = start + segment.frames;
    }
}
