//! A scene for each sentence, chosen by rule. It shows only the script's own words, whole or as their writer marked them.

use std::sync::LazyLock;

use reelmill_film::{Figure, capitalised};
use regex::Regex;
use serde_json::{Value, json};

use crate::draft::{self, pattern, text};
use crate::script::{Section, Written};

/// In words. Less is read at a glance.
const SHORT: usize = 9;
const LONG: usize = 18;
const HEDGES: &str = "about almost around just nearly only over roughly some under";
const NAMING: &str = "at call chapter dial figure flight gate level number page part platform room route step version";

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|\s)([-−]?\p{Sc}?[0-9]+(?:[.,][0-9]+)*(?:\s?(?:%|\p{Sc}|°[CF])|[kKMBx]\b|\s(?:thousand|million|billion|trillion|percent)\b)?)(?:[\s.,;:!?]|$)",
    )
});
static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:In|By|Around|Since) ([12][0-9]{3}),? (.+?)[.!]?$"));
static NOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?i)(tip|note|warning|remember|important): (.+)$"));
static SERIES: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^:]+): ([^:]+,[^:]+?),? and ([^,:]+?)\.?$"));

fn length(text: &str) -> usize {
    // Scripts with no spaces have about two letters to a word.
    text.split_whitespace().count().max(text.chars().filter(|c| reelmill_film::is_wide(*c)).count() / 2)
}

fn unstopped(sentence: &str) -> &str {
    sentence.strip_suffix(['.', ':', ',', '。']).filter(|rest| !rest.contains('.')).unwrap_or(sentence)
}

/// The words in bold that fall in this sentence.
fn stressed<'s>(section: &'s Section, sentence: &str) -> Option<&'s str> {
    section.say.split("**").skip(1).step_by(2).map(str::trim).find(|bold| !bold.is_empty() && sentence.contains(bold))
}

/// A bare number counts things only between plain words. Otherwise it is a name, a date or a version, which would be
/// false while it counted up.
fn is_a_count(before: &str, after: &str) -> bool {
    let word = before.rsplit(' ').next().unwrap_or_default();
    let is_among = |words: &str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_plain = !word.starts_with(|it: char| it.is_uppercase() || it.is_numeric()) && !is_among(NAMING);
    (is_plain || is_among(HEDGES)) && after.starts_with(char::is_lowercase)
}

/// A sentence about one amount. The words before it stand above, and those after it below, so none is lost.
fn stat(sentence: &str) -> Option<Value> {
    let mut amounts = AMOUNT.captures_iter(sentence).filter_map(|found| found.get(1));
    let amount = amounts.next().filter(|_| amounts.next().is_none())?;
    let is_year = amount.as_str().parse().is_ok_and(|year: u32| (1000..=2100).contains(&year));
    let (before, after) =
        (sentence[..amount.start()].trim(), unstopped(sentence[amount.end()..].trim_start_matches([' ', ',', '.'])));
    let value = amount.as_str().replace(" percent", "%");
    let is_bare = !value.contains(|it: char| !it.is_ascii_digit() && !".,".contains(it));
    let fits = (!is_bare || is_a_count(before, after))
        && !is_year
        && value.len() > 1
        && !sentence.ends_with('?')
        && before.chars().count() <= 44
        && length(after) <= 12;
    (fits && Figure::parse(&value, None).is_some()).then(|| json!({ "type": "stat", "kicker": before, "value": value, "label": after, "intent": "count up the sentence's figure" }))
}

fn series(sentence: &str) -> Option<Value> {
    let found = SERIES.captures(sentence)?;
    let points: Vec<String> = found[2].split(", ").chain([&found[3]]).map(|point| capitalised(point.trim())).collect();
    let is_point =
        |point: &String| length(point) <= SHORT && !["Or ", "But ", "So "].iter().any(|it| point.starts_with(it));
    let fits = points.len() <= 6 && points.iter().all(is_point) && length(&found[1]) <= SHORT;
    fits.then(|| json!({ "type": "list", "title": &found[1], "items": points.iter().map(|it| json!({ "text": it })).collect::<Value>(), "marker": "arrow", "intent": "set out what the sentence lists" }))
}

fn note(sentence: &str) -> Option<Value> {
    let found = NOTE.captures(sentence)?;
    let kind = [("tip", "tip"), ("warning", "warning")]
        .into_iter()
        .find(|it| found[1].eq_ignore_ascii_case(it.0))
        .map_or("info", |it| it.1);
    Some(
        json!({ "type": "callout", "kind": kind, "title": &found[1], "text": capitalised(&found[2]), "intent": "set the advice apart" }),
    )
}

/// Two or more sentences in a row that each start with a year.
fn timeline(sentences: &[&str]) -> Option<(usize, Value)> {
    let event = |it: &&str| {
        YEAR.captures(it)
            .filter(|found| length(&found[2]) <= 12)
            .map(|found| json!({ "date": &found[1], "text": capitalised(&found[2]) }))
    };
    let events: Vec<Value> = sentences.iter().map_while(event).take(4).collect();
    (events.len() > 1)
        .then(|| (events.len(), json!({ "type": "timeline", "items": events, "intent": "put the events in order" })))
}

fn statement(sentence: &str, stress: Option<&str>) -> Value {
    match stress {
        Some(stress) if length(sentence) > LONG && length(stress) > 1 => {
            json!({ "type": "title", "text": capitalised(stress), "intent": "hold the words that the writer stressed" })
        }
        _ => {
            // English puts what is new at the end, and a long last word is seldom a mere particle.
            let last = unstopped(sentence)
                .trim_end_matches(['?', '!'])
                .rsplit_once(' ')
                .map(|it| it.1)
                .filter(|word| word.chars().count() > 4 && word.chars().all(char::is_alphabetic));
            let highlight = stress.or(last.filter(|word| sentence.matches(word).count() == 1)).unwrap_or_default();
            json!({ "type": "text", "text": sentence, "highlight": highlight, "intent": "state it word by word" })
        }
    }
}

fn scenes_of(section: &Section, sentences: &[&str]) -> Vec<Value> {
    let (mut scenes, mut rest) = (Vec::new(), sentences);
    while let Some(sentence) = rest.first() {
        let one = || {
            note(sentence)
                .or_else(|| series(sentence))
                .or_else(|| stat(sentence))
                .unwrap_or_else(|| statement(sentence, stressed(section, sentence)))
        };
        let (count, mut scene) = timeline(rest).unwrap_or_else(|| (1, one()));
        scene["say"] = rest[..count].join(" ").into();
        scenes.push(scene);
        rest = &rest[count..];
    }
    scenes
}

/// A title or a heading goes over the first sentence if that is a plain one, and otherwise has a scene of its own.
fn open(scenes: &mut Vec<Value>, heading: &str, kicker: &str) {
    let mut scene = json!({ "type": "title", "text": heading, "kicker": kicker, "intent": "name what comes next" });
    match scenes.first().filter(|first| first["type"] == "text" && length(text(&first["say"])) <= LONG) {
        Some(first) => {
            (scene["subtitle"], scene["say"]) = (first["say"].clone(), first["say"].clone());
            scenes[0] = scene;
        }
        None => {
            scene["seconds"] = (1.2 + length(heading) as f64 / 4.0).into();
            scenes.insert(0, scene);
        }
    }
}

pub(crate) fn storyboard(script: &Written) -> Vec<Value> {
    let (mut all, mut chapters) = (Vec::new(), 0);
    let mut sentences = script.sentences.iter().peekable();
    for (section, number) in script.sections.iter().zip(1..) {
        let own: Vec<&str> =
            std::iter::from_fn(|| sentences.next_if(|it| it.section == number)).map(|it| it.text.as_str()).collect();
        let mut scenes = match script.shows.get(&number) {
            Some(show) => {
                let mut scene = show.clone();
                (scene["say"], scene["intent"]) = (own.join(" ").into(), "show what the script sets out".into());
                vec![scene]
            }
            None => scenes_of(section, &own),
        };
        if !section.heading.is_empty() {
            chapters += 1;
            let is_titled = |it: &Value| {
                ["list", "flow", "bar_chart", "line_chart", "timeline"].contains(&text(&it["type"]))
                    && text(&it["title"]).is_empty()
            };
            match scenes.first_mut().filter(|first| is_titled(first)) {
                Some(first) => first["title"] = section.heading.as_str().into(),
                None => open(&mut scenes, &section.heading, &format!("{chapters:02}")),
            }
            scenes[0]["chapter"] = section.heading.as_str().into();
        }
        all.append(&mut scenes);
    }
    if !script.title.is_empty() {
        open(&mut all, &script.title, "");
    }
    if let [_, _, .., last] = &mut all[..]
        && last["type"] == "text"
        && length(text(&last["say"])) <= SHORT + 3
    {
        *last = json!({ "type": "end_card", "text": unstopped(text(&last["say"])), "say": last["say"], "intent": "end on the last line" });
    }
    all.iter().map(draft::without_blanks).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_amounts_count_up_and_only_lists_are_listed() {
        for name in ["Apollo 11 landed.", "We meet on March 14 again.", "Use version 3.10 now.", "Call us on 555 0199."]
        {
            assert_eq!(stat(name), None);
        }
        for (sentence, value) in
            [("About 300 people came.", "300"), ("We fixed 4,812 bikes.", "4,812"), ("Tesla $40 fees.", "$40")]
        {
            assert_eq!(stat(sentence).unwrap()["value"], value);
        }
        assert_eq!(series("It is simple: pay now, or wait and see."), None);
        assert_eq!(series("Avoid these: salt, fat and sugar.").unwrap()["marker"], "arrow");
    }
}
