//! The words that go with a video where it is posted. What the user wrote is checked; what we add is fitted.

mod chapters;
mod platform;
mod post;

pub use self::chapters::{Chapter, clock};
pub use self::platform::{ChapterRules, Limit, Platform, Tags, Thumbnail};
pub use self::post::Post;
use crate::fields::Node;
use crate::{Film, Pointer, Problem};

const TAGS: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct Publish {
    pub title: Option<String>,
    pub description: Option<String>,
    /// Without `#`, and each once.
    pub tags: Vec<String>,
}

/// A title, a tag or a chapter's name.
pub(crate) fn one_line(node: &Node) -> Option<String> {
    node.text().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn read_tags(node: &Node) -> Option<Vec<String>> {
    let entries = node.either(
        node.value.is_array(),
        |node| node.list(TAGS, |it| one_line(&it)),
        |node| node.items(TAGS, |it| one_line(&it)),
    )?;
    let mut seen = std::collections::HashSet::new();
    // One entry may be a row of hashtags.
    let tags = entries.iter().flat_map(|entry| entry.trim_start_matches('#').split(" #")).map(str::trim);
    Some(tags.filter(|tag| !tag.is_empty() && seen.insert(tag.to_lowercase())).map(str::to_owned).collect())
}

fn hashtags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_whitespace().filter(|word| word.starts_with('#')).flat_map(|word| word.split('#'));
    let tags = words.filter_map(|word| word.split(|c: char| c.is_ascii_punctuation() && c != '_').next());
    tags.filter(|tag| tag.contains(char::is_alphabetic))
}

impl Publish {
    pub(crate) fn read(node: &Node) -> Option<Self> {
        node.mapping(|fields| {
            Some(Self {
                title: fields.optional("title", one_line),
                description: fields.optional("description", Node::text),
                tags: fields.optional("tags", read_tags).unwrap_or_default(),
            })
        })
    }

    /// The user's own part of the description.
    fn opening(&self, platform: &Platform) -> String {
        let title = self.title.as_deref().filter(|_| platform.title.is_none());
        title.into_iter().chain(self.description.as_deref()).collect::<Vec<_>>().join("\n\n")
    }

    /// Each key that `platform` would refuse, with the reason.
    pub fn faults(&self, platform: &Platform) -> Vec<(&'static str, String)> {
        let (name, opening, tags) = (platform.name, self.opening(platform), self.tags.join(","));
        let (title, description) = (self.title.as_deref().unwrap_or(""), self.description.as_deref().unwrap_or(""));
        let mut faults = Vec::new();
        let mut limit = |key, what: &str, length: usize, most: Option<usize>| {
            let over = most.filter(|most| length > *most);
            faults.extend(
                over.map(|most| (key, format!("has {length} {what} and the most is {most} on {name}; cut it down"))),
            );
        };
        limit("title", "characters", title.chars().count(), platform.title);
        let opener = if self.description.is_some() { "description" } else { "title" };
        match platform.tags {
            Tags::Field(most) => {
                let quotes = 2 * self.tags.iter().filter(|tag| tag.contains(' ')).count();
                limit("tags", "characters, with its commas and quotes,", tags.chars().count() + quotes, Some(most));
            }
            Tags::Hashtags(most) => limit(opener, "hashtags", hashtags_in(&opening).count(), most),
        }
        if let Some(excess) = platform.description.excess(&opening) {
            let with =
                if opening.len() > description.len() && !description.is_empty() { ", with the title," } else { "" };
            faults.push((opener, format!("has{with} {excess} on {name}; cut it down")));
        }
        let texts = [("title", title), ("description", description), ("tags", &tags)];
        faults.extend(texts.into_iter().filter_map(|(key, text)| Some((key, barred(text, platform)?))));
        faults
    }
}

fn barred(text: &str, platform: &Platform) -> Option<String> {
    let sign = text.chars().find(|sign| platform.barred.contains(sign))?;
    Some(format!("has `{sign}`, which {} refuses; put it in words", platform.name))
}

impl Film {
    pub fn is_published(&self) -> bool {
        self.publish.is_some() || self.scenes.iter().any(|scene| scene.chapter.is_some())
    }

    /// What the platforms of its profiles would refuse. Reading cannot say, since `--profile` may replace them.
    pub fn unpublishable(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for platform in self.profiles.iter().filter_map(Platform::of) {
            let faults = self.publish.iter().flat_map(|publish| publish.faults(&platform));
            let own = faults.map(|(key, message)| Problem::new(&Pointer::default().join("publish").join(key), message));
            let chapters = self.scenes.iter().filter(|_| platform.chapters.is_some()).filter_map(|scene| {
                Some(Problem::new(&scene.at.join("chapter"), barred(scene.chapter.as_ref()?, &platform)?))
            });
            let new: Vec<_> = own.chain(chapters).filter(|problem| !problems.contains(problem)).collect();
            problems.extend(new);
        }
        problems
    }
}
