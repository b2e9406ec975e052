//! The part of a job that is done elsewhere, or for money.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Digest;
use crate::money::Money;
use crate::time::Moment;

/// An index of the jobs that no row wants any more, but that may have a call to cancel or to pay for.
pub const UNWANTED: &str = "unwanted";

pub fn unwanted_record(job: &Digest) -> String {
    format!("{UNWANTED}/{job}")
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Errand {
    /// Who pays.
    pub batch: String,
    pub video: String,
    /// When that video was opened. A provider that was paused before then is tried again.
    pub opened: Moment,
    /// It goes ahead of the others that wait for a provider's limit.
    pub urgent: bool,
    /// A free errand has none, and leaves no trace in the journal.
    pub estimate: Option<Money>,
    /// The first attempt that is not known to have ended.
    pub attempt: u32,
    /// An earlier attempt was paid for, so this one may use the reserve.
    pub is_retry: bool,
    /// What this job's own attempts have cost.
    pub cost: Money,
    /// When the attempt under way was sent.
    pub sent: Option<Moment>,
    /// What the provider knows the work by, once it has accepted it.
    pub handle: Option<Value>,
    /// Polls in a row that failed.
    pub stumbles: u32,
    /// Workers that were lost with it.
    pub lapses: u32,
}

/// The calls to one provider's account, from all workers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// No request leaves before this, in milliseconds by the store's clock.
    pub next: f64,
    /// The jobs that have a call under way, and until when that is believed.
    pub seats: BTreeMap<Digest, Moment>,
    pub paused: Option<(Moment, String)>,
    /// A video that was opened after the pause has tried it again.
    #[serde(default)]
    pub is_resumed: bool,
}

impl Traffic {
    pub fn record(account: &str) -> String {
        format!("account/{account}")
    }
}

/// Why a video waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Hold {
    /// It ends with the next step.
    pub reason: String,
    #[serde(flatten)]
    pub need: Need,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "need", rename_all = "snake_case")]
pub enum Need {
    /// Somebody's yes to what `grant` names, for calls of up to `usd`.
    Approval {
        grant: String,
        usd: Money,
    },
    Budget,
    /// A director stage's artifact.
    Answer,
    /// Somebody's word that the `call` may be paid for again.
    Unknown {
        call: String,
    },
    /// Something to be mended: a key, an account, a provider that does not answer.
    Repair,
    /// Nothing: the job was given up, and may be asked for again.
    Withdrawn,
}

impl Need {
    /// Whether `approve` or `answer` meets it.
    pub fn is_decision(&self) -> bool {
        matches!(self, Self::Approval { .. } | Self::Budget | Self::Answer)
    }
}
