//! Drafts as JSON: their schemas, and reading them.

use reelmill_shared::schema::json_in;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Faults;

/// With no references, which not every API follows.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema: Value = settings.into_generator().into_root_schema_for::<T>().into();
    simplify(&mut schema);
    schema
}

/// Into the few keywords that every API can enforce.
fn simplify(schema: &mut Value) {
    let Some(map) = schema.as_object_mut() else { return };
    map.retain(|key, _| !["title", "format", "minimum", "default"].contains(&key.as_str()));
    let choices = map.shift_remove("oneOf").map(|choices| ("anyOf".to_owned(), choices));
    let only = map.shift_remove("const").map(|only| ("enum".to_owned(), json!([only])));
    map.extend(choices.into_iter().chain(only));
    each_part(schema, simplify);
}

fn each_part(schema: &mut Value, visit: fn(&mut Value)) {
    schema.get_mut("items").into_iter().for_each(visit);
    schema.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(visit);
    schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut).for_each(visit);
}

/// For a model, whose API may want every key required. It leaves blank what it has no use for.
pub(crate) fn close(schema: &mut Value) {
    each_part(schema, close);
    if let Some(properties) = schema["properties"].as_object() {
        schema["required"] = properties.keys().cloned().collect();
        schema["additionalProperties"] = false.into();
    }
}

/// The draft in what a `language` tool gave. Text that holds no JSON is never taken for a script.
pub fn from_reply(reply: &Value) -> Value {
    let text = reply["text"].as_str().unwrap_or_default();
    reply.get("json").cloned().or_else(|| json_in(text).ok()).unwrap_or_else(|| json!([text]))
}

pub(crate) fn without_blanks(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_blanks).collect(),
        Value::Object(map) => {
            let is_blank = |item: &Value| item.is_null() || item == "" || item.as_array().is_some_and(Vec::is_empty);
            map.iter()
                .filter(|(_, item)| !is_blank(item))
                .map(|(key, item)| (key.clone(), without_blanks(item)))
                .collect()
        }
        plain => plain.clone(),
    }
}

pub(crate) fn read<T: DeserializeOwned>(draft: &Value) -> Result<T, Faults> {
    if !draft.is_object() {
        return Err(vec!["it is not a JSON object; give one that fits the schema".to_owned()]);
    }
    serde_path_to_error::deserialize(draft).map_err(|error| {
        let cause: String = error.inner().to_string().chars().take(300).collect();
        let place = Some(error.path().to_string()).filter(|path| path != ".").map(|path| format!("`{path}`: "));
        vec![format!("{}{cause}; make it fit the schema", place.unwrap_or_default())]
    })
}

pub(crate) fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(map) = value { map } else { Map::new() }
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Every text and number in `value`.
pub(crate) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(map) => map.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// In small letters, and without punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub(crate) fn unless(faults: Faults) -> Result<(), Faults> {
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

/// The faults say which `kind` of entry, counted from 1, each is about.
pub(crate) fn numbered<T>(kind: &str, outcomes: impl Iterator<Item = Result<T, String>>) -> Result<Vec<T>, Faults> {
    let mut faults = Vec::new();
    let passed = outcomes.zip(1..).filter_map(|(it, n)| it.map_err(|it| faults.push(format!("{kind} {n}: {it}"))).ok());
    let passed = passed.collect();
    unless(faults).map(|()| passed)
}

/// A whole number, which YAML gives as text.
pub(crate) fn whole<'de, D: serde::Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    let value: Value = serde::Deserialize::deserialize(from)?;
    value.to_string().trim_matches('"').parse().map_err(serde::de::Error::custom)
}

pub(crate) fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("it is a pattern")
}

/// With any kind of line end.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}
