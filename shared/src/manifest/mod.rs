//! A pipeline: inputs, and stages that call a tool or another pipeline.

mod graph;
mod input;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

pub use self::input::{Input, InputKind};
use crate::capability::Capability;
use crate::money::Money;
use crate::template::{Scope, Template, check_condition};
use crate::tool::Descriptors;
use crate::{Pointer, Problem, suggestion};

/// What the command line chose for the whole batch, under a name that every pipeline can use.
pub const SETTINGS: &str = "settings";
const MOST_STAGES: usize = 10_000;
const USUAL_RETRIES: u32 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stability {
    Production,
    #[default]
    Beta,
}

#[derive(Debug)]
pub struct Manifest {
    pub name: String,
    pub description: String,
    pub stability: Stability,
    pub per_video: Option<Money>,
    pub inputs: BTreeMap<String, Input>,
    /// Each comes after all that it needs.
    pub stages: Vec<Stage>,
    /// The stage that was written last. Its output is the pipeline's.
    pub last: usize,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub name: String,
    pub action: Action,
    pub with: Template,
    pub each: Option<Template>,
    pub when: Option<Template>,
    /// The seconds of one core that a job is expected to take. Long jobs start first, and `plan` adds them up.
    pub work: Option<Template>,
    /// The place in the film that a job's failure is reported at.
    pub about: Option<Template>,
    /// What it may cost, where the stages before it know better than its own first steps.
    pub estimate: Option<Template>,
    /// That of a child video, where it is not to be the next.
    pub number: Option<Template>,
    pub retries: u32,
    /// Under the `guided` policy, what it made waits for approval.
    pub is_gate: bool,
    /// Indexes into the manifest's stages.
    pub needs: Vec<usize>,
    pub inputs: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Tool(String),
    /// The name of a runtime's tool, which each item may give for itself.
    Runtime(Template),
    /// The name of one, for which the best tool is chosen.
    Capability(Template),
    Pipeline(String),
    Director(Director),
}

/// A stage whose artifact is drafted and then checked.
#[derive(Clone, Debug)]
pub struct Director {
    /// With none, the artifact is worked out by rule.
    pub skill: Option<String>,
    /// The name of a kind of artifact, or a JSON Schema.
    pub produces: Value,
    pub review_focus: Vec<String>,
    /// The stage's `with`, key by key.
    pub with: Vec<(String, Template)>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "A reelmill manifest")]
struct Written {
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    stability: Stability,
    #[serde(default)]
    inputs: BTreeMap<String, Input>,
    stages: Vec<WrittenStage>,
    /// The limit for each video, where the settings give none.
    per_video_usd: Option<f64>,
}

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct WrittenStage {
    name: String,
    tool: Option<String>,
    capability: Option<String>,
    pipeline: Option<String>,
    skill: Option<String>,
    produces: Option<Value>,
    #[serde(default)]
    review_focus: Vec<String>,
    estimate_usd: Option<Value>,
    #[serde(default)]
    with: serde_json::Map<String, Value>,
    each: Option<Value>,
    when: Option<Value>,
    work: Option<Value>,
    about: Option<Value>,
    number: Option<Value>,
    retries: Option<u8>,
    #[serde(default)]
    human_approval_default: bool,
    #[serde(default)]
    needs: Vec<String>,
}

fn unreadable(error: serde_path_to_error::Error<serde_json::Error>) -> Problem {
    let at = error.path().iter().fold(Pointer::default(), |at, step| match step {
        serde_path_to_error::Segment::Seq { index } => at.join(index),
        other => at.join(other),
    });
    let message = error.into_inner().to_string();
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let message = match (message.split(' ').next(), quoted.split_first()) {
        (Some("unknown"), Some((typed, known))) => {
            format!("`{typed}` is not known; {}", suggestion(typed, known.iter().copied()))
        }
        (Some("missing"), Some((key, _))) => format!("`{key}` is missing; add it"),
        _ => format!("{message}; correct it"),
    };
    Problem::new(&at, message)
}

impl Manifest {
    pub fn schema() -> Value {
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Written>().into()
    }

    pub fn read(document: &Value, tools: &Descriptors) -> Result<Self, Vec<Problem>> {
        let written: Written = serde_path_to_error::deserialize(document).map_err(|error| vec![unreadable(error)])?;
        let list = Pointer::default().join("stages");
        if !(1..=MOST_STAGES).contains(&written.stages.len()) {
            return Err(vec![Problem::new(
                &list,
                format!("must have from 1 to {MOST_STAGES} entries; add or split stages"),
            )]);
        }
        let mut problems = Vec::new();
        // Stages by their index, and inputs with none.
        let mut known: BTreeMap<String, Option<usize>> =
            written.inputs.keys().map(|name| (Scope::key(name), None)).collect();
        for (n, stage) in written.stages.iter().enumerate() {
            let key = Scope::key(&stage.name);
            if [SETTINGS, "item"].contains(&key.as_str()) || known.insert(key, Some(n)).is_some() {
                problems.push(Problem::new(
                    &list.join(n).join("name"),
                    format!("`{}` is taken; choose another name", stage.name),
                ));
            }
        }
        for (name, input) in &written.inputs {
            let at = Pointer::default().join("inputs").join(name).join("default");
            problems.extend(
                input
                    .default
                    .clone()
                    .and_then(|value| input.kind.convert(value).err())
                    .map(|message| Problem::new(&at, message)),
            );
        }
        let stages = written
            .stages
            .into_iter()
            .enumerate()
            .map(|(n, stage)| stage.compile(&list.join(n), &known, tools, &mut problems));
        let stages: Vec<_> = stages.collect();
        let stages: Vec<Stage> =
            stages.into_iter().collect::<Option<_>>().filter(|_| problems.is_empty()).ok_or(problems)?;
        let (stages, last) = graph::in_order(stages).map_err(|message| vec![Problem::new(&list, message)])?;
        Ok(Self {
            name: written.name,
            description: written.description,
            stability: written.stability,
            per_video: written
                .per_video_usd
                .map(Money::try_from)
                .transpose()
                .map_err(|message| vec![Problem::new(&Pointer::default().join("per_video_usd"), message)])?,
            inputs: written.inputs,
            stages,
            last,
        })
    }
}

impl WrittenStage {
    fn compile(
        self,
        at: &Pointer,
        known: &BTreeMap<String, Option<usize>>,
        tools: &Descriptors,
        problems: &mut Vec<Problem>,
    ) -> Option<Stage> {
        let (mut needs, mut inputs) = (Vec::new(), Vec::new());
        let mut mention = |name: &str, at: &Pointer, problems: &mut Vec<Problem>| match known.get(&Scope::key(name)) {
            Some(Some(stage)) => needs.push(*stage),
            Some(None) => inputs.push(Scope::key(name)),
            None if name == SETTINGS => {}
            None => {
                let next = suggestion(name, known.keys().map(String::as_str));
                problems.push(Problem::new(at, format!("there is no input or stage named `{name}`; {next}")));
            }
        };
        self.needs.iter().for_each(|name| mention(name, &at.join("needs"), problems));
        problems.extend(self.when.as_ref().and_then(|when| check_condition(when, &at.join("when"))));
        let by_key = self.with.iter().filter(|_| self.produces.is_some());
        let by_key = by_key.filter_map(|(key, value)| Some((key.clone(), Template::compile(value).ok()?))).collect();
        let has_items = self.each.is_some();
        let written = [
            ("with", Some(self.with.into())),
            ("each", self.each),
            ("when", self.when),
            ("work", self.work),
            ("about", self.about),
            ("number", self.number),
            ("estimate_usd", self.estimate_usd),
            ("capability", self.capability.clone().map(Value::from)),
            ("tool", self.tool.clone().filter(|name| name.contains("{{")).map(Value::from)),
        ];
        let [with, each, when, work, about, number, estimate, capability, runtime] = written.map(|(key, value)| {
            let at = at.join(key);
            let inside = |found: Vec<Problem>| problems.extend(found.into_iter().map(|problem| problem.inside(&at)));
            let template = Template::compile(&value?).map_err(inside).ok()?;
            let names = template.names().into_iter().filter(|name| !(has_items && key != "each" && name == "item"));
            names.for_each(|name| mention(&name, &at, problems));
            Some(template)
        });
        let action = match (self.tool, self.pipeline) {
            (_, pipeline) if number.is_some() && !(has_items && pipeline.is_some()) => {
                Err("`number` belongs to a stage with `pipeline` and `each`; remove it here".to_owned())
            }
            (None, None) if let (Some(produces), None) = (&self.produces, &self.capability) => {
                let (skill, produces, review_focus) = (self.skill, produces.clone(), self.review_focus);
                Ok(Action::Director(Director { skill, produces, review_focus, with: by_key }))
            }
            _ if self.produces.is_some() || self.skill.is_some() || !self.review_focus.is_empty() => {
                Err("a director stage has `produces`, and no `tool`, `capability` or `pipeline`; correct it".to_owned())
            }
            (None, None) if let Some(name) = &self.capability => match Capability::named(name) {
                Err(message) if !name.contains('{') => Err(message),
                _ => Ok(Action::Capability(capability?)),
            },
            _ if self.capability.is_some() => {
                Err("has a `capability`, so it takes no `tool` or `pipeline`; remove one".to_owned())
            }
            (Some(tool), None) if tool.contains("{{") => Ok(Action::Runtime(runtime?)),
            (Some(tool), None) if tools.contains_key(&tool) => Ok(Action::Tool(tool)),
            (Some(tool), None) => {
                Err(format!("there is no tool `{tool}`; {}", suggestion(&tool, tools.keys().map(String::as_str))))
            }
            (None, Some(_)) if self.retries.is_some() => {
                Err("`retries` belongs to a stage with a `tool`; remove it here".to_owned())
            }
            (None, Some(pipeline)) => Ok(Action::Pipeline(pipeline)),
            _ => Err("needs one of `tool`, `capability`, `pipeline` and `produces`; give it one".to_owned()),
        };
        let action = action.map_err(|message| problems.push(Problem::new(at, message))).ok()?;
        let retries = self.retries.map_or(USUAL_RETRIES, u32::from);
        Some(Stage {
            name: self.name,
            action,
            with: with?,
            each,
            when,
            work,
            about,
            number,
            estimate,
            retries,
            is_gate: self.human_approval_default,
            needs,
            inputs,
        })
    }
}

/// The manifests of one batch: the one that was run, and all that it uses.
#[derive(Clone, Debug)]
pub struct Pipelines {
    pub root: Arc<Manifest>,
    all: BTreeMap<String, Arc<Manifest>>,
}

impl Pipelines {
    /// An error is the name of the manifest at fault, and its problems.
    pub fn read(
        root: &str,
        documents: &BTreeMap<String, Value>,
        tools: &Descriptors,
    ) -> Result<Self, (String, Vec<Problem>)> {
        let read = |(name, document): (&String, _)| match Manifest::read(document, tools) {
            Ok(manifest) => Ok((name.clone(), Arc::new(manifest))),
            Err(problems) => Err((name.clone(), problems)),
        };
        let all: BTreeMap<_, _> = documents.iter().map(read).collect::<Result<_, _>>()?;
        graph::check_calls(root, &all, &mut Vec::new())
            .map_err(|(name, message)| (name, vec![Problem::anywhere(message)]))?;
        let root = all
            .get(root)
            .cloned()
            .ok_or_else(|| (root.to_owned(), vec![Problem::anywhere("was not submitted; include it")]))?;
        Ok(Self { root, all })
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Manifest>> {
        self.all.get(name)
    }

    /// Each with the name of its manifest.
    pub fn stages(&self) -> impl Iterator<Item = (&String, &Stage)> {
        self.all.iter().flat_map(|(name, manifest)| manifest.stages.iter().map(move |stage| (name, stage)))
    }

    pub fn tools(&self) -> impl Iterator<Item = &str> {
        let stages = self.stages().map(|(_, stage)| stage);
        stages.filter_map(|stage| if let Action::Tool(tool) = &stage.action { Some(tool.as_str()) } else { None })
    }

    /// Whether a stage can yield videos named `<id>-<n>`.
    pub fn has_children(&self, stage: &Stage) -> bool {
        let Action::Pipeline(name) = &stage.action else { return false };
        stage.each.is_some()
            || self.get(name).is_some_and(|called| called.stages.iter().any(|stage| self.has_children(stage)))
    }
}
