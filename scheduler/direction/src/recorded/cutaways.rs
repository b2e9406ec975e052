//! Pictures and cards over a recording, each from the words that it belongs to. They are layers, so the sound is never cut.

use std::sync::LazyLock;

use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::{Sentence, rounded};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::ranking::stem;
use super::{edit, publication, recording, scene, sentence};
use crate::draft::{self, items, text};
use crate::plan::{self, ScenePlan};
use crate::promise::Promise;
use crate::{Accepted, Author, Craft, Faults, Task};

/// The scenes that can be layers.
const TYPES: [&str; 10] =
    ["photo", "clip", "stat", "text", "quote", "callout", "list", "comparison", "kpi_grid", "timeline"];
const MOST: usize = 150;
/// In seconds: how long a cutaway stays, how early it comes, and the shortest return to the speaker.
const STAYS: [f64; 2] = [2.4, 7.0];
const EARLY: f64 = 0.1;
const GLIMPSE: f64 = 1.0;

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    draft::pattern(
        r"([$€£]\d[\d,.]*\d(?: [mb]illion)?|\d(?:[\d,.]*\d)?(?:%| percent| [mb]illion)|\d{1,3}(?:,\d{3})+) ((?:[\w'-]+ ?){1,6})(?:[,.!]|$)",
    )
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    #[serde(default)]
    title: String,
    scenes: Vec<Map<String, Value>>,
}

pub(crate) struct Cutaways;

/// As a scene plan's task, whose script is what the speaker says.
fn as_planned(task: &Task) -> Task {
    let mut task = task.clone();
    let sections: Value = recording(&task).sentences.iter().map(|it| json!({ "say": it.text })).collect();
    task.given.retain(|key, _| ["files", "proposal"].contains(&key.as_str()));
    task.given.extend([("script".to_owned(), json!({ "sections": sections })), ("types".to_owned(), json!(TYPES))]);
    task
}

/// When `words` begin, which with none is when the sentence does.
fn moment(said: &Sentence, words: &str) -> Result<f64, String> {
    let wanted = draft::words(words).concat();
    let opens = |(byte, _): &&(usize, f64)| {
        said.text.get(*byte..).is_some_and(|rest| draft::words(rest).concat().starts_with(&wanted))
    };
    match said.words.iter().find(opens) {
        Some((_, time)) => Ok(*time),
        None => Err(format!("\"{words:.40}\" is not in sentence {}; copy the `words` from it", said.id)),
    }
}

fn layers(
    mut scene: Map<String, Value>,
    [start, end]: [f64; 2],
    (fades_in, fades_out): (bool, bool),
    task: &Task,
) -> Vec<Value> {
    let fade = |fades: bool| if fades { "fade" } else { "none" };
    let mut whole = json!({ "x": 0.5, "y": 0.5, "width": 1, "height": 1, "start": start, "end": end, "enter": fade(fades_in), "exit": fade(fades_out) });
    let timed = |mut layer: Value| {
        (layer["start"], layer["end"]) = (json!(start), json!(rounded(end - if fades_out { 0.3 } else { 0.0 })));
        layer
    };
    let kind = scene["type"].clone();
    let Some(mut file) = scene.shift_remove("file") else {
        (whole["type"], whole["color"], whole["radius"]) = ("shape".into(), "background".into(), 0.into());
        return vec![whole, timed(scene.into())];
    };
    let label = scene.shift_remove("label");
    whole["type"] = match plan::given_file(text(&file), task) {
        Some(given) => {
            file = given.clone();
            "media"
        }
        None if kind == "photo" => "image",
        None => "clip",
    }
    .into();
    if whole["type"] == "clip" && file.is_object() && file.get("$file").is_none() {
        file["seconds"] = json!((end - start).ceil());
    }
    if whole["type"] != "image" {
        whole["mute"] = true.into();
    }
    if kind == "photo" {
        whole["keyframes"] = json!([{ "at": start, "scale": 1 }, { "at": end, "scale": 1.08, "ease": "linear" }]);
    }
    (whole["file"], whole["fit"]) = (file, "cover".into());
    [whole].into_iter().chain(label.map(|it| timed(json!({ "type": "section_title", "text": it })))).collect()
}

impl Craft for Cutaways {
    fn schema(&self, task: &Task) -> Value {
        let mut schema = ScenePlan.schema(&as_planned(task));
        schema["properties"]["title"] = json!({ "type": "string" });
        let forms = schema["properties"]["scenes"]["items"]["anyOf"].as_array_mut().into_iter().flatten();
        for keys in forms.filter_map(|form| form["properties"].as_object_mut()) {
            let words = json!({ "type": "string", "description": "The words of that sentence on which it appears" });
            keys.insert("words".to_owned(), words);
        }
        schema
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        super::show(shown, &["files", "proposal", "style"]);
        ScenePlan.trim(shown);
    }

    /// Each of the user's files where its name is first said, and a counter for each amount.
    fn by_rule(&self, task: &Task) -> Option<Value> {
        let named = |file: &Value| {
            let name = text(&file["name"]).rsplit('/').next()?.rsplit_once('.')?;
            let stems: Vec<String> = draft::words(name.0)
                .iter()
                .filter(|it| it.contains(char::is_alphabetic))
                .filter_map(|it| stem(it))
                .collect();
            let kind = if ["jpg", "jpeg", "png", "webp", "svg"].contains(&name.1.to_lowercase().as_str()) {
                "photo"
            } else {
                "clip"
            };
            (!stems.is_empty()).then(|| (file["name"].clone(), stems, kind))
        };
        let (mut files, mut scenes, mut free): (Vec<_>, _, _) =
            (items(task.get("files")).iter().filter_map(named).collect(), Vec::new(), 1.5);
        for said in recording(task).sentences {
            let words = draft::words(&said.text);
            let first = |stems: &[String]| {
                let places = stems.iter().map(|own| words.iter().position(|word| stem(word).as_ref() == Some(own)));
                places.collect::<Option<Vec<_>>>()?.into_iter().min()
            };
            let is_free = |words: &str| moment(&said, words).is_ok_and(|at| at >= free);
            let file = files
                .iter()
                .enumerate()
                .find_map(|(n, (_, stems, _))| Some((n, first(stems).filter(|it| is_free(&words[*it]))?)));
            let scene = match (file, AMOUNT.captures(&said.text).filter(|it| is_free(&it[1]))) {
                (Some((n, word)), _) => {
                    let (name, _, kind) = files.remove(n);
                    json!({ "type": kind, "sentence": said.id, "words": words[word], "file": name })
                }
                (None, Some(found)) => {
                    json!({ "type": "stat", "sentence": said.id, "words": found[1], "value": found[1].replace(" percent", "%"), "label": found[2].trim() })
                }
                (None, None) => continue,
            };
            free = said.end + STAYS[0];
            scenes.push(scene);
        }
        scenes.truncate(MOST);
        (!scenes.is_empty()).then(|| json!({ "scenes": scenes }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { title, scenes }, recording) = (draft::read(&draft)?, recording(task));
        if !(1..=MOST).contains(&scenes.len()) {
            return Err(vec![format!("it has {} scenes; give from 1 to {MOST}", scenes.len())]);
        }
        let mut scenes: Vec<_> =
            scenes.into_iter().map(|it| draft::object(draft::without_blanks(&it.into()))).collect();
        let words: Vec<String> =
            scenes.iter_mut().map(|it| draft::texts(&it.shift_remove("words").unwrap_or_default()).concat()).collect();
        if author == Author::Director {
            draft::unless(plan::faults(
                &scenes.iter().cloned().map(Value::from).collect::<Vec<_>>(),
                &as_planned(task),
            ))?;
        }
        let mut latest = f64::MIN;
        let slot = |(scene, words): (&mut Map<String, Value>, &String)| {
            let id = draft::whole(scene.shift_remove("sentence").unwrap_or_default())
                .map_err(|_| "it has no `sentence`; give its id")?;
            if !TYPES.contains(&scene.get("type").map_or("", text)) {
                return Err(format!("its `type` cannot lie over a recording; use one of {}", TYPES.join(", ")));
            }
            scene.shift_remove("intent");
            let said = sentence(&recording, id)?;
            let start = (moment(said, words)? - EARLY).max(0.0);
            let stays = STAYS[0] + 1.3 * scene.values().map(|it| items(it).len()).max().unwrap_or(0) as f64;
            if start < std::mem::replace(&mut latest, start) + GLIMPSE {
                return Err(
                    "it does not come at least a second after the one before; move it, or leave it out".to_owned()
                );
            }
            Ok([start, said.to.min(start + STAYS[1]).max(start + stays).min(recording.seconds)])
        };
        let slots = draft::numbered("scene", scenes.iter_mut().zip(&words).map(slot))?;
        let (mut all, mut shown, mut follows) = (Vec::new(), Vec::new(), false);
        for (n, (scene, [start, end])) in scenes.into_iter().zip(slots.iter().copied()).enumerate() {
            let next = slots.get(n + 1).map(|next| next[0]).filter(|next| next - end < GLIMPSE);
            let span = [start, next.unwrap_or(end)].map(rounded);
            shown.push(json!({ "type": scene["type"], "words": words[n], "from": span[0], "to": span[1] }));
            all.extend(layers(scene, span, (!follows, next.is_none() && end - start > 1.0), task));
            follows = next.is_some();
        }
        let covered: f64 = shown.iter().filter_map(|it| Some(it["to"].as_f64()? - it["from"].as_f64()?)).sum();
        if 1.0 - covered / recording.seconds < Promise::Hybrid.least_motion() && author == Author::Director {
            return Err(vec!["the speaker is hardly seen; leave some scenes out".to_owned()]);
        }
        let whole = [0.0, recording.seconds];
        let mut scene = scene(task, &[(whole, 1.0)]);
        scene["layers"] = all.into();
        let edit = edit(task, &recording, vec![scene], whole, publication(&title, &recording.sentences))?;
        draft::unless(plan::unreadable(&edit["film"]))?;
        let mut report = json!({ "cutaways": shown });
        super::by_rule(&mut report, author, "each file is shown where its name is said, and each amount as a counter");
        Ok(Accepted {
            verdict: format!("{} cutaways cover {covered:.0} s of {:.0} s", slots.len(), recording.seconds),
            artifact: draft::object(json!({ "edit": edit })),
            report: draft::object(report),
            ..Accepted::default()
        })
    }
}
