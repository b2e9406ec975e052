//! Short videos from a long recording.

use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::{Sentence, Transcript, rounded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::ranking::{Excerpt, Reading};
use super::tighten::Tightening;
use super::{edit, number, publication, recording, scene, sentence, shortened, unshowable};
use crate::draft::{self, items};
use crate::{Accepted, Author, Craft, Faults, Task};

const HOOK_LETTERS: usize = 70;
const HOOK_SECONDS: f64 = 4.0;
/// A director adds up rounded seconds, so its clip may be this much longer or shorter than was asked.
const LEEWAY: f64 = 1.15;
pub(super) const MOST_CLIPS: f64 = 100.0;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// The best first
    clips: Vec<Pick>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Pick {
    /// The id of its first sentence
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    first: usize,
    /// The id of its last sentence
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    last: usize,
    /// A headline of at most 70 characters
    #[serde(default)]
    hook: String,
    /// Why it is worth watching, in one sentence
    #[serde(default)]
    reason: String,
}

/// The shortest and the longest that were asked for, as far as the recording allows.
fn lengths(task: &Task, recording: &Transcript) -> Result<[f64; 2], Faults> {
    let (least, most) = (number(task, "least_seconds", 1.0..=600.0)?, number(task, "most_seconds", 1.0..=600.0)?);
    let spoken =
        recording.sentences.last().zip(recording.sentences.first()).map_or(0.0, |(last, first)| last.to - first.from);
    if least > most {
        Err(vec!["`least_seconds` is over `most_seconds`; change one".to_owned()])
    } else {
        Ok([least.min(spoken), most])
    }
}

pub(super) fn ranked(reading: &Reading, count: usize, task: &Task, recording: &Transcript) -> Vec<Pick> {
    let pick = |Excerpt { span, reason, .. }| {
        // A sentence that is whole makes a better hook than the start of one.
        let appeal = |n: &usize| {
            reading.opening(*n).0 + if reading.sentences[*n].text.chars().count() > HOOK_LETTERS { -0.5 } else { 0.0 }
                - (n - span.start) as f64 * 0.15
        };
        let hook = span.clone().max_by(|a, b| appeal(a).total_cmp(&appeal(b))).unwrap_or(span.start);
        Pick {
            first: span.start + 1,
            last: span.end,
            hook: shortened(&reading.sentences[hook].text, HOOK_LETTERS),
            reason,
        }
    };
    lengths(task, recording).map(|lengths| reading.best(count, lengths)).into_iter().flatten().map(pick).collect()
}

impl Pick {
    fn sentences<'r>(&self, recording: &'r Transcript) -> Result<&'r [Sentence], String> {
        let (first, last) = (sentence(recording, self.first)?, sentence(recording, self.last)?);
        if first.id > last.id {
            return Err("`last` is before `first`; swap them".to_owned());
        }
        Ok(&recording.sentences[self.first - 1..self.last])
    }

    fn video(
        &self,
        said: &[Sentence],
        as_audiogram: bool,
        task: &Task,
        recording: &Transcript,
    ) -> Result<Value, Faults> {
        let span @ [from, to] = [said[0].from, said[said.len() - 1].to];
        let title = Some(self.hook.trim())
            .filter(|it| !it.is_empty())
            .map_or_else(|| shortened(&said[0].text, HOOK_LETTERS), str::to_owned);
        let scene = if as_audiogram || recording.aspect.is_none() {
            draft::without_blanks(&json!({
                "type": "audiogram", "file": task.get("source"), "from": from, "seconds": rounded(to - from),
                "title": title, "subtitle": task.get("show"), "image": task.get("cover"),
            }))
        } else {
            let tightening = Tightening { pause: 0.6, fillers: true, dropped: &[] };
            let keep = if task.get("tighten") == true { tightening.keep(recording, span) } else { vec![span] };
            let mut scene = scene(task, &keep.into_iter().map(|span| (span, 1.0)).collect::<Vec<_>>());
            if task.get("hooks") != false && !self.hook.trim().is_empty() {
                // Under a face, which is nearly always high in the frame. `dress` moves it if it knows better.
                let place = if task.text("reframe") == "blur" { "top" } else { "bottom" };
                scene["layers"] = json!([{ "type": "hook", "text": title, "position": place, "end": HOOK_SECONDS }]);
            }
            scene
        };
        let is_heard = scene["type"] == "audiogram";
        let mut edit = edit(task, recording, vec![scene], span, publication(&title, said))?;
        if is_heard {
            edit["film"]["captions"]["from"] = from.into();
        }
        edit["about"] = json!({ "hook": title, "reason": self.reason, "sentences": [self.first, self.last], "from": from, "to": to });
        Ok(edit)
    }
}

/// An edit for each pick, in their order.
pub(super) fn videos(
    picks: &[Pick],
    as_audiograms: bool,
    author: Author,
    task: &Task,
    recording: &Transcript,
) -> Result<Vec<Value>, Faults> {
    let [least, most] = lengths(task, recording)?;
    let checked = |(n, pick): (usize, &Pick)| {
        let said = pick.sentences(recording)?;
        let seconds = said[said.len() - 1].to - said[0].from;
        unshowable("hook", &pick.hook, if author == Author::User { 200 } else { HOOK_LETTERS }, said, author)?;
        if author != Author::Director {
            Ok(said)
        } else if let Some(other) =
            picks[..n].iter().position(|other| other.first <= pick.last && pick.first <= other.last)
        {
            Err(format!("it shares sentences with clip {}; choose another part", other + 1))
        } else if !(least / LEEWAY..=most * LEEWAY).contains(&seconds) {
            Err(format!("it lasts {seconds:.0} s; choose sentences that last from {least:.0} to {most:.0} s"))
        } else if pick.hook.trim().is_empty() || pick.reason.trim().is_empty() {
            Err("it lacks its `hook` or its `reason`; write both".to_owned())
        } else {
            Ok(said)
        }
    };
    let said = draft::numbered("clip", picks.iter().enumerate().map(checked))?;
    picks.iter().zip(said).map(|(pick, said)| pick.video(said, as_audiograms, task, recording)).collect()
}

pub(crate) struct Clips;

impl Craft for Clips {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        super::show(shown, &["count", "least_seconds", "most_seconds", "focus"]);
    }

    fn by_rule(&self, task: &Task) -> Option<Value> {
        let (recording, count) = (recording(task), number(task, "count", 1.0..=MOST_CLIPS).unwrap_or(0.0));
        // Nothing here can tell what a part is about.
        task.text("focus")
            .is_empty()
            .then(|| json!({ "clips": ranked(&Reading::of(&recording), count as usize, task, &recording) }))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { clips }, recording) = (draft::read(&draft)?, recording(task));
        let (count, [least, most]) = (number(task, "count", 1.0..=MOST_CLIPS)? as usize, lengths(task, &recording)?);
        let allowed = if author == Author::User { MOST_CLIPS as usize } else { count };
        if clips.is_empty() && author == Author::Rule {
            return Err(vec![format!(
                "no run of sentences lasts from {least:.0} to {most:.0} s; widen `least_seconds` and `most_seconds`"
            )]);
        } else if !(1..=allowed).contains(&clips.len()) {
            return Err(vec![format!("it has {} clips; give from 1 to {allowed}", clips.len())]);
        }
        let dropped = items(task.get("drop")).iter().flat_map(draft::texts).map(|it| match it.trim().parse() {
            Ok(number) if (1..=clips.len()).contains(&number) => Ok(number),
            _ => Err(vec![format!("`drop` has `{it:.20}`; give numbers of clips, from 1 to {}", clips.len())]),
        });
        let dropped = dropped.collect::<Result<Vec<usize>, _>>()?;
        if (1..=clips.len()).all(|number| dropped.contains(&number)) {
            return Err(vec!["`drop` leaves no clip; keep at least one".to_owned()]);
        }
        let numbered =
            videos(&clips, false, author, task, &recording)?.into_iter().zip(1..).filter(|(_, n)| !dropped.contains(n));
        let ranked = |(mut edit, number): (Value, usize)| {
            (edit["number"], edit["about"]["rank"]) = (number.into(), number.into());
            edit
        };
        let mut report = json!({ "asked_for": count, "found": clips.len() });
        super::by_rule(
            &mut report,
            author,
            "a local ranking chose the clips, and each hook is one of the speaker's sentences",
        );
        Ok(Accepted {
            verdict: format!("{} clips from {} sentences", clips.len(), recording.sentences.len()),
            artifact: draft::object(json!({ "edits": numbered.map(ranked).collect::<Value>() })),
            report: draft::object(report),
            ..Accepted::default()
        })
    }
}
