//! Director stages: what a model, an agent or a person is asked, and what the answer must pass.
//!
//! An answer is a *draft*, which holds only words and ideas. Code checks it and works out the *artifact* from it, with
//! every time, cost and file. All of it is pure, so the scheduler runs it in passing.

mod brief;
mod custom;
mod dialogue;
mod draft;
mod edit;
mod figures;
mod montage;
mod plan;
mod promise;
mod proposal;
mod publish;
mod recorded;
mod research;
mod script;

use std::collections::BTreeMap;

use reelmill_shared::capability::Capability;
use reelmill_shared::money::Money;
use reelmill_shared::suggestion;
use reelmill_shared::tool::Descriptors;
use serde_json::{Map, Value, json};

pub use self::brief::Brief;
pub use self::draft::from_reply;

/// Each says what is wrong with a draft, and how to mend it.
pub type Faults = Vec<String>;

/// All that a stage of one video has to go on.
#[derive(Clone, Default)]
pub struct Task {
    /// The stage's `with`.
    pub given: Map<String, Value>,
    /// For each of [`Craft::capabilities`], the tool that was chosen, or why there is none.
    pub menu: BTreeMap<Capability, Result<String, String>>,
    /// A model is set up, or somebody answers in its place.
    pub has_director: bool,
    /// What the video may cost, where that is enforced.
    pub allowance: Option<Money>,
    /// What an earlier run of this stage [fixed](Accepted::fixed).
    pub fixed: Value,
    /// The user's own, which came with their draft.
    pub scene_types: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    /// A model, or whoever answers in its place. It can name only what it was given.
    Director,
    /// Their own file, whose paths the submitter has opened.
    User,
    Rule,
}

#[derive(Debug, Default)]
pub struct Accepted {
    pub artifact: Map<String, Value>,
    /// Its part of the video's report.
    pub report: Map<String, Value>,
    /// One line for the log of decisions.
    pub verdict: String,
    /// Worth a revision, but no reason to give up.
    pub objections: Vec<String>,
    /// A grant that it needs, and what that is for.
    pub approval: Option<(String, String)>,
    /// What later runs of the stage are to keep.
    pub fixed: Value,
}

/// One kind of artifact.
pub trait Craft: Sync {
    /// Whether it takes a skill and a director. The others are worked out by rule.
    fn is_creative(&self) -> bool {
        true
    }

    /// Those that it needs a tool chosen for, each with a typical input.
    fn capabilities(&self, _task: &Task) -> Vec<(Capability, Value)> {
        Vec::new()
    }

    /// Of a draft.
    fn schema(&self, task: &Task) -> Value;

    fn schema_for_models(&self, task: &Task) -> Value {
        let mut schema = self.schema(task);
        draft::close(&mut schema);
        schema
    }

    /// Takes out of what a director is shown whatever it has no use for.
    fn trim(&self, _shown: &mut Map<String, Value>) {}

    /// The draft that can be made with no director, from the words that were given.
    fn by_rule(&self, _task: &Task) -> Option<Value> {
        None
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, tools: &Descriptors) -> Result<Accepted, Faults>;
}

const CRAFTS: &[(&str, &dyn Craft)] = &[
    ("research", &research::Research),
    ("proposal", &proposal::Proposal),
    ("script", &script::Script),
    ("scene_plan", &plan::ScenePlan),
    ("shot_list", &plan::ShotList),
    ("edit", &edit::Edit),
    ("presentation", &plan::Presentation),
    ("footage_list", &montage::FootageList),
    ("montage", &montage::Montage),
    ("dialogue", &dialogue::Dialogue),
    ("staging", &dialogue::Staging),
    ("clips", &recorded::Clips),
    ("episode", &recorded::Episode),
    ("talk", &recorded::Talk),
    ("walkthrough", &recorded::Walkthrough),
    ("cutaways", &recorded::Cutaways),
    ("languages", &recorded::Languages),
    ("translation", &recorded::Translation),
    ("rewording", &recorded::Rewording),
    ("publication", &publish::Publication),
];

/// What a stage `produces`: a built-in kind by its name, or anything that fits a JSON Schema.
pub enum Product {
    BuiltIn(&'static dyn Craft),
    Custom(custom::Custom),
}

impl Product {
    /// An error is a message for the user.
    pub fn of(produces: &Value) -> Result<Self, String> {
        let Some(name) = produces.as_str() else { return custom::Custom::new(produces).map(Self::Custom) };
        let unknown = || format!("there is no artifact `{name}`; {}", suggestion(name, CRAFTS.iter().map(|it| it.0)));
        CRAFTS.iter().find(|(known, _)| *known == name).map(|(_, craft)| Self::BuiltIn(*craft)).ok_or_else(unknown)
    }

    pub fn accept(
        &self,
        mut draft: Value,
        author: Author,
        task: &Task,
        tools: &Descriptors,
    ) -> Result<Accepted, Faults> {
        let keys = draft.as_object_mut().filter(|_| author == Author::User && matches!(self, Self::BuiltIn(_)));
        match keys.and_then(|keys| keys.shift_remove(reelmill_film::template::SCENE_TYPES)) {
            None => (**self).accept(draft, author, task, tools),
            scene_types => (**self).accept(draft, author, &Task { scene_types, ..task.clone() }, tools),
        }
    }
}

impl std::ops::Deref for Product {
    type Target = dyn Craft;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::BuiltIn(craft) => *craft,
            Self::Custom(custom) => custom,
        }
    }
}

impl Task {
    /// Null if it was not given.
    fn get(&self, key: &str) -> &Value {
        self.given.get(key).unwrap_or(&Value::Null)
    }

    fn text(&self, key: &str) -> &str {
        self.get(key).as_str().unwrap_or_default().trim()
    }
}

impl Accepted {
    /// The stage's output. Its `report` takes in those of the artifacts before it, so the last has them all.
    pub fn into_output(mut self, stage: &str, by: &str, task: &Task) -> Value {
        let earlier = task.given.values().filter_map(|artifact| artifact.get("report")?.as_object());
        let mut report: Map<String, Value> = earlier.flatten().map(|(key, it)| (key.clone(), it.clone())).collect();
        let mut own = draft::object(json!({ "by": by }));
        own.extend((!self.objections.is_empty()).then(|| ("objections".to_owned(), json!(self.objections))));
        own.append(&mut self.report);
        report.insert(stage.to_owned(), own.into());
        self.artifact.insert("report".to_owned(), report.into());
        self.artifact.into()
    }
}
