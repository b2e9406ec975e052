use crate::cast::{Character, Play};
use crate::composition::{Composition, Runtime};
use crate::diagram::{self, Diagram};
use crate::edit::{self, Edit};
use crate::fields::{Fields, Node};
use crate::finish::Finish;
use crate::preset::{Instance, Presets};
use crate::sound::SceneSounds;
use crate::transition::Transition;
use crate::voice::{Narration, Speaker, Voice};
use crate::{Color, Layer, Media, Pointer, Role, Seconds, Style};

#[derive(Clone, Debug)]
pub struct Scene {
    pub at: Pointer,
    pub kind: SceneKind,
    pub seconds: Option<Seconds>,
    /// How much its own keys give the viewer to read.
    pub letters: usize,
    pub transition: Transition,
    pub background: Option<Color>,
    /// A picture behind it all, darkened until text can be read on it.
    pub backdrop: Option<Media>,
    pub layers: Vec<Layer>,
    pub narration: Option<Narration>,
    /// Takes the place of the film's.
    pub voice: Option<Speaker>,
    /// Whether captions are drawn over it. The subtitle files have its words either way.
    pub is_captioned: bool,
    pub sounds: SceneSounds,
    /// The name of the chapter that starts here.
    pub chapter: Option<String>,
}

#[derive(Clone, Debug)]
pub enum SceneKind {
    /// Only the scene's own layers.
    Blank,
    Photo {
        media: Media,
        motion: Motion,
        fit: Fit,
        finish: Finish,
    },
    Clip(Clip, Finish, Box<Edit>),
    Composition {
        of: Composition,
        mute: bool,
    },
    Diagram(Diagram),
    Characters(Play),
    Preset(Instance),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub media: Media,
    pub from: Seconds,
    /// Where it stops. A scene that goes on holds the frame before.
    pub to: Option<Seconds>,
    pub fit: Option<Fit>,
    pub mute: bool,
    /// The colour that becomes see-through.
    pub key: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    ZoomIn,
    ZoomOut,
    PanLeft,
    PanRight,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Cover,
    Contain,
    /// Contained, over a blurred copy that covers the rest.
    Blur,
}

type Reader = fn(&mut Fields) -> Option<SceneKind>;

const KINDS: [(&str, Reader); 6] = [
    ("photo", |fields| {
        let media = fields.required("file", |node| node.media(Role::Image));
        let motion = fields.optional("motion", |node| node.choice(&MOTIONS)).unwrap_or(Motion::ZoomIn);
        let (fit, finish) = (fields.optional("fit", Fit::read).unwrap_or(Fit::Cover), Finish::read(fields));
        Some(SceneKind::Photo { media: media?, motion, fit, finish })
    }),
    ("clip", |fields| {
        let (clip, finish) = (Clip::read(fields, Role::Clip), Finish::read(fields));
        let edit = Edit::read(fields, clip.as_ref());
        Some(SceneKind::Clip(clip?, finish, edit.into()))
    }),
    ("blank", |_| Some(SceneKind::Blank)),
    (Runtime::Remotion.name(), |fields| composed(fields, Runtime::Remotion)),
    (Runtime::Hyperframes.name(), |fields| composed(fields, Runtime::Hyperframes)),
    (Runtime::Manim.name(), |fields| composed(fields, Runtime::Manim)),
];

fn composed(fields: &mut Fields, runtime: Runtime) -> Option<SceneKind> {
    let (of, mute) = (Composition::read(fields, runtime), fields.optional("mute", Node::flag).unwrap_or(false));
    Some(SceneKind::Composition { of: of?, mute })
}

/// The types of scene that no definition can replace.
pub(crate) fn fixed_types<'n>() -> impl Iterator<Item = &'n str> + Clone {
    KINDS.iter().map(|kind| kind.0).chain(diagram::KINDS.iter().map(|kind| kind.0)).chain([Play::TYPE])
}

const MOTIONS: [(&str, Motion); 5] = [
    ("zoom_in", Motion::ZoomIn),
    ("zoom_out", Motion::ZoomOut),
    ("pan_left", Motion::PanLeft),
    ("pan_right", Motion::PanRight),
    ("none", Motion::None),
];

impl SceneKind {
    fn read(fields: &mut Fields, presets: &Presets, cast: &[Character]) -> Option<Self> {
        match fields.kind(fixed_types().chain(presets.names()), true)? {
            Play::TYPE => Play::read(fields, cast, presets).map(Self::Characters),
            name => Self::named(name, fields, presets),
        }
    }

    /// What characters can present: a diagram, or a scene type of layers.
    pub(crate) fn read_card(fields: &mut Fields, presets: &Presets) -> Option<Self> {
        let name = fields.kind(diagram::KINDS.iter().map(|kind| kind.0).chain(presets.names()), true)?;
        Self::named(name, fields, presets)
    }

    fn named(name: &str, fields: &mut Fields, presets: &Presets) -> Option<Self> {
        match (KINDS.iter().find(|kind| kind.0 == name), diagram::KINDS.iter().find(|kind| kind.0 == name)) {
            (Some((_, read)), _) => read(fields),
            (_, Some((_, read))) => read(fields).map(Self::Diagram),
            _ => presets.instance(name, fields).map(Self::Preset),
        }
    }

    pub fn is_keyed(&self) -> bool {
        matches!(self, Self::Clip(Clip { key: Some(_), .. }, ..))
    }

    pub fn is_picture(&self) -> bool {
        matches!(self, Self::Photo { .. } | Self::Clip(..) | Self::Composition { .. })
    }
}

impl Scene {
    /// The keys that every scene has, which a scene type therefore cannot take for its own.
    pub(crate) const KEYS: [&str; 14] = [
        "type",
        "seconds",
        "transition",
        "background",
        "backdrop",
        "layers",
        "say",
        "narration",
        "voice",
        "captions",
        "sounds",
        "chapter",
        "when",
        "each",
    ];

    /// Tells one of its sentences from the same words in another voice.
    pub fn key_of(&self, sentence: &str) -> String {
        self.voice.as_ref().map_or_else(|| sentence.to_owned(), |voice| format!("{voice:?}\n{sentence}"))
    }

    pub(crate) fn read(
        node: Node,
        style: &Style,
        presets: &Presets,
        (voice, cast): (&Voice, &[Character]),
    ) -> Option<Self> {
        node.mapping(|fields| {
            let (kind, letters) = fields.counting(|fields| SceneKind::read(fields, presets, cast));
            let play = if let Some(SceneKind::Characters(play)) = &kind { Some(play) } else { None };
            let seconds = fields.optional("seconds", |node| match node.seconds()? {
                Seconds(0.0) => node.refuse("is zero; give the scene a length, or leave it out with `when`"),
                seconds => Some(seconds),
            });
            // The style's transition goes between scenes, and the first has none before it.
            // Characters play on from one line to the next.
            let is_cut = node.at.as_str().ends_with("/0") || play.is_some();
            let usual = if is_cut { Transition::default() } else { style.motion.transition };
            let narration = Narration::read(fields);
            let own = fields.optional("voice", |node| match narration {
                Some(Narration::Recorded { .. }) => node.refuse("has no effect on a recorded `narration`; remove it"),
                _ => voice.other(node),
            });
            Some(Self {
                at: node.at.clone(),
                seconds,
                letters,
                transition: fields.optional("transition", Transition::read).unwrap_or(usual),
                background: fields.optional("background", Node::solid_color),
                backdrop: fields.optional("backdrop", |node| match &kind {
                    Some(kind) if kind.is_picture() && !kind.is_keyed() => {
                        node.refuse("would be hidden by the scene's own picture; remove it")
                    }
                    _ => node.media(Role::Image),
                }),
                layers: fields.optional("layers", |node| Layer::read_all(node, presets)).unwrap_or_default(),
                narration,
                voice: own.or_else(|| play?.voice()).filter(|own| voice.speaker.as_ref() != Some(own)),
                is_captioned: fields.optional("captions", Node::flag).unwrap_or(true),
                sounds: SceneSounds::read(fields),
                chapter: fields.optional("chapter", crate::publish::one_line),
                kind: kind?,
            })
        })
    }
}

impl Fit {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        node.choice(&[("cover", Self::Cover), ("contain", Self::Contain), ("blur", Self::Blur)])
    }
}

impl Clip {
    pub(crate) fn read(fields: &mut Fields, role: Role) -> Option<Self> {
        let media = fields.required("file", |node| node.media(role));
        let from = fields.optional("from", Node::seconds).unwrap_or_default();
        let to = fields.optional("to", |node| edit::end_after(from, node));
        let fit = fields.optional("fit", Fit::read);
        let mute = fields.optional("mute", Node::flag).unwrap_or(false);
        let key = fields.optional("key", Node::solid_color);
        Some(Self { media: media?, from, to, fit, mute, key })
    }
}
