//! What should be seen during each sentence, and the searches that may find it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use reelmill_shared::tool::Descriptors;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::seconds_for;
use crate::script::Sentence;
use crate::{Accepted, Author, Craft, Faults, Task, draft, plan, proposal};

/// Of each search.
const CANDIDATES: u32 = 12;
const MOST_LETTERS: usize = 300;
const QUERY_LETTERS: usize = 100;
/// They name nothing that could be searched for, and hardly any English goes for long without one.
const FILLERS: &str = "the and that this with from they them their there then than these those what when where which \
    while who its are were have had been not but you your our she his her one into over about after before because \
    every never always still only just some most more very would could should does through again";
/// In words. A shorter text may well have no filler.
const TELLING: usize = 8;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    pictures: Vec<Picture>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Picture {
    /// The `id` of the sentence
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
    /// What a camera would see, in English. Blank if nothing can be seen
    #[serde(default)]
    shows: String,
    /// One to three plain nouns, in English
    #[serde(default)]
    search: String,
}

pub(crate) struct FootageList;

/// Those under a list or a table have their scene already.
fn sentences(task: &Task) -> Vec<Sentence> {
    let script = plan::script_of(task);
    script.sentences.into_iter().filter(|it| !script.shows.contains_key(&it.section)).collect()
}

fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == word)
}

/// Its two longest words. A library wants every word of a query, so more would find nothing.
fn query(sentence: &str) -> String {
    let mut words = draft::words(sentence);
    words.retain(|word| word.len() > 2 && word.len() < QUERY_LETTERS / 2 && !is_filler(word));
    let mut longest = words.clone();
    longest.sort_by_key(|word| Reverse(word.len()));
    words.retain(|word| longest.iter().take(2).any(|it| it == word));
    words.truncate(2);
    words.join(" ")
}

/// The ranking reads nothing else, and finds any two foreign texts alike.
fn is_english(text: &str) -> bool {
    let (letters, words) = (text.chars().filter(|it| it.is_alphabetic()), draft::words(text));
    2 * letters.clone().filter(char::is_ascii).count() >= letters.count()
        && whatlang::detect(text).is_none_or(|guess| {
            // Other languages have one or another of these.
            let small = ["a", "an", "at", "by", "in", "is", "of", "on", "to"];
            let small = small.iter().filter(|it| words.iter().any(|word| word == *it)).count();
            let may_be = words.len() < TELLING || small > 1 || words.iter().any(|word| is_filler(word));
            guess.lang() == whatlang::Lang::Eng || (may_be && !guess.is_reliable())
        })
}

impl Craft for FootageList {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        shown.retain(|key, _| !["proposal", "profile", "least_score"].contains(&key.as_str()));
        let script = shown.get_mut("script").and_then(Value::as_object_mut);
        script.into_iter().for_each(|it| it.retain(|key, _| key == "title" || key == "sentences"));
    }

    fn by_rule(&self, task: &Task) -> Option<Value> {
        let picture = |it: &Sentence| json!({ "sentence": it.id, "shows": it.text, "search": query(&it.text) });
        Some(json!({ "pictures": sentences(task).iter().map(picture).collect::<Value>() }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { pictures }, sentences) = (draft::read(&draft)?, sentences(task));
        let (last, mut faults) = (plan::script_of(task).sentences.len(), Faults::new());
        let least = task.get("least_score").as_f64().filter(|least| (0.05..=1.0).contains(least));
        faults.extend(least.is_none().then(|| "`least_score` is out of range; give 0.05 to 1".to_owned()));
        let mut seen = BTreeSet::new();
        for Picture { sentence, shows, search } in &pictures {
            if !(1..=last).contains(sentence) || !seen.insert(*sentence) {
                faults.push(format!("sentence {sentence} is unknown or comes twice; give each of 1 to {last} once"));
            } else if author != Author::Rule && (shows.len() > MOST_LETTERS || search.len() > QUERY_LETTERS) {
                faults.push(format!("sentence {sentence}: its `shows` or its `search` is too long; shorten it"));
            }
        }
        let lacking = sentences.iter().filter(|it| author == Author::Director && !seen.contains(&it.id));
        faults.extend(lacking.map(|it| format!("sentence {} has no entry; give it one", it.id)));
        if !is_english(&pictures.iter().map(|it| it.shows.as_str()).collect::<Vec<_>>().join(" ")) {
            let next = match author {
                Author::Rule => "set up a model, or say in English what each sentence `shows`, with --set wanted=@FILE",
                _ => "write every `shows` in English",
            };
            faults.push(format!("footage is ranked only by English words; {next}"));
        }
        draft::unless(faults)?;
        let (mut wanted, mut queries) = (Vec::new(), BTreeSet::new());
        for Sentence { id, text, .. } in &sentences {
            let own = pictures.iter().find(|it| it.sentence == *id);
            // The user may write only of the sentences that went wrong.
            let (shows, search) =
                own.map_or_else(|| (text.as_str(), query(text)), |it| (it.shows.trim(), it.search.clone()));
            if shows.contains(|it: char| it.is_ascii_alphabetic()) {
                wanted.push(json!({ "sentence": id, "shows": shows, "seconds": seconds_for(text) }));
                queries.insert(draft::words(&search).join(" "));
            }
        }
        let uses_archives = task.get("proposal")["tools"].get("stock_video").is_some();
        let search = |query| json!({ "query": query, "aspect": proposal::aspect(task), "candidates": CANDIDATES });
        let searches: Vec<Value> = queries.iter().filter(|it| uses_archives && !it.is_empty()).map(search).collect();
        Ok(Accepted {
            verdict: format!("{} pictures to find, with {} searches", wanted.len(), searches.len()),
            report: draft::object(
                json!({ "searches": searches.iter().map(|it| it["query"].clone()).collect::<Value>() }),
            ),
            artifact: draft::object(json!({ "pictures": wanted, "searches": searches, "least_score": least })),
            ..Accepted::default()
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn english_is_told_from_other_languages_in_latin_letters() {
        for english in ["Cats nap.", "A cat sleeps on a sofa. Ocean waves. A train leaves a station."] {
            assert!(super::is_english(english), "{english}");
        }
        for other in
            ["Le président a parlé. Les impôts augmentent en mars.", "Die Katze schläft den ganzen Tag auf dem Sofa."]
        {
            assert!(!super::is_english(other), "{other}");
        }
    }
}
