//! One person's talk to a camera, tightened.

use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::{Sentence, joined, rounded};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::tighten::Tightening;
use super::{edit, number, publication, recording, scene, sentence, unshowable};
use crate::draft;
use crate::{Accepted, Author, Craft, Faults, Task};

/// A change of size hides a jump, and a greater one stresses a sentence.
const PUNCH: f64 = 1.14;
const STRESS: f64 = 1.3;
/// In seconds, the least between two changes of size.
const CALM: f64 = 3.0;
/// A director that drops more than this share is making another video.
const MOST_DROPPED: f64 = 0.5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// At most 90 characters
    #[serde(default)]
    title: String,
    /// False starts, earlier takes, and words to the crew
    #[serde(default)]
    drop: Vec<Marked>,
    /// The few sentences that carry the talk
    #[serde(default)]
    stress: Vec<Marked>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Marked {
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
    #[serde(default)]
    reason: String,
}

pub(crate) struct Talk;

fn punched(keep: &[[f64; 2]], stressed: &[[f64; 2]]) -> Vec<([f64; 2], f64)> {
    let (mut stretches, mut zoom, mut held) = (Vec::new(), 1.0, 0.0);
    for &[from, to] in keep {
        if held >= CALM {
            (zoom, held) = (if zoom == 1.0 { PUNCH } else { 1.0 }, 0.0);
        }
        held += to - from;
        // A stress that starts or ends beside a cut does so at the cut.
        let inner = stressed.iter().flatten().copied().filter(|time| (from + 0.5..to - 0.5).contains(time));
        let edges: Vec<f64> = [from].into_iter().chain(inner).chain([to]).collect();
        for &[from, to] in edges.array_windows() {
            let is_stressed = stressed.iter().any(|it| (it[0]..it[1]).contains(&((from + to) / 2.0)));
            stretches.push(([from, to], if is_stressed { STRESS } else { zoom }));
        }
    }
    stretches
}

impl Craft for Talk {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        super::show(shown, &[]);
    }

    /// A rule cannot tell a second take from something that is said twice on purpose.
    fn by_rule(&self, _: &Task) -> Option<Value> {
        Some(json!({}))
    }

    fn accept(&self, draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { title, drop, stress }, recording) = (draft::read(&draft)?, recording(task));
        unshowable("title", &title, 90, &recording.sentences, author).map_err(|it| vec![it])?;
        let find =
            |key, marked: &[Marked]| draft::numbered(key, marked.iter().map(|it| sentence(&recording, it.sentence)));
        let (dropped, stressed) = (find("drop", &drop)?, find("stress", &stress)?);
        let spans = |said: &[&Sentence]| joined(said.iter().map(|it| [it.from, it.to]).collect(), 0.6);
        let kept: Vec<Sentence> =
            recording.sentences.iter().filter(|it| dropped.iter().all(|other| other.id != it.id)).cloned().collect();
        let least =
            if author == Author::Director { recording.sentences.len() as f64 * (1.0 - MOST_DROPPED) } else { 0.0 };
        if (kept.len() as f64) < least.max(1.0) {
            return Err(vec!["it drops most of the talk; drop only what the speaker would".to_owned()]);
        }
        let gone: Vec<_> = dropped.iter().map(|it| [it.from, it.to]).collect();
        let tightening = Tightening {
            pause: number(task, "pause", 0.3..=60.0)?,
            fillers: task.get("fillers") != true,
            dropped: &gone,
        };
        let whole = [0.0, recording.seconds];
        let keep = tightening.keep(&recording, whole);
        let stretches = if task.get("punch_ins") == false {
            keep.iter().map(|it| (*it, 1.0)).collect()
        } else {
            punched(&keep, &spans(&stressed))
        };
        let (mut scene, seconds) = (scene(task, &stretches), keep.iter().map(|[from, to]| to - from).sum::<f64>());
        if !task.text("name").is_empty() && seconds > 2.0 {
            let strap = json!({ "type": "lower_third", "name": task.text("name"), "role": task.text("role"), "start": 0.8, "end": 5.5 });
            scene["layers"] = json!([draft::without_blanks(&strap)]);
        }
        let reason = |(said, marked): (&&Sentence, &Marked)| json!({ "sentence": said.id, "text": said.text, "reason": marked.reason });
        let mut report = json!({
            "cuts": keep.len().saturating_sub(1), "seconds_removed": rounded(recording.seconds - seconds),
            "fillers_removed": if tightening.fillers { recording.fillers.len() } else { 0 },
            "dropped": dropped.iter().zip(&drop).map(reason).collect::<Value>(),
        });
        super::by_rule(&mut report, author, "no sentence was dropped as a false start, and none is stressed");
        Ok(Accepted {
            verdict: format!("{} cuts leave {seconds:.0} s of {:.0} s", report["cuts"], recording.seconds),
            artifact: draft::object(
                json!({ "edit": edit(task, &recording, vec![scene], whole, publication(&title, &kept))? }),
            ),
            report: draft::object(report),
            ..Accepted::default()
        })
    }
}
