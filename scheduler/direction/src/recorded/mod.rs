//! Edits of a recording. A director is shown its sentences and answers with their ids; every time comes from here.

mod chapters;
mod clips;
mod cutaways;
mod dub;
mod episode;
mod ranking;
mod screen;
mod talk;
mod tighten;
mod zooms;

use reelmill_shared::transcript::{Sentence, Transcript, minutes, rounded};
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub(crate) use self::clips::Clips;
pub(crate) use self::cutaways::Cutaways;
pub(crate) use self::dub::{Languages, Rewording, Translation};
pub(crate) use self::episode::Episode;
pub(crate) use self::screen::Walkthrough;
pub(crate) use self::talk::Talk;
use crate::draft::{self, items};
use crate::figures::Figures;
use crate::plan::is_symbol;
use crate::{Author, Faults, Task};

/// With no `profile` of the film's or the batch's, there is one of these for each shape of recording.
const SHAPES: [(f64, &str); 3] = [(0.75, "tiktok"), (1.2, "instagram_feed"), (f64::MAX, "youtube_landscape")];

fn recording(task: &Task) -> Transcript {
    Transcript::deserialize(task.get("recording")).unwrap_or_default()
}

/// Leaves a director the sentences, each as one short line, and the `keys` that it has a use for.
fn show(shown: &mut Map<String, Value>, keys: &[&str]) {
    let recording = shown.get("recording").and_then(|it| Transcript::deserialize(it).ok()).unwrap_or_default();
    shown.retain(|key, _| keys.contains(&key.as_str()));
    let next = recording.sentences.iter().skip(1).map(|it| it.from).chain([0.0]);
    let line =
        |(it, next): (&Sentence, f64)| json!(format!("{} ({:.0} s) {}", it.id, it.to.max(next) - it.from, it.text));
    shown.insert("sentences".to_owned(), recording.sentences.iter().zip(next).map(line).collect());
}

fn sentence(recording: &Transcript, id: usize) -> Result<&Sentence, String> {
    let last = recording.sentences.len();
    recording
        .sentences
        .get(id.wrapping_sub(1))
        .ok_or_else(|| format!("there is no sentence {id}; give an id from 1 to {last}"))
}

fn number(task: &Task, key: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, Faults> {
    let (least, most) = (range.start(), range.end());
    task.get(key)
        .as_f64()
        .filter(|it| range.contains(it))
        .ok_or_else(|| vec![format!("`{key}` is out of range; give {least} to {most}")])
}

/// What is wrong with words that a director has written to be shown, about what is `said`.
fn unshowable(key: &str, text: &str, most: usize, said: &[Sentence], author: Author) -> Result<(), String> {
    let known = || Figures::of(&said.iter().map(|it| it.text.clone()).collect::<Vec<_>>());
    if text.chars().count() > most {
        Err(format!("`{key}` is over {most} characters; shorten it"))
    } else if author != Author::Director {
        Ok(())
    } else if let Some(symbol) = text.chars().find(|it| is_symbol(*it)) {
        Err(format!("{symbol} cannot be drawn; use words"))
    } else if let Some(number) = known().lacks(text).find(|number| number.len() > 1) {
        Err(format!("{number} is not said there; use only the speaker's numbers in `{key}`"))
    } else {
        Ok(())
    }
}

/// As much of `text` as fits: to the end of a clause if that keeps enough, else of a word.
fn shortened(text: &str, most: usize) -> String {
    let text = text.trim().trim_end_matches(['.', ',', '。']);
    let Some((end, _)) = text.char_indices().nth(most) else { return text.to_owned() };
    let start = &text[..end];
    match start.rfind([',', ';', ':', '，', '、']).filter(|clause| *clause > end * 2 / 5) {
        Some(clause) => start[..clause].to_owned(),
        None => format!(
            "{}…",
            start.rfind(' ').map_or_else(|| start.chars().take(most - 1).collect(), |word| start[..word].to_owned())
        ),
    }
}

/// A clip scene that plays `keep`, which are spans with their zooms.
fn scene(task: &Task, keep: &[([f64; 2], f64)]) -> Value {
    let stretch = |&([from, to], zoom): &([f64; 2], f64)| match zoom {
        1.0 => json!({ "from": rounded(from), "to": rounded(to) }),
        _ => json!({ "from": rounded(from), "to": rounded(to), "zoom": zoom }),
    };
    let mut scene = json!({ "type": "clip", "file": task.get("source"), "transition": "cut" });
    let own = draft::object(draft::without_blanks(task.get("scene"))).into_iter().filter(|(_, value)| *value != false);
    own.for_each(|(key, value)| scene[key] = value);
    scene["keep"] = keep.iter().map(stretch).collect();
    scene
}

/// What the pipeline `cut` makes a video from. The faces in its `span` are followed if a frame has to leave some of the
/// picture out.
fn edit(
    task: &Task,
    recording: &Transcript,
    mut scenes: Vec<Value>,
    span: [f64; 2],
    publish: Value,
) -> Result<Value, Faults> {
    let mut film = draft::object(draft::without_blanks(task.get("film")));
    let own = SHAPES.into_iter().find(|it| recording.aspect.unwrap_or(1.0) < it.0).map(|it| it.1);
    let profile = [task.get("profile"), &task.get("film")["profile"]].into_iter().find(|it| !it.is_null() && *it != "");
    film.insert("profile".to_owned(), profile.cloned().unwrap_or(json!(own)));
    let profiles = reelmill_film::read(&json!({ "profile": film["profile"] })).film.profiles;
    let (aspect, reframe) = (recording.aspect.unwrap_or(1.0), reelmill_film::plain_name(task.text("reframe")));
    let is_cropped = profiles.iter().any(|it| (f64::from(it.width) / f64::from(it.height) / aspect).ln().abs() > 0.1);
    let mut watches = false;
    for scene in scenes.iter_mut().filter(|scene| scene.get("keep").is_some() && scene.get("fit").is_none()) {
        let is_zoomed = items(&scene["keep"]).iter().any(|it| it.get("zoom").is_some());
        match reframe.as_str() {
            // A wider frame would leave a slit of an upright picture.
            "" | "auto" if aspect < 1.0 => (scene["fit"], watches) = ("blur".into(), watches || is_zoomed),
            "" | "auto" => watches |= is_cropped || is_zoomed,
            "blur" => scene["fit"] = "blur".into(),
            "center" | "centre" => {}
            other => return Err(vec![format!("`reframe` cannot be `{other:.40}`; give auto, center or blur")]),
        }
    }
    film.insert("scenes".to_owned(), scenes.into());
    film.extend(
        Some(draft::without_blanks(&publish)).filter(|it| it["title"].is_string()).map(|it| ("publish".to_owned(), it)),
    );
    if recording.sentences.is_empty() {
        film.shift_remove("captions");
    }
    let watch = if watches { minutes(span) } else { Vec::new() };
    Ok(json!({ "film": film, "span": span, "aspect": recording.aspect, "watch": watch }))
}

/// The film's `publish`, within every platform's limits.
fn publication(title: &str, said: &[Sentence]) -> Value {
    let words = said.iter().take(4).map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ");
    let plain = |text: &str, most: usize| shortened(&text.replace(['<', '>'], ""), most);
    json!({ "title": plain(title, 90), "description": plain(&words, 300) })
}

/// Says in a report that nobody read the words.
fn by_rule(report: &mut Value, author: Author, note: &str) {
    if author == Author::Rule {
        report["note"] = format!("No model is set up, so {note}.").into();
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Each sentence takes four seconds, and the pause after it one.
    pub fn spoken(text: &str) -> Transcript {
        let sentence = |(text, id): (&str, usize)| {
            let start = id as f64 * 5.0 - 4.0;
            Sentence {
                id,
                text: text.trim().into(),
                start,
                end: start + 4.0,
                from: start - 0.2,
                to: start + 4.3,
                ..Sentence::default()
            }
        };
        let sentences: Vec<_> = text.split_inclusive(['.', '?']).zip(1..).map(sentence).collect();
        let pauses = (0..=sentences.len()).map(|n| [n as f64 * 5.0, n as f64 * 5.0 + 1.0]).collect();
        Transcript {
            seconds: sentences.len() as f64 * 5.0 + 1.0,
            aspect: Some(16.0 / 9.0),
            language: "en".into(),
            sentences,
            pauses,
            fillers: Vec::new(),
        }
    }

    #[test]
    fn a_long_line_ends_at_a_clause_or_says_that_it_goes_on() {
        assert_eq!(shortened("Soak the soil once a week, early in the morning.", 30), "Soak the soil once a week");
        assert_eq!(shortened("Soak the soil early in the morning.", 20), "Soak the soil early…");
        assert_eq!(shortened("你好世界再见", 4), "你好世…");
    }
}
