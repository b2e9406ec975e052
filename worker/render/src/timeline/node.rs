use kurbo::{Affine, BezPath, Point, Rect, Vec2};
use reelmill_film::finish::Grade;
use reelmill_film::{Color, FileRef, Frames, Seconds};
use serde::{Deserialize, Serialize};

use super::Track;
use crate::ffmpeg::Footage;
use crate::picture::Size;
use crate::text::Typeface;

/// Something on screen and how it moves. It scales and turns about its origin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Node {
    pub content: Content,
    pub origin: Point,
    #[serde(skip_serializing_if = "is_default")]
    pub from: Frames,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<Frames>,
    /// `x` and `y` are offsets from the origin.
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub x: Track,
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub y: Track,
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub scale: Track,
    /// Degrees, clockwise.
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub rotation: Track,
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub opacity: Track,
    /// What this drives is up to the content.
    #[serde(skip_serializing_if = "Track::is_empty")]
    pub progress: Track,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    /// For an image or a clip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colouring: Option<Box<Colouring>>,
    /// A mirrored layout moves it, and leaves its inside as it is.
    #[serde(skip)]
    pub upright: bool,
}

/// Nothing of a node shows outside this box, which is measured as the node's origin is and does not move with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Window {
    pub rect: Rect,
    /// The box when the track is at 0. At 1 it is `rect`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening: Option<(Rect, Track)>,
}

impl From<Rect> for Window {
    fn from(rect: Rect) -> Self {
        Self { rect, opening: None }
    }
}

impl Window {
    pub fn at(&self, frame: f64) -> Rect {
        self.opening.as_ref().map_or(self.rect, |(shut, track)| between(*shut, self.rect, track.at(frame, 1.0)))
    }
}

pub(crate) fn between(from: Rect, to: Rect, share: f64) -> Rect {
    let far = Point::new(from.x1, from.y1).lerp(Point::new(to.x1, to.y1), share);
    Rect::from_points(from.origin().lerp(to.origin(), share), far)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Paint {
    Solid(Color),
    Linear { from: Point, to: Point, colors: [Color; 2] },
    Radial { centre: Point, radius: f64, colors: [Color; 2] },
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Content {
    /// Opacity applies to each child, not to the group as one picture.
    Group(Vec<Node>),
    /// Progress numbers the word that is drawn in the highlight colour, if there is one.
    Text {
        lettering: Lettering,
        highlight: Option<Color>,
    },
    /// Progress, from 0 to 1, turns the pages.
    Pages(Vec<Lettering>),
    /// Progress takes it from `seed` to `rect`.
    Rect {
        seed: Option<Rect>,
        rect: Rect,
        radius: f64,
        color: Color,
    },
    Ellipse {
        radii: Vec2,
        color: Color,
    },
    /// Part of a ring, in turns clockwise from the top. Progress is the turn up to which it shows.
    Arc {
        inner: f64,
        outer: f64,
        start: f64,
        end: f64,
        color: Color,
    },
    /// Filled, or with a `stroke` drawn as a line of that width with round ends. Progress is the share of the line's
    /// length that shows.
    Path {
        path: BezPath,
        paint: Paint,
        stroke: Option<f64>,
    },
    /// A rounded rectangle, blurred. `blur` is the standard deviation.
    Shadow {
        rect: Rect,
        radius: f64,
        blur: f64,
        color: Color,
    },
    /// Bars in `rect` that follow a sound. `from` is the time in the file at the node's first frame.
    Waveform {
        file: FileRef,
        stream: u32,
        from: Seconds,
        rect: Rect,
        color: Color,
    },
    Image(Source),
    /// `from` is the time in the clip at the node's first frame.
    Clip {
        source: Source,
        footage: Footage,
        from: Seconds,
        /// Cuts: a frame counted from that one, and how many of the clip's are passed over before it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        skips: Vec<(Frames, Frames)>,
    },
}

impl Content {
    pub fn source(&self) -> Option<&Source> {
        match self {
            Self::Image(source) | Self::Clip { source, .. } => Some(source),
            _ => None,
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Group(Vec::new())
    }
}

/// The part of a photo or clip that is used, and the box around the origin that it fills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Source {
    pub file: FileRef,
    /// In shares of the upright picture.
    pub crop: Rect,
    pub rect: Rect,
    /// The most pixels that it ever covers.
    pub pixels: Size,
    /// The standard deviation, in those pixels.
    pub blur: Option<f32>,
    /// Only what lies inside this outline shows. It is measured as `rect` is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask: Option<BezPath>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Colouring {
    pub lut: Option<FileRef>,
    pub grade: Grade,
}

/// Shaped text, around the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lettering {
    pub runs: Vec<Run>,
    pub color: Color,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
    /// Holds all its ink, outline included.
    pub bounds: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub color: Color,
    pub width: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub face: Typeface,
    /// Takes the place of the lettering's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    pub size: f32,
    /// A variable font's position on its axes.
    pub axes: Vec<i16>,
    pub word: u32,
    pub glyphs: Vec<Glyph>,
}

/// An id and a position in [`Glyph::STEPS`] of a pixel. Whole numbers keep keys short and stable.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glyph(pub u32, pub i32, pub i32);

impl Glyph {
    pub const STEPS: f32 = 32.0;
}

impl Node {
    pub fn new(origin: impl Into<Point>, content: Content) -> Self {
        Self { origin: origin.into(), content, ..Self::default() }
    }

    pub fn shows_at(&self, frame: Frames) -> bool {
        frame >= self.from && self.until.is_none_or(|until| frame < until)
    }

    pub fn transform(&self, frame: f64) -> Affine {
        let offset = Vec2::new(self.x.at(frame, 0.0), self.y.at(frame, 0.0));
        Affine::translate(self.origin.to_vec2() + offset)
            * Affine::rotate(self.rotation.at(frame, 0.0).to_radians())
            * Affine::scale(self.scale.at(frame, 1.0).max(0.0))
    }

    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        let tracks = [&self.x, &self.y, &self.scale, &self.rotation, &self.opacity, &self.progress];
        let opening = self.window.iter().flat_map(|window| &window.opening).map(|(_, track)| track);
        tracks.into_iter().chain(opening)
    }

    /// The frame from which its own tracks no longer change.
    pub fn rests_from(&self) -> f64 {
        self.tracks().map(Track::rests_from).fold(0.0, f64::max)
    }
}
