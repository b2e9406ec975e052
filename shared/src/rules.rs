//! What a batch may spend, where it stops for a person, and how its providers are chosen.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::money::Money;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub budget: Budget,
    pub checkpoint: Checkpoint,
    pub director: Direction,
    pub selection: Selection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Observe,
    Warn,
    Cap,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub mode: Mode,
    pub total_usd: Money,
    pub reserve_pct: Share,
    pub single_action_approval_usd: Money,
    pub require_approval_for_new_paid_tool: bool,
    pub per_video_usd: Option<Money>,
    pub per_day_usd: Option<Money>,
    pub repeat_unknown: bool,
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "f64")]
pub struct Share(pub f64);

impl TryFrom<f64> for Share {
    type Error = String;

    fn try_from(share: f64) -> Result<Self, String> {
        (0.0..=1.0)
            .contains(&share)
            .then_some(Self(share))
            .ok_or_else(|| format!("{share} is not from 0 to 1; a tenth is 0.1"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    pub policy: Policy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    /// Only after the stages whose work a provider makes up.
    AutoNoncreative,
    /// Where the manifest says.
    Guided,
    ManualAll,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Direction {
    pub by: Directing,
    /// How often a model's draft may be sent back.
    pub revisions: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Directing {
    /// A model if one is set up, else the stage's rule if it has one, else an answer.
    Auto,
    Answer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    pub weights: Scores,
    /// By capability: the tool or the provider to use.
    pub pin: BTreeMap<String, String>,
    /// Tools or providers.
    pub forbid: Vec<String>,
}

/// One number for each way in which a provider is judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scores {
    pub task_fit: Share,
    pub output_quality: Share,
    pub control: Share,
    pub reliability: Share,
    pub cost_efficiency: Share,
    pub latency: Share,
    pub continuity: Share,
}

impl Scores {
    pub const NAMES: [&str; 7] =
        ["task_fit", "output_quality", "control", "reliability", "cost_efficiency", "latency", "continuity"];

    pub fn all(&self) -> [f64; 7] {
        [
            self.task_fit,
            self.output_quality,
            self.control,
            self.reliability,
            self.cost_efficiency,
            self.latency,
            self.continuity,
        ]
        .map(|share| share.0)
    }

    pub fn total(&self, weights: &Self) -> f64 {
        self.all().iter().zip(weights.all()).map(|(score, weight)| score * weight).sum()
    }
}

impl Budget {
    /// What first attempts may use together. The rest is for retries and overruns.
    pub fn for_first_attempts(&self) -> Money {
        Money((self.total_usd.0 as f64 * (1.0 - self.reserve_pct.0)).round() as i64)
    }
}

impl Rules {
    /// A submitter's rules on a scheduler that has `own`: neither's limits are loosened by the other's.
    pub fn under(self, own: &Self) -> Self {
        let (theirs, ours) = (self.budget, &own.budget);
        let lower = |a: Option<Money>, b: Option<Money>| a.into_iter().chain(b).min();
        let budget = Budget {
            mode: theirs.mode.max(ours.mode),
            total_usd: theirs.total_usd.min(ours.total_usd),
            reserve_pct: Share(theirs.reserve_pct.0.max(ours.reserve_pct.0)),
            single_action_approval_usd: theirs.single_action_approval_usd.min(ours.single_action_approval_usd),
            require_approval_for_new_paid_tool: theirs.require_approval_for_new_paid_tool
                || ours.require_approval_for_new_paid_tool,
            per_video_usd: lower(theirs.per_video_usd, ours.per_video_usd),
            per_day_usd: lower(theirs.per_day_usd, ours.per_day_usd),
            repeat_unknown: theirs.repeat_unknown && ours.repeat_unknown,
        };
        let Selection { weights, pin, mut forbid } = self.selection;
        forbid.extend(own.selection.forbid.iter().filter(|name| !forbid.contains(name)).cloned().collect::<Vec<_>>());
        let pin = own.selection.pin.clone().into_iter().chain(pin).collect();
        Self {
            budget,
            checkpoint: self.checkpoint,
            director: self.director,
            selection: Selection { weights, pin, forbid },
        }
    }
}
