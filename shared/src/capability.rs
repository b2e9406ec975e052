//! The kinds of work that several providers can do. Each has one input and one output, whoever does it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{FileRef, suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    Language,
    Speech,
    Transcription,
    Image,
    Video,
    Presenter,
    LipSync,
    Music,
    SoundEffect,
    StockImage,
    StockVideo,
    StockSound,
    Upscale,
    RemoveBackground,
    RestoreFace,
}

/// Keys of any input that steer the choice of provider. They are taken out before the tool is called.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Steering {
    /// The tool or the provider to use.
    pub provider: Option<String>,
    /// What is wanted, in a few words, such as "storybook style, same character throughout".
    pub brief: String,
    /// Features that the provider must support.
    pub needs: Vec<String>,
}

impl Steering {
    pub const KEYS: [&str; 3] = ["provider", "brief", "needs"];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Aspect {
    #[default]
    #[serde(rename = "16:9")]
    Wide,
    #[serde(rename = "9:16")]
    Tall,
    #[serde(rename = "1:1")]
    Square,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Prompt {
    pub prompt: String,
    pub system: Option<String>,
    /// A JSON Schema that the reply must fit.
    pub schema: Option<Value>,
    #[serde(default = "usual_tokens")]
    pub max_tokens: u32,
}

pub(crate) fn usual_tokens() -> u32 {
    4000
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub text: String,
    /// With a `schema`, the reply as a value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub json: Option<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Script {
    pub text: String,
    /// The provider's own name or id for it.
    pub voice: Option<String>,
    pub speed: Option<f64>,
    /// Such as en-US.
    pub language: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TimedWord {
    pub text: String,
    /// In seconds.
    pub start: f64,
    pub end: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Speech {
    /// Sound in any format that ffmpeg reads.
    pub file: Value,
    /// Empty if the provider gives no times.
    #[serde(default)]
    pub words: Vec<TimedWord>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recording {
    #[schemars(with = "Value")]
    pub file: FileRef,
    /// Its length, which the price depends on.
    pub seconds: f64,
    pub language: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Transcript {
    pub text: String,
    pub words: Vec<TimedWord>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    pub prompt: String,
    #[serde(default)]
    pub aspect: Aspect,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub prompt: String,
    #[serde(default)]
    pub aspect: Aspect,
    /// The least that it must last.
    pub seconds: f64,
    /// Its first frame.
    #[schemars(with = "Option<Value>")]
    pub image: Option<FileRef>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Presentation {
    #[schemars(with = "Value")]
    pub audio: FileRef,
    /// The length of the audio.
    pub seconds: f64,
    /// A portrait to bring to life.
    #[schemars(with = "Option<Value>")]
    pub image: Option<FileRef>,
    /// The provider's id for a presenter of its own.
    pub avatar: Option<String>,
    #[serde(default)]
    pub aspect: Aspect,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dubbing {
    #[schemars(with = "Value")]
    pub video: FileRef,
    #[schemars(with = "Value")]
    pub audio: FileRef,
    /// The length of the audio.
    pub seconds: f64,
}

/// One of `image` and `video`. The result is of the same kind.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retouch {
    #[schemars(with = "Option<Value>")]
    pub image: Option<FileRef>,
    #[schemars(with = "Option<Value>")]
    pub video: Option<FileRef>,
    /// The length of the video.
    pub seconds: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sound {
    pub prompt: String,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    pub query: String,
    #[serde(default)]
    pub aspect: Aspect,
    /// The least that a clip or a sound must last.
    pub seconds: Option<f64>,
    /// The `source` of each asset that is not wanted.
    #[serde(default)]
    pub avoid: Vec<String>,
    /// How many good hits to pass over.
    #[serde(default)]
    pub skip: u32,
    /// List up to this many hits, and download none.
    pub candidates: Option<u32>,
    /// The `source` of listed hits. The first that can be used is downloaded, and if none can there is no file.
    #[serde(default)]
    pub take: Vec<String>,
}

/// An [`Asset`], or with a null `file` what was asked for in its place.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    pub file: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    /// The one to ask for it.
    pub tool: String,
    /// What it shows.
    pub description: String,
    pub credit: Credit,
    /// If the library states it.
    pub seconds: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Asset {
    pub file: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Credit {
    pub provider: String,
    pub title: String,
    pub author: String,
    /// The page where it was found, which also tells one asset from another.
    pub source: String,
    pub licence: String,
    pub licence_url: String,
}

impl Credit {
    /// What strangers wrote stays on its one line.
    pub fn line(&self) -> String {
        let Self { provider, title, author, source, licence, licence_url } = self;
        let parts = [("", title), ("by ", author), ("from ", provider), ("", source), ("", licence), ("", licence_url)];
        let given = parts.into_iter().filter(|(_, text)| !text.trim().is_empty());
        let parts: Vec<String> = given.map(|(lead, text)| format!("{lead}{:.800}", text.trim())).collect();
        parts.join(", ").replace(char::is_control, " ")
    }
}

/// Calls `$with` on the input and the output type of a capability.
macro_rules! typed {
    ($capability:expr, $with:ident $(, $argument:expr)*) => {
        match $capability {
            Self::Language => $with::<Prompt, Reply>($($argument),*),
            Self::Speech => $with::<Script, Speech>($($argument),*),
            Self::Transcription => $with::<Recording, Transcript>($($argument),*),
            Self::Image => $with::<Picture, Asset>($($argument),*),
            Self::Video => $with::<Shot, Asset>($($argument),*),
            Self::Presenter => $with::<Presentation, Asset>($($argument),*),
            Self::LipSync => $with::<Dubbing, Asset>($($argument),*),
            Self::Upscale | Self::RemoveBackground | Self::RestoreFace => $with::<Retouch, Asset>($($argument),*),
            Self::Music | Self::SoundEffect => $with::<Sound, Asset>($($argument),*),
            Self::StockImage | Self::StockVideo | Self::StockSound => $with::<Search, Found>($($argument),*),
        }
    };
}

fn schemas<I: JsonSchema, O: JsonSchema>() -> Value {
    json!({ "input": schemars::schema_for!(I), "output": schemars::schema_for!(O) })
}

fn check<I: serde::de::DeserializeOwned, O: serde::de::DeserializeOwned>(
    value: &Value,
    is_input: bool,
) -> Result<(), String> {
    let checked = match is_input {
        true => serde_path_to_error::deserialize::<_, I>(value).map(drop),
        false => serde_path_to_error::deserialize::<_, O>(value).map(drop),
    };
    checked.map_err(|error| error.to_string())
}

impl Capability {
    pub const ALL: [(&str, Self); 15] = [
        ("language", Self::Language),
        ("speech", Self::Speech),
        ("transcription", Self::Transcription),
        ("image", Self::Image),
        ("video", Self::Video),
        ("presenter", Self::Presenter),
        ("lip_sync", Self::LipSync),
        ("music", Self::Music),
        ("sound_effect", Self::SoundEffect),
        ("stock_image", Self::StockImage),
        ("stock_video", Self::StockVideo),
        ("stock_sound", Self::StockSound),
        ("upscale", Self::Upscale),
        ("remove_background", Self::RemoveBackground),
        ("restore_face", Self::RestoreFace),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// An error is a message for the user.
    pub fn named(name: &str) -> Result<Self, String> {
        let known = Self::ALL.iter().find(|(known, _)| *known == name).map(|(_, capability)| *capability);
        known.ok_or_else(|| format!("there is no capability `{name}`; {}", suggestion(name, Self::ALL.map(|it| it.0))))
    }

    pub fn is_retouch(self) -> bool {
        matches!(self, Self::Upscale | Self::RemoveBackground | Self::RestoreFace)
    }

    pub fn is_search(self) -> bool {
        matches!(self, Self::StockImage | Self::StockVideo | Self::StockSound)
    }

    /// Its `input` and its `output`, as JSON Schemas.
    pub fn schemas(self) -> Value {
        typed!(self, schemas)
    }

    pub fn check_input(self, input: &Value) -> Result<(), String> {
        typed!(self, check, input, true)
    }

    pub fn check_output(self, output: &Value) -> Result<(), String> {
        typed!(self, check, output, false)
    }
}
