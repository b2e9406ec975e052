//! The keys of each type of layer.

use super::{Layer, Part, Surface};
use crate::diagram::values::{Written, comparable};
use crate::fields::{Fields, Node};
use crate::finish::Finish;
use crate::preset::{Instance, Presets};
use crate::style::Font;
use crate::{Clip, Figure, Fit, Media, Role, Seconds, Tint};

#[derive(Clone, Debug)]
pub enum LayerKind {
    Text(Text),
    Shape {
        form: Form,
        color: Option<Tint>,
        /// The colour at its foot, if it shades from one to another.
        to: Option<Tint>,
        surface: Surface,
    },
    /// An image has no use for the clip's `from` and `mute`.
    Picture {
        clip: Clip,
        role: Role,
        mask: Option<Form>,
        surface: Surface,
        finish: Finish,
    },
    Group(Group),
    Meter(Meter),
    /// Bars that follow a sound as it plays.
    Waveform {
        media: Media,
        from: Seconds,
        mute: bool,
        color: Option<Tint>,
    },
    Preset(Instance),
}

#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub font: Option<Font>,
    /// In pixels of a frame whose shorter side is 1080.
    pub size: Option<f32>,
    pub weight: Option<f32>,
    pub color: Option<Tint>,
    pub outline: Option<Tint>,
    pub align: Option<Align>,
    pub by: Option<Part>,
    /// Words of the text that take the accent colour.
    pub highlight: Option<String>,
    /// It counts up, if it is an amount.
    pub count: bool,
    pub struck: bool,
    /// Texts of one name all get the size of the one that had to shrink most.
    pub alike: Option<String>,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
    /// The side where the film's text starts.
    Start,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Rect,
    Ellipse,
    Icon(Icon),
    /// SVG path data, which is stretched over the layer's box.
    Path(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Check,
    Cross,
    Arrow,
    Up,
    Down,
    Star,
    Quote,
    Play,
    Info,
    Warning,
    Spark,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub flow: Flow,
    pub layers: Vec<Layer>,
    /// Both in pixels of a frame whose shorter side is 1080.
    pub gap: f32,
    pub padding: Option<f32>,
    /// Across the flow. `Some(None)` stretches.
    pub align: Option<Option<Align>>,
    pub justify: Justify,
    pub stagger: Stagger,
    /// It has the style's look for cards.
    pub card: bool,
    pub surface: Surface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Column,
    Row,
    /// With this many columns.
    Grid(usize),
    /// One over another.
    Stack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Justify {
    Start,
    Center,
    End,
    Between,
}

/// The time between one layer of a group and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stagger {
    Every(Seconds),
    /// They arrive through the first half of the scene.
    Spread,
}

#[derive(Clone, Debug)]
pub struct Meter {
    /// How full it gets. With none, it fills with the time for which it shows.
    pub share: Option<f32>,
    pub ring: bool,
    pub color: Option<Tint>,
}

type Reader = fn(&mut Fields, &Presets) -> Option<LayerKind>;

const KINDS: [(&str, Reader); 8] = [
    ("text", |fields, _| Text::read(fields).map(LayerKind::Text)),
    ("shape", |fields, _| {
        let form = fields.optional("shape", Form::read).unwrap_or(Form::Rect);
        let [color, to] = ["color", "to"].map(|key| fields.optional(key, Tint::read));
        let surface = Surface::read(fields);
        if surface.radius.is_some() && form != Form::Rect {
            return fields.node.child("radius", fields.node.value).refuse("is only for a `rect`; remove it");
        }
        Some(LayerKind::Shape { form, color, to, surface })
    }),
    ("image", |fields, _| {
        let (media, fit) = (fields.required("file", |node| node.media(Role::Image)), fields.optional("fit", Fit::read));
        picture(
            media.map(|media| Clip { media, from: Seconds(0.0), to: None, fit, mute: true, key: None }),
            Role::Image,
            fields,
        )
    }),
    ("clip", |fields, _| picture(Clip::read(fields, Role::Clip), Role::Clip, fields)),
    ("media", |fields, _| picture(Clip::read(fields, Role::Visual), Role::Visual, fields)),
    ("group", |fields, presets| Group::read(fields, presets).map(LayerKind::Group)),
    ("meter", |fields, _| Meter::read(fields).map(LayerKind::Meter)),
    ("waveform", |fields, _| {
        let media = fields.required("file", |node| node.media(Role::Sound));
        let from = fields.optional("from", Node::seconds).unwrap_or_default();
        let (mute, color) =
            (fields.optional("mute", Node::flag).unwrap_or(false), fields.optional("color", Tint::read));
        Some(LayerKind::Waveform { media: media?, from, mute, color })
    }),
];

pub(super) fn names<'n>() -> impl Iterator<Item = &'n str> + Clone {
    KINDS.iter().map(|kind| kind.0)
}

fn picture(clip: Option<Clip>, role: Role, fields: &mut Fields) -> Option<LayerKind> {
    let (mask, surface, finish) = (fields.optional("mask", Form::read), Surface::read(fields), Finish::read(fields));
    Some(LayerKind::Picture { clip: clip?, role, mask, surface, finish })
}

impl LayerKind {
    pub(super) fn read(name: &str, fields: &mut Fields, presets: &Presets) -> Option<Self> {
        match KINDS.iter().find(|kind| kind.0 == name) {
            Some((_, read)) => read(fields, presets),
            None => presets.instance(name, fields).map(Self::Preset),
        }
    }

    /// What the `file` of a layer of this type is for.
    pub(crate) fn role_of(name: &str) -> Option<Role> {
        let roles = [("image", Role::Image), ("clip", Role::Clip), ("media", Role::Visual), ("waveform", Role::Sound)];
        roles.into_iter().find(|role| role.0 == name).map(|role| role.1)
    }
}

const ALIGNS: [(&str, Align); 5] = [
    ("left", Align::Left),
    ("center", Align::Center),
    ("right", Align::Right),
    ("start", Align::Start),
    ("end", Align::End),
];

impl Text {
    fn read(fields: &mut Fields) -> Option<Self> {
        let fonts = [
            ("heading", Font::Heading),
            ("figure", Font::Figure),
            ("body", Font::Body),
            ("strong", Font::Strong),
            ("label", Font::Label),
            ("code", Font::Code),
        ];
        let text = fields.required("text", Node::words);
        Some(Self {
            font: fields.optional("font", |node| node.choice(&fonts)),
            size: fields.optional("size", |node| node.ratio(8.0..=2000.0)),
            weight: fields.optional("weight", |node| node.ratio(100.0..=900.0)),
            color: fields.optional("color", Tint::read),
            outline: fields.optional("outline", Tint::read),
            align: fields.optional("align", |node| node.choice(&ALIGNS)),
            by: fields.optional("by", Part::read),
            highlight: fields.optional("highlight", |node| match node.text()? {
                words if text.as_ref().is_none_or(|text| text.contains(&words)) => Some(words),
                words => node.refuse(format!("`{words}` is not in the text; copy the words from it")),
            }),
            count: fields.optional("count", Node::flag).unwrap_or(false),
            struck: fields.optional("struck", Node::flag).unwrap_or(false),
            alike: fields.optional("alike", Node::text),
            surface: Surface::with_background(fields),
            text: text?,
        })
    }
}

impl Form {
    fn read(node: &Node) -> Option<Self> {
        let icons = [
            ("check", Icon::Check),
            ("cross", Icon::Cross),
            ("arrow", Icon::Arrow),
            ("up", Icon::Up),
            ("down", Icon::Down),
            ("star", Icon::Star),
            ("quote", Icon::Quote),
            ("play", Icon::Play),
            ("info", Icon::Info),
            ("warning", Icon::Warning),
            ("spark", Icon::Spark),
        ];
        let plain = [("rect", Self::Rect), ("ellipse", Self::Ellipse)];
        let forms: Vec<_> = plain.into_iter().chain(icons.map(|(name, icon)| (name, Self::Icon(icon)))).collect();
        node.short_or(|node| node.choice(&forms), |fields| fields.required("path", Node::text).map(Self::Path))
    }
}

impl Group {
    fn read(fields: &mut Fields, presets: &Presets) -> Option<Self> {
        let flows = [("column", Flow::Column), ("row", Flow::Row), ("grid", Flow::Grid(2)), ("stack", Flow::Stack)];
        let flow = fields.optional("layout", |node| node.choice(&flows)).unwrap_or(Flow::Column);
        let columns = fields.optional("columns", |node| match node.number(1.0..=24.0)? {
            _ if !matches!(flow, Flow::Grid(_)) => node.refuse("is only for `layout: grid`; add that, or remove it"),
            columns => Some(Flow::Grid(columns.round() as usize)),
        });
        let pixels = |node: &Node| node.ratio(0.0..=1000.0);
        let justifies = [
            ("start", Justify::Start),
            ("center", Justify::Center),
            ("end", Justify::End),
            ("between", Justify::Between),
        ];
        let align = |node: &Node| node.keyword(&[("stretch", None)]).or_else(|| node.choice(&ALIGNS).map(Some));
        let stagger =
            |node: &Node| node.keyword(&[("spread", Stagger::Spread)]).or_else(|| node.seconds().map(Stagger::Every));
        Some(Self {
            flow: columns.unwrap_or(flow),
            gap: fields.optional("gap", pixels).unwrap_or(24.0),
            padding: fields.optional("padding", pixels),
            align: fields.optional("align", align),
            justify: fields.optional("justify", |node| node.choice(&justifies)).unwrap_or(Justify::Center),
            stagger: fields.optional("stagger", stagger).unwrap_or(Stagger::Every(Seconds(0.0))),
            card: fields.optional("card", Node::flag).unwrap_or(false),
            surface: Surface::with_background(fields),
            layers: fields.required("layers", |node| Layer::read_list(node, presets, flow == Flow::Stack))?,
        })
    }
}

impl Meter {
    fn read(fields: &mut Fields) -> Option<Self> {
        let figure = |node: &Node| node.parsed(|text| Figure::parse(text, None), "a number such as 72% or $1,200");
        let whole = fields.optional("of", |node| match figure(node)? {
            whole if whole.value() > 0.0 => Some(Written::new(whole, node)),
            _ => node.refuse("is not above zero; give the amount that counts as full"),
        });
        let share = fields.required("value", |node| {
            if node.keyword(&[("time", ())]).is_some() {
                return Some(None);
            }
            let part = figure(node)?;
            let figures = comparable([&Written::new(part, node)].into_iter().chain(&whole), node)?;
            let part = figures.first()?;
            match (part.value(), figures.get(1)) {
                (..0.0, _) => node.refuse(format!("`{}` is negative; use a bar_chart", part.text)),
                (value, Some(whole)) => Some(Some(value / whole.value())),
                (value, None) if part.unit() == "%" => Some(Some(value / 100.0)),
                _ => node.refuse(format!("`{}` is a part of what? Write a percentage, or add `of`", part.text)),
            }
        });
        Some(Self {
            ring: fields.optional("shape", |node| node.choice(&[("bar", false), ("ring", true)])).unwrap_or(false),
            color: fields.optional("color", Tint::read),
            share: share?.map(|share| share.min(1.0) as f32),
        })
    }
}
