//! All that is published beside a podcast's episode.

use reelmill_shared::tool::Descriptors;
use reelmill_shared::transcript::{Sentence, Transcript, rounded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::clips::{self, MOST_CLIPS, Pick};
use super::ranking::{Reading, likeness};
use super::{chapters, edit, number, publication, recording, sentence, unshowable};
use crate::draft;
use crate::{Accepted, Author, Craft, Faults, Task};

const QUOTE_LETTERS: usize = 200;
const SUMMARY_LETTERS: usize = 1200;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    /// Of the episode, in at most 90 characters
    #[serde(default)]
    title: String,
    /// One paragraph
    #[serde(default)]
    summary: String,
    #[serde(default)]
    chapters: Vec<Chapter>,
    /// The best first
    #[serde(default)]
    audiograms: Vec<Pick>,
    #[serde(default)]
    quotes: Vec<Quote>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Chapter {
    /// The id at which it starts
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
    /// At most 70 characters
    title: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Quote {
    /// The id of a sentence of at most 200 characters
    #[serde(deserialize_with = "draft::whole")]
    #[schemars(with = "usize")]
    sentence: usize,
}

pub(crate) struct Episode;

fn clock(seconds: f64) -> String {
    reelmill_film::publish::clock(seconds as u32)
}

/// A speaker's words stay words in Markdown.
fn escaped(text: &str) -> String {
    let escape = |it: char| {
        "\\`*_[]<>#&".contains(it).then_some('\\').into_iter().chain([if it.is_control() { ' ' } else { it }])
    };
    text.trim().chars().flat_map(escape).collect()
}

/// The sentence is heard while its card builds up.
fn card(said: &Sentence, task: &Task, recording: &Transcript) -> Result<Value, Faults> {
    let seconds = rounded(said.to - said.from);
    let bars = json!({ "type": "waveform", "file": task.get("source"), "from": said.from, "end": seconds, "height": "64px", "width": 0.18, "position": "top_right", "exit": "fade" });
    let scene = json!({
        "type": "quote", "text": said.text, "author": task.get("speaker"), "role": task.get("show"), "image": task.get("cover"),
        "seconds": rounded((seconds + 1.2).max(4.0)), "layers": [bars],
    });
    let mut edit =
        edit(task, recording, vec![draft::without_blanks(&scene)], [said.from, said.to], publication(&said.text, &[]))?;
    edit["film"].as_object_mut().into_iter().for_each(|film| drop(film.shift_remove("captions")));
    edit["about"] = json!({ "quote": said.text, "sentences": [said.id, said.id], "from": said.from, "to": said.to });
    Ok(edit)
}

impl Craft for Episode {
    fn schema(&self, _: &Task) -> Value {
        draft::schema_of::<Draft>()
    }

    fn trim(&self, shown: &mut Map<String, Value>) {
        super::show(shown, &["audiograms", "quotes", "least_seconds", "most_seconds", "show", "title"]);
    }

    fn by_rule(&self, task: &Task) -> Option<Value> {
        let (recording, count) = (recording(task), |key| number(task, key, 0.0..=MOST_CLIPS).unwrap_or(0.0) as usize);
        let reading = Reading::of(&recording);
        let spans = chapters::spans(&reading);
        let mut quotable: Vec<_> =
            (0..recording.sentences.len()).filter_map(|n| Some((reading.quotability(n)?, n))).collect();
        quotable.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut quotes: Vec<usize> = Vec::new();
        for &(_, n) in &quotable {
            let is_new = |other: &usize| {
                other.abs_diff(n) > 2 && likeness(&reading.topic(n..n + 1), &reading.topic(*other..other + 1)) < 0.5
            };
            quotes.extend((quotes.len() < count("quotes") && quotes.iter().all(is_new)).then_some(n));
        }
        let gists = spans.iter().filter_map(|span| quotable.iter().find(|(_, n)| span.contains(n)));
        let summary = gists.take(6).map(|(_, n)| recording.sentences[*n].text.as_str()).collect::<Vec<_>>().join(" ");
        Some(json!(Draft {
            title: String::new(),
            summary,
            chapters: spans
                .into_iter()
                .map(|span| Chapter { sentence: span.start + 1, title: chapters::title(&reading, span) })
                .collect(),
            audiograms: clips::ranked(&reading, count("audiograms"), task, &recording),
            quotes: quotes.into_iter().map(|n| Quote { sentence: n + 1 }).collect(),
        }))
    }

    fn accept(&self, mut draft: Value, author: Author, task: &Task, _: &Descriptors) -> Result<Accepted, Faults> {
        if let Some(own) = draft.as_object_mut().filter(|_| author == Author::User) {
            let usual = self.by_rule(task).map(draft::object).unwrap_or_default();
            *own = usual.into_iter().chain(std::mem::take(own)).collect();
        }
        let (Draft { title, summary, chapters, audiograms, quotes }, recording) =
            (draft::read(&draft)?, recording(task));
        for (key, count) in [("audiograms", audiograms.len()), ("quotes", quotes.len())] {
            let most = if author == Author::User { MOST_CLIPS } else { number(task, key, 0.0..=MOST_CLIPS)? };
            draft::unless(
                (count as f64 > most)
                    .then(|| format!("it has {count} {key}; give at most {most}"))
                    .into_iter()
                    .collect(),
            )?;
        }
        let (all, mut latest) = (&recording.sentences[..], 0);
        unshowable("title", &title, 90, all, author)
            .and(unshowable("summary", &summary, SUMMARY_LETTERS, all, author))
            .map_err(|it| vec![it])?;
        let chapter = |(n, Chapter { sentence: id, title }): (usize, &Chapter)| {
            unshowable("title", title, chapters::TITLE_LETTERS, all, author)?;
            if std::mem::replace(&mut latest, *id) >= *id || title.trim().is_empty() {
                return Err("it has no title, or does not start after the one before; correct it".to_owned());
            }
            // Players want the first at the very start.
            Ok((
                sentence(&recording, *id).map(|it| if n == 0 { 0.0 } else { it.from })?,
                title.split_whitespace().collect::<Vec<_>>().join(" "),
            ))
        };
        let chapters = draft::numbered("chapter", chapters.iter().enumerate().map(chapter))?;
        let quote = |quote: &Quote| match sentence(&recording, quote.sentence)? {
            long if long.text.chars().count() > QUOTE_LETTERS => {
                Err("its sentence is too long for a card; choose another".to_owned())
            }
            said => Ok(said),
        };
        let quotes = draft::numbered("quote", quotes.iter().map(quote))?;
        let mut edits = clips::videos(&audiograms, true, author, task, &recording)?;
        edits.extend(quotes.iter().map(|said| card(said, task, &recording)).collect::<Result<Vec<_>, _>>()?);

        let title =
            [task.text("title"), title.trim(), task.text("show"), "Show notes"].into_iter().find(|it| !it.is_empty());
        let section = |heading: &str, lines: String| {
            if lines.is_empty() { lines } else { format!("\n## {heading}\n\n{}\n", lines.trim_end()) }
        };
        let notes = [
            format!("# {}\n\n{}\n", escaped(title.unwrap_or_default()), escaped(&summary)),
            section(
                "Chapters",
                chapters.iter().map(|(at, title)| format!("- {} {}\n", clock(*at), escaped(title))).collect(),
            ),
            section(
                "Quotes",
                quotes.iter().map(|it| format!("> {} ({})\n\n", escaped(&it.text), clock(it.from))).collect(),
            ),
        ];
        let marks: Value = chapters.iter().map(|(at, title)| json!({ "startTime": at, "title": title })).collect();
        let texts = json!({
            "show-notes.md": notes.concat(),
            "chapters.txt": chapters.iter().map(|(at, title)| format!("{} {title}\n", clock(*at))).collect::<String>(),
            "chapters.json": format!("{:#}\n", json!({ "version": "1.2.0", "chapters": marks })),
        });
        let mut report = json!({ "chapters": chapters.len(), "audiograms": audiograms.len(), "quotes": quotes.len() });
        super::by_rule(
            &mut report,
            author,
            "a local ranking chose the excerpts and the chapters, and the summary is the speaker's own sentences",
        );
        Ok(Accepted {
            verdict: format!(
                "{} chapters, {} audiograms and {} quotes",
                chapters.len(),
                audiograms.len(),
                quotes.len()
            ),
            artifact: draft::object(json!({ "edits": edits, "texts": texts })),
            report: draft::object(report),
            ..Accepted::default()
        })
    }
}
