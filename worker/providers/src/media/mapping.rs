//! `params.input`: a request's fields, with `$name` where a value of the call goes. The values are never read again,
//! so a prompt stays text.

use reelmill_shared::capability::{Aspect, Capability};
use reelmill_shared::suggestion;
use serde_json::{Map, Value, json};

use crate::catalogue::Model;

/// The one name that may stand inside a text, for APIs that want `"5"` or `"5s"`.
const SECONDS_AS_TEXT: &str = "${seconds}";

/// `{ $aspect: { "16:9": wide } }` chooses a value by that of a name.
fn table(fields: &Map<String, Value>) -> Option<(&str, &Value)> {
    let (key, choices) = fields.iter().next().filter(|_| fields.len() == 1)?;
    Some((key.strip_prefix('$')?, choices))
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A field or a list's item that needs a value which the call does not have is left out.
pub(super) fn fill(mapping: &Value, values: &Map<String, Value>) -> Map<String, Value> {
    let fields = mapping.as_object().into_iter().flatten();
    fields.filter_map(|(key, part)| Some((key.clone(), filled(part, values)?))).collect()
}

fn filled(part: &Value, values: &Map<String, Value>) -> Option<Value> {
    match part {
        Value::String(text) if text.contains(SECONDS_AS_TEXT) => {
            Some(text.replace(SECONDS_AS_TEXT, &as_text(values.get("seconds")?)).into())
        }
        Value::String(text) if let Some(name) = text.strip_prefix('$') => values.get(name).cloned(),
        Value::Array(items) => Some(items.iter().filter_map(|item| filled(item, values)).collect()),
        Value::Object(fields) => match table(fields) {
            Some((name, choices)) => choices.get(as_text(values.get(name)?)).cloned(),
            None => Some(fill(part, values)).filter(|all| all.len() == fields.len()).map(Value::Object),
        },
        _ => Some(part.clone()),
    }
}

/// Each name that is used, with its table if it has one.
fn uses(part: &Value) -> Vec<(&str, Option<&Value>)> {
    match part {
        Value::String(text) if text.contains(SECONDS_AS_TEXT) => vec![("seconds", None)],
        Value::String(text) => text.strip_prefix('$').map(|name| (name, None)).into_iter().collect(),
        Value::Array(items) => items.iter().flat_map(uses).collect(),
        Value::Object(fields) => match table(fields) {
            Some((name, choices)) => vec![(name, Some(choices))],
            None => fields.values().flat_map(uses).collect(),
        },
        _ => Vec::new(),
    }
}

/// A whole number is written without a fraction, as APIs that want an integer need.
pub(super) fn number(seconds: f64) -> Value {
    if seconds.fract() == 0.0 { json!(seconds as u64) } else { json!(seconds) }
}

/// Refuses a mapping that would drop a part of some call that the tool's `offer` admits.
pub(super) fn check(model: &Model) -> Result<(), String> {
    let (offer, uses) = (&model.descriptor.offer, uses(&model.params["input"]));
    if !model.params["input"].is_object() {
        return Err("`input` is missing; give the request's fields, as in { prompt: $prompt }".to_owned());
    }
    if model.capability == Capability::Video && offer.lengths.is_empty() {
        return Err("a clip's length must be known beforehand; list the model's under `offer.lengths`".to_owned());
    }
    let (always, may): (&[&str], &[&str]) = match model.capability {
        Capability::Image => (&["prompt"], &["aspect"]),
        Capability::Video => (&["prompt"], &["aspect", "seconds"]),
        Capability::Presenter => (&["audio"], &["aspect"]),
        retouch if retouch.is_retouch() => (&[], &[]),
        _ => (&["video", "audio"], &[]),
    };
    let offered = |name: &&str| offer.supports.iter().chain(&offer.takes).any(|own| own == name);
    let given: Vec<&str> =
        always.iter().copied().chain(["image", "avatar", "video"].into_iter().filter(offered)).collect();
    let known = [&given[..], may, &["seed"], if given.contains(&"image") { &["image_type"] } else { &[] }].concat();
    // A clip that starts from a picture has that picture's shape.
    let is_chosen = |name: &&str| match *name {
        "aspect" => offer.aspects.len() != 1 && offer.takes.iter().all(|key| key != "image"),
        _ => offer.lengths.len() > 1,
    };
    let mut needed = given.iter().copied().chain(may.iter().copied().filter(is_chosen));
    if let Some((name, _)) = uses.iter().find(|(name, _)| !known.contains(name)) {
        return Err(format!("`input` has `${name}`, which this tool's calls do not give; {}", suggestion(name, known)));
    }
    if let Some(name) = needed.find(|name| uses.iter().all(|(used, _)| used != name)) {
        return Err(format!("`input` would leave out the call's `{name}`; put `${name}` in it, or narrow `offer`"));
    }
    for (name, choices) in uses.iter().filter_map(|(name, choices)| Some((*name, (*choices)?))) {
        let cases: Vec<Value> = match name {
            "seconds" => offer.lengths.iter().copied().map(number).collect(),
            "aspect" if offer.aspects.is_empty() => {
                [Aspect::Wide, Aspect::Tall, Aspect::Square].map(|it| json!(it)).into()
            }
            "aspect" => offer.aspects.iter().map(|it| json!(it)).collect(),
            _ => return Err(format!("`input` has a table for `${name}`; use one only for `$aspect` or `$seconds`")),
        };
        if let Some(case) = cases.iter().map(as_text).find(|case| choices.get(case).is_none()) {
            return Err(format!("`input` has no \"{case}\" in its table for `${name}`; add it, or narrow `offer`"));
        }
    }
    Ok(())
}
