//! How a layer arrives, moves and leaves.

use serde::{Deserialize, Serialize};

use crate::Seconds;
use crate::fields::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entrance {
    None,
    Fade,
    Rise,
    /// In from the side where text starts.
    Slide,
    Pop,
    /// Settles from a little too large.
    Zoom,
    /// Up from behind an edge.
    Reveal,
    Wipe,
    WipeDown,
    /// Appears at once. By letter, that is typing.
    Type,
}

/// An entrance, or the one that the style has for such things.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Own(Entrance),
    Heading,
    Item,
}

/// The pieces of a text that arrive one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Line,
    Word,
    Letter,
}

/// The values that a layer has reached by a time, counted from the start of its scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    pub at: Seconds,
    pub x: Option<f32>,
    pub y: Option<f32>,
    pub scale: Option<f32>,
    pub rotation: Option<f32>,
    pub opacity: Option<f32>,
    pub ease: Ease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
    /// Gentler than `InOut`, as a limb moves.
    Sway,
    /// Overshoots and settles.
    Spring,
    /// Jumps on arrival.
    Hold,
}

const EASES: [(&str, Ease); 6] = [
    ("linear", Ease::Linear),
    ("ease_in", Ease::In),
    ("ease_out", Ease::Out),
    ("ease_in_out", Ease::InOut),
    ("spring", Ease::Spring),
    ("hold", Ease::Hold),
];

const ENTRANCES: [(&str, Entrance); 10] = [
    ("none", Entrance::None),
    ("fade", Entrance::Fade),
    ("rise", Entrance::Rise),
    ("slide", Entrance::Slide),
    ("pop", Entrance::Pop),
    ("zoom", Entrance::Zoom),
    ("reveal", Entrance::Reveal),
    ("wipe", Entrance::Wipe),
    ("wipe_down", Entrance::WipeDown),
    ("type", Entrance::Type),
];

impl Ease {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        node.choice(&EASES)
    }
}

impl Entrance {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        node.choice(&ENTRANCES)
    }
}

impl Arrival {
    pub(super) fn read(node: &Node) -> Option<Self> {
        node.keyword(&[("heading", Self::Heading), ("item", Self::Item)])
            .or_else(|| Entrance::read(node).map(Self::Own))
    }
}

impl Part {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        node.choice(&[("whole", Self::Whole), ("line", Self::Line), ("word", Self::Word), ("letter", Self::Letter)])
    }
}

pub(super) fn place(node: &Node) -> Option<f32> {
    node.ratio(-2.0..=3.0)
}

pub(super) fn opacity(node: &Node) -> Option<f32> {
    node.ratio(0.0..=1.0)
}

pub(super) fn scale(node: &Node) -> Option<f32> {
    node.ratio(0.0..=20.0)
}

pub(super) fn rotation(node: &Node) -> Option<f32> {
    node.ratio(-36_000.0..=36_000.0)
}

impl Keyframe {
    pub(super) fn read_all(node: &Node) -> Option<Vec<Self>> {
        let mut latest = Seconds(0.0);
        node.list(10_000, |node| {
            node.mapping(|fields| {
                let at = fields.required("at", |node| match node.seconds()? {
                    at if at < latest => node.refuse("is earlier than the keyframe before it; put them in order"),
                    at => Some(at),
                });
                latest = at.unwrap_or(latest);
                Some(Self {
                    x: fields.optional("x", place),
                    y: fields.optional("y", place),
                    scale: fields.optional("scale", scale),
                    rotation: fields.optional("rotation", rotation),
                    opacity: fields.optional("opacity", opacity),
                    ease: fields.optional("ease", Ease::read).unwrap_or(Ease::InOut),
                    at: at?,
                })
            })
        })
    }
}
