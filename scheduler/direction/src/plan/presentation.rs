//! A presenter's script, divided into takes. Its author chooses only where a card takes the presenter's place.

use reelmill_shared::tool::Descriptors;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{ScenePlan, directed, script_of};
use crate::draft::{self, text};
use crate::promise::{self, LETTERS_A_SECOND};
use crate::script::{Sentence, Written};
use crate::{Accepted, Author, Craft, Faults, Task};

/// Presenters drift in long takes, and a bad one costs less to make again.
const LONGEST_TAKE: f64 = 20.0;
/// Of the longest clip that the presenter makes, what is left after a slow voice and its pauses.
const SAFE_SHARE: f64 = 0.7;
const MOST_UNDER_A_CARD: usize = 4;
const STRAP_ENDS: f64 = 5.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// The cutaways.
    scenes: Vec<Map<String, Value>>,
}

/// A card, with the first and the last sentence that are heard under it.
type Cutaway = (usize, usize, Value);

pub(crate) struct Presentation;

fn count(value: Option<Value>) -> Option<usize> {
    value.and_then(|it| draft::whole(it).ok())
}

fn cutaways(scenes: Vec<Map<String, Value>>, author: Author, task: &Task, last: usize) -> Result<Vec<Cutaway>, Faults> {
    let mut scenes: Vec<_> = scenes.into_iter().map(|it| draft::object(draft::without_blanks(&it.into()))).collect();
    let stays: Vec<_> = scenes.iter_mut().map(|it| count(it.shift_remove("stays").or(Some(1.into())))).collect();
    if author == Author::Director {
        draft::unless(directed::faults(&scenes.iter().cloned().map(Value::from).collect::<Vec<_>>(), task))?;
    }
    // A director's video opens on the presenter.
    let (mut free, most) = if author == Author::Director { (2, MOST_UNDER_A_CARD) } else { (1, last) };
    let cutaway = |((mut scene, stays), n): ((Map<String, Value>, Option<usize>), usize)| {
        let first = count(scene.shift_remove("sentence")).filter(|first| (free..=last).contains(first));
        let first =
            first.ok_or_else(|| format!("scene {n}: its `sentence` must be from {free} to {last}; correct it"))?;
        let most = most.min(last + 1 - first);
        let stays = stays.filter(|stays| (1..=most).contains(stays));
        free = first + stays.ok_or_else(|| format!("scene {n}: `stays` must be from 1 to {most}; correct it"))?;
        if scene.contains_key("say")
            || scene.get("type").is_some_and(|kind| reelmill_film::plain_name(text(kind)) == "blank")
        {
            return Err(format!("scene {n}: a cutaway shows a card under the script's words; remove `say` or `blank`"));
        }
        Ok((first, free - 1, scene.into()))
    };
    scenes.into_iter().zip(stays).zip(1..).map(cutaway).collect::<Result<_, _>>().map_err(|fault| vec![fault])
}

/// Every sentence once and in order, with the places of the presenter's takes. A take ends with its section.
fn scenes_of(script: &Written, cutaways: &[Cutaway], longest: f64) -> (Vec<Value>, Vec<usize>) {
    let card = |it: &Sentence| cutaways.iter().position(|(first, last, _)| (*first..=*last).contains(&it.id));
    let (mut scenes, mut takes, mut before) = (Vec::<Value>::new(), Vec::new(), None::<&Sentence>);
    for sentence in &script.sentences {
        let opens = before.is_none_or(|before| before.section != sentence.section);
        let more = sentence.text.chars().count() as f64 / LETTERS_A_SECOND;
        let goes_on = |scene: &&mut Value| {
            before.map(card) == Some(card(sentence))
                && (card(sentence).is_some() || (!opens && promise::seconds_of(scene) + more <= longest))
        };
        if let Some(scene) = scenes.last_mut().filter(goes_on) {
            scene["say"] = format!("{} {}", text(&scene["say"]), sentence.text).into();
        } else {
            // To the gates a take is a clip like no other.
            let take = || json!({ "type": "clip", "intent": sentence.text, "file": { "generate": sentence.text } });
            let mut scene = card(sentence).map_or_else(take, |n| cutaways[n].2.clone());
            scene["say"] = sentence.text.as_str().into();
            let heading = script.sections.get(sentence.section - 1).map(|it| &it.heading);
            heading
                .filter(|it| opens && !it.is_empty())
                .into_iter()
                .for_each(|it| scene["chapter"] = it.as_str().into());
            takes.extend(card(sentence).is_none().then_some(scenes.len()));
            scenes.push(scene);
        }
        before = Some(sentence);
    }
    (scenes, takes)
}

/// A `blank` scene that speaks is what the pipeline `present` gives a presenter to.
fn dress(scenes: &mut [Value], takes: &[usize], task: &Task) {
    for (n, scene) in scenes.iter_mut().enumerate() {
        let has_time = promise::seconds_of(scene) > STRAP_ENDS * 1.5;
        let Some(keys) = scene.as_object_mut() else { continue };
        // Each take starts from the same pose, so between two the presenter would jump.
        let is_jump = n > 0 && takes.contains(&n) && takes.contains(&(n - 1));
        keys.entry("transition").or_insert(if is_jump {
            json!({ "type": "fade", "seconds": 0.2 })
        } else {
            json!("cut")
        });
        if takes.contains(&n) {
            keys.retain(|key, _| key != "file" && key != "mute");
            keys["type"] = "blank".into();
        }
        if takes.first() == Some(&n) && !task.text("name").is_empty() {
            let (name, role, end) = (task.text("name"), task.text("role"), has_time.then_some(STRAP_ENDS));
            let strap = json!({ "type": "lower_third", "name": name, "role": role, "start": 0.4, "end": end });
            keys.insert("layers".to_owned(), json!([draft::without_blanks(&strap)]));
        }
    }
}

impl Craft for Presentation {
    fn schema(&self, task: &Task) -> Value {
        let mut schema = ScenePlan.schema(task);
        for form in schema["properties"]["scenes"]["items"]["anyOf"].as_array_mut().into_iter().flatten() {
            let stays = format!("For how many sentences it shows, from 1 to {MOST_UNDER_A_CARD}");
            form["properties"]["stays"] = json!({ "type": "integer", "description": stays });
        }
        schema
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        ScenePlan.trim(shown);
        shown.retain(|key, _| !["name", "role", "end_card"].contains(&key.as_str()));
    }

    /// What the script sets out, such as a list or a table, is shown while it is spoken of.
    fn by_rule(&self, task: &Task) -> Option<Value> {
        let script = script_of(task);
        let cutaway = |(section, show): (&usize, &Value)| {
            let mut own = script.sentences.iter().filter(|it| it.section == *section);
            let mut scene = draft::object(show.clone());
            let (first, intent) = (own.next()?.id, format!("show what section {section} sets out"));
            scene.extend(draft::object(json!({ "sentence": first, "stays": own.count() + 1, "intent": intent })));
            Some(Value::from(scene))
        };
        Some(json!({ "scenes": script.shows.iter().filter_map(cutaway).collect::<Value>() }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, tools: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { scenes }, script) = (draft::read(&draft)?, script_of(task));
        let cutaways = cutaways(scenes, author, task, script.sentences.len())?;
        let presenter = tools.get(text(&task.get("proposal")["tools"]["presenter"]));
        let most = presenter.and_then(|tool| tool.offer.most_seconds).map_or(f64::MAX, |most| most * SAFE_SHARE);
        let (mut scenes, takes) = scenes_of(&script, &cutaways, most.min(LONGEST_TAKE));
        let mut ending = draft::object(draft::without_blanks(task.get("end_card")));
        if !ending.is_empty() {
            ending.extend(draft::object(json!({ "type": "end_card", "intent": "the call to action" })));
            scenes.push(ending.into());
        }
        if task.text("name").is_empty() && !task.text("role").is_empty() {
            return Err(vec!["there is a `role` and no `name` to show it under; give both, or neither".to_owned()]);
        }
        let reworded = |fault: String| fault.replace("make more of its scenes clips", "use fewer cutaways");
        let mut accepted = ScenePlan
            .accept(json!({ "scenes": scenes }), Author::User, task, tools)
            .map_err(|faults| faults.into_iter().map(reworded).collect::<Faults>())?;
        accepted.artifact["film"]["scenes"].as_array_mut().into_iter().for_each(|it| dress(it, &takes, task));
        accepted.report.extend(draft::object(json!({ "takes": takes.len(), "cutaways": cutaways.len() })));
        Ok(accepted)
    }
}
