//! What a director's scenes are held to, and how they get their words.

use std::collections::BTreeSet;

use reelmill_shared::schema::Schema;
use reelmill_shared::suggestion;
use reelmill_shared::tool::Descriptors;
use serde_json::Value;

use super::visuals;
use crate::draft::{self, items, text};
use crate::figures::Figures;
use crate::script::Written;
use crate::{Faults, Task, promise};

/// Longer text may not fit its scene.
const MOST_LETTERS: usize = 200;
/// Of sentences, for each of the scene's types: a picture belongs to its sentence, and a list to its points.
const MOST_UNDER_A_PICTURE: usize = 2;

/// What the viewer reads.
fn shown(scene: &Value) -> Vec<String> {
    let is_shown = |key: &str| !["type", "intent", "sentence", "say", "file", "code"].contains(&key);
    scene.as_object().into_iter().flatten().filter(|it| is_shown(it.0)).flat_map(|it| draft::texts(it.1)).collect()
}

/// A film has fonts only for the scripts of what it was given.
pub(crate) fn is_symbol(letter: char) -> bool {
    matches!(letter, '\u{2300}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}')
}

pub(crate) fn faults(scenes: &[Value], task: &Task) -> Faults {
    let (allowed, told, mut wished) = (visuals::allowed(task), task.told(), BTreeSet::new());
    let known = task.get("script").is_object().then(|| Figures::of(&told));
    let fault = |scene: &Value| {
        let kind = text(&scene["type"]);
        let Some((_, schema)) = allowed.iter().find(|it| it.0 == kind) else {
            return Some(format!(
                "this video has no scenes of type `{kind:.40}`; {}",
                suggestion(kind, allowed.iter().map(|it| it.0))
            ));
        };
        let file = &scene["file"];
        let is_given = items(task.get("files")).iter().any(|given| given["name"] == *file);
        if !file.is_null() && !is_given && file.get("generate").or(file.get("search")).is_none() {
            return Some(format!(
                "{:.80} is not a file that was given; name one that was, or use another scene",
                file.to_string()
            ));
        }
        if let Err(cause) = Schema::compile(schema).and_then(|schema| schema.check(&with_texts(scene))) {
            return Some(format!("{cause}; make it fit the schema"));
        }
        if file.is_object() && !wished.insert(file.to_string().to_lowercase()) {
            return Some("it asks for the same picture as an earlier scene; ask for another".to_owned());
        }
        shown(scene).iter().find_map(|shown| {
            if shown.chars().count() > MOST_LETTERS {
                return Some(format!("\"{shown:.30}…\" is too long to read; shorten it"));
            } else if let Some(symbol) =
                shown.chars().find(|it| is_symbol(*it) && told.iter().all(|told| !told.contains(*it)))
            {
                return Some(format!("{symbol} cannot be drawn; use words"));
            }
            let number = known.as_ref()?.lacks(shown).find(|number| number.len() > 1 || shown.len() < 4)?;
            Some(format!("{number} is not in the script; show only its numbers, exactly as it gives them"))
        })
    };
    scenes.iter().map(fault).zip(1..).filter_map(|(fault, n)| Some(format!("scene {n}: {}", fault?))).collect()
}

/// A person writes `value: 42` for a figure, and YAML gives `sentence: 1` as text.
fn with_texts(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.to_string().into(),
        Value::Array(items) => items.iter().map(with_texts).collect(),
        Value::Object(map) => {
            let entry = |(key, it): (&String, &Value)| match key.as_str() {
                "sentence" => (key.clone(), start_of(value).map_or(it.clone(), Value::from)),
                _ => (key.clone(), with_texts(it)),
            };
            map.iter().map(entry).collect()
        }
        other => other.clone(),
    }
}

fn start_of(scene: &Value) -> Option<usize> {
    draft::whole(&scene["sentence"]).ok()
}

/// Each scene says the sentences from its own to the next scene's, so every one is said once and in order.
pub(super) fn narrate(scenes: &mut [Value], script: &Written) -> Result<(), Faults> {
    let last = script.sentences.len();
    let starts: Vec<usize> = scenes.iter().map(|scene| start_of(scene).unwrap_or(0)).chain([last + 1]).collect();
    if starts[0] != 1 || starts.windows(2).any(|pair| pair[0] >= pair[1]) {
        let written = &starts[..scenes.len().min(40)];
        return Err(vec![format!(
            "the scenes start at the sentences {written:?}; start at 1, go up with each scene, and stay within {last}"
        )]);
    }
    let mut faults = Vec::new();
    for ((scene, span), n) in scenes.iter_mut().zip(starts.windows(2)).zip(1..) {
        let said = &script.sentences[span[0] - 1..span[1] - 1];
        let entries = scene.as_object().into_iter().flatten().map(|(_, it)| items(it).len()).max().unwrap_or(0);
        if said.len() > MOST_UNDER_A_PICTURE + entries {
            faults.push(format!(
                "scene {n} stays for {} sentences; give sentence {} a scene of its own",
                said.len(),
                span[0] + MOST_UNDER_A_PICTURE
            ));
        }
        let opens = |it: &&crate::script::Sentence| it.id == 1 || script.sentences[it.id - 2].section != it.section;
        let headings = said.iter().filter(opens).filter_map(|it| script.sections.get(it.section - 1));
        let mut scene = scene.as_object_mut();
        let Some(scene) = scene.as_mut() else { continue };
        scene.shift_remove("sentence");
        scene.insert("say".to_owned(), said.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ").into());
        scene.extend(
            headings
                .map(|it| &it.heading)
                .find(|it| !it.is_empty())
                .map(|it| ("chapter".to_owned(), it.as_str().into())),
        );
    }
    draft::unless(faults)
}

/// What a plan's scenes lack of the reference's pace, as far as one scene for each sentence could give it.
pub(super) fn out_of_step(scenes: &[Value], script: &Written, task: &Task) -> Option<String> {
    let (usual, seconds) =
        (task.get("reference")["shot_seconds"].as_f64()?, scenes.iter().map(promise::seconds_of).sum::<f64>());
    let sentences = script.sentences.len() as f64;
    let wanted = (seconds / usual).clamp((sentences / MOST_UNDER_A_PICTURE as f64).ceil(), sentences).round();
    (sentences > 0.0 && (scenes.len() as f64 / wanted).ln().abs() > 0.3).then(|| {
        format!(
            "its scenes last {:.1} s on average, and the reference's shots {usual:.1} s; make about {wanted} scenes",
            seconds / scenes.len() as f64
        )
    })
}

/// The scenes of a film that last longer than their generator can make a clip.
pub(super) fn overlong(scenes: &[Value], tools: &Descriptors) -> Faults {
    let fault = |scene: &Value| {
        let tool = tools.get(text(&scene["file"]["provider"])).filter(|_| scene["type"] == "clip")?;
        // A slower voice, and the pause after the last word.
        let seconds = if scene["seconds"].is_null() {
            promise::seconds_of(scene) * 1.1 + 0.5
        } else {
            promise::seconds_of(scene)
        };
        tool.offer.length_for(seconds).is_none().then(|| {
            format!("`{}` makes no clip of {seconds:.0} s; give the scene less to say, or another type", tool.name)
        })
    };
    scenes.iter().map(fault).zip(1..).filter_map(|(fault, n)| Some(format!("scene {n}: {}", fault?))).collect()
}
