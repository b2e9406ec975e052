//! YAML, and so JSON too. No other module names the YAML library.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_yaml::Value as Yaml;

use crate::limits;

/// Keys whose values are shown. There `19.90` stays as typed, and does not become the number 19.9.
const SHOWN: [&str; 7] = ["id", "text", "subtitle", "title", "label", "value", "say"];
/// A scene's type can show any of its keys, so the same goes for all that is under these.
const STAGED: [&str; 3] = ["scenes", "overlays", "params"];

static WITHIN: OnceLock<PathBuf> = OnceLock::new();

/// From now on, this process works in `folder` and opens nothing outside it for a user. It must hold no links.
pub fn confine(folder: &Path) -> std::io::Result<()> {
    std::env::set_current_dir(folder)?;
    drop(WITHIN.set(std::env::current_dir()?));
    Ok(())
}

/// It does not look at the disk, so the answer says nothing of what is there.
pub fn reach(path: &Path) -> Result<(), String> {
    let step = |depth: usize, part: Component| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    match WITHIN.get().map(|folder| path.strip_prefix(folder).unwrap_or(path).components().try_fold(0, step)) {
        Some(None) => Err("is outside the uploaded files; upload it, and give its path from the film".to_owned()),
        _ => Ok(()),
    }
}

pub fn is_file(path: &Path) -> bool {
    reach(path).is_ok() && path.is_file()
}

/// An error does not name the file, and ends with the next step.
pub fn read_text(path: &Path) -> Result<String, String> {
    reach(path)?;
    let unreadable = |error: std::io::Error| format!("cannot be read ({error}); check the path");
    if path.metadata().map_err(unreadable)?.len() > limits::TEXT_FILE_BYTES {
        return Err(format!("is over the limit of {} MB; split it", limits::TEXT_FILE_BYTES >> 20));
    }
    match encoding_rs::UTF_8.decode(&std::fs::read(path).map_err(unreadable)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err("is not UTF-8 text; save it as UTF-8".to_owned()),
    }
}

pub fn read(path: &Path) -> Result<Value, String> {
    parse(&read_text(path)?)
}

pub fn parse(text: &str) -> Result<Value, String> {
    let invalid = |error: serde_yaml::Error| {
        let line =
            error.location().and_then(|place| text.lines().nth(place.line().saturating_sub(1))).unwrap_or_default();
        let next = if line.trim_start_matches(' ').starts_with('\t') {
            "indent with spaces, not tabs"
        } else {
            "check the indentation, and put quotes around text that holds `: `, ` #` or `{{`"
        };
        format!("is not valid YAML: {error}; {next}")
    };
    let mut yaml: Yaml = serde_yaml::from_str(text).map_err(invalid)?;
    if !yaml.is_null() {
        Spelling { yaml: &mut yaml, shown: false, staged: false }
            .deserialize(serde_yaml::Deserializer::from_str(text))
            .map_err(invalid)?;
    }
    yaml.apply_merge().map_err(invalid)?;
    to_json(yaml, "the top")
}

pub fn write(value: &Value) -> String {
    // The writer has no way to put a mapping on one line, so a name stands in for each until the rest is written.
    let (mut value, mut lines) = (value.clone(), Vec::new());
    let text = value.to_string();
    let name = (0..).map(|n: u32| format!("- line{n}x")).find(|name| !text.contains(&name[2..])).unwrap_or_default();
    take_numbers(&mut value, &name[2..], &mut lines);
    // Whatever JSON can hold, YAML can.
    let (written, lines) =
        (serde_yaml::to_string(&value).unwrap_or_default(), lines.iter().map(String::as_str).chain([""]));
    written.split(&name).zip(lines).flat_map(|(before, line)| [before, line]).collect()
}

/// Takes out of each list its mappings of times and places, of which an edit has hundreds.
fn take_numbers(value: &mut Value, name: &str, lines: &mut Vec<String>) {
    fn line(value: &Value) -> Option<String> {
        match value {
            Value::Number(number) => Some(number.to_string()),
            Value::String(word) if ["smooth", "ease_in_out", "blur"].contains(&word.as_str()) => Some(word.clone()),
            Value::Object(map) if !map.is_empty() => {
                let known = |key: &str| {
                    "at from to x y zoom ease fit second left top width height".split(' ').any(|it| it == key)
                };
                let entries =
                    map.iter().map(|(key, item)| Some(format!("{key}: {}", line(item).filter(|_| known(key))?)));
                Some(format!("{{ {} }}", entries.collect::<Option<Vec<_>>>()?.join(", ")))
            }
            _ => None,
        }
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| match line(item).filter(|_| item.is_object()) {
            Some(line) => {
                lines.push(format!("- {line}"));
                *item = name.into();
            }
            None => take_numbers(item, name, lines),
        }),
        Value::Object(map) => map.values_mut().for_each(|item| take_numbers(item, name, lines)),
        _ => {}
    }
}

fn to_json(yaml: Yaml, under: &str) -> Result<Value, String> {
    match yaml {
        Yaml::Sequence(items) => items.into_iter().map(|item| to_json(item, under)).collect(),
        Yaml::Mapping(map) => {
            let entry = |(key, item): (Yaml, Yaml)| {
                let key = match to_json(key, under)? {
                    Value::String(key) => key,
                    Value::Object(_) | Value::Array(_) => {
                        return Err(format!("has `{{{{ }}}}` without quotes at `{under}`; put the value in quotes"));
                    }
                    scalar => scalar.to_string(),
                };
                to_json(item, &key).map(|item| (key, item))
            };
            map.into_iter().map(entry).collect::<Result<_, _>>().map(Value::Object)
        }
        Yaml::Tagged(tagged) => {
            Err(format!("has a value that starts with `{}` at `{under}`; put it in quotes", tagged.tag))
        }
        scalar => serde_json::to_value(scalar).map_err(|error| error.to_string()),
    }
}

/// A second pass over the text, beside its parsed form, that puts back the spelling of shown values.
struct Spelling<'a> {
    yaml: &'a mut Yaml,
    shown: bool,
    staged: bool,
}

impl<'de> DeserializeSeed<'de> for Spelling<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        let canonical = match self.yaml {
            Yaml::Sequence(_) | Yaml::Mapping(_) => return source.deserialize_any(self),
            Yaml::Number(number) if self.shown => number.to_string(),
            Yaml::Bool(flag) if self.shown => flag.to_string(),
            _ => return source.deserialize_ignored_any(de::IgnoredAny).map(drop),
        };
        let typed: String = de::Deserialize::deserialize(source)?;
        if typed != canonical {
            *self.yaml = typed.into();
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Spelling<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the same document")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        let staged = self.staged;
        let mut items = self.yaml.as_sequence_mut().into_iter().flatten();
        items.try_for_each(|yaml| source.next_element_seed(Spelling { yaml, shown: staged, staged }).map(drop))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        self.yaml.as_mapping_mut().into_iter().flatten().try_for_each(|(key, yaml)| {
            source.next_key::<de::IgnoredAny>()?;
            let key = key.as_str().unwrap_or_default();
            let staged = self.staged || STAGED.contains(&key);
            source.next_value_seed(Spelling { yaml, shown: staged || SHOWN.contains(&key), staged })
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shown_numbers_keep_their_spelling() {
        let film =
            parse("a: &a { value: 19.90, label: 1e3, text: TRUE, seconds: 2.50, title: 7 }\nb: { <<: *a, id: 007 }")
                .unwrap();
        assert_eq!(
            film["b"],
            json!({"value": "19.90", "label": "1e3", "text": "TRUE", "seconds": 2.5, "title": 7, "id": "007"})
        );
    }

    #[test]
    fn usual_slips_are_named() {
        for (text, cause) in
            [("text: {{ name }}", "quotes at `text`"), ("a:\n\tb: 1", "tabs"), ("a: 1\na: 2", "duplicate")]
        {
            assert!(parse(text).unwrap_err().contains(cause), "{text}: {:?}", parse(text));
        }
    }

    #[test]
    fn yaml_that_multiplies_or_nests_without_end_is_refused() {
        let lines = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
        assert!(parse(&format!("a0: &a0 x\n{}", lines.collect::<String>())).is_err());
        assert!(parse(&format!("{}{}", "[".repeat(500), "]".repeat(500))).is_err());
    }
}
