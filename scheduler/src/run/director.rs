//! A director stage: finding who answers it, and having the draft revised until it passes.
//!
//! Each time that an answer arrives the stage is gone through from its start, so it keeps no state of its own.

use reelmill_direction::{Accepted, Author, Brief, Faults, Product, Task};
use reelmill_shared::capability::{Capability, Steering};
use reelmill_shared::errand::{Hold, Need};
use reelmill_shared::manifest::{Director, Stage};
use reelmill_shared::money::Money;
use reelmill_shared::rules::{Directing, Mode};
use reelmill_shared::template::Scope;
use reelmill_shared::{Digest, Problem, hash};
use serde_json::{Value, json};

use super::requests::Draft;
use super::{Answer, Checked, Choosing, Context, Effects, Run, State};
use crate::{Choice, Decision, Question};

/// How many of a draft's faults go back to its director.
const MOST_FAULTS: usize = 12;

enum Stop {
    /// For the answers that were asked for.
    Wait,
    Held(Vec<Hold>),
    Deferred,
    Failed(Vec<Problem>),
}

/// One artifact of a stage, on its way.
struct Session<'a> {
    run: &'a Run,
    stage: &'a Stage,
    director: &'a Director,
    cx: &'a Context<'a>,
    effects: &'a mut Effects,
    awaited: &'a mut Vec<Digest>,
    product: &'a Product,
    item: usize,
    task: Task,
    decisions: Vec<Decision>,
    /// What a person would be asked, should it stop here.
    question: Option<Question>,
}

/// A draft that has passed.
struct Passed {
    draft: Value,
    accepted: Accepted,
    by: String,
    /// Whoever would approve it wrote it.
    is_by_hand: bool,
}

fn fail<T>(message: String) -> Result<T, Stop> {
    Err(Stop::Failed(vec![Problem::anywhere(message)]))
}

fn failed(faults: Faults) -> Stop {
    Stop::Failed(faults.into_iter().take(MOST_FAULTS).map(Problem::anywhere).collect())
}

impl Run {
    pub(super) fn direct(
        &mut self,
        (stage, director): (&Stage, &Director),
        cx: &Context,
        effects: &mut Effects,
    ) -> Checked<State> {
        let product = Product::of(&director.produces).or_else(super::refuse)?;
        let is_supplied = self.supplied.contains_key(&stage.name);
        let scopes = if is_supplied { vec![self.scope.clone()] } else { self.scopes(stage)? };
        let (mut awaited, mut ends, mut decisions) = (Vec::new(), Vec::new(), Vec::new());
        decisions.extend(scopes.is_empty().then(|| self.decision(stage, Choice::Skipped, cx)));
        for (item, scope) in scopes.iter().enumerate() {
            let task = self.task((stage, director), scope, is_supplied, cx)?;
            let (run, product, awaited) = (&*self, &product, &mut awaited);
            let (own, question) = (Vec::new(), None);
            let mut session =
                Session { run, stage, director, cx, effects, awaited, product, item, task, decisions: own, question };
            ends.push((session.artifact(), session.question));
            decisions.append(&mut session.decisions);
        }
        if !awaited.is_empty() {
            return Ok(State::Directing(awaited));
        }
        effects.decisions.append(&mut decisions);
        let mut outputs = Vec::new();
        for (end, question) in ends {
            self.questions.extend(question.filter(|_| end.is_err()));
            match end {
                Ok(output) => outputs.push(output),
                Err(Stop::Held(mut holds)) => self.holds.append(&mut holds),
                Err(Stop::Failed(problems)) => return Err(problems),
                Err(Stop::Wait | Stop::Deferred) => {}
            }
        }
        Ok(if outputs.len() == scopes.len() { State::Directed(outputs) } else { State::Deferred })
    }

    fn task(
        &self,
        (stage, director): (&Stage, &Director),
        scope: &Scope,
        is_supplied: bool,
        cx: &Context,
    ) -> Checked<Task> {
        // What was needed only to write a supplied draft may be missing.
        let given = director.with.iter().map(|(key, template)| Ok((key.clone(), template.value(scope)?)));
        let given = given.filter(|entry: &Checked<_>| !is_supplied || entry.is_ok()).collect::<Checked<_>>()?;
        let budget = &cx.record.rules.budget;
        let share = Money(budget.for_first_attempts().0 / cx.record.spec.rows.max(1) as i64);
        Ok(Task {
            given,
            allowance: (budget.mode == Mode::Cap).then(|| budget.per_video_usd.map_or(share, |most| most.min(share))),
            fixed: cx.row.fixed.get(&self.place(stage)).cloned().unwrap_or_default(),
            ..Task::default()
        })
    }

    fn place(&self, stage: &Stage) -> String {
        format!("{}@{}", self.name(stage), self.video)
    }
}

impl Session<'_> {
    fn name(&self) -> String {
        self.run.name(self.stage)
    }

    fn artifact(&mut self) -> Result<Value, Stop> {
        let holds = self.read_menu()?;
        let passed = match (self.run.supplied.get(&self.stage.name), &self.director.skill) {
            (Some(draft), _) => self.pass(draft.clone(), Author::User, "the user's file"),
            (None, Some(skill)) => self.directed(skill),
            (None, None) => self.pass(self.product.by_rule(&self.task).unwrap_or_default(), Author::Rule, "rule"),
        };
        // More money would put a tool on the menu.
        let Passed { draft, accepted, by, is_by_hand } = passed.map_err(|stop| {
            if matches!(stop, Stop::Failed(_)) && !holds.is_empty() { Stop::Held(holds) } else { stop }
        })?;
        let (Context { record, row, .. }, video) = (self.cx, &self.run.video);
        let lacked = accepted.approval.clone().filter(|(grant, _)| !record.allows(row, video, grant, Money::ZERO));
        let approval = lacked.map(|(grant, what)| Hold {
            reason: format!("{what} needs approval; run `reelmill approve`, or pass --yes"),
            need: Need::Approval { grant, usd: Money::ZERO },
        });
        if let Some(hold) = approval.or_else(|| self.run.gate(self.stage, &draft, self.cx).filter(|_| !is_by_hand)) {
            return Err(self.hold(hold));
        }
        if !accepted.fixed.is_null() {
            self.effects.fixed.insert(self.run.place(self.stage), accepted.fixed.clone());
        }
        Ok(accepted.into_output(&self.stage.name, &by, &self.task))
    }

    fn hold(&mut self, hold: Hold) -> Stop {
        self.decisions.push(self.run.decision(self.stage, Choice::held(std::slice::from_ref(&hold)), self.cx));
        Stop::Held(vec![hold])
    }

    /// Gives what keeps tools off the menu that the budget has no room for.
    fn read_menu(&mut self) -> Result<Vec<Hold>, Stop> {
        let mut wanted = self.product.capabilities(&self.task);
        wanted.extend((!wanted.is_empty()).then(|| (Capability::Language, json!({ "prompt": "", "schema": {} }))));
        let batch = json!(self.cx.batch);
        let chosen: Vec<_> = wanted.into_iter().map(|(it, input)| (it, self.choose(it, input, &batch))).collect();
        let mut held = Vec::new();
        for (capability, tool) in chosen {
            let is_model = capability == Capability::Language;
            self.task.has_director |= is_model && (self.is_answered() || !matches!(tool, Err(Stop::Failed(_))));
            let tool = match tool {
                Ok(tool) => Ok(tool),
                Err(Stop::Failed(problems)) => Err(problems.into_iter().map(|it| it.message).collect()),
                Err(Stop::Held(holds)) => {
                    held.extend(holds.iter().cloned());
                    Err(holds.into_iter().map(|hold| hold.reason).collect())
                }
                Err(stop) => return Err(stop),
            };
            self.task.menu.insert(capability, tool);
        }
        Ok(held)
    }

    fn is_answered(&self) -> bool {
        self.cx.record.rules.director.by == Directing::Answer
    }

    fn answer(&mut self, key: &Digest, ask: impl FnOnce(&mut Effects)) -> Result<Value, Stop> {
        match self.cx.answers.get(key).map(AsRef::as_ref) {
            Some(Answer::Output(output)) => Ok(output.clone()),
            Some(Answer::Failed(problems)) => Err(Stop::Failed(problems.clone())),
            Some(Answer::Held(holds)) => Err(Stop::Held(holds.clone())),
            Some(Answer::Deferred) => Err(Stop::Deferred),
            None => {
                ask(self.effects);
                self.awaited.push(key.clone());
                Err(Stop::Wait)
            }
        }
    }

    /// The choice is shared by all who ask with the same input `among` them.
    fn choose(&mut self, capability: Capability, mut input: Value, among: &Value) -> Result<String, Stop> {
        let key = hash::of_values([&json!(["choose", capability, among]), &input]);
        let steering: Steering = serde_json::from_value(input.clone()).unwrap_or_default();
        input.as_object_mut().into_iter().for_each(|it| it.retain(|key, _| !Steering::KEYS.contains(&key.as_str())));
        let choosing = Choosing {
            key: key.clone(),
            capability,
            input,
            steering,
            video: self.run.video.clone(),
            stage: self.name(),
        };
        let tool = self.answer(&key, |effects| effects.choices.push(choosing))?;
        Ok(tool.as_str().unwrap_or_default().to_owned())
    }

    fn call(&mut self, model: &str, input: Value) -> Result<Value, Stop> {
        let Some(tool) = self.cx.tools.get(model) else {
            return fail(format!("there is no tool `{model}`; run it again"));
        };
        let request = self.run.request(self.stage, Draft::of(self.item, input), tool, self.cx).map_err(Stop::Failed)?;
        self.answer(&request.key.clone(), |effects| effects.requests.push(request))
    }

    fn log(&mut self, draft: &Value, by: &str, verdict: String, faults: &[String]) {
        let choice = Choice::Directed { by: by.to_owned(), verdict, faults: faults.to_vec() };
        let job = Some(hash::of_values([draft, &json!([faults, self.decisions.len()])]));
        self.decisions.push(Decision { job, ..self.run.decision(self.stage, choice, self.cx) });
    }

    /// For a draft that nobody is there to revise.
    fn pass(&mut self, draft: Value, author: Author, by: &str) -> Result<Passed, Stop> {
        let outcome = self.product.accept(draft.clone(), author, &self.task, self.cx.tools);
        match &outcome {
            Ok(accepted) => self.log(&draft, by, accepted.verdict.clone(), &accepted.objections),
            Err(faults) => self.log(&draft, by, "it was refused".to_owned(), faults),
        }
        Ok(Passed { draft, accepted: outcome.map_err(failed)?, by: by.to_owned(), is_by_hand: author != Author::Rule })
    }

    /// The last answer that was given by hand, else a model's, else the rule's; and then a revision for each later note.
    fn directed(&mut self, skill: &str) -> Result<Passed, Stop> {
        let (Context { record, row, tools, .. }, name) = (self.cx, self.name());
        let Director { review_focus, produces, .. } = self.director;
        let provider =
            self.task.given.shift_remove("provider").filter(|name| name.as_str().is_some_and(|it| !it.is_empty()));
        let brief =
            Brief::new(&**self.product, &self.task, (skill, review_focus), &record.spec.skills, tools).or_else(fail)?;
        let notes = row.rerolls.iter().filter(|it| it.covers(&self.run.video, &name, &Default::default()));
        let notes: Vec<String> = notes.filter_map(|reroll| reroll.note.clone()).collect();
        let asked = |heard: usize| hash::of_values([&json!([name, brief.material, notes[..heard]])]);
        let answered = (0..=notes.len()).rev().find_map(|heard| Some((heard, row.answers.get(&asked(heard))?)));
        self.question = Some(Question {
            stage: name.clone(),
            asked: asked(notes.len()),
            skill: skill.to_owned(),
            produces: produces.clone(),
            review_focus: review_focus.clone(),
            given: self.task.given.clone(),
            draft: answered.map(|(_, draft)| draft.clone()),
            notes: notes.clone(),
        });
        if let Some((_, draft)) = answered.filter(|(heard, _)| *heard == notes.len()) {
            return self.pass(draft.clone(), Author::Director, "`reelmill answer`");
        }
        let wait = |reason: String| Hold { reason, need: Need::Answer };
        if self.is_answered() {
            return Err(
                self.hold(wait(format!("the stage `{name}` waits for an answer; `reelmill answer` prints its brief")))
            );
        }
        let is_pinned = provider.is_some() || record.rules.selection.pin.contains_key(Capability::Language.name());
        let mut first = brief.ask(None, &[], 0);
        first["provider"] = provider.unwrap_or_default();
        let model = match (self.choose(Capability::Language, first, &Value::Null), self.product.by_rule(&self.task)) {
            (Err(Stop::Failed(_)), Some(draft)) if !is_pinned && notes.is_empty() => {
                return self.pass(draft, Author::Rule, "rule");
            }
            (Err(Stop::Failed(_)), _) if !is_pinned => {
                // `--set` reaches only the stages of the pipeline that was run.
                let own = if self.run.path.is_empty() {
                    format!("or give your own with --set {name}=@FILE, ")
                } else {
                    String::new()
                };
                return Err(self.hold(wait(format!(
                    "the stage `{name}` needs a director, and no model is set up; set one up (`reelmill tools` shows \
                     how), {own}or answer it by hand or through your agent (`reelmill answer` prints its brief)"
                ))));
            }
            (model, _) => model?,
        };
        let (mut passed, mut earlier) = (None, answered.map(|(_, draft)| draft.clone()));
        for heard in answered.map_or(0, |(heard, _)| heard + 1)..=notes.len() {
            let revised = self.revised(&model, &brief, earlier, &notes[..heard])?;
            earlier = Some(revised.draft.clone());
            passed = Some(revised);
        }
        passed.ok_or(Stop::Deferred)
    }

    /// Faults must be mended. Objections are put to the model while it has revisions left, and then go in the report.
    fn revised(
        &mut self,
        model: &str,
        brief: &Brief,
        mut earlier: Option<Value>,
        notes: &[String],
    ) -> Result<Passed, Stop> {
        let (by, most) = (format!("the model `{model}`"), self.cx.record.rules.director.revisions);
        let (mut changes, mut usable) = (Vec::new(), None);
        for revisions in 0..=most {
            let reply = self.call(model, brief.ask(earlier.as_ref(), &[notes, &changes].concat(), revisions))?;
            let draft = reelmill_direction::from_reply(&reply);
            changes = match self.product.accept(draft.clone(), Author::Director, &self.task, self.cx.tools) {
                Ok(mut accepted) => {
                    if accepted.objections.is_empty() && !brief.review_focus.is_empty() {
                        accepted.objections = brief.objections(&self.call(model, brief.review(&draft))?);
                    }
                    accepted.report.insert("revisions".to_owned(), revisions.into());
                    self.log(&draft, &by, accepted.verdict.clone(), &accepted.objections);
                    let objections = accepted.objections.clone();
                    usable = Some(Passed { draft: draft.clone(), accepted, by: by.clone(), is_by_hand: false });
                    objections
                }
                Err(mut faults) => {
                    faults.truncate(MOST_FAULTS);
                    self.log(&draft, &by, "it was refused".to_owned(), &faults);
                    faults
                }
            };
            earlier = Some(draft);
            if changes.is_empty() {
                break;
            }
        }
        if let Some(question) = &mut self.question {
            question.draft = usable.as_ref().map(|passed| passed.draft.clone()).or(earlier);
        }
        usable.map(Ok).unwrap_or_else(|| {
            let faults: Vec<&str> = changes.iter().take(3).map(String::as_str).collect();
            fail(format!(
                "{by} gave nothing usable in {} drafts (the last: {}); run `reelmill reroll --stage {}` or `reelmill \
                 answer`, or use a better model",
                u32::from(most) + 1,
                faults.join(" | "),
                self.stage.name
            ))
        })
    }
}
