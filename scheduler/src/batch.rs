//! What the store holds about a batch, and under which keys.

use std::collections::BTreeMap;
use std::fmt;

use reelmill_shared::errand::Hold;
use reelmill_shared::money::Money;
use reelmill_shared::package::Package;
use reelmill_shared::rules::Rules;
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Class;
use reelmill_shared::{Digest, FileRef, Pointer, Problem, hash};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::Question;

/// Every batch, by when it was last submitted.
pub(crate) const BATCHES: &str = "batches";
/// The batches that have rows still to make.
pub(crate) const UNFINISHED: &str = "unfinished";

/// What a row that waits behind `--sample` needs to be granted.
pub(crate) const SAMPLE: &str = "sample";

/// A short hash of a batch's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct BatchId(pub(crate) String);

impl BatchId {
    pub fn of(name: &str) -> Self {
        Self(hash::of_bytes(name.as_bytes()).as_str()[..16].to_owned())
    }

    pub(crate) fn record(&self) -> String {
        format!("batch/{self}")
    }

    pub(crate) fn progress(&self) -> String {
        format!("progress/{self}")
    }

    /// An index of all its rows, in the sheet's order.
    pub(crate) fn rows(&self) -> String {
        format!("rows/{self}")
    }

    /// An index of the rows that have not ended.
    pub(crate) fn open(&self) -> String {
        format!("open/{self}")
    }

    /// A log of [`RowResult`]s since it was last submitted. A row's last entry counts.
    pub(crate) fn results(&self) -> String {
        format!("results/{self}")
    }

    /// An index of the jobs whose records may have to go with it: those that have not ended, and those not kept.
    pub(crate) fn loose(&self) -> String {
        format!("loose/{self}")
    }

    pub(crate) fn row(&self, id: &str) -> String {
        format!("row/{self}/{id}")
    }

    pub(crate) fn inputs(&self, id: &str) -> String {
        format!("inputs/{self}/{id}")
    }

    pub(crate) fn decisions(&self, id: &str) -> String {
        format!("decisions/{self}/{id}")
    }
}

impl fmt::Display for BatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// All of a batch but its rows. It names files only by their hashes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub name: String,
    /// Which of `manifests` to run.
    pub pipeline: String,
    pub manifests: BTreeMap<String, Value>,
    /// The text of each that its director stages may follow, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, String>,
    /// Outputs that stand in for their stages.
    #[serde(default)]
    pub supplied: Map<String, Value>,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub priority: i32,
    /// Only free and quick tools run, and the rest is forecast.
    #[serde(default)]
    pub preflight: bool,
    /// The submitter's own. The scheduler's limits apply as well.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// The batch's total from now on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget_usd: Option<Money>,
    /// Grants every approval that this submission would stop for.
    #[serde(default)]
    pub yes: bool,
    /// The address that is told of its videos.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub webhook: Option<String>,
    /// The submitter's own, which each webhook gives back.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub metadata: Value,
    pub rows: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub quality: String,
    pub profile: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { quality: "standard".to_owned(), profile: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Batch {
    pub spec: Spec,
    /// Goes up with each submission. Only rows of this revision are worked on.
    pub revision: u64,
    pub submitted: Moment,
    /// All its rows have arrived.
    pub sealed: bool,
    /// As they apply to it.
    #[serde(default)]
    pub rules: Rules,
    /// The total that it was last given, which outlasts a change of settings.
    #[serde(default)]
    pub total: Option<Money>,
    /// What has been approved for all its rows, each up to an amount.
    #[serde(default)]
    pub grants: BTreeMap<String, Money>,
}

impl Batch {
    pub fn gate(stage: &str) -> String {
        format!("gate:{stage}")
    }

    pub fn is_gate(grant: &str) -> bool {
        grant.starts_with(&Self::gate(""))
    }

    pub fn is_spending(grant: &str) -> bool {
        grant.starts_with("tool:") || grant.starts_with("cost:")
    }

    pub fn webhook(&self) -> Option<&str> {
        self.spec.webhook.as_deref().filter(|_| !self.spec.preflight)
    }

    pub fn allows(&self, row: &Row, video: &str, grant: &str, usd: Money) -> bool {
        let granted = self.grants.get(grant).into_iter().chain(row.grants.get(&format!("{grant}@{video}")));
        self.spec.yes || self.spec.preflight || granted.max().is_some_and(|most| *most >= usd)
    }

    /// The trace that its videos' traces link to.
    pub fn trace(&self, id: &BatchId) -> String {
        hash::of_bytes(format!("{id}/{}/{}", self.revision, self.submitted.0).as_bytes()).as_str()[..32].to_owned()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RowInputs {
    pub values: Map<String, Value>,
    /// As the batch's, for this row alone.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub supplied: Map<String, Value>,
    /// The installed fonts that its text needs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fonts: Vec<Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewRow {
    pub id: String,
    /// [`RowInputs`], left as text until the row's turn comes.
    #[schemars(with = "RowInputs")]
    pub inputs: Box<RawValue>,
    /// Why it is not to be made now. A video that is already made and unchanged stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<String>,
    /// An approval lifts the hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_approval: bool,
    /// What the submitter found wrong with it. Such a row fails without running.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}

impl NewRow {
    /// An id becomes part of file names.
    pub(crate) fn has_safe_id(&self) -> bool {
        (1..=200).contains(&self.id.len())
            && !self.id.starts_with('.')
            && !self.id.contains(|c: char| c.is_control() || c == '/' || c == '\\')
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    pub revision: u64,
    pub position: i64,
    /// Covers all that its result depends on.
    pub fingerprint: Digest,
    /// A job that failed before this is tried again.
    pub opened: Moment,
    /// Empty while it is open.
    pub lines: Vec<Line>,
    /// What has been approved for its videos alone, as `GRANT@VIDEO`. An edit of the row takes it back.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub grants: BTreeMap<String, Money>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rerolls: Vec<Reroll>,
    /// The drafts that `answer` gave, by [`Question::asked`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<Digest, Value>,
    /// What its proposals fixed, by `STAGE@VIDEO`. It outlasts edits, so that a new budget buys nothing again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fixed: BTreeMap<String, Value>,
}

/// Which of a row's calls to providers were to be made anew. What it leaves out sets no limit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reroll {
    pub video: Option<String>,
    pub stage: Option<String>,
    /// Counted from one.
    pub scene: Option<usize>,
    /// For a director, who revises the draft and does not start again.
    pub note: Option<String>,
}

impl Reroll {
    pub fn covers(&self, video: &str, stage: &str, about: &Pointer) -> bool {
        let scene = |number: usize| Pointer::default().join("scenes").join(number.wrapping_sub(1));
        self.video.as_ref().is_none_or(|own| own == video)
            && self.stage.as_ref().is_none_or(|own| own == stage || stage.split('/').any(|part| part == own))
            && self.scene.is_none_or(|number| scene(number).holds(about))
    }
}

impl Row {
    pub fn is_made(&self) -> bool {
        !self.lines.is_empty() && self.lines.iter().all(|line| line.status == Status::Ok)
    }

    /// One trace for each video, each time that it is made.
    pub fn trace(&self, batch: &BatchId, video: &str) -> String {
        hash::of_bytes(format!("{batch}/{video}/{}/{}", self.revision, self.opened.0).as_bytes()).as_str()[..32]
            .to_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct RowResult {
    pub id: String,
    /// Empty when the row has been opened again.
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    #[default]
    Waiting,
    Failed,
    Cancelled,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Waiting => "waiting",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One video, and one line of `results.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Line {
    pub id: String,
    pub status: Status,
    pub trace: String,
    /// The stage that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    /// Why it is not `ok`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// What it waits for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<Hold>,
    /// The director stages at which it stopped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// Through all the batch's runs. Work that videos share is paid by the first that asks for it.
    #[serde(default, skip_serializing_if = "Money::is_zero")]
    pub cost_usd: Money,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<Package>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forecast: Vec<Forecast>,
}

impl Line {
    /// Its videos, by the names that they are delivered under.
    pub fn videos(&self) -> Vec<(String, &FileRef)> {
        let videos = self.package.as_ref().map_or(&[][..], |package| &package.videos);
        let name = |profile: &str| {
            if videos.len() == 1 { format!("{}.mp4", self.id) } else { format!("{}.{profile}.mp4", self.id) }
        };
        videos.iter().map(|video| (name(&video.profile), &video.file)).collect()
    }
}

/// A job that a real run of a preflight batch would need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Forecast {
    pub stage: String,
    /// Unknown while its input depends on a job that has not run.
    pub key: Option<Digest>,
    pub cached: bool,
    /// Seconds of one core.
    pub work: f64,
    #[serde(default, skip_serializing_if = "Money::is_zero")]
    pub cost_usd: Money,
}

/// The jobs of the rows under way, for progress bars and `status`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Progress {
    pub jobs_done: u64,
    pub jobs_reused: u64,
    pub jobs_running: u64,
    pub jobs_waiting: u64,
    /// What is holding its jobs up, if anything is.
    pub held_by: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub classes: BTreeMap<Class, Backlog>,
}

/// The jobs of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Backlog {
    pub running: u64,
    pub waiting: u64,
}
