//! A clip scene that is cut, or that a camera moves over.
//!
//! Its frames are gathered into runs, each of which one decoder plays. A run goes on across near cuts, since starting a
//! decoder costs as much as many frames, and it ends with its segment, so that no segment depends on another.

use std::ops::Range;

use kurbo::{Point, Rect, Size};
use reelmill_film::edit::{Edit, Spot, View};
use reelmill_film::{Clip, Ease, Fit, Frames, Problem, Rate, Samples, Seconds};

use super::schedule::{self, Slot};
use super::stage::Stage;
use super::{Checked, Library, media};
use crate::ffmpeg::Footage;
use crate::picture;
use crate::timeline::mix::Part;
use crate::timeline::{Content, Node, Source, Track, eased};

/// Decoding through a longer gap is slower than seeking past it.
const NEAR: Seconds = Seconds(4.0);
/// The sound before a cut fades out while that after it fades in, so a room's noise has no hole.
const CROSSFADE: Seconds = Seconds(0.012);
/// How much of its half's width a face may have to share with the other one, at the closest.
const CLOSEST_HALF: f64 = 2.2;

/// What plays, as times in the file, each with its zoom.
pub(super) fn stretches(clip: &Clip, edit: &Edit, library: &Library) -> Checked<Vec<(Range<Seconds>, f64)>> {
    if edit.keep.is_empty() {
        return Ok(vec![(clip.from..clip.from + media::remainder(clip, library)?, 1.0)]);
    }
    let length = library.whole_length(&clip.media)?;
    match edit.keep.iter().find(|it| it.span.end > length + media::OVERRUN || it.span.start >= length) {
        Some(late) => {
            let message =
                format!("is past the end of `{}`, which lasts {:.2} s; stop earlier", clip.media.name, length.0);
            Err(Problem::new(&late.at.join("to"), message))
        }
        None => Ok(edit.keep.iter().map(|it| (it.span.clone(), it.zoom)).collect()),
    }
}

/// A stretch in whole frames. Those of the file are counted from the start of the first stretch.
#[derive(Clone, Copy)]
struct Take {
    at: Frames,
    first: i64,
    zoom: f64,
}

/// The scene, frame by frame.
pub(super) struct Reel<'a> {
    clip: &'a Clip,
    edit: &'a Edit,
    takes: Vec<Take>,
    origin: Seconds,
    /// From here on it holds its last frame.
    end: Frames,
    rate: Rate,
    frame: Size,
    aspect: f64,
}

/// How one frame shows the picture: in one pane or in two.
#[derive(Clone, Copy, PartialEq)]
struct Framing {
    fit: Fit,
    panes: [Option<Pane>; 2],
}

#[derive(Clone, Copy, PartialEq)]
struct Pane {
    room: Rect,
    /// The whole picture's size at a zoom of 1.
    full: Size,
    centre: Point,
    zoom: f64,
}

impl Pane {
    fn new(room: Rect, (fit, aspect): (Fit, f64), [x, y]: Spot, zoom: f64) -> Self {
        let full = match fit {
            Fit::Cover => Size::new(aspect, 1.0) * (room.width() / aspect).max(room.height()),
            _ => media::snapped(media::contained(aspect, room.size())),
        };
        let reach = |room: f64, full: f64| (room / (full * zoom) / 2.0).min(0.5);
        let (across, down) = (reach(room.width(), full.width), reach(room.height(), full.height));
        Self { room, full, centre: Point::new(x.clamp(across, 1.0 - across), y.clamp(down, 1.0 - down)), zoom }
    }

    /// In shares of the picture.
    fn seen(&self) -> Rect {
        let size = (self.room.width() / self.full.width / self.zoom, self.room.height() / self.full.height / self.zoom);
        Rect::from_center_size(self.centre, size).intersect(Rect::new(0.0, 0.0, 1.0, 1.0))
    }
}

/// A value on the way to the view `next`, along a curve that changes speed gradually and never overshoots.
fn curved(camera: &[View], next: usize, share: f64, of: &dyn Fn(&View) -> f64) -> f64 {
    let slope = |to: usize| {
        let (from, to) = (camera.get(to.checked_sub(1)?)?, camera.get(to)?);
        (to.ease.is_none() && to.at > from.at).then(|| (of(to) - of(from)) / (to.at - from.at).0)
    };
    let (from, to, own) = (&camera[next - 1], &camera[next], slope(next).unwrap_or(0.0));
    let bend = |other: Option<f64>| {
        other.map_or(0.0, |it| if it * own > 0.0 { 2.0 * it * own / (it + own) } else { 0.0 } - own)
    };
    let away = share * (1.0 - share) * ((1.0 - share) * bend(slope(next - 1)) - share * bend(slope(next + 1)));
    of(from) + (of(to) - of(from)) * share + away * (to.at - from.at).0
}

impl<'a> Reel<'a> {
    pub fn new((clip, edit): (&'a Clip, &'a Edit), slot: Slot, stage: &Stage) -> Checked<Self> {
        let (stretches, rate) = (stretches(clip, edit, stage.library)?, stage.format.rate);
        let (origin, mut time, mut takes) =
            (stretches.first().map_or(clip.from, |it| it.0.start), Seconds(0.0), Vec::new());
        let mut last = None;
        for (span, zoom) in stretches {
            let at = rate.frames(time);
            let first = match takes.last().filter(|_| last.replace(span.end) == Some(span.start)) {
                // Only the zoom changes, so no frame may be lost to rounding.
                Some(&Take { at: before, first, .. }) => first + i64::from((at - before).0),
                None => ((span.start - origin).0 * rate.fps()).round() as i64,
            };
            last = Some(span.end);
            takes.push(Take { at, first, zoom });
            time = time + (span.end - span.start);
        }
        // A scene's first frame is rounded too, which can make it one longer than its stretches.
        let end = if rate.frames(time) + Frames(1) == slot.frames { slot.frames } else { rate.frames(time) };
        let (end, aspect) = (end.min(slot.frames + slot.tail), stage.library.clip(&clip.media)?.0.aspect);
        Ok(Self { clip, edit, takes, origin, end, rate, frame: stage.frame.size(), aspect })
    }

    fn take(&self, frame: Frames) -> Take {
        self.takes[self.takes.partition_point(|take| take.at <= frame).saturating_sub(1)]
    }

    fn place(&self, frame: Frames) -> i64 {
        self.take(frame).first + i64::from((frame - self.take(frame).at).0)
    }

    fn time(&self, frame: Frames) -> Seconds {
        Seconds((self.origin.0 + self.place(frame) as f64 / self.rate.fps()).max(0.0))
    }

    fn view(&self, frame: Frames) -> Option<View> {
        // A frame of the file shows from the nearest frame of the film, and so must the view that starts with it.
        let (time, camera) = (self.time(frame).0, &self.edit.camera);
        let next = camera.partition_point(|view| view.at.0 < time + 0.5 / self.rate.fps() - 0.001);
        let view = camera.get(next.saturating_sub(1))?;
        let Some(coming) = camera.get(next).filter(|_| next > 0) else { return Some(view.clone()) };
        let share = ((time - view.at.0) / (coming.at - view.at).0).clamp(0.0, 1.0);
        let value = |of: &dyn Fn(&View) -> f64| match coming.ease {
            Some(ease) => of(view) + (of(coming) - of(view)) * eased(ease, share),
            None => curved(camera, next, share, of),
        };
        Some(View {
            spot: [0, 1].map(|n| value(&|it| it.spot[n])),
            second: view.second.map(|own| [0, 1].map(|n| value(&|it| it.second.unwrap_or(own)[n]))),
            zoom: value(&|it| it.zoom.ln()).exp().max(1.0),
            ..view.clone()
        })
    }

    fn framing(&self, frame: Frames) -> Framing {
        let frame = frame.min(self.end.max(Frames(1)) - Frames(1));
        let (view, whole) = (self.view(frame), self.frame.to_rect());
        let fit = view.as_ref().and_then(|view| view.fit).or(self.clip.fit).unwrap_or(Fit::Cover);
        // Where nothing would be left over, there is nothing to put behind.
        let fit =
            if media::snapped(media::contained(self.aspect, self.frame)) == self.frame { Fit::Cover } else { fit };
        let (spot, second, zoom) = view.map_or(([0.5; 2], None, 1.0), |view| (view.spot, view.second, view.zoom));
        let (placing, zoom) = ((fit, self.aspect), zoom * self.take(frame).zoom);
        let Some(second) = second else {
            return Framing { fit, panes: [Some(Pane::new(whole, placing, spot, zoom)), None] };
        };
        let (apart, both) =
            ((spot[0] - second[0]).abs(), Pane::new(whole, placing, [0, 1].map(|n| (spot[n] + second[n]) / 2.0), zoom));
        if both.seen().width() > (apart + 0.25).min(0.8) {
            return Framing { fit, panes: [Some(both), None] };
        }
        let (middle, is_tall) = ((whole.center().to_vec2() / 2.0).round() * 2.0, whole.height() > whole.width() * 1.1);
        let rooms = match is_tall {
            true => [Rect { y1: middle.y, ..whole }, Rect { y0: middle.y, ..whole }],
            false => [Rect { x1: middle.x, ..whole }, Rect { x0: middle.x, ..whole }],
        };
        let pane = |room: Rect, spot: Spot| {
            let wide = Pane::new(room, (Fit::Cover, self.aspect), spot, 1.0).seen().width();
            Some(Pane::new(room, (Fit::Cover, self.aspect), spot, zoom * (wide / apart).clamp(1.0, CLOSEST_HALF)))
        };
        Framing { fit: Fit::Cover, panes: [pane(rooms[0], spot), pane(rooms[1], second)] }
    }

    /// Whether one face is over another, so that the only room for captions is between them.
    pub fn is_stacked(&self, frame: Frames) -> bool {
        self.framing(frame).panes[1].is_some_and(|pane| pane.room.y0 > 0.0)
    }

    fn runs(&self, slot: Slot) -> Vec<Range<Frames>> {
        let edges: Vec<Frames> = schedule::edges(slot, self.rate).chain([self.end]).collect();
        let layout = |frame: Frames| (self.framing(frame).fit, self.framing(frame).panes[1].is_some());
        let starts_run = |frame: &Frames| {
            let (before, near) = (*frame - Frames(1), 1..=i64::from(self.rate.frames(NEAR).0));
            edges.contains(frame)
                || !near.contains(&(self.place(*frame) - self.place(before)))
                || layout(*frame) != layout(before)
        };
        let last = slot.frames + slot.tail;
        let starts: Vec<Frames> = [Frames(0)].into_iter().chain((1..last.0).map(Frames).filter(starts_run)).collect();
        starts.iter().zip(starts.iter().skip(1).chain([&last])).map(|(from, until)| *from..*until).collect()
    }

    fn nodes(&self, run: Range<Frames>, footage: &Footage) -> Vec<Node> {
        let frames = || (run.start.0..run.end.0).map(Frames);
        let skip =
            |frame: Frames| (frame - run.start, Frames((self.place(frame) - self.place(frame - Frames(1)) - 1) as u32));
        let skips: Vec<_> = frames().skip(1).map(skip).filter(|(_, skipped)| skipped.0 > 0).collect();
        let (from, footage) = match run.start < self.end {
            true => (self.time(run.start), footage.clone()),
            false => {
                let end = self.time(self.end.max(Frames(1)) - Frames(1)) + self.rate.time(Frames(1));
                (end, footage.until(end))
            }
        };
        let content = |source| Content::Clip { source, footage: footage.clone(), from, skips: skips.clone() };
        let (framings, file): (Vec<_>, _) =
            (frames().map(|frame| self.framing(frame)).collect(), &self.clip.media.file);
        let behind = framings.first().map(|it| media::fitted(file, self.aspect, (it.fit, self.frame), 1.0, content).0);
        let mut nodes: Vec<Node> =
            behind.into_iter().flatten().map(|it| it.shifted(self.frame.to_vec2() / 2.0)).collect();
        for side in 0..2 {
            let panes: Vec<Pane> = framings.iter().filter_map(|framing| framing.panes[side]).collect();
            let (Some(first), Some(seen)) = (panes.first(), panes.iter().map(Pane::seen).reduce(|a, b| a.union(b)))
            else {
                continue;
            };
            // A decoder crops at even pixels. Were that left to it, each run would shift the picture a little.
            let steps = Size::new(f64::from(footage.width / 2), f64::from(footage.height / 2));
            let scaled = |rect: Rect, by: Size| {
                Rect::new(rect.x0 * by.width, rect.y0 * by.height, rect.x1 * by.width, rect.y1 * by.height)
            };
            let crop =
                scaled(scaled(seen, steps).inset(-1e-6).expand(), Size::new(1.0 / steps.width, 1.0 / steps.height));
            let rect = scaled(crop - kurbo::Vec2::new(0.5, 0.5), first.full);
            let pixels = rect.size() * panes.iter().map(|pane| pane.zoom).fold(1.0, f64::max);
            let pixels = picture::Size::nearest(pixels.width, pixels.height);
            let track =
                |value: fn(&Pane) -> f64| Track::sampled(run.start, &panes.iter().map(value).collect::<Vec<_>>());
            nodes.push(Node {
                x: track(|pane| (0.5 - pane.centre.x) * pane.full.width * pane.zoom),
                y: track(|pane| (0.5 - pane.centre.y) * pane.full.height * pane.zoom),
                scale: track(|pane| pane.zoom),
                window: (first.room.size() != self.frame).then(|| first.room.into()),
                ..Node::new(
                    first.room.center(),
                    content(Source { file: file.clone(), crop, rect, pixels, blur: None, mask: None }),
                )
            });
        }
        nodes.into_iter().map(|node| Node { from: run.start, until: Some(run.end), ..node }).collect()
    }

    /// Each part is as long as its frames, so sound and picture never drift apart.
    fn sound(&self, (stream, partner): (u32, Option<u32>), slot: Slot) -> Vec<Part> {
        let mut cuts: Vec<Frames> = self.takes.iter().map(|take| take.at).filter(|at| *at < self.end).collect();
        cuts.dedup();
        cuts.retain(|at| at.0 == 0 || self.place(*at) != self.place(*at - Frames(1)) + 1);
        let (rate, mut parts) = (self.rate, Vec::new());
        let mut silence = self.edit.silence.clone();
        silence.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        for (from, until) in cuts.iter().zip(cuts.iter().skip(1).chain([&self.end])) {
            let (start, at) = (self.time(*from), rate.samples(slot.start + *from));
            let end = start + rate.time(*until - *from) + if *until < self.end { CROSSFADE } else { Seconds(0.0) };
            let mut heard = start;
            for quiet in silence.iter().filter(|it| it.end > start && it.start < end).cloned().chain([end..end]) {
                let (at, length) = (at + (heard - start).samples(), (quiet.start - heard).samples());
                let opens = if at == rate.samples(slot.start) { rate.samples(slot.fade) } else { Samples(0) };
                let past = rate.samples(slot.start + slot.frames);
                let [fade_in, fade_out] =
                    [opens, (at + length).max(past) - past].map(|it| it.max(CROSSFADE.samples()).min(length));
                let (file, repair) = (self.clip.media.file.clone(), self.edit.repair);
                parts.push(Part { file, stream, partner, from: heard, at, length, fade_in, fade_out, repair });
                heard.0 = heard.0.max(quiet.end.0);
            }
        }
        parts.retain(|part| part.length > Samples(0));
        parts
    }
}

pub(super) fn draw(clip: &Clip, edit: &Edit, stage: &mut Stage) -> Checked<Vec<Node>> {
    let (footage, sound) = stage.library.clip(&clip.media)?;
    let footage = footage.treated(clip.key, &edit.hide);
    if edit.is_plain() {
        let nodes = media::footage((clip, &footage), stage)?;
        stage.sounds.iter_mut().for_each(|part| part.repair = edit.repair);
        return Ok(nodes);
    }
    let reel = Reel::new((clip, edit), stage.slot, stage)?;
    let sound = sound.filter(|_| !clip.mute).map(|stream| reel.sound((stream, footage.picture_partner()), stage.slot));
    stage.sounds.extend(sound.into_iter().flatten());
    Ok(reel.runs(stage.slot).into_iter().flat_map(|run| reel.nodes(run, &footage)).collect())
}

impl Track {
    /// From a value for each frame.
    fn sampled(first: Frames, values: &[f64]) -> Self {
        let is_still = |n: usize| {
            [n.saturating_sub(1), n + 1].iter().all(|near| values.get(*near).is_none_or(|it| *it == values[n]))
        };
        match (0..values.len()).filter(|n| !is_still(*n)).collect::<Vec<_>>() {
            moving if moving.is_empty() => Self::fixed(values[0]),
            moving => {
                Self(moving.into_iter().map(|n| (f64::from(first.0) + n as f64, values[n], Ease::Linear)).collect())
            }
        }
    }
}
