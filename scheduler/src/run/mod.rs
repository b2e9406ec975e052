//! One pipeline's way through its stages, for one video. It is pure: given the answers to its jobs so far, it says
//! which jobs come next, and in the end what was made.

mod director;
mod requests;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use reelmill_shared::errand::{Hold, Need};
use reelmill_shared::manifest::{Action, Director, Manifest, Pipelines, SETTINGS, Stage};
use reelmill_shared::money::Money;
use reelmill_shared::package::Package;
use reelmill_shared::rules::Policy;
use reelmill_shared::template::{Scope, is_true, items_of};
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Descriptors;
use reelmill_shared::{Digest, Pointer, Problem};
use serde_json::{Map, Value};

use self::requests::Draft;
pub(crate) use self::requests::{Choosing, Request};
use crate::batch::{Batch, Row};
use crate::{BatchId, Choice, Decision, Forecast, Line, Question, Status};

/// How much of what a stage made is shown to whoever is to approve it.
const GLIMPSE: usize = 240;

pub(crate) enum Answer {
    Output(Value),
    Failed(Vec<Problem>),
    Held(Vec<Hold>),
    /// A preflight run does not do this job.
    Deferred,
}

pub(crate) type Answers = HashMap<Digest, Arc<Answer>>;

/// What all the runs of one row read.
pub(crate) struct Context<'a> {
    pub batch: &'a BatchId,
    pub record: &'a Batch,
    pub row: &'a Row,
    pub pipelines: &'a Pipelines,
    pub tools: &'a Descriptors,
    pub settings: &'a Value,
    pub answers: &'a Answers,
    pub now: Moment,
}

/// What they write.
#[derive(Default)]
pub(crate) struct Effects {
    pub requests: Vec<Request>,
    pub choices: Vec<Choosing>,
    pub decisions: Vec<Decision>,
    pub forecast: Vec<Forecast>,
    /// For [`Row::fixed`].
    pub fixed: BTreeMap<String, Value>,
    /// How many children each video has had.
    children: HashMap<String, usize>,
}

enum State {
    Waiting,
    /// Each job with the key of the choice of its tool.
    Choosing(Vec<(Digest, Draft)>),
    /// Each job with the place that its failure is reported at, and how many from the start are answered.
    Jobs(Vec<(Digest, Pointer)>, usize),
    Runs(Vec<Run>),
    /// A director stage, with the answers that it waits for, and then with its artifacts.
    Directing(Vec<Digest>),
    Directed(Vec<Value>),
    Done,
    /// It is held, or a preflight does not do it, or it needs such a stage.
    Deferred,
}

#[derive(Clone)]
enum End {
    Output(Value),
    Failed { stage: String, problems: Vec<Problem> },
    Deferred,
}

pub(crate) struct Run {
    manifest: Arc<Manifest>,
    video: String,
    /// The stages that led here, each followed by a slash.
    path: String,
    scope: Scope,
    states: Vec<State>,
    output: Value,
    package: Option<Package>,
    children: Vec<Line>,
    holds: Vec<Hold>,
    questions: Vec<Question>,
    /// The user's drafts, by their stages.
    supplied: Map<String, Value>,
    /// It has asked a provider for something.
    has_ordered: bool,
    end: Option<End>,
}

type Checked<T> = Result<T, Vec<Problem>>;

fn refuse<T>(message: String) -> Checked<T> {
    Err(vec![Problem::anywhere(message)])
}

impl Run {
    pub fn new(
        manifest: &Arc<Manifest>,
        video: String,
        path: String,
        mut values: Map<String, Value>,
        supplied: &Map<String, Value>,
        cx: &Context,
        effects: &mut Effects,
    ) -> Self {
        let states = Vec::new();
        let mut run = Self {
            manifest: manifest.clone(),
            video,
            path,
            scope: Scope::default(),
            states,
            output: Value::Null,
            package: None,
            children: Vec::new(),
            holds: Vec::new(),
            questions: Vec::new(),
            supplied: Map::new(),
            has_ordered: false,
            end: None,
        };
        run.scope.set(SETTINGS, cx.settings);
        let runs = manifest.stages_to_run(|name| supplied.contains_key(name));
        run.states = runs.iter().map(|_| State::Waiting).collect();
        let drafted = manifest.stages.iter().zip(&runs).filter(|(_, runs)| **runs);
        run.supplied = drafted.filter_map(|(it, _)| Some((it.name.clone(), supplied.get(&it.name)?.clone()))).collect();
        for (n, stage) in manifest.stages.iter().enumerate().filter(|(n, _)| !runs[*n]) {
            let output = supplied.get(&stage.name);
            effects.decisions.push(run.decision(
                stage,
                if output.is_some() { Choice::Supplied } else { Choice::Skipped },
                cx,
            ));
            run.finish(n, output.cloned().unwrap_or_default());
        }
        for (name, input) in &manifest.inputs {
            let value = values
                .remove(name)
                .or_else(|| input.default.clone())
                .ok_or_else(|| "is missing; give it a value".to_owned());
            match value.and_then(|value| input.kind.convert(value)) {
                Ok(value) => run.scope.set(name, &value),
                Err(message) if manifest.needs_input(name, |stage| supplied.contains_key(stage)) => {
                    let problems = vec![Problem::anywhere(format!("the input `{name}`: {message}"))];
                    run.end = Some(End::Failed { stage: format!("{}inputs", run.path), problems });
                }
                Err(_) => {}
            }
        }
        run
    }

    fn name(&self, stage: &Stage) -> String {
        format!("{}{}", self.path, stage.name)
    }

    fn decision(&self, stage: &Stage, choice: Choice, cx: &Context) -> Decision {
        Decision { at: cx.now, video: self.video.clone(), stage: self.name(stage), job: None, choice }
    }

    fn finish(&mut self, n: usize, output: Value) {
        self.scope.set(&self.manifest.stages[n].name, &output);
        self.states[n] = State::Done;
        if n == self.manifest.last {
            self.output = output;
        }
    }

    /// Goes as far as the answers allow. True once it has ended.
    pub fn advance(&mut self, cx: &Context, effects: &mut Effects) -> bool {
        let manifest = self.manifest.clone();
        // Children are numbered in the order of their stages, whichever is ready first.
        let mut children_pending = false;
        for (n, stage) in manifest.stages.iter().enumerate() {
            if self.end.is_some() {
                return true;
            }
            if matches!(self.states[n], State::Done | State::Deferred) {
                continue;
            }
            let has_children = cx.pipelines.has_children(stage);
            if !(has_children && children_pending)
                && let Err(problems) = self.step(n, stage, cx, effects)
            {
                self.end.get_or_insert(End::Failed { stage: format!("{}{}", self.path, stage.name), problems });
            }
            children_pending |= has_children && !matches!(self.states[n], State::Done | State::Deferred);
        }
        if self.end.is_none() && self.states.iter().all(|state| matches!(state, State::Done | State::Deferred)) {
            let deferred = self.states.iter().any(|state| matches!(state, State::Deferred));
            self.end = Some(if deferred { End::Deferred } else { End::Output(self.output.take()) });
        }
        self.end.is_some()
    }

    fn step(&mut self, n: usize, stage: &Stage, cx: &Context, effects: &mut Effects) -> Checked<()> {
        if matches!(self.states[n], State::Waiting) {
            let needs = || stage.needs.iter().map(|need| &self.states[*need]);
            if !needs().all(|state| matches!(state, State::Done | State::Deferred)) {
                return Ok(());
            }
            if needs().any(|state| matches!(state, State::Deferred)) {
                if cx.record.spec.preflight {
                    let forecast =
                        |cost_usd| Forecast { stage: self.name(stage), key: None, cached: false, work: 0.0, cost_usd };
                    effects.forecast.extend(self.estimates(stage, cx).into_iter().map(forecast));
                }
                self.states[n] = State::Deferred;
                return Ok(());
            }
            self.states[n] = self.start(stage, cx, effects)?;
        }
        if let (State::Directing(awaited), Action::Director(director)) = (&self.states[n], &stage.action) {
            if awaited.iter().all(|key| cx.answers.contains_key(key)) {
                self.states[n] = self.direct((stage, director), cx, effects)?;
            }
            match &mut self.states[n] {
                State::Directed(outputs) if stage.each.is_some() && !self.supplied.contains_key(&stage.name) => {
                    let outputs = std::mem::take(outputs);
                    self.finish(n, outputs.into());
                }
                State::Directed(outputs) => {
                    let output = outputs.pop();
                    self.finish(n, output.unwrap_or_default());
                }
                _ => {}
            }
            return Ok(());
        }
        if let State::Choosing(drafts) = &mut self.states[n] {
            if drafts.iter().any(|(key, _)| !cx.answers.contains_key(key)) {
                return Ok(());
            }
            let drafts = std::mem::take(drafts);
            self.states[n] = self.start_chosen(stage, drafts, cx, effects)?;
        }
        let outputs = match std::mem::replace(&mut self.states[n], State::Deferred) {
            State::Jobs(jobs, mut answered) => {
                answered += jobs[answered..].iter().take_while(|(key, _)| cx.answers.contains_key(key)).count();
                if answered < jobs.len() {
                    self.states[n] = State::Jobs(jobs, answered);
                    return Ok(());
                }
                self.collect_jobs(&jobs, stage, cx)?
            }
            State::Runs(mut runs) => {
                if runs.iter_mut().map(|run| run.advance(cx, effects)).filter(|ended| !ended).count() > 0 {
                    self.states[n] = State::Runs(runs);
                    return Ok(());
                }
                self.collect_runs(n, runs, cx)?
            }
            _ => None,
        };
        let Some(mut outputs) = outputs else { return Ok(()) };
        match outputs.first().and_then(|first| self.gate(stage, first, cx)) {
            Some(hold) => {
                effects.decisions.push(self.decision(stage, Choice::held(std::slice::from_ref(&hold)), cx));
                self.holds.push(hold);
            }
            None => {
                self.finish(n, if stage.each.is_some() { outputs.into() } else { outputs.pop().unwrap_or_default() })
            }
        }
        Ok(())
    }

    /// The approval that what a stage has made still lacks.
    fn gate(&self, stage: &Stage, output: &Value, cx: &Context) -> Option<Hold> {
        // The steps of making a film into a video are nothing that a person could judge.
        let is_gate = self.manifest.name != "template"
            && match cx.record.rules.checkpoint.policy {
                Policy::Guided => stage.is_gate,
                Policy::ManualAll => !matches!(stage.action, Action::Pipeline(_)),
                Policy::AutoNoncreative => {
                    matches!(stage.action, Action::Capability(_) | Action::Director(Director { skill: Some(_), .. }))
                }
            };
        let grant = is_gate.then(|| Batch::gate(&self.name(stage)))?;
        (!cx.record.allows(cx.row, &self.video, &grant, Money::ZERO)).then(|| {
            let glimpse: String = output.to_string().chars().take(GLIMPSE).collect();
            let reason = format!(
                "what the stage `{}` made needs approval ({glimpse}); run `reelmill approve`, `reject`, `reroll` or `answer`",
                self.name(stage)
            );
            Hold { reason, need: Need::Approval { grant, usd: Money::ZERO } }
        })
    }

    /// One scope for each job or run of a stage whose `when` holds. A `when` that mentions `item` picks among them.
    fn scopes(&self, stage: &Stage) -> Checked<Vec<Scope>> {
        let holds =
            |scope: &Scope| stage.when.as_ref().map_or(Ok(true), |when| when.value(scope).map(|value| is_true(&value)));
        let by_item = stage.each.is_some()
            && stage.when.as_ref().is_some_and(|when| when.names().iter().any(|name| name == "item"));
        if !by_item && !holds(&self.scope)? {
            return Ok(Vec::new());
        }
        let Some(each) = &stage.each else { return Ok(vec![self.scope.clone()]) };
        let items = items_of(each.value(&self.scope)?).or_else(|message| refuse(format!("`each` {message}")))?;
        let scopes = items.iter().map(|item| self.scope.with_item(item));
        scopes
            .filter_map(|scope| {
                if by_item { holds(&scope).map(|holds| holds.then_some(scope)).transpose() } else { Some(Ok(scope)) }
            })
            .collect()
    }

    fn start(&mut self, stage: &Stage, cx: &Context, effects: &mut Effects) -> Checked<State> {
        let is_directed = matches!(stage.action, Action::Director(_));
        let scopes = if is_directed { Vec::new() } else { self.scopes(stage)? };
        if scopes.is_empty() && !is_directed && stage.when.is_some() {
            effects.decisions.push(self.decision(stage, Choice::Skipped, cx));
        }
        match &stage.action {
            Action::Director(_) => Ok(State::Directing(Vec::new())),
            Action::Tool(tool) => {
                let Some(tool) = cx.tools.get(tool) else {
                    return refuse(format!("there is no tool `{tool}`; check its name"));
                };
                let request = |(item, scope)| self.request(stage, self.draft(stage, item, scope)?, tool, cx);
                Ok(Self::ask(scopes.iter().enumerate().map(request).collect::<Checked<_>>()?, effects))
            }
            Action::Runtime(name) => {
                let request = |(item, scope)| {
                    let name = name.value(scope)?;
                    match name.as_str().and_then(|name| cx.tools.get(name)).filter(|tool| tool.class.is_runtime()) {
                        Some(tool) => self.request(stage, self.draft(stage, item, scope)?, tool, cx),
                        None => refuse(format!("{name} is not a runtime's tool; name any other without a template")),
                    }
                };
                Ok(Self::ask(scopes.iter().enumerate().map(request).collect::<Checked<_>>()?, effects))
            }
            Action::Capability(name) => {
                let choose = |(item, scope)| {
                    let mut draft = self.draft(stage, item, scope)?;
                    let choosing = self.choosing(stage, &name.value(scope)?, &mut draft, cx)?;
                    Ok(((choosing.key.clone(), draft), choosing))
                };
                let (drafts, choices): (_, Vec<_>) = scopes.iter().enumerate().map(choose).collect::<Checked<_>>()?;
                effects.choices.extend(choices);
                Ok(State::Choosing(drafts))
            }
            Action::Pipeline(name) => {
                let Some(manifest) = cx.pipelines.get(name) else {
                    return refuse(format!("there is no pipeline `{name}`; check its name"));
                };
                let run = |scope: &Scope| {
                    let mut video = self.video.clone();
                    if stage.each.is_some() {
                        let count = effects.children.entry(video.clone()).or_default();
                        let own = stage.number.as_ref().and_then(|number| number.value(scope).ok()?.as_u64());
                        // It only ever goes up, so no two children share an id.
                        *count = (*count + 1).max(own.unwrap_or(0).min(u32::MAX.into()) as usize);
                        video = format!("{video}-{count}");
                    }
                    let (values, problems) = match stage.with.value(scope) {
                        Ok(Value::Object(values)) => (values, None),
                        other => (Map::new(), other.err()),
                    };
                    let mut run =
                        Self::new(manifest, video, format!("{}/", self.name(stage)), values, &Map::new(), cx, effects);
                    // A bad item fails its own video, and not those of the others.
                    run.end = problems.map(|problems| End::Failed { stage: self.name(stage), problems }).or(run.end);
                    run
                };
                Ok(State::Runs(scopes.iter().map(run).collect()))
            }
        }
    }

    fn ask(requests: Vec<Request>, effects: &mut Effects) -> State {
        let jobs = requests.iter().map(|request| (request.key.clone(), request.about.clone())).collect();
        effects.requests.extend(requests);
        State::Jobs(jobs, 0)
    }

    /// Nothing is bought for a stage until every one of its jobs has a tool.
    fn start_chosen(
        &mut self,
        stage: &Stage,
        drafts: Vec<(Digest, Draft)>,
        cx: &Context,
        effects: &mut Effects,
    ) -> Checked<State> {
        let choices: Vec<_> = drafts.iter().map(|(key, draft)| (key.clone(), draft.about.clone())).collect();
        let Some(names) = self.collect_jobs(&choices, stage, cx)? else { return Ok(State::Deferred) };
        self.has_ordered |= !names.is_empty();
        let tools = names.iter().filter_map(|name| cx.tools.get(name.as_str()?));
        let requests = drafts.into_iter().zip(tools).map(|((_, draft), tool)| self.request(stage, draft, tool, cx));
        Ok(Self::ask(requests.collect::<Checked<_>>()?, effects))
    }

    /// `None` if a job was deferred or is held.
    fn collect_jobs(&mut self, jobs: &[(Digest, Pointer)], stage: &Stage, cx: &Context) -> Checked<Option<Vec<Value>>> {
        let (mut outputs, mut problems) = (Vec::new(), Vec::<Problem>::new());
        for (key, about) in jobs {
            match cx.answers.get(key).map(Arc::as_ref) {
                Some(Answer::Output(output)) => outputs.push(output.clone()),
                Some(Answer::Failed(found)) => {
                    let placed = found.iter().map(|problem| problem.clone().inside(about));
                    problems.extend(placed.filter(|problem| !problems.contains(problem)).collect::<Vec<_>>());
                }
                Some(Answer::Held(holds)) => self.holds.extend(holds.iter().cloned()),
                Some(Answer::Deferred) | None => {}
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        if matches!(&stage.action, Action::Tool(tool) if cx.tools.get(tool).is_some_and(|tool| tool.delivers)) {
            outputs.iter().try_for_each(|output| self.adopt(Package::of(output)))?;
        }
        Ok((outputs.len() == jobs.len()).then_some(outputs))
    }

    fn collect_runs(&mut self, n: usize, runs: Vec<Self>, cx: &Context) -> Checked<Option<Vec<Value>>> {
        let (count, mut outputs, mut failed) = (runs.len(), Vec::new(), None);
        for mut run in runs {
            let (end, video) = (run.end.clone(), run.video.clone());
            if video == self.video {
                self.children.append(&mut run.children);
                self.holds.append(&mut run.holds);
                self.questions.append(&mut run.questions);
                self.adopt(run.package)?;
            } else {
                self.children.extend(run.into_lines(cx));
            }
            match end {
                Some(End::Output(output)) => outputs.push(output),
                Some(End::Failed { .. }) if video == self.video => self.end = end,
                Some(End::Failed { .. }) => {
                    failed.get_or_insert(video);
                    outputs.push(Value::Null);
                }
                Some(End::Deferred) | None => {}
            }
        }
        // A child's failure is its own, unless a later stage needs all the children.
        match failed.filter(|_| self.manifest.stages.iter().any(|stage| stage.needs.contains(&n))) {
            Some(video) => refuse(format!("a later stage needs `{video}`, which failed; see its line")),
            None => Ok((outputs.len() == count).then_some(outputs)),
        }
    }

    fn adopt(&mut self, package: Option<Package>) -> Checked<()> {
        match package.and_then(|package| self.package.replace(package)) {
            Some(_) => refuse(
                "two stages each made a video with this id; give them `each`, or a `when` that picks one".to_owned(),
            ),
            None => Ok(()),
        }
    }

    /// Its own line and its children's. A row that only yields children has no line of its own.
    pub fn into_lines(self, cx: &Context) -> Vec<Line> {
        let line = Line {
            trace: cx.row.trace(cx.batch, &self.video),
            id: self.video,
            questions: self.questions,
            ..Line::default()
        };
        let own = match self.end {
            Some(End::Failed { stage, problems }) => {
                Some(Line { status: Status::Failed, stage: Some(stage), problems, ..line })
            }
            _ if !self.holds.is_empty() => {
                let mut holds: Vec<Hold> = Vec::new();
                self.holds.into_iter().for_each(|hold| holds.extend((!holds.contains(&hold)).then_some(hold)));
                let problems = holds.iter().take(3).map(|hold| Problem::anywhere(&hold.reason)).collect();
                Some(Line { status: Status::Waiting, problems, holds, ..line })
            }
            _ if self.package.is_none() && !self.children.is_empty() => None,
            _ => Some(Line { status: Status::Ok, package: self.package, ..line }),
        };
        own.into_iter().chain(self.children).collect()
    }
}
