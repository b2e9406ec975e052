//! A recording's words in other languages, line by line, each in the slot of the sentence that it replaces.

use reelmill_film::subtitles::Cue;
use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::Sentence;
use reelmill_shared::transcript::{glossary_entry, rounded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::recording;
use crate::draft::{self, items, text};
use crate::{Accepted, Author, Craft, Faults, Task};

/// A Piper voice for each language that has no other. A language's own code starts its name.
const VOICES: &str = "ar_JO-kareem-medium ca_ES-upc_ona-medium cs_CZ-jirka-medium da_DK-talesyntese-medium \
    de_DE-thorsten-medium el_GR-rapunzelina-medium en_US-ljspeech-medium es_ES-davefx-medium es_MX-ald-medium \
    fa_IR-amir-medium fi_FI-harri-medium fr_FR-siwis-medium hi_IN-pratham-medium hu_HU-anna-medium it_IT-paola-medium \
    nl_NL-pim-medium no_NO-talesyntese-medium pl_PL-gosia-medium pt_BR-faber-medium ro_RO-mihai-medium \
    ru_RU-irina-medium sk_SK-lili-medium sv_SE-nst-medium tr_TR-dfki-medium vi_VN-vais1000-medium zh_CN-huayan-medium";
const MOST_LANGUAGES: usize = 50;
/// In seconds, how far a line may run on into the quiet after its sentence.
const SPARE: f64 = 1.5;
/// In seconds, the most speech in a row that the user's own translation may pass over.
const UNSAID: f64 = 5.0;
const MOST_LETTERS: usize = 600;
/// The sentences that a director is asked for at once, so that a reply is never cut off.
const AT_ONCE: usize = 50;

/// What each dub is to be made with.
pub(crate) struct Languages;

fn tag(typed: &str) -> String {
    typed.trim().to_lowercase().replace('_', "-")
}

/// That of a file named `de.srt` or `talk.pt-BR.vtt`.
fn language_of(file: &Value) -> String {
    tag(text(&file["name"]).rsplit(['.', '/']).nth(1).unwrap_or_default())
}

impl Craft for Languages {
    fn is_creative(&self) -> bool {
        false
    }

    fn schema(&self, _: &Task) -> Value {
        json!({ "type": "object", "additionalProperties": false })
    }

    fn accept(&self, _: Value, _: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (files, provider) = (items(task.get("translations")), task.text("voice_provider"));
        let mut languages: Vec<String> = draft::texts(task.get("languages")).iter().map(|it| tag(it)).collect();
        for own in files.iter().map(language_of) {
            languages.extend((!languages.contains(&own)).then_some(own));
        }
        let is_code = draft::pattern("^[a-z]{2,3}(-[a-z0-9]{2,4})?$");
        let voices = draft::texts(task.get("voices"));
        let voices: Vec<_> = voices
            .iter()
            .map(|it| it.split_once('=').map_or((tag(it), ""), |(language, voice)| (tag(language), voice.trim())))
            .collect();
        let fault = if !(1..=MOST_LANGUAGES).contains(&languages.len()) {
            Some(format!("give from 1 to {MOST_LANGUAGES} `languages`, as in --set languages=\"de; fr\""))
        } else if let Some(file) =
            files.iter().find(|it| !is_code.is_match(&language_of(it)) || it.get("file").is_none())
        {
            Some(format!(
                "`{}` is no file that is named after its language; give one such as de.srt",
                text(&file["name"])
            ))
        } else if let Some(wrong) = languages.iter().find(|it| !is_code.is_match(it)) {
            Some(format!("`{wrong:.40}` is not the code of a language; write one such as de or pt-BR"))
        } else {
            let stray = voices.iter().find(|(language, voice)| !languages.contains(language) || voice.is_empty());
            stray.map(|(language, _)| {
                format!("`voices` has `{language:.40}`; write LANGUAGE=VOICE, for one of `languages`")
            })
        };
        draft::unless(fault.into_iter().collect())?;
        let dub = |language: &String| {
            let fits = |code: &str| VOICES.split(' ').find(|it| tag(it).starts_with(&format!("{code}-")));
            let usual = fits(language).or_else(|| fits(language.split('-').next()?)).filter(|_| provider.is_empty());
            let voice = voices.iter().find(|it| it.0 == *language).map(|it| it.1).or(usual);
            let source = match voice.map(|voice| (voice, voice.strip_prefix("espeak:"))) {
                _ if !provider.is_empty() => Value::Null,
                Some((_, Some(name))) => json!({ "espeak": name }),
                Some((name, None)) => json!({ "piper": name }),
                None => {
                    return Err(vec![format!(
                        "there is no usual voice for `{language}`; name one, as in --set voices={language}=espeak:{language}, or set `voice_provider`"
                    )]);
                }
            };
            let hired = json!({ "provider": if provider == "auto" { "" } else { provider }, "voice": voice, "language": language });
            let own: Value = files.iter().filter(|it| language_of(it) == *language).take(1).cloned().collect();
            Ok(json!({ "language": language, "voice": { "local": source, "hired": hired }, "own": own }))
        };
        let ids: Vec<usize> = recording(task).sentences.iter().map(|it| it.id).collect();
        let parts: Value =
            ids.chunks(AT_ONCE).map(|part| json!({ "first": part[0], "last": part[part.len() - 1] })).collect();
        let dubs = languages.iter().map(dub).collect::<Result<Value, _>>()?;
        let verdict = format!("{} languages", languages.len());
        Ok(Accepted {
            artifact: draft::object(json!({ "dubs": dubs, "parts": parts })),
            verdict,
            ..Accepted::default()
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    lines: Vec<Said>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Said {
    /// The id of the sentence
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
    text: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Line {
    id: usize,
    text: String,
    start: f64,
    end: f64,
}

/// Lets each line run on until the next starts.
fn slots(mut lines: Vec<Line>, seconds: f64) -> Vec<Line> {
    let next: Vec<f64> = lines.iter().skip(1).map(|it| it.start).chain([seconds]).collect();
    lines.iter_mut().zip(next).for_each(|(line, next)| line.end = rounded((line.end + SPARE).min(next)));
    lines
}

/// What is wrong with `text` in the place of `original`.
fn fault(Said { sentence, text }: &Said, original: &str, task: &Task) -> Option<String> {
    let holds = |text: &str, name: &str| {
        format!(" {} ", draft::words(text).join(" ")).contains(&format!(" {} ", draft::words(name).join(" ")))
    };
    let glossary = draft::texts(task.get("glossary"));
    // Other languages put endings on a name.
    let lost =
        glossary.iter().map(|it| glossary_entry(it).1).find(|name| holds(original, name) && !text.contains(name));
    let cause = match lost {
        _ if !text.contains(char::is_alphanumeric) => "it has no words; write them".to_owned(),
        _ if text.chars().count() > MOST_LETTERS => "it is far too long; shorten it".to_owned(),
        Some(name) => format!("`{name}` is in the glossary and is missing; keep it exactly as it is"),
        None => return None,
    };
    Some(format!("sentence {sentence}: {cause}"))
}

/// A director is shown the names, and not how they were misheard.
fn show_names(shown: &mut Map<String, Value>) {
    let entries = shown.get_mut("glossary").and_then(Value::as_array_mut).into_iter().flatten();
    entries.for_each(|entry| *entry = glossary_entry(text(entry)).1.into());
}

fn accepted(lines: Vec<Line>, report: Value) -> Accepted {
    let verdict = format!("{} lines", lines.len());
    Accepted {
        artifact: draft::object(json!({ "lines": lines })),
        report: draft::object(report),
        verdict,
        ..Accepted::default()
    }
}

/// A cue that ends inside a sentence is said in one breath with the next.
fn own_lines(cues: Vec<Cue>) -> Vec<Line> {
    let goes_on = |cue: &Cue, next: &Cue| {
        cue.text.ends_with(|it: char| it.is_alphanumeric() || it == ',')
            && !next.text.starts_with(char::is_uppercase)
            && (next.start - cue.end).0 < 0.4
    };
    let line = |(run, id): (&[Cue], usize)| {
        let text = run.iter().flat_map(|cue| cue.text.split_whitespace()).collect::<Vec<_>>().join(" ");
        Line { id, text, start: run[0].start.0, end: run[run.len() - 1].end.0 }
    };
    let runs = cues.chunk_by(goes_on).flat_map(|run| run.chunks(3));
    runs.zip(1..).map(line).filter(|line| line.text.contains(char::is_alphanumeric)).collect()
}

/// One `part` of a recording.
pub(crate) struct Translation;

impl Craft for Translation {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        let [first, last] =
            ["first", "last"].map(|key| shown.get("part").and_then(|it| it[key].as_u64()).unwrap_or(1) as usize);
        super::show(shown, &["language", "glossary"]);
        let all = shown.shift_remove("sentences").unwrap_or_default();
        let part = |from: usize, until: usize| items(&all).iter().take(until).skip(from).cloned().collect::<Value>();
        shown.extend([
            ("said_before".to_owned(), part(first.saturating_sub(4), first.saturating_sub(1))),
            ("sentences".to_owned(), part(first.saturating_sub(1), last)),
        ]);
        show_names(shown);
    }

    fn accept(&self, draft: Value, _: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { lines: said }, recording) = (draft::read(&draft)?, recording(task));
        let [first, last] = ["first", "last"].map(|key| task.get("part")[key].as_u64().unwrap_or(0) as usize);
        let line = |it: &Sentence| Line { id: it.id, text: it.text.clone(), start: it.start, end: it.end };
        let mut lines = slots(recording.sentences.iter().map(line).collect(), recording.seconds);
        lines.retain(|line| (first..=last).contains(&line.id));
        if !said.iter().map(|it| it.sentence).eq(lines.iter().map(|it| it.id)) {
            return Err(vec![format!(
                "it does not have one line for each sentence from {first} to {last}; give them all, in order"
            )]);
        }
        draft::unless(said.iter().zip(&lines).filter_map(|(said, line)| fault(said, &line.text, task)).collect())?;
        Ok(accepted(
            lines
                .into_iter()
                .zip(said)
                .map(|(line, said)| Line { text: said.text.trim().to_owned(), ..line })
                .collect(),
            json!({}),
        ))
    }
}

/// All of a dub's lines: those of its `parts` or of the user's `own` subtitles, with shorter words for the `long` ones.
pub(crate) struct Rewording;

impl Craft for Rewording {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        shown.retain(|key, _| ["language", "glossary", "long"].contains(&key.as_str()));
        shown.get_mut("long").and_then(Value::as_array_mut).into_iter().for_each(|long| long.truncate(AT_ONCE * 2));
        show_names(shown);
    }

    fn by_rule(&self, _: &Task) -> Option<Value> {
        Some(json!({ "lines": [] }))
    }

    fn accept(&self, draft: Value, _: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        let (Draft { lines: said }, seconds) =
            (draft::read(&draft)?, task.get("recording")["seconds"].as_f64().unwrap_or(0.0));
        let mut lines: Vec<Line> = items(task.get("parts"))
            .iter()
            .flat_map(|part| Vec::<Line>::deserialize(&part["lines"]).unwrap_or_default())
            .collect();
        if let Some((facts, file)) = items(task.get("own")).first().zip(items(task.get("files")).first()) {
            let wrong = |reason: &str| vec![format!("`{}` {reason}", text(&file["name"]))];
            let cues = Vec::deserialize(&facts["cues"]).map_err(|_| wrong(text(&facts["unusable"])))?;
            lines = slots(own_lines(reelmill_film::subtitles::spoken(cues)), seconds);
            if lines.last().is_none_or(|last| last.start >= seconds) {
                return Err(wrong(
                    "has no words, or goes on after the recording ends; give a translation of this recording",
                ));
            }
            // The speaker is muted there, so nothing at all would be heard.
            let said = recording(task).sentences;
            let is_covered =
                |it: &Sentence| lines.iter().any(|line| line.start < it.end + SPARE && it.start < line.end);
            let gaps = said.chunk_by(|a, b| is_covered(a) == is_covered(b)).filter(|run| !is_covered(&run[0]));
            if let Some(gap) = gaps.into_iter().find(|run| run.iter().map(|it| it.end - it.start).sum::<f64>() > UNSAID)
            {
                let [from, to] =
                    [gap[0].start, gap[gap.len() - 1].end].map(|it| reelmill_film::publish::clock(it as u32));
                return Err(wrong(&format!("has nothing for what is said from {from} to {to}; translate that too")));
            }
        }
        let reworded = |said: &Said| {
            let is_long = items(task.get("long")).iter().any(|it| it["sentence"] == said.sentence);
            let Some(line) = lines.iter_mut().find(|line| line.id == said.sentence).filter(|_| is_long) else {
                return Some(format!("sentence {} is not one of the long ones; leave it out", said.sentence));
            };
            let longer = (said.text.trim().chars().count() > line.text.chars().count())
                .then(|| format!("sentence {}: it has grown; shorten it", line.id));
            fault(said, &std::mem::replace(&mut line.text, said.text.trim().to_owned()), task).or(longer)
        };
        draft::unless(said.iter().filter_map(reworded).collect())?;
        Ok(accepted(lines, json!({ "reworded": said.iter().map(|it| it.sentence).collect::<Value>() })))
    }
}
