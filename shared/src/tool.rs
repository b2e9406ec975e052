//! What a tool says of itself. The scheduler plans from this alone, and never sees a tool.

use std::collections::BTreeMap;

use reelmill_film::composition::Runtime;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::capability::{self, Aspect, Capability};
use crate::money::Money;

/// Which workers take a tool's jobs.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Keeps a core busy.
    Render,
    /// Mostly waits.
    #[default]
    Provider,
    /// Each needs that runtime, and its projects.
    Remotion,
    Hyperframes,
    Manim,
}

impl Class {
    pub const ALL: [Self; 5] = [Self::Render, Self::Provider, Self::Remotion, Self::Hyperframes, Self::Manim];

    pub fn of(runtime: Runtime) -> Self {
        match runtime {
            Runtime::Remotion => Self::Remotion,
            Runtime::Hyperframes => Self::Hyperframes,
            Runtime::Manim => Self::Manim,
        }
    }

    pub fn is_runtime(self) -> bool {
        !matches!(self, Self::Render | Self::Provider)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Render => "render",
            Self::Provider => "provider",
            Self::Remotion => Runtime::Remotion.name(),
            Self::Hyperframes => Runtime::Hyperframes.name(),
            Self::Manim => Runtime::Manim.name(),
        }
    }
}

/// How many jobs of each class can run at once.
pub type Slots = BTreeMap<Class, usize>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Descriptor {
    pub name: String,
    /// Part of every job's key: a new version redoes the work.
    pub version: String,
    pub best_for: String,
    pub class: Class,
    /// Whether a result serves everyone who asks with the same input.
    pub cache: bool,
    /// Its result is large and quick to make again, so it is not stored past the end of the row.
    pub fleeting: bool,
    /// For a tool whose work is always short. The others are stopped only when they stall.
    pub timeout_s: Option<u64>,
    /// Free and quick, so `check` and `plan` run it.
    pub preflight: bool,
    /// Its output is a [`crate::package::Package`] for the user's folder.
    pub delivers: bool,
    /// If it is one that selection knows, the tool can be chosen for it. Any other is only a label.
    pub capability: Option<String>,
    /// With none, it is free.
    pub price: Option<Price>,
    /// Whose limits its requests count against.
    pub account: Option<Account>,
    pub offer: Offer,
    pub input_schema: Option<Value>,
    /// What it lacks in the process that described it, such as a key. With nothing, it is ready.
    pub missing: Vec<String>,
    pub install_instructions: String,
    /// The guides for whoever writes its prompts.
    pub agent_skills: Vec<String>,
}

/// In dollars. The parts that are given add up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Price {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_call_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_second_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_1k_characters_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_million_input_tokens_usd: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_million_output_tokens_usd: Option<f64>,
}

/// What a call is charged by.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub seconds: Option<f64>,
    pub characters: Option<f64>,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Account {
    /// The provider's, such as `fal`. Users pin and forbid by this, or by a tool's own name.
    pub name: String,
    pub requests_per_minute: Option<f64>,
    /// Calls under way, from their submission to their result.
    pub concurrency: Option<usize>,
    /// How long work that it has accepted is asked after before the video waits for somebody. Zero is for ever.
    pub patience_s: u64,
}

/// What selection knows of a tool beforehand. An empty list sets no limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Offer {
    /// Features, such as `seed`, `word_times` or `consistent_character`. An optional key of the input, such as a
    /// video's `image`, is a feature too.
    pub supports: Vec<String>,
    /// Optional keys of the input that it cannot do without.
    pub takes: Vec<String>,
    /// From 0 to 1.
    pub quality: f64,
    pub reliability: f64,
    /// The usual time from a request to its result.
    pub latency_s: f64,
    pub aspects: Vec<Aspect>,
    /// The only lengths that it makes, in seconds.
    pub lengths: Vec<f64>,
    pub most_seconds: Option<f64>,
    pub most_characters: Option<usize>,
    pub languages: Vec<String>,
}

impl Default for Offer {
    fn default() -> Self {
        let (supports, takes, aspects, lengths, languages) = Default::default();
        let (most_seconds, most_characters) = (None, None);
        Self {
            supports,
            takes,
            quality: 0.5,
            reliability: 0.9,
            latency_s: 5.0,
            aspects,
            lengths,
            most_seconds,
            most_characters,
            languages,
        }
    }
}

impl Offer {
    /// The length that it makes, and charges for, when asked for `seconds`. `None` if it cannot make that much.
    pub fn length_for(&self, seconds: f64) -> Option<f64> {
        let listed = self.lengths.iter().copied().filter(|length| *length >= seconds).reduce(f64::min);
        if self.lengths.is_empty() { Some(seconds) } else { listed }
            .filter(|length| self.most_seconds.is_none_or(|most| *length <= most))
    }
}

impl Price {
    /// An error says what is not known.
    pub fn of(&self, usage: Usage) -> Result<Money, &'static str> {
        let parts = [
            (self.per_call_usd, Some(1.0), ""),
            (self.per_second_usd, usage.seconds, "its input has no `seconds`, which the price depends on"),
            (
                self.per_1k_characters_usd,
                usage.characters.map(|it| it / 1e3),
                "its input has no `text`, which the price depends on",
            ),
            (self.per_million_input_tokens_usd, usage.input_tokens.map(|it| it / 1e6), "its tokens are not known"),
            (self.per_million_output_tokens_usd, usage.output_tokens.map(|it| it / 1e6), "its tokens are not known"),
        ];
        let amounts = parts
            .into_iter()
            .filter_map(|(rate, units, unknown)| rate.map(|rate| units.map(|units| rate * units).ok_or(unknown)));
        match amounts.collect::<Result<Vec<f64>, _>>()? {
            amounts if amounts.is_empty() => Err("it costs money, and its price is not known"),
            amounts if amounts.iter().any(|amount| !amount.is_finite() || *amount < 0.0) => {
                Err("its price works out below zero")
            }
            amounts => Ok(Money::at_least(amounts.iter().sum())),
        }
    }
}

impl Descriptor {
    pub fn selectable(&self) -> Option<Capability> {
        Capability::ALL.iter().find(|(name, _)| self.capability.as_deref() == Some(name)).map(|(_, known)| *known)
    }

    /// Whether its jobs carry an [`crate::errand::Errand`].
    pub fn runs_errands(&self) -> bool {
        self.price.is_some() || self.account.is_some() || self.capability.is_some()
    }

    pub fn provider(&self) -> &str {
        self.account.as_ref().map_or(&self.name, |account| &account.name)
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.provider() == name
    }

    /// The most that a call with `input` can cost; `None` for a free tool. An error is a message for the user.
    pub fn estimate(&self, input: &Value) -> Result<Option<Money>, String> {
        let number = |key: &str| input[key].as_f64().or_else(|| input[key].as_str()?.trim().parse().ok());
        let usage = Usage {
            seconds: number("seconds").map(|seconds| self.offer.length_for(seconds).unwrap_or(seconds)),
            characters: input["text"].as_str().or(input["prompt"].as_str()).map(|text| text.chars().count() as f64),
            // No tokeniser makes more tokens than there are bytes.
            input_tokens: Some(input.to_string().len() as f64),
            output_tokens: Some(number("max_tokens").unwrap_or(capability::usual_tokens().into())),
        };
        let priced = self.price.as_ref().map(|price| price.of(usage)).transpose();
        priced.map_err(|cause| format!("`{}` cannot be called: {cause}; {}", self.name, self.how_to_price()))
    }

    pub fn lacks_a_price(&self) -> bool {
        self.price == Some(Price::default())
    }

    /// The next step for a tool that cannot be estimated.
    pub fn how_to_price(&self) -> String {
        let (provider, name) = (self.provider(), &self.name);
        let rates = match self.selectable().filter(|_| self.lacks_a_price()) {
            Some(Capability::Language) => "per_million_input_tokens_usd: DOLLARS, per_million_output_tokens_usd",
            Some(Capability::Speech) => "per_1k_characters_usd",
            Some(Capability::Video | Capability::Presenter | Capability::LipSync | Capability::Transcription) => {
                "per_second_usd"
            }
            _ if self.offer.takes.iter().any(|key| key == "video") => "per_second_usd",
            _ => "per_call_usd",
        };
        let price = format!("price: {{ {rates}: DOLLARS }}");
        match provider == name {
            true => format!("give it `{price}`"),
            false => {
                format!("put `providers: {{ {provider}: {{ tools: {{ {name}: {{ {price} }} }} }} }}` in config.yaml")
            }
        }
    }

    /// For a call whose input is not known yet: five seconds, or a paragraph.
    pub fn typical_cost(&self) -> Money {
        let input = serde_json::json!({ "seconds": 5, "text": "x".repeat(400) });
        self.estimate(&input).ok().flatten().unwrap_or_default()
    }
}

pub type Descriptors = BTreeMap<String, Descriptor>;
