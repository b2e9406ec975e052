use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

/// A place in a document, as a JSON pointer.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Pointer(String);

impl Pointer {
    /// Every key of every row passes through here, so it allocates once.
    pub fn join(&self, step: impl fmt::Display) -> Self {
        let (mut path, start) = (String::with_capacity(self.0.len() + 16), self.0.len() + 1);
        path.push_str(&self.0);
        path.push('/');
        let _ = write!(path, "{step}");
        if path[start..].contains(['~', '/']) {
            let escaped = path.split_off(start).replace('~', "~0").replace('/', "~1");
            path.push_str(&escaped);
        }
        Self(path)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.rsplit_once('/').map(|(parent, _)| Self(parent.to_owned()))
    }

    /// The same place, once what was at `from` is at `to`.
    pub fn moved(&self, from: &Self, to: &Self) -> Self {
        self.0.strip_prefix(&from.0).map_or_else(|| self.clone(), |rest| Self(format!("{}{rest}", to.0)))
    }

    /// Whether `other` is this place or lies inside it.
    pub fn holds(&self, other: &Self) -> bool {
        other.0.strip_prefix(&self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// `/scenes/1/file` reads "scene 2, file": people count from one.
impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<String> = Vec::new();
        for step in self.0.split('/').skip(1) {
            match (step.parse::<usize>(), words.last_mut()) {
                (Ok(index), Some(list)) => *list = format!("{} {}", list.trim_end_matches('s'), index + 1),
                _ => words.push(step.replace("~1", "/").replace("~0", "~")),
            }
        }
        f.write_str(&words.join(", "))
    }
}

/// Something that the user has to change. The message ends with the next step.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Problem {
    #[serde(default, skip_serializing_if = "Pointer::is_root")]
    pub at: Pointer,
    pub message: String,
}

impl Problem {
    pub fn new(at: &Pointer, message: impl Into<String>) -> Self {
        Self { at: at.clone(), message: message.into() }
    }

    /// The same problem, seen from the document that holds its own at `outer`.
    pub fn inside(self, outer: &Pointer) -> Self {
        Self { at: self.at.moved(&Pointer::default(), outer), ..self }
    }

    pub fn anywhere(message: impl Into<String>) -> Self {
        Self::new(&Pointer::default(), message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.at.is_root() { f.write_str(&self.message) } else { write!(f, "{}: {}", self.at, self.message) }
    }
}

impl std::error::Error for Problem {}

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The next step after an unknown name: the nearest known one, else all of them.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => format!("use one of: {}", known.join(", ")),
    }
}
