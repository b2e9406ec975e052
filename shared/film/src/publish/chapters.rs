use serde::Serialize;

use super::Platform;
use crate::{Film, Seconds};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chapter {
    /// Rounded down, so that a jump to it misses nothing.
    pub seconds: u32,
    pub title: String,
}

/// As players show a time.
pub fn clock(seconds: u32) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

impl Chapter {
    pub(super) fn line(&self) -> String {
        format!("{} {}", clock(self.seconds), self.title)
    }
}

/// The chapters that `platform` would show. One that broke a rule would have it ignore them all.
pub(super) fn fitted(
    film: &Film,
    (starts, length): (&[Seconds], Seconds),
    platform: &Platform,
    notes: &mut Vec<String>,
) -> Vec<Chapter> {
    let named = film.scenes.iter().zip(starts);
    let mut all: Vec<Chapter> = named
        .filter_map(|(scene, start)| Some(Chapter { seconds: start.0 as u32, title: scene.chapter.clone()? }))
        .collect();
    all.dedup_by(|later, earlier| later.title == earlier.title);
    let (name, Some(first)) = (platform.name, all.first().map(|chapter| chapter.seconds)) else { return all };
    let Some(rules) = platform.chapters else {
        notes.push(format!("The chapters are left out: {name} has none."));
        return Vec::new();
    };
    let mut changes = Vec::new();
    let title = film.publish.as_ref().and_then(|publish| publish.title.clone());
    if let Some(title) = title.filter(|_| first >= rules.least_seconds.max(10)) {
        changes.push("A chapter with the film's title is added at 0:00, where the first must start.".to_owned());
        all.insert(0, Chapter { seconds: 0, title });
    }
    let ends: Vec<u32> = all.iter().skip(1).map(|chapter| chapter.seconds).chain([length.0 as u32]).collect();
    let mut kept: Vec<Chapter> = Vec::new();
    for (chapter, end) in all.into_iter().zip(ends) {
        let (title, least) = (&chapter.title, rules.least_seconds);
        if end.saturating_sub(if kept.is_empty() { 0 } else { chapter.seconds }) < least {
            notes.push(format!("The chapter `{title}` is left out: {name} needs {least} seconds for each."));
        } else if kept.is_empty() && chapter.seconds > 0 {
            changes.push(format!("The chapter `{title}` is moved to 0:00, where the first must start."));
            kept.push(Chapter { seconds: 0, ..chapter });
        } else {
            kept.push(chapter);
        }
    }
    if kept.len() < rules.fewest {
        notes.push(format!("The chapters are left out: {name} needs {}, and has {}.", rules.fewest, kept.len()));
        return Vec::new();
    }
    notes.extend(changes);
    kept
}
