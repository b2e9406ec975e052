//! What a clip scene does to its recording. Every time is one in the file, so a new cut moves nothing else.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::fields::{Fields, Node};
use crate::{Clip, Color, Ease, Fit, Media, Pointer, Role, Seconds, limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    /// With none, all from the clip's `from` to its `to`.
    pub keep: Vec<Stretch>,
    /// In order of time.
    pub camera: Vec<View>,
    pub hide: Vec<Hidden>,
    pub silence: Vec<Range<Seconds>>,
    pub transcript: Option<Media>,
    pub repair: Repair,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub at: Pointer,
    pub span: Range<Seconds>,
    /// Over the camera's own.
    pub zoom: f64,
}

/// A place in a picture, in shares from its top left.
pub type Spot = [f64; 2];

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub at: Seconds,
    /// What is kept in the middle, as far as the picture's edges allow.
    pub spot: Spot,
    /// Another, which gets half of a frame that cannot hold both.
    pub second: Option<Spot>,
    pub zoom: f64,
    pub fit: Option<Fit>,
    /// The way here from the view before. With none, it is a part of one smooth move through several views.
    pub ease: Option<Ease>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hidden {
    /// Left, top, width and height, in shares of the picture.
    pub area: [f64; 4],
    pub from: Seconds,
    pub to: Option<Seconds>,
    pub color: Color,
}

/// Of a recorded voice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub denoise: bool,
    pub level: bool,
}

fn share(node: &Node) -> Option<f64> {
    node.number(0.0..=1.0)
}

fn zoom(fields: &mut Fields) -> f64 {
    fields.optional("zoom", |node| node.number(1.0..=8.0)).unwrap_or(1.0)
}

fn spot(fields: &mut Fields) -> Spot {
    ["x", "y"].map(|key| fields.optional(key, share).unwrap_or(0.5))
}

pub(crate) fn end_after(from: Seconds, node: &Node) -> Option<Seconds> {
    match node.seconds()? {
        to if to <= from => node.refuse("is not after `from`; give a later time in the file"),
        to => Some(to),
    }
}

fn span(fields: &mut Fields) -> Option<Range<Seconds>> {
    let from = fields.required("from", Node::seconds);
    let to = fields.required("to", |node| end_after(from.unwrap_or_default(), node));
    Some(from?..to?)
}

/// An entry for each mapping of the list under `key`.
fn entries<T>(fields: &mut Fields, key: &'static str, mut read: impl FnMut(&mut Fields) -> Option<T>) -> Vec<T> {
    fields.optional(key, |node| node.list(limits::EDITS, |node| node.mapping(&mut read))).unwrap_or_default()
}

impl Edit {
    pub(crate) fn read(fields: &mut Fields, clip: Option<&Clip>) -> Self {
        let mut latest = Seconds(0.0);
        let edit = Self {
            keep: entries(fields, "keep", |fields| {
                let (span, zoom) = (span(fields), zoom(fields));
                Some(Stretch { at: fields.node.at.clone(), span: span?, zoom })
            }),
            camera: entries(fields, "camera", |fields| View::read(fields, &mut latest)),
            hide: entries(fields, "hide", Hidden::read),
            silence: entries(fields, "silence", span),
            transcript: fields.optional("transcript", |node| node.media(Role::Subtitles)),
            repair: {
                let [denoise, level] = ["denoise", "level"].map(|key| fields.optional(key, Node::flag) == Some(true));
                Repair { denoise, level }
            },
        };
        let refuse = |key: &str, message: &str| fields.node.child(key, fields.node.value).refuse::<()>(message);
        if !edit.keep.is_empty() && clip.is_some_and(|clip| clip.from.0 > 0.0 || clip.to.is_some()) {
            refuse("keep", "takes the place of `from` and `to`; remove those");
        }
        if clip.is_some_and(|clip| clip.mute) && (edit.repair != Repair::default() || !edit.silence.is_empty()) {
            refuse("mute", "leaves no sound for `denoise`, `level` or `silence`; remove one or the other");
        }
        edit
    }

    /// Whether the clip plays straight through, in the middle of the frame and with all its sound.
    pub fn is_plain(&self) -> bool {
        self.keep.is_empty() && self.camera.is_empty() && self.silence.is_empty()
    }
}

impl View {
    fn read(fields: &mut Fields, latest: &mut Seconds) -> Option<Self> {
        let at = fields.required("at", |node| match node.seconds()? {
            at if at < *latest => node.refuse("is earlier than the view before it; put them in order"),
            at => Some(at),
        });
        *latest = at.unwrap_or(*latest);
        Some(Self {
            spot: spot(fields),
            second: fields.optional("second", |node| node.mapping(|fields| Some(spot(fields)))),
            zoom: zoom(fields),
            fit: fields.optional("fit", Fit::read),
            ease: fields
                .optional("ease", |node| node.keyword(&[("smooth", None)]).or_else(|| Ease::read(node).map(Some)))
                .unwrap_or(Some(Ease::Hold)),
            at: at?,
        })
    }
}

impl Hidden {
    fn read(fields: &mut Fields) -> Option<Self> {
        let [left, top] = ["left", "top"].map(|key| fields.required(key, |node| node.number(0.0..=0.999)));
        let [width, height] = ["width", "height"].map(|key| fields.required(key, |node| node.number(0.001..=1.0)));
        let from = fields.optional("from", Node::seconds).unwrap_or_default();
        let to = fields.optional("to", |node| end_after(from, node));
        let color = fields.optional("color", Node::solid_color).unwrap_or(Color::rgb(0x2B2F3A));
        Some(Self { area: [left?, top?, width?, height?], from, to, color })
    }
}
