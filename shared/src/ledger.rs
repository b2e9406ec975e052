//! What has been spent, and what is held for calls under way.
//!
//! Each attempt at a paid call has an entry in the journal. The counters are sums over the journal, and change only in
//! the commit that changes an entry, so an audit can always recompute them.

use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::money::Money;
use crate::rules::{Budget, Mode};
use crate::store::{Change, Commit, Store, Stored, Version};
use crate::time::Moment;

pub const CALLS: &str = "call/";

/// The batch's [`Budget`], where workers find it.
pub fn budget_record(batch: &str) -> String {
    format!("budget/{batch}")
}

/// Names one attempt at one job, in the journal and among the receipts.
pub fn call_name(job: &Digest, attempt: u32) -> String {
    format!("{job}.{attempt}")
}

/// What a limit applies to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope<'a> {
    Video(&'a str, &'a str),
    Batch(&'a str),
    /// Days since 1970, in UTC.
    Day(i64),
}

impl Scope<'_> {
    pub fn today(now: Moment) -> Self {
        Self::Day(now.0.div_euclid(86_400_000))
    }

    fn name(&self) -> String {
        match self {
            Self::Video(batch, video) => format!("{batch}/{video}"),
            Self::Batch(batch) => (*batch).to_owned(),
            Self::Day(day) => format!("day/{day}"),
        }
    }

    /// The counter of what is spent or held, which the limit guards.
    pub fn committed(&self) -> String {
        format!("committed/{}", self.name())
    }

    pub fn spent(&self) -> String {
        format!("spent/{}", self.name())
    }

    /// `None` where nothing is enforced.
    pub fn limit(&self, budget: &Budget, is_retry: bool) -> Option<Money> {
        match self {
            _ if budget.mode != Mode::Cap => None,
            Self::Video(..) => budget.per_video_usd,
            Self::Batch(_) if is_retry => Some(budget.total_usd),
            Self::Batch(_) => Some(budget.for_first_attempts()),
            Self::Day(_) => budget.per_day_usd,
        }
    }

    /// Why a video that needs `wanted` more has to wait.
    pub fn refusal(&self, wanted: Money, left: Money, budget: &Budget) -> String {
        let (limit, next) = match self {
            Self::Video(..) => ("budget.per_video_usd".to_owned(), "raise that, and run it again"),
            Self::Batch(_) => {
                let kept = budget.total_usd - budget.for_first_attempts();
                (format!("the budget of {} (less {kept} kept for retries)", budget.total_usd), "raise it with --budget")
            }
            Self::Day(_) => ("today's budget.per_day_usd".to_owned(), "run it again after midnight UTC, or raise that"),
        };
        format!("needs {wanted}, and {left} is left of {limit}; {next}")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Entry {
    pub batch: String,
    pub video: String,
    pub tool: String,
    /// When the money was reserved, which decides its day.
    pub at: Moment,
    pub estimate_usd: Money,
    #[serde(flatten)]
    pub state: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Standing {
    /// The call may be sent at any moment, or may have been.
    Intent,
    /// The provider has it, under an id that we know.
    Submitted,
    /// Nobody can tell whether the provider took it. Its money stays held.
    Unknown,
    Settled {
        cost_usd: Money,
    },
    /// It was unknown, and somebody said to pay again. It counts as spent unless the truth turns up.
    WrittenOff,
}

impl Entry {
    pub fn scopes(&self) -> [Scope<'_>; 3] {
        [Scope::Video(&self.batch, &self.video), Scope::Batch(&self.batch), Scope::today(self.at)]
    }

    pub fn spent(&self) -> Money {
        match self.state {
            Standing::Settled { cost_usd } => cost_usd,
            Standing::WrittenOff => self.estimate_usd,
            Standing::Intent | Standing::Submitted | Standing::Unknown => Money::ZERO,
        }
    }

    pub fn committed(&self) -> Money {
        if let Standing::Settled { cost_usd } = self.state { cost_usd } else { self.estimate_usd }
    }

    /// Adds to `commit` the change of the entry `name` from `before` to this. With a `guard`, the commit is refused if
    /// it would pass a limit.
    pub fn write(
        &self,
        name: &str,
        before: Option<&Stored<Self>>,
        guard: Option<(&Budget, bool)>,
        commit: &mut Commit,
    ) {
        let version: Option<Version> = before.map(|before| before.version);
        commit.replace(format!("{CALLS}{name}"), version, self);
        let change = |amount: fn(&Self) -> Money| amount(self).0 - before.map_or(0, |before| amount(&before.value).0);
        for scope in self.scopes() {
            let most = guard.and_then(|(budget, is_retry)| scope.limit(budget, is_retry)).map(|limit| limit.0);
            commit.change(Change::Add { counter: scope.committed(), amount: change(Self::committed), most });
            commit.change(Change::Add { counter: scope.spent(), amount: change(Self::spent), most: None });
        }
    }
}

impl dyn Store {
    pub async fn amount(&self, counter: &str) -> crate::Result<Money> {
        self.counter(counter).await.map(Money)
    }

    pub async fn call(&self, name: &str) -> crate::Result<Option<Stored<Entry>>> {
        self.get(format!("{CALLS}{name}")).await
    }
}
