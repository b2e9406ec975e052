use reelmill_shared::errand::Hold;
use reelmill_shared::job::{Job, State};
use reelmill_shared::money::Money;
use reelmill_shared::time::Moment;
use reelmill_shared::{Digest, Pointer};
use serde::{Deserialize, Serialize};

use crate::{Ranking, Verb};

/// An entry in a row's log, written in the same commit as what follows from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Decision {
    pub at: Moment,
    pub video: String,
    pub stage: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub job: Option<Digest>,
    #[serde(flatten)]
    pub choice: Choice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "choice", rename_all = "snake_case")]
pub enum Choice {
    Ran {
        worker: String,
        waited_ms: u64,
        ran_ms: u64,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        retried_after: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        call: Option<Call>,
    },
    /// Another video, or an earlier run, had asked for the same work.
    Reused {
        from_trace: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        call: Option<Call>,
    },
    Failed {
        reason: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        call: Option<Call>,
    },
    /// Its `when` was false, or only a supplied stage needed it.
    Skipped,
    Supplied,
    /// A tool was chosen, or `kept` from an earlier choice.
    Chose {
        kept: bool,
        ranking: Ranking,
    },
    /// The budget had room for all that the video may cost.
    Admitted {
        estimate_usd: Money,
    },
    Held {
        reason: String,
    },
    /// A director stage's draft was checked. With no `faults` it passed clean.
    Directed {
        by: String,
        verdict: String,
        faults: Vec<String>,
    },
    /// A person's doing.
    Amended {
        verb: Verb,
    },
}

/// A job's call to a provider or to an outside tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Call {
    pub tool: String,
    pub estimate_usd: Money,
    /// To this video.
    pub cost_usd: Money,
    /// Its place in the film.
    #[serde(default, skip_serializing_if = "Pointer::is_root")]
    pub about: Pointer,
}

impl Choice {
    pub fn errand(&self) -> Option<&Call> {
        match self {
            Self::Ran { call, .. } | Self::Reused { call, .. } | Self::Failed { call, .. } => call.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn held(holds: &[Hold]) -> Self {
        let mut reasons: Vec<&str> = holds.iter().map(|hold| hold.reason.as_str()).collect();
        reasons.dedup();
        Self::Held { reason: reasons.join(" | ") }
    }

    /// What an ended job meant for the video of `trace`.
    pub(crate) fn of(job: &Job, trace: &str, about: Pointer) -> Self {
        let call = job.errand.as_ref().map(|errand| Call {
            tool: job.tool.clone(),
            estimate_usd: errand.estimate.unwrap_or_default(),
            cost_usd: if job.trace == trace { errand.cost } else { Money::ZERO },
            about,
        });
        match &job.state {
            State::Done { turn, at, .. } if job.trace == trace => Self::Ran {
                worker: turn.worker.clone(),
                waited_ms: (turn.started - turn.ready).as_millis() as u64,
                ran_ms: (*at - turn.started).as_millis() as u64,
                retried_after: job.setbacks.clone(),
                call,
            },
            State::Failed { problems, .. } => {
                Self::Failed { reason: problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "), call }
            }
            State::Held { hold, .. } => Self::held(std::slice::from_ref(hold)),
            _ => Self::Reused { from_trace: job.trace.clone(), call },
        }
    }
}
