//! A recording of a screen, without its dead time and in titled steps.

use std::sync::LazyLock;

use reelmill_film::{Seconds, capitalised};
use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::{Transcript, joined, rounded};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::zooms::{self, Change};
use super::{edit, publication, recording, scene, sentence, shortened, unshowable};
use crate::draft::{self, items};
use crate::{Accepted, Author, Craft, Faults, Task};

const TITLE_LETTERS: usize = 48;
/// In seconds: how long a change stays in view, the least dead time that is cut, and how long a step's title shows.
const SEEN: f64 = 1.1;
const DEAD: f64 = 0.7;
const TITLED: f64 = 3.5;

static STEP: LazyLock<Regex> = LazyLock::new(|| {
    let lead = r"first(?:ly)?|second(?:ly)?|third|next|then|after that|finally|lastly|step \w+";
    draft::pattern(&format!(
        r"(?i)^(?:(?:and|so|okay|ok|now),? )*(?:{lead})[,:.]? (?:(?:we|you|i)(?:'ll| will| can| need to)? |let's )?(.+)"
    ))
});

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    steps: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Step {
    /// The id at which it starts
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
    /// What the viewer does, in at most 48 characters
    title: String,
}

pub(crate) struct Walkthrough;

/// `LEFT TOP WIDTH HEIGHT` in pixels or percentages, and perhaps `FROM-TO`.
fn hidden(entry: &Value, task: &Task, seconds: f64) -> Result<Value, String> {
    let Some(typed) = entry.as_str() else { return Ok(entry.clone()) };
    let wrong = || {
        format!(
            "`{typed:.60}` is no region of the picture; write LEFT TOP WIDTH HEIGHT in pixels, as in `40 80 300 32`, and perhaps a time such as `0:10-0:25`"
        )
    };
    let parts: Vec<&str> = typed.split([' ', ',']).filter(|it| !it.is_empty()).collect();
    let share = |n: usize| {
        let whole = task.get("picture")[["width", "height"][n % 2]].as_f64()?;
        let (digits, whole) =
            parts.get(n)?.strip_suffix('%').map_or((parts[n].trim_end_matches("px"), whole), |digits| (digits, 100.0));
        // Under a pixel, it was meant as a share.
        let number: f64 = digits.parse().ok().filter(|it| *it == 0.0 || *it >= 1.0 || whole == 100.0)?;
        Some((number / whole * 1e5).round() / 1e5)
            .filter(|share| (0.0..=1.0).contains(share) && (*share > 0.0 || n < 2))
    };
    let [Some(left), Some(top), Some(width), Some(height)] = [0, 1, 2, 3].map(share) else { return Err(wrong()) };
    if left + width > 1.01 || top + height > 1.01 {
        return Err(format!("`{typed:.60}` runs off the picture; give its width and height, not its far corner"));
    }
    let (width, height) = (width.max(0.01), height.max(0.01));
    let mut hidden = json!({ "left": left, "top": top, "width": width, "height": height });
    if parts.len() > 4 {
        let time = parts[4..].concat();
        let (from, to) = time
            .split_once(['-', '–'])
            .and_then(|(from, to)| Seconds::parse(from).zip(Seconds::parse(to)))
            .ok_or_else(wrong)?;
        if from >= to || from.0 >= seconds {
            return Err(format!(
                "`{typed:.60}` would hide nothing in a recording of {seconds:.0} s; correct its times"
            ));
        }
        (hidden["from"], hidden["to"]) = (json!(from), json!(to));
    }
    Ok(hidden)
}

/// The user's own: each at its `TIME=`, or else one after each of the longest waits.
fn own_steps(task: &Task, live: &[[f64; 2]]) -> Result<Vec<(f64, String)>, Faults> {
    let typed = draft::texts(task.get("steps"));
    let timed =
        |it: &String| it.split_once('=').and_then(|(at, title)| Some((Seconds::parse(at)?.0, title.trim().to_owned())));
    let mut waits: Vec<(f64, f64)> =
        live.array_windows().map(|[before, after]| (after[0] - before[1], after[0])).collect();
    waits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut starts: Vec<f64> = [0.0].into_iter().chain(waits.into_iter().map(|it| it.1)).take(typed.len()).collect();
    starts.sort_by(f64::total_cmp);
    match typed.iter().filter_map(timed).collect::<Vec<_>>() {
        all if all.len() == typed.len() => Ok(all),
        none if none.is_empty() && starts.len() == typed.len() => Ok(starts.into_iter().zip(typed).collect()),
        _ => Err(vec![
            "there is no telling where each of `steps` starts; give each its time, as in `0:12=Open the settings`"
                .to_owned(),
        ]),
    }
}

fn live(recording: &Transcript, changes: &[Change]) -> Vec<[f64; 2]> {
    let seen = changes.iter().map(|it| [(it.at - zooms::MOVE - 0.1).max(0.0), (it.at + SEEN).min(recording.seconds)]);
    joined(recording.sentences.iter().map(|it| [it.from, it.to]).chain(seen).collect(), DEAD)
}

impl Craft for Walkthrough {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        super::show(shown, &["title"]);
    }

    fn by_rule(&self, task: &Task) -> Option<Value> {
        let step = |it: &reelmill_shared::transcript::Sentence| {
            let title = shortened(STEP.captures(&it.text)?.get(1)?.as_str(), TITLE_LETTERS);
            Some(json!({ "sentence": it.id, "title": capitalised(&title) }))
        };
        Some(json!({ "steps": recording(task).sentences.iter().filter_map(step).collect::<Value>() }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { steps }, recording) = (draft::read(&draft)?, recording(task));
        let changes: Vec<Change> = Vec::<Vec<Change>>::deserialize(task.get("changes")).unwrap_or_default().concat();
        let live = live(&recording, &changes);
        if live.is_empty() {
            return Err(vec!["nothing changes in the recording and nobody speaks; give another".to_owned()]);
        }
        let step = |Step { sentence: id, title }| {
            unshowable("title", &title, TITLE_LETTERS, &recording.sentences, author)?;
            Ok((sentence(&recording, id)?.from, title))
        };
        let mut steps = match own_steps(task, &live)? {
            none if none.is_empty() => draft::numbered("step", steps.into_iter().map(step))?,
            own => own,
        };
        if !steps.is_sorted_by(|a, b| a.0 < b.0) || steps.iter().any(|it| it.1.trim().is_empty()) {
            return Err(vec!["the steps are out of order, or one has no title; correct them".to_owned()]);
        }
        let titled = steps.len();
        // What comes before the first step is a scene without a title, unless it is a mere moment.
        match steps.first_mut() {
            Some(first) if first.0 < live[0][0] + 1.0 => first.0 = 0.0,
            _ => steps.insert(0, (0.0, String::new())),
        }
        let mut regions = items(task.get("hide")).to_vec();
        // One region that was typed with commas arrives as a list of its numbers.
        if (4..=5).contains(&regions.len())
            && regions[..3].iter().all(|it| it.as_str().is_some_and(|it| !it.contains(' ')))
        {
            regions = vec![draft::texts(task.get("hide")).join(" ").into()];
        }
        let hide = draft::numbered("`hide`, entry", regions.iter().map(|it| hidden(it, task, recording.seconds)))?;
        let camera = if task.get("zoom") == false { Vec::new() } else { zooms::camera(&changes) };
        let (mut scenes, mut seconds) = (Vec::new(), 0.0);
        scenes.extend(
            (!task.text("title").is_empty())
                .then(|| json!({ "type": "title", "text": task.text("title"), "seconds": 2.5 })),
        );
        let (ends, first) = (steps.iter().skip(1).map(|it| it.0).chain([f64::MAX]), steps.len() - titled);
        for (n, ((start, title), end)) in steps.iter().zip(ends).enumerate() {
            let within = live.iter().map(|[from, to]| ([from.max(*start), to.min(end)], 1.0));
            let mut keep: Vec<_> = within.filter(|([from, to], _)| to - from > 0.1).collect();
            if keep.is_empty() {
                return Err(vec![format!(
                    "nothing happens in the step `{title:.48}`; start it earlier, or leave it out"
                )]);
            }
            // A step lasts long enough for its title to be read.
            let lacked =
                if title.is_empty() { 0.0 } else { TITLED - keep.iter().map(|([from, to], _)| to - from).sum::<f64>() };
            if let Some(([_, to], _)) = keep.last_mut().filter(|_| lacked > 0.0) {
                *to = (*to + lacked).min(end - 0.1).min(recording.seconds).max(*to);
            }
            seconds += keep.iter().map(|([from, to], _)| to - from).sum::<f64>();
            let before = |time: f64| camera.partition_point(|key| key["at"].as_f64() < Some(time));
            let views = &camera[before(*start).saturating_sub(1)..camera.len().min(before(end) + 1)];
            let mut scene = scene(task, &keep);
            (scene["fit"], scene["hide"]) = ("contain".into(), json!(hide));
            scene["camera"] = views.iter().filter(|_| views.iter().any(|it| it["zoom"] != 1.0)).cloned().collect();
            if !title.is_empty() {
                scene["chapter"] = title.as_str().into();
                scene["layers"] = json!([{ "type": "section_title", "text": title, "number": (n + 1 - first).to_string(), "position": "bottom_left", "end": TITLED }]);
            }
            scenes.push(draft::without_blanks(&scene));
        }
        let mut report = json!({ "steps": titled, "seconds_removed": rounded(recording.seconds - seconds), "regions_hidden": hide.len() });
        super::by_rule(
            &mut report,
            author,
            "the steps are the user's own, or else the sentences that start with words such as \"first\" and \"next\"",
        );
        let publish = publication(task.text("title"), &recording.sentences);
        Ok(Accepted {
            verdict: format!("{titled} steps in {seconds:.0} s of {:.0} s", recording.seconds),
            artifact: draft::object(
                json!({ "edit": edit(task, &recording, scenes, [0.0, recording.seconds], publish)? }),
            ),
            report: draft::object(report),
            ..Accepted::default()
        })
    }
}
