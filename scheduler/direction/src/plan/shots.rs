//! A plan of shots for cutting to music. Its author says how long each should feel, and no more.

use reelmill_film::{FileRef, Seconds};
use reelmill_shared::capability::Capability;
use reelmill_shared::suggestion;
use reelmill_shared::tool::Descriptors;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{ScenePlan, directed, given_file, visuals};
use crate::draft::{self, items, text};
use crate::{Accepted, Author, Craft, Faults, Task};

/// In seconds, before the beats have had their say.
const PACES: [(&str, f64); 3] = [("quick", 1.5), ("steady", 3.0), ("long", 4.5)];
/// A director's plan may be this much longer or shorter than was asked.
const LEEWAY: f64 = 0.25;
/// Footage is set aside for this much more than a shot's pace, so that its cut can wait for a beat.
const SLACK: f64 = 0.5;
/// Music is ordered in steps of this many seconds, so that most edits of a plan leave it as it is.
const MUSIC_STEP: f64 = 15.0;
const OVER_A_SHOT_LETTERS: usize = 40;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    #[serde(default)]
    title: String,
    #[serde(default)]
    score: String,
    scenes: Vec<Map<String, Value>>,
}

pub(crate) struct ShotList;

/// Where the music comes from, unless it is the user's.
fn composer(task: &Task) -> Option<(Capability, &Value)> {
    let chosen = |it: Capability| Some((it, task.get("proposal")["tools"].get(it.name())?));
    chosen(Capability::Music).or_else(|| chosen(Capability::StockSound))
}

fn time(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| Seconds::parse(value.as_str()?).map(|it| it.0))
}

/// A reference's usual shot is a steady one.
fn paced(seconds: f64, reference: &Value) -> f64 {
    reference["shot_seconds"].as_f64().map_or(seconds, |usual| seconds * usual.clamp(1.0, 6.0) / PACES[1].1)
}

/// The length of each of the user's clips.
fn footage(task: &Task) -> Vec<(FileRef, Option<f64>)> {
    let files = items(task.get("files")).iter().filter_map(|given| FileRef::of(&given["file"]));
    files
        .zip(items(task.get("facts")))
        .map(|(file, it)| (file, it["recording"]["footage"]["length"].as_f64()))
        .collect()
}

/// Light words on a dimmed shot.
fn titled(words: &str) -> [Value; 2] {
    [
        json!({ "type": "shape", "color": "#000000", "opacity": 0.38, "x": 0.5, "y": 0.5, "width": 1.02, "height": 1.02, "radius": 0, "enter": "none" }),
        json!({ "type": "text", "text": words, "font": "heading", "size": 120, "color": "#FFFFFF", "background": "none", "enter": "fade" }),
    ]
}

/// Takes out what is a shot's own, and gives the scene the `seconds` that it should feel like.
fn pace(scene: &mut Value, author: Author, task: &Task) -> Result<(), String> {
    let is_picture = scene["type"] == "clip" || scene["type"] == "photo";
    let mut take = |key: &str| scene.as_object_mut().and_then(|it| it.shift_remove(key)).unwrap_or_default();
    let (pace, over) = (take("pace"), if is_picture { take("text") } else { Value::Null });
    let (name, over) = (pace.as_str().unwrap_or("steady"), draft::texts(&over).join(" "));
    let Some((_, seconds)) = PACES.iter().find(|it| it.0 == name).filter(|_| pace.is_string() || pace.is_null()) else {
        return Err(format!("there is no pace {:.40}; {}", pace.to_string(), suggestion(name, PACES.map(|it| it.0))));
    };
    let seconds = paced(*seconds, task.get("reference"));
    if author == Author::Director {
        let as_card = json!({ "type": "title", "intent": "", "text": over });
        let fault = directed::faults(&[as_card], task).pop().filter(|_| !over.is_empty());
        if let Some(fault) = fault.as_deref().and_then(|fault| fault.split_once(": ")) {
            return Err(fault.1.to_owned());
        } else if over.chars().count() > OVER_A_SHOT_LETTERS {
            return Err(format!("`text` is over {OVER_A_SHOT_LETTERS} characters; shorten it"));
        } else if scene.get("say").is_some() {
            return Err("this video has no narration; remove `say`".to_owned());
        }
    }
    let read = ["text", "subtitle", "kicker"].map(|key| text(&scene[key]).chars().count()).iter().sum::<usize>();
    let letters = (read + over.chars().count()) as f64;
    let least = if letters > 0.0 { (if is_picture { 1.2 } else { 2.0 }) + letters / 25.0 } else { 0.0 };
    scene["seconds"] = match (&scene["seconds"], time(&scene["seconds"])) {
        (Value::Null, _) => json!(seconds.max((least * 2.0).ceil() / 2.0)),
        (_, Some(seconds)) if seconds > 0.0 => json!(seconds),
        _ => return Err("`seconds` is not a length; give one, or a `pace`".to_owned()),
    };
    if !over.is_empty() {
        scene["layers"] = titled(&over).into_iter().chain(items(&scene["layers"]).iter().cloned()).collect();
    }
    Ok(())
}

/// Sets footage aside for a clip, and gives how much. What is ordered does not depend on the music, so other music
/// buys no shot again. `used` is where the last shot from each of the user's files ended.
fn set_aside(
    scene: &mut Value,
    used: &mut Vec<(FileRef, f64)>,
    task: &Task,
    tools: &Descriptors,
) -> Result<Option<f64>, String> {
    let (wanted, from) = (time(&scene["seconds"]).unwrap_or_default(), time(&scene["from"]));
    let ample = (wanted + SLACK).ceil();
    let own = FileRef::of(given_file(text(&scene["file"]), task).unwrap_or(&scene["file"]));
    let verb = ["generate", "search"].into_iter().find(|verb| scene["file"].get(verb).is_some());
    let room = if let Some(verb) = verb {
        let name =
            scene["file"].get("provider").or(task.get("proposal")["tools"].get(visuals::capability("clip", verb)));
        let offer = name.and_then(|name| tools.get(text(name))).map(|tool| tool.offer.clone()).unwrap_or_default();
        let whole = (1..=(ample + from.unwrap_or(0.0)).ceil().min(600.0) as u32).rev();
        let made = whole.into_iter().find_map(|seconds| offer.length_for(seconds.into()));
        let length = time(&scene["file"]["seconds"]).or(made).unwrap_or(ample);
        scene["file"]["seconds"] = json!(length);
        length - from.unwrap_or(0.0)
    } else if let Some((file, length)) = footage(task).into_iter().find(|it| Some(&it.0) == own.as_ref()) {
        let length = length.ok_or("its file is not a video that can be played; name another")?;
        let from = from.or(used.iter().rfind(|it| it.0 == file).map(|it| it.1)).unwrap_or(0.0);
        let room = (length - from).min(ample);
        used.push((file, from + room));
        scene["from"] = json!(from);
        room
    } else {
        return Ok(None);
    };
    if room < wanted.min(PACES[0].1) {
        return Err(format!("its footage has only {:.1} s left to show; use other footage", room.max(0.0)));
    }
    scene["seconds"] = json!(wanted.min(room));
    Ok(Some(room))
}

impl Craft for ShotList {
    fn schema(&self, task: &Task) -> Value {
        let mut schema = ScenePlan.schema(task);
        let forms = schema["properties"]["scenes"]["items"]["anyOf"].as_array_mut().into_iter().flatten();
        for keys in forms.filter_map(|form| form["properties"].as_object_mut()) {
            keys.shift_remove("say");
            keys.insert("pace".to_owned(), json!({ "type": "string", "enum": PACES.map(|it| it.0) }));
            let over = json!({ "type": "string", "description": "A few words over the shot. Most shots have none" });
            keys.extend(keys.contains_key("file").then(|| ("text".to_owned(), over)));
        }
        if let Some((capability, _)) = composer(task) {
            let what = if capability.is_search() {
                "Two or three words to find the music by"
            } else {
                "A prompt for the music"
            };
            schema["properties"]["score"] = json!({ "type": "string", "description": what });
            schema["required"] = json!(["score", "scenes"]);
        }
        schema
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        ScenePlan.trim(shown);
        let paces =
            |reference| PACES.iter().map(|(name, it)| (name.to_string(), json!(paced(*it, reference)))).collect();
        let paces: Option<Map<_, _>> = shown.get("reference").map(paces);
        shown.extend(paces.map(|paces| ("paces".to_owned(), paces.into())));
        let facts = shown.shift_remove("facts").unwrap_or_default();
        let files = shown.get_mut("files").and_then(Value::as_array_mut).into_iter().flatten();
        for (file, facts) in files.filter(|file| file.get("file").is_some()).zip(items(&facts)) {
            file["seconds"] = json!(facts["recording"]["footage"]["length"].as_f64().map(f64::floor));
        }
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, tools: &Descriptors) -> Result<Accepted, Faults> {
        let Draft { title, score, scenes } = draft::read(&draft)?;
        let mut scenes: Vec<Value> = scenes.into_iter().map(|it| draft::without_blanks(&it.into())).collect();
        scenes.iter_mut().for_each(|scene| scene["type"] = reelmill_film::plain_name(text(&scene["type"])).into());
        if author == Author::Director {
            let bare = |scene: &Value| {
                let mut keys = draft::object(scene.clone());
                keys.retain(|key, _| key != "pace" && (key != "text" || scene.get("file").is_none()));
                Value::from(keys)
            };
            draft::unless(directed::faults(&scenes.iter().map(bare).collect::<Vec<_>>(), task))?;
        }
        let mut used = Vec::new();
        let rooms = draft::numbered(
            "scene",
            scenes.iter_mut().zip(0..).map(|(scene, n)| {
                pace(scene, author, task)?;
                // A style's dissolve would blur the beat.
                let usual = if n == 0 { json!({ "type": "fade", "seconds": 0.8 }) } else { json!("cut") };
                scene["transition"] = scene.get("transition").cloned().unwrap_or(usual);
                if scene["type"] != "clip" {
                    return Ok(None);
                }
                scene["mute"] = scene.get("mute").cloned().unwrap_or(true.into());
                set_aside(scene, &mut used, task, tools)
            }),
        )?;
        let seconds: f64 = scenes.iter().filter_map(|scene| scene["seconds"].as_f64()).sum();
        let mut accepted = ScenePlan.accept(json!({ "title": title, "scenes": scenes }), Author::User, task, tools)?;
        let asked = task.get("seconds").as_f64().filter(|asked| (seconds / asked - 1.0).abs() > LEEWAY);
        accepted.objections.extend(asked.filter(|_| author == Author::Director).map(|asked| {
            format!("it lasts about {seconds:.0} s, and {asked:.0} s were asked for; change the number of shots")
        }));

        let mut wanted = Vec::new();
        if let Some((capability, tool)) = composer(task) {
            if score.trim().is_empty() {
                return Err(vec!["it has no `score`; say in it what music to use".to_owned()]);
            }
            let (verb, key) = if capability.is_search() { ("search", "query") } else { ("generate", "prompt") };
            let most = tools.get(text(tool)).and_then(|tool| tool.offer.most_seconds).unwrap_or(600.0);
            let length = (((seconds + 2.0) / MUSIC_STEP).ceil() * MUSIC_STEP).min(most);
            let input = json!({ key: score, "seconds": length, "provider": tool });
            wanted.push(json!({ "at": "/music", "capability": capability, "input": input }));
            accepted.artifact["film"]["music"] = json!({ verb: score });
        }
        accepted.artifact.extend(draft::object(json!({
            // For whoever describes the film. They are notes, and so are not among its `words`.
            "shots": scenes.iter().map(|it| it["intent"].clone()).collect::<Value>(),
            "rooms": rooms,
            "wanted": wanted,
            // No cut waits so long for its beat that the film outlasts this.
            "most_seconds": (seconds * 1.5 + 10.0).ceil(),
        })));
        Ok(accepted)
    }
}
