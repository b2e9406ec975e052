use crate::fields::Node;
use crate::style::Font;
use crate::{Media, Pointer, Role, Seconds};

#[derive(Clone, Debug, PartialEq)]
pub struct Captions {
    pub at: Pointer,
    /// Without a file, they follow the narration.
    pub media: Option<Media>,
    /// The time in that file at which the film starts.
    pub from: Option<Seconds>,
    /// `None` keeps them out of the picture.
    pub mode: Option<CaptionMode>,
    /// These take the place of the style's.
    pub look: Option<Look>,
    pub position: Option<Position>,
}

/// How much is shown at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptionMode {
    Words,
    Lines,
}

/// How the spoken word is told from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Highlight,
    Pop,
    Boxed,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Top,
    Center,
    Bottom,
}

/// What keeps captions legible, whatever lies behind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backing {
    Outline,
    /// A see-through black plate.
    Shade,
    /// A plate in the darker of the style's text and background colours.
    Dark,
    /// A plate in the lighter of them.
    Light,
}

/// How a style shows captions.
#[derive(Clone, Debug, PartialEq)]
pub struct CaptionStyle {
    /// That of `words`. Lines are plain unless the film asks otherwise.
    pub look: Look,
    pub position: Position,
    pub backing: Backing,
    pub font: Font,
    pub scale: f32,
    pub capitals: bool,
}

impl Default for CaptionStyle {
    fn default() -> Self {
        let (look, position, backing) = (Look::Highlight, Position::Bottom, Backing::Outline);
        Self { look, position, backing, font: Font::Figure, scale: 1.0, capitals: false }
    }
}

const MODES: [(&str, Option<CaptionMode>); 3] =
    [("words", Some(CaptionMode::Words)), ("lines", Some(CaptionMode::Lines)), ("none", None)];
const LOOKS: [(&str, Look); 4] =
    [("highlight", Look::Highlight), ("pop", Look::Pop), ("boxed", Look::Boxed), ("plain", Look::Plain)];
const POSITIONS: [(&str, Position); 3] =
    [("top", Position::Top), ("center", Position::Center), ("bottom", Position::Bottom)];
const BACKINGS: [(&str, Backing); 4] =
    [("outline", Backing::Outline), ("shade", Backing::Shade), ("dark", Backing::Dark), ("light", Backing::Light)];

impl CaptionStyle {
    pub(crate) fn read(node: &Node, base: &Self) -> Option<Self> {
        let fonts =
            [("heading", Font::Heading), ("figure", Font::Figure), ("strong", Font::Strong), ("label", Font::Label)];
        node.mapping(|fields| {
            Some(Self {
                look: fields.optional("look", |node| node.choice(&LOOKS)).unwrap_or(base.look),
                position: fields.optional("position", |node| node.choice(&POSITIONS)).unwrap_or(base.position),
                backing: fields.optional("backing", |node| node.choice(&BACKINGS)).unwrap_or(base.backing),
                font: fields.optional("font", |node| node.choice(&fonts)).unwrap_or(base.font),
                scale: fields.optional("scale", |node| node.ratio(0.5..=1.5)).unwrap_or(base.scale),
                capitals: fields.optional("capitals", Node::flag).unwrap_or(base.capitals),
            })
        })
    }
}

impl Captions {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        let short = |media, mode| Self { at: node.at.clone(), media, from: None, mode, look: None, position: None };
        node.short_or(
            |node| match node.keyword(&MODES) {
                Some(mode) => mode.map(|mode| short(None, Some(mode))),
                None => Some(short(Some(node.media(Role::Subtitles)?), Some(CaptionMode::Lines))),
            },
            |fields| {
                let media = fields.optional("file", |node| node.media(Role::Subtitles));
                let from = fields.optional("from", |from| match node.value.get("file") {
                    None if node.findings.survey.is_none() => {
                        from.refuse("is a time in `file`; add that, or remove it")
                    }
                    _ => from.seconds(),
                });
                let mode = fields.optional("mode", |node| node.choice(&MODES));
                let look = fields.optional("look", |node| node.choice(&LOOKS));
                let position = fields.optional("position", |node| node.choice(&POSITIONS));
                let is_plain = look.map_or(media.is_some(), |look| look == Look::Plain);
                let mode = mode.unwrap_or(Some(if is_plain { CaptionMode::Lines } else { CaptionMode::Words }));
                // A file that could not be read has been reported, and the narration is no stand-in for it.
                let named =
                    node.value.get("file").is_some_and(|file| file.as_str().is_none_or(|it| !it.trim().is_empty()));
                (media.is_some() || !named).then(|| Self { from, look, position, ..short(media, mode) })
            },
        )
    }
}
