//! Photos and clips, fitted to a box.

use kurbo::{Point, Rect, Size};
use reelmill_film::{Clip, Color, Ease, FileRef, Fit, Frames, Media, Motion, Problem, Role, Samples, Seconds};

use super::stage::Stage;
use super::{Checked, Library};
use crate::ffmpeg::Footage;
use crate::picture;
use crate::timeline::mix::Part;
use crate::timeline::{Content, Node, Source, Track};

/// A clip's stated length is rounded by its container, so a scene may ask for this much more.
pub(super) const OVERRUN: Seconds = Seconds(0.1);
const ZOOM: f64 = 1.15;
/// Long enough to stop a click at a cut, and too short to hear.
const EDGE: Seconds = Seconds(0.005);
/// A layer that is enlarged past this many pixels is scaled up from this size instead.
const MOST_PIXELS: f64 = 40e6;

/// What is left of a clip between its `from` and its `to`.
pub(super) fn remainder(clip: &Clip, library: &Library) -> Checked<Seconds> {
    let (media, length) = (&clip.media, library.clip(&clip.media)?.0.length);
    let whole = library.whole_length(media)?;
    if clip.to.is_some_and(|to| to > whole + OVERRUN) {
        return Err(past_the_end("to", length, media));
    }
    after(clip.from, clip.to.filter(|to| *to < length).unwrap_or(length), media)
}

pub(super) fn after(from: Seconds, length: Seconds, media: &Media) -> Checked<Seconds> {
    if from < length { Ok(length - from) } else { Err(past_the_end("from", length, media)) }
}

fn past_the_end(key: &str, length: Seconds, media: &Media) -> Problem {
    let next = if key == "from" { "start" } else { "stop" };
    let message = format!("is past the end of `{}`, which lasts {:.2} s; {next} earlier", media.name, length.0);
    Problem::new(&media.at.parent().unwrap_or_default().join(key), message)
}

pub(super) fn aspect(media: &Media, role: Role, library: &Library) -> Checked<f64> {
    if library.is_still(media, role)? { library.aspect(media) } else { Ok(library.clip(media)?.0.aspect) }
}

/// The largest box of the shape `aspect` inside `room`.
pub(super) fn contained(aspect: f64, room: Size) -> Size {
    let width = room.width.min(room.height * aspect);
    Size::new(width, width / aspect)
}

/// A picture of the shape `aspect` over all of `room`, shown at up to `enlarged` times that size.
fn covering(file: &FileRef, aspect: f64, room: Size, enlarged: f64) -> Source {
    let used = contained(room.width / room.height, Size::new(aspect, 1.0));
    let crop = Rect::from_center_size((0.5, 0.5), ((used.width / aspect).min(1.0), used.height.min(1.0)));
    let pixels = room * enlarged.min((MOST_PIXELS / room.area()).sqrt());
    let pixels = picture::Size::nearest(pixels.width, pixels.height);
    Source { file: file.clone(), crop, rect: Rect::from_center_size(Point::ZERO, room), pixels, blur: None, mask: None }
}

/// Whole, even pixels, so that a picture at rest is not resampled.
pub(super) fn snapped(size: Size) -> Size {
    picture::Size::nearest(size.width, size.height).rect().size()
}

/// What lies behind the picture, and the picture, each around the origin.
pub(super) fn fitted(
    file: &FileRef,
    aspect: f64,
    (fit, room): (Fit, Size),
    enlarged: f64,
    content: impl Fn(Source) -> Content,
) -> (Vec<Node>, Node) {
    let room = snapped(room);
    let shown = if fit == Fit::Cover { room } else { snapped(contained(aspect, room)) };
    let mut behind = Vec::new();
    if fit == Fit::Blur && shown != room {
        let small = covering(file, aspect, room, 160.0 / room.max_side());
        let shade = Content::Rect { seed: None, rect: small.rect, radius: 0.0, color: Color::BLACK.with_alpha(0.3) };
        behind.extend(
            [content(Source { blur: Some(4.0), ..small }), shade].map(|content| Node::new(Point::ZERO, content)),
        );
    }
    (behind, Node::new(Point::ZERO, content(covering(file, aspect, shown, enlarged))))
}

fn centred((mut behind, front): (Vec<Node>, Node), stage: &Stage) -> Vec<Node> {
    behind.push(front);
    behind.into_iter().map(|node| Node { origin: stage.frame.center(), ..node }).collect()
}

pub(super) fn photo(media: &Media, motion: Motion, fit: Fit, stage: &Stage) -> Checked<Vec<Node>> {
    let (aspect, frame) = (stage.library.aspect(media)?, stage.frame.size());
    let span = (0.0, f64::from((stage.slot.frames + stage.slot.tail).0 - 1));
    let covers = fit == Fit::Cover;
    let pans = matches!(motion, Motion::PanLeft | Motion::PanRight);
    let room = if covers && pans { Size::new(frame.width * ZOOM, frame.height) } else { frame };
    let enlarged = if covers && matches!(motion, Motion::ZoomIn | Motion::ZoomOut) { ZOOM } else { 1.0 };
    let (behind, mut front) = fitted(&media.file, aspect, (fit, room), enlarged, Content::Image);
    // A contained photo moves within the frame, so that none of it is ever lost.
    let (far, near) = if covers { (1.0, ZOOM) } else { (1.0 / ZOOM, 1.0) };
    let reach = if covers { snapped(room).width - frame.width } else { frame.width * (1.0 - far) } / 2.0;
    match motion {
        Motion::ZoomIn => front.scale = Track::between(span, far, near, Ease::Linear),
        Motion::ZoomOut => front.scale = Track::between(span, near, far, Ease::Linear),
        Motion::PanLeft => {
            (front.x, front.scale) = (Track::between(span, -reach, reach, Ease::Linear), Track::fixed(far))
        }
        Motion::PanRight => {
            (front.x, front.scale) = (Track::between(span, reach, -reach, Ease::Linear), Track::fixed(far))
        }
        Motion::None => {}
    }
    Ok(centred((behind, front), stage))
}

pub(super) fn footage(clip: (&Clip, &Footage), stage: &mut Stage) -> Checked<Vec<Node>> {
    let placing = (clip.0.fit.unwrap_or(Fit::Cover), stage.frame.size());
    Ok(centred(playing(clip, placing, 1.0, (Frames(0), None), stage)?, stage))
}

/// A clip that starts at the scene's frame `from`. Its sound joins the scene's.
pub(super) fn playing(
    (clip, footage): (&Clip, &Footage),
    placing: (Fit, Size),
    enlarged: f64,
    (from, until): (Frames, Option<Frames>),
    stage: &mut Stage,
) -> Checked<(Vec<Node>, Node)> {
    let (sound, left) = (stage.library.clip(&clip.media)?.1, remainder(clip, stage.library)?);
    if let Some(stream) = sound.filter(|_| !clip.mute) {
        sounding(&clip.media, (stream, footage.picture_partner()), (clip.from, left), (from, until), stage);
    }
    let footage = clip.to.map_or_else(|| footage.clone(), |to| footage.until(to));
    let content = |source| Content::Clip { source, footage: footage.clone(), from: clip.from, skips: Vec::new() };
    let (mut behind, mut front) = fitted(&clip.media.file, footage.aspect, placing, enlarged, content);
    behind.iter_mut().chain([&mut front]).for_each(|node| node.from = from);
    Ok((behind, front))
}

/// Adds to the scene's sound that of a file which has `left` to play after `skipped`.
pub(super) fn sounding(
    media: &Media,
    (stream, partner): (u32, Option<u32>),
    (skipped, left): (Seconds, Seconds),
    (from, until): (Frames, Option<Frames>),
    stage: &mut Stage,
) {
    let (slot, rate) = (stage.slot, stage.format.rate);
    let end = until.unwrap_or(slot.frames + slot.tail).min(slot.frames + slot.tail).max(from);
    let at = rate.samples(slot.start + from);
    let length = (rate.samples(slot.start + end) - at).min(left.samples());
    let fade = |frames: Frames| rate.samples(frames).max(EDGE.samples()).min(length);
    let past_scene = (at + length).max(rate.samples(slot.start + slot.frames)) - rate.samples(slot.start + slot.frames);
    let (fade_in, fade_out) = (fade(slot.fade.max(from) - from), fade(Frames(0)).max(past_scene));
    let part = Part {
        file: media.file.clone(),
        stream,
        partner,
        from: skipped,
        at,
        length,
        fade_in,
        fade_out,
        repair: Default::default(),
    };
    stage.sounds.extend((length > Samples(0)).then_some(part));
}
