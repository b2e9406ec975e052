use serde::Serialize;

use super::{Chapter, Platform, Tags, Thumbnail, chapters, hashtags_in};
use crate::{Film, Profile, Seconds};

/// All that one upload needs.
#[derive(Clone, Debug, Serialize)]
pub struct Post {
    pub profile: String,
    pub platform: Option<&'static str>,
    pub title: Option<String>,
    /// Ready to paste: with the chapters, credits and hashtags that fit.
    pub description: String,
    pub tags: Vec<String>,
    pub chapters: Vec<Chapter>,
    pub credits: Vec<String>,
    /// The file's name.
    pub thumbnail: String,
    #[serde(skip)]
    pub picture: Thumbnail,
    /// What was left out or moved, and why.
    pub notes: Vec<String>,
}

/// A description as it is filled.
struct Paragraphs {
    opening: String,
    chapters: Vec<String>,
    credits: Vec<String>,
    hashtags: Vec<String>,
}

impl Paragraphs {
    fn text(&self) -> String {
        let parts = [self.opening.clone(), self.chapters.join("\n"), self.credits.join("\n"), self.hashtags.join(" ")];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    fn fits(&self, platform: &Platform) -> bool {
        let text = self.text();
        let is_crowded = matches!(platform.tags, Tags::Hashtags(Some(most)) if hashtags_in(&text).count() > most);
        platform.description.excess(&text).is_none() && !is_crowded
    }
}

/// `solar power` is `SolarPower`. `C++` has none, since `#C` would be another tag.
fn hashtag(tag: &str) -> Option<String> {
    let words: Vec<&str> = tag.split([' ', '-']).collect();
    let capital = |word: &&str| crate::capitalised(word);
    let joined =
        if words.len() > 1 { words.iter().map(capital).collect::<Vec<String>>().concat() } else { tag.to_owned() };
    let joined = joined.replace(['\'', '’'], "");
    (hashtags_in(&format!("#{joined}")).next() == Some(&joined)).then_some(joined)
}

/// Each once, and without the place in the film that a found file's credit starts with.
fn credits(film: &Film) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let lines = film.credits.iter().map(|line| match line.split_once(": ") {
        Some((place, rest)) if place.starts_with('/') && !place.contains(' ') => rest,
        _ => line,
    });
    lines.filter(|line| !line.is_empty() && seen.insert(*line)).map(str::to_owned).collect()
}

impl Post {
    /// `times` are when each scene starts, and the film's length.
    pub fn new(film: &Film, profile: &Profile, times: (&[Seconds], Seconds)) -> Self {
        let known = Platform::of(profile);
        let platform = known.unwrap_or_else(|| Platform::unbound(profile));
        let (publish, credits, mut notes) = (film.publish.clone().unwrap_or_default(), credits(film), Vec::new());
        let (opening, none) = (publish.opening(&platform), Vec::new);
        let mut text = Paragraphs { opening, chapters: none(), credits: none(), hashtags: none() };

        // A licence may demand its credit, so credits have the first claim on the room.
        for line in &credits {
            text.credits.push(line.replace(platform.barred, ""));
            if known.is_some() && !text.fits(&platform) {
                text.credits.pop();
                let (missing, all) = (credits.len() - text.credits.len(), credits.len());
                notes.push(format!("The last {missing} of {all} credits do not fit; post them in a comment."));
                break;
            }
        }
        let mut chapters = chapters::fitted(film, times, &platform, &mut notes);
        text.chapters = chapters.iter().map(Chapter::line).collect();
        if !text.fits(&platform) {
            notes.push("The chapters do not fit; shorten the description or their names.".to_owned());
            (text.chapters, chapters) = (Vec::new(), Vec::new());
        }
        let mut tags = Vec::new();
        for tag in publish.tags {
            if matches!(platform.tags, Tags::Field(_)) {
                tags.push(tag);
                continue;
            }
            let Some(word) = hashtag(&tag) else {
                notes.push(format!("The tag `{tag}` is left out: it cannot be written as a hashtag."));
                continue;
            };
            if !hashtags_in(&text.text()).any(|written| written.to_lowercase() == word.to_lowercase()) {
                text.hashtags.push(format!("#{word}"));
            }
            if text.fits(&platform) {
                tags.push(word);
            } else {
                text.hashtags.pop();
                notes.push(format!("The tag `{tag}` is left out: {} has no room for it.", platform.name));
            }
        }
        Self {
            profile: profile.name.clone(),
            platform: known.map(|platform| platform.name),
            title: publish.title,
            description: text.text(),
            tags,
            chapters,
            credits,
            thumbnail: format!("thumbnail.{}.jpg", profile.name),
            picture: platform.thumbnail,
            notes,
        }
    }
}
