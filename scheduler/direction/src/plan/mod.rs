//! What is seen, scene by scene. A plan's scenes are a film's, each with its `intent`.

mod directed;
mod presentation;
pub(crate) mod risk;
mod shots;
mod storyboard;
mod visuals;

use reelmill_shared::tool::Descriptors;
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub(crate) use self::directed::{faults, is_symbol};
pub(crate) use self::presentation::Presentation;
use self::risk::Risk;
pub(crate) use self::shots::ShotList;
pub(crate) use self::storyboard::storyboard;
use crate::draft::{self, items, text};
use crate::promise::{self, Promise};
use crate::proposal::{self, NATIVE, RUNTIMES};
use crate::script::Written;
use crate::{Accepted, Author, Craft, Faults, Task};

const MOST_SCENES: usize = 1000;
const MOVES: [&str; 4] = ["zoom_in", "pan_right", "zoom_out", "pan_left"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    #[serde(default)]
    title: String,
    scenes: Vec<Map<String, Value>>,
}

pub(crate) struct ScenePlan;

pub(crate) fn script_of(task: &Task) -> Written {
    Written::deserialize(task.get("script")).unwrap_or_default()
}

/// The given file that a scene names, by its path or by the end of that.
pub(crate) fn given_file<'t>(name: &str, task: &'t Task) -> Option<&'t Value> {
    let name = name.trim_start_matches("./");
    let files = items(task.get("files"));
    let is_end = |file: &&Value| {
        text(&file["name"]).ends_with(&format!("/{name}")) || name.ends_with(&format!("/{}", text(&file["name"])))
    };
    let file = files.iter().find(|file| file["name"] == name).or_else(|| files.iter().find(is_end))?;
    file.get("file").or(file.get("url"))
}

/// Captions under such a card would show its words twice.
fn spells_out_its_speech(scene: &Map<String, Value>) -> bool {
    let words = |key: &str| draft::words(scene.get(key).map_or("", text));
    let (said, shown) = (words("say"), ["kicker", "title", "text", "subtitle", "value", "label"].map(words).concat());
    !said.is_empty() && shown.windows(said.len()).any(|run| run == said)
}

/// Adds what code decides: the files, the tools, the moves of photos, and who draws the cards.
fn stage(scene: &mut Map<String, Value>, number: usize, task: &Task) {
    let (kind, proposal) = (scene.get("type").map_or("", text).to_owned(), task.get("proposal"));
    scene.shift_remove("intent");
    if kind == "photo" || kind == "clip" {
        let file = scene.entry("file").or_insert(Value::Null);
        if let Some(given) = given_file(text(file), task) {
            *file = given.clone();
        } else if let Some(tool) = proposal["tools"].get(visuals::capability(&kind, "generate"))
            && let Some(wish) = file.as_object_mut().filter(|wish| wish.contains_key("generate"))
        {
            // Its prompt was written to that tool's guide.
            wish.entry("provider").or_insert(tool.clone());
        }
        let is_narrated = scene.contains_key("say");
        let (key, usual) =
            if kind == "photo" { ("motion", json!(MOVES[number % 4])) } else { ("mute", json!(is_narrated)) };
        scene.entry(key).or_insert(usual);
        if let Some(label) = scene.shift_remove("label").filter(|label| label != "") {
            let layers = scene.entry("layers").or_insert(json!([])).as_array_mut();
            layers.into_iter().for_each(|it| it.push(json!({ "type": "section_title", "text": label })));
        }
    } else if !text(&proposal["project"]).is_empty() && RUNTIMES.iter().all(|it| it.0 != kind) {
        let mut props = std::mem::take(scene);
        *scene = draft::object(json!({ "type": proposal["runtime"], "project": proposal["project"] }));
        scene.extend(
            ["say", "seconds", "chapter", "transition"].into_iter().filter_map(|key| props.shift_remove_entry(key)),
        );
        scene.insert("props".to_owned(), props.into());
    } else if spells_out_its_speech(scene) {
        scene.entry("captions").or_insert(false.into());
    }
}

pub(crate) fn film_of(scenes: Vec<Value>, script: &Written, task: &Task) -> Value {
    let mut film = draft::object(draft::without_blanks(task.get("film")));
    let staged = scenes.into_iter().map(draft::object).enumerate().map(|(number, mut scene)| {
        stage(&mut scene, number, task);
        Value::from(scene)
    });
    film.insert("scenes".to_owned(), staged.collect());
    film.extend(task.scene_types.clone().map(|types| (reelmill_film::template::SCENE_TYPES.to_owned(), types)));
    if !script.sources.is_empty() {
        film.insert("credits".to_owned(), script.sources.iter().map(|it| format!("Source: {it}")).collect());
    }
    film.into()
}

/// What the film's reader finds wrong with its scenes. The rest of it is not the director's doing.
pub(crate) fn unreadable(film: &Value) -> Faults {
    let reading = reelmill_film::read(film);
    let unopened = reading.references.iter().filter_map(|it| {
        let name = film.pointer(it.at.as_str())?.as_str()?;
        Some(reelmill_film::Problem::new(
            &it.at,
            format!("`{name:.80}` is not a file that was given; add it to `media`"),
        ))
    });
    let problems = reading.problems.iter().cloned().chain(unopened);
    problems.filter(|it| it.at.as_str().starts_with("/scenes")).map(|it| it.to_string()).collect()
}

impl Craft for ScenePlan {
    fn schema(&self, task: &Task) -> Value {
        let scenes: Value = visuals::allowed(task).into_iter().map(|(_, schema)| schema).collect();
        let mut properties = json!({ "scenes": { "type": "array", "items": { "anyOf": scenes } } });
        if !task.get("script").is_object() {
            properties["title"] = json!({ "type": "string" });
        }
        json!({ "type": "object", "properties": properties, "required": ["scenes"], "additionalProperties": false })
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        shown.shift_remove("types");
        for (artifact, keys) in [("script", ["sections", "sources"]), ("proposal", ["runtime", "project"])] {
            let artifact = shown.get_mut(artifact).and_then(Value::as_object_mut);
            artifact.into_iter().for_each(|it| it.retain(|key, _| !keys.contains(&key.as_str())));
        }
    }

    fn by_rule(&self, task: &Task) -> Option<Value> {
        let needs_no_prompts = task.get("proposal")["tools"].as_object().is_none_or(Map::is_empty);
        let keeps_promise =
            Promise::deserialize(&task.get("proposal")["promise"]).unwrap_or_default().least_motion() == 0.0;
        (task.get("script").is_object() && needs_no_prompts && keeps_promise)
            .then(|| json!({ "scenes": storyboard(&script_of(task)) }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, tools: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { title, scenes }, script, proposal) = (draft::read(&draft)?, script_of(task), task.get("proposal"));
        let mut scenes: Vec<Value> = scenes.into_iter().map(|it| draft::without_blanks(&it.into())).collect();
        if !(1..=MOST_SCENES).contains(&scenes.len()) {
            return Err(vec![format!("it has {} scenes; give from 1 to {MOST_SCENES}", scenes.len())]);
        }
        for scene in &mut scenes {
            scene["type"] = reelmill_film::plain_name(text(&scene["type"])).into();
        }
        if author == Author::Director {
            draft::unless(directed::faults(&scenes, task))?;
        }
        if scenes.iter().any(|scene| scene.get("sentence").is_some()) {
            directed::narrate(&mut scenes, &script)?;
        }
        let promise = Promise::deserialize(&proposal["promise"]).unwrap_or_default();
        let (risk, film) = (Risk::of(&scenes, promise), film_of(scenes.clone(), &script, task));
        let faults = unreadable(&film).into_iter().chain(directed::overlong(items(&film["scenes"]), tools));
        draft::unless(
            faults
                .chain(promise.breach(&scenes))
                .chain((risk.mean() >= risk::REFUSE).then(|| risk.complaint()))
                .collect(),
        )?;
        let fixed = proposal["runtime"].as_str().unwrap_or(NATIVE);
        let other = scenes
            .iter()
            .map(|it| text(&it["type"]))
            .find(|kind| *kind != fixed && RUNTIMES.iter().any(|it| it.0 == *kind));
        let motion = (promise::motion(&scenes) * 100.0).round() / 100.0;
        let mut report =
            json!({ "slideshow_risk": risk.report(), "real_motion": motion, "least_motion": promise.least_motion() });
        if author == Author::Rule {
            report["note"] =
                "No model is set up, so there was no research, and the script's own words were storyboarded by rule."
                    .into();
        }
        let title = [title.as_str(), &script.title, task.text("topic")].into_iter().find(|it| !it.is_empty());
        let out_of_step = directed::out_of_step(&scenes, &script, task).filter(|_| author == Author::Director);
        let words: Vec<&str> = scenes.iter().filter_map(|it| it["say"].as_str().or(it["text"].as_str())).collect();
        Ok(Accepted {
            verdict: format!(
                "{} scenes, a slideshow risk of {:.1}, and {:.0}% real motion",
                scenes.len(),
                risk.mean(),
                motion * 100.0
            ),
            objections: (risk.mean() >= risk::REVISE)
                .then(|| risk.complaint())
                .into_iter()
                .chain(out_of_step)
                .collect(),
            approval: other.map(|other| proposal::change_of_runtime(fixed, other)),
            report: draft::object(report),
            artifact: draft::object(json!({ "title": title, "words": words, "scenes": scenes, "film": film })),
            fixed: Value::Null,
        })
    }
}
