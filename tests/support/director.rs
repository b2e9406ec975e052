//! A model that directs soundly, unless a test gives it worse to say.

use serde_json::{Value, json};

use super::mocks::{Asked, ScriptedModel};

impl Asked {
    /// The key by which the draft that is wanted is known.
    pub fn wants(&self) -> &'static str {
        let keys = [
            "claims",
            "sections",
            "scenes",
            "description",
            "objections",
            "clips",
            "chapters",
            "drop",
            "steps",
            "lines",
        ];
        keys.into_iter().find(|key| self.schema["properties"].get(key).is_some()).expect("its schema is enforceable")
    }

    /// What the stage was given.
    pub fn given(&self) -> Value {
        serde_json::from_str(self.turns[0].lines().find(|line| line.starts_with('{')).unwrap()).unwrap()
    }

    pub fn is_revision(&self) -> bool {
        self.turns[0].contains("This was your last draft")
    }
}

/// Gives `draft` a blank for every key of `schema` that it lacks, as a model under that schema would.
fn completed(mut draft: Value, schema: &Value) -> Value {
    let fits = |choice: &&Value| choice["properties"]["type"]["enum"][0] == draft["type"];
    let schema = schema["anyOf"].as_array().and_then(|choices| choices.iter().find(fits)).unwrap_or(schema);
    if let Some(items) = draft.as_array_mut() {
        return items.drain(..).map(|item| completed(item, &schema["items"])).collect();
    }
    for (key, inner) in
        schema["properties"].as_object().into_iter().flatten().filter(|_| draft.is_object()).collect::<Vec<_>>()
    {
        draft[key] = match draft[key].take() {
            Value::Null if inner["type"] == "array" => json!([]),
            Value::Null => json!(""),
            given => completed(given, inner),
        };
    }
    draft
}

pub fn sound_draft(asked: &Asked) -> Value {
    let given = asked.given();
    match asked.wants() {
        "claims" => json!({ "claims": [
            { "text": "It takes 12 hours.", "source": given["sources"][0]["name"], "quote": "every 12 hours or so" },
            { "text": "The moon pulls." },
        ]}),
        "sections" => json!({ "title": given["topic"], "sections": [
            { "say": format!("{} take 12 hours.", given["topic"].as_str().unwrap()), "claims": if given["research"].is_null() { json!([]) } else { json!([1]) } },
            { "say": "The moon pulls the sea." },
        ]}),
        "scenes" => json!({ "scenes": [
            { "type": "stat", "intent": "show how long it takes", "sentence": 1, "value": "12", "label": "hours" },
            { "type": "flow", "intent": "show what causes what", "sentence": 2, "steps": [{ "text": "Moon" }, { "text": "Sea" }] },
        ]}),
        "description" => {
            json!({ "title": format!("All about {}", given["plan"]["title"].as_str().unwrap()), "description": "Why.", "tags": ["#sea"] })
        }
        _ => json!({ "objections": [] }),
    }
}

impl ScriptedModel {
    pub fn directing(mut otherwise: impl FnMut(&Asked) -> Option<Value> + Send + 'static) -> Self {
        Self::start(move |asked| {
            completed(otherwise(asked).unwrap_or_else(|| sound_draft(asked)), &asked.schema).to_string()
        })
    }

    pub fn wanted(&self) -> Vec<&'static str> {
        self.asked().iter().map(Asked::wants).collect()
    }
}
