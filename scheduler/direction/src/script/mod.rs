//! What is said, sentence by sentence.

mod markdown;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use reelmill_shared::tool::Descriptors;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::draft::{self, items, text};
use crate::figures::Figures;
use crate::promise::LETTERS_A_SECOND;
use crate::{Accepted, Author, Craft, Faults, Task, plan};

/// About an hour.
const MOST_SENTENCES: usize = 1000;
/// A director's script may be this much longer or shorter than was asked.
const LEEWAY: f64 = 0.35;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// A few words, shown at the start
    #[serde(default)]
    title: String,
    sections: Vec<Section>,
    #[serde(skip)]
    shows: Shows,
}

/// The scenes that Markdown spelt out, such as a table, by the number of their section.
pub(crate) type Shows = BTreeMap<usize, Value>;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Section {
    /// Two to four words, where a new chapter starts
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub heading: String,
    /// The narration, exactly as it is to be spoken
    pub say: String,
    /// The `id` of each claim that it rests on
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    claims: Vec<usize>,
}

/// A script's artifact.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Written {
    pub title: String,
    pub sections: Vec<Section>,
    pub sentences: Vec<Sentence>,
    pub sources: Vec<String>,
    pub shows: Shows,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Sentence {
    /// Both are counted from one.
    pub id: usize,
    pub section: usize,
    pub text: String,
}

pub(crate) struct Script;

fn sentences_of(sections: &[Section]) -> Vec<Sentence> {
    let said = sections.iter().zip(1..).flat_map(|(section, number)| {
        reelmill_film::voice::sentences(&section.say).into_iter().map(move |sentence| (number, sentence.text))
    });
    said.zip(1..).map(|((section, text), id)| Sentence { id, section, text }).collect()
}

/// What only a director can get wrong.
fn faults(Draft { title, sections, .. }: &Draft, sentences: &[Sentence], task: &Task) -> Faults {
    let mut faults = Vec::new();
    if title.chars().count() > 80 {
        faults.push("`title` is over 80 characters; shorten it".to_owned());
    }
    let (claims, mut seen) = (items(&task.get("research")["claims"]), BTreeSet::new());
    // Without research there is nothing to hold a number to, and the report says so.
    let known = (!claims.is_empty() || task.get("exact") == true).then(|| Figures::of(&task.told()));
    for (section, n) in sections.iter().zip(1..) {
        let unknown = section.claims.iter().filter(|id| !(1..=claims.len()).contains(id));
        faults
            .extend(unknown.map(|id| format!("section {n}: there is no claim {id}; cite only those that were given")));
        let strange = known.iter().flat_map(|known| known.lacks(&section.say));
        faults.extend(strange.map(|it| format!("section {n}: {it} is not in what was given; use only its numbers")));
        if section.heading.chars().count() > 50 {
            faults.push(format!("section {n}: `heading` is over 50 characters; shorten it"));
        }
    }
    let repeats = sentences.iter().filter(|it| it.text.len() > 20 && !seen.insert(draft::words(&it.text)));
    faults.extend(repeats.take(1).map(|it| format!("\"{:.60}\" is said twice; say it once", it.text)));
    faults
}

/// Each section's sources, or that it has none.
fn grounds(sections: &[Section], task: &Task) -> Vec<Vec<String>> {
    let claims = items(&task.get("research")["claims"]);
    let of = |section: &Section| {
        let cited = section.claims.iter().filter_map(|id| claims.get(id.checked_sub(1)?)?["source"].as_str());
        cited.map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
    };
    sections.iter().map(of).collect()
}

impl Task {
    /// All the words that it was given, without the numbering and the reports that code added.
    pub(crate) fn told(&self) -> Vec<String> {
        let of = |(key, value): (&String, &Value)| match key.as_str() {
            "research" => items(&value["claims"]).iter().map(|claim| text(&claim["text"]).to_owned()).collect(),
            "script" => {
                let said: Vec<_> = items(&value["sections"]).iter().map(|it| [&it["heading"], &it["say"]]).collect();
                draft::texts(&json!([value["title"], said, value["shows"]]))
            }
            "film" | "proposal" | "files" | "seconds" | "reference" => Vec::new(),
            _ => draft::texts(value),
        };
        self.given.iter().flat_map(of).collect()
    }
}

impl Craft for Script {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut serde_json::Map<String, Value>) {
        let claims =
            shown.get_mut("research").and_then(|it| it.get_mut("claims")?.as_array_mut()).into_iter().flatten();
        claims.filter_map(Value::as_object_mut).for_each(|claim| drop(claim.shift_remove("quote")));
        // A model counts words far better than seconds.
        let words =
            shown.shift_remove("seconds").and_then(|it| it.as_f64()).map(|seconds| (seconds * 2.6).round() as u32);
        shown.extend(words.map(|words| ("words".to_owned(), json!(words))));
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let draft = draft.as_str().map_or_else(|| draft::read(&draft), markdown::read)?;
        let sentences = sentences_of(&draft.sections);
        if !(1..=MOST_SENTENCES).contains(&sentences.len()) {
            return Err(vec![format!("it has {} sentences; give from 1 to {MOST_SENTENCES}", sentences.len())]);
        }
        let seconds = sentences.iter().map(|it| it.text.chars().count()).sum::<usize>() as f64 / LETTERS_A_SECOND;
        let mut objections = Vec::new();
        if author == Author::Director {
            draft::unless(faults(&draft, &sentences, task))?;
            let asked = task.get("seconds").as_f64().filter(|asked| (seconds / asked - 1.0).abs() > LEEWAY);
            objections.extend(asked.map(|asked| {
                format!(
                    "it lasts about {seconds:.0} s, and {asked:.0} s were asked for; make it {:.1} times as long",
                    asked / seconds
                )
            }));
        }
        let grounds = grounds(&draft.sections, task);
        let sources: Vec<String> = grounds.iter().flatten().cloned().collect::<BTreeSet<_>>().into_iter().collect();
        let entry = |(section, sources): (&Section, Vec<String>)| match sources.is_empty() {
            true => json!({ "say": section.say, "unsourced": true }),
            false => json!({ "say": section.say, "sources": sources }),
        };
        let sections: Value = draft.sections.iter().zip(grounds).map(entry).collect();
        let verdict = format!("{} sentences, of about {seconds:.0} s", sentences.len());
        let Draft { title, sections: parts, shows } = draft;
        let title = Some(title.trim()).filter(|title| !title.is_empty()).unwrap_or(task.text("topic"));
        let written = Written { title: title.to_owned(), sections: parts, sentences, sources, shows };
        let mut artifact = json!(written);
        artifact["film"] = plan::film_of(plan::storyboard(&written), &written, task);
        // The user's own words need no sources of ours.
        let report =
            draft::object(if author == Author::Director { json!({ "sections": sections }) } else { json!({}) });
        Ok(Accepted { artifact: draft::object(artifact), report, verdict, objections, ..Accepted::default() })
    }
}
