//! What a call asks a generator for.

use reelmill_shared::FileRef;
use reelmill_shared::capability::Aspect;
use serde_json::{Map, Value, json};

use super::attachment::Attachment;
use super::{attempt, mapping};
use crate::adapter::{Result, read, wrong};
use crate::wire::Wire;

pub(super) struct Order {
    values: Map<String, Value>,
    /// The adapter hands each to its provider, and gives [`Self::attach`] what names it there.
    pub files: Vec<Attachment>,
}

impl Order {
    /// A tool that is called by name has not been through selection, so its `offer` is enforced here too.
    pub async fn read(wire: &Wire<'_>, input: Value) -> Result<Self> {
        wire.capability.check_input(&input).map_err(|error| wrong(format!("{error}; correct the call's input")))?;
        let offer = &wire.descriptor.offer;
        let cannot =
            |what: String| wrong(format!("`{}` {what}; change the input, or use another tool", wire.descriptor.name));
        let mut values = Map::new();
        for key in ["image", "avatar"].into_iter().chain(wire.capability.is_retouch().then_some("video")) {
            let [takes, supports] = [&offer.takes, &offer.supports].map(|keys| keys.iter().any(|own| own == key));
            match input[key].is_null() {
                true if takes => return Err(cannot(format!("needs `{key}`"))),
                false if !takes && !supports => return Err(cannot(format!("does not take `{key}`"))),
                _ => {}
            }
        }
        for (key, text) in ["prompt", "avatar"].into_iter().filter_map(|key| Some((key, input[key].as_str()?))) {
            if text.trim().is_empty() {
                return Err(cannot(format!("was given an empty `{key}`")));
            }
            // Runway counts UTF-16 units, and no other way of counting characters gives more.
            if let Some(most) = offer.most_characters.filter(|most| text.encode_utf16().count() > *most) {
                return Err(cannot(format!("takes a `{key}` of at most {most} characters")));
            }
            values.insert(key.to_owned(), text.into());
        }
        let aspect = read::<Option<Aspect>>(input["aspect"].clone())?.unwrap_or_default();
        if !offer.aspects.is_empty() && !offer.aspects.contains(&aspect) {
            return Err(cannot(format!("does not make the shape {}", json!(aspect))));
        }
        values.insert("aspect".to_owned(), json!(aspect));
        if let Some(seconds) = input["seconds"].as_f64() {
            let length = offer.length_for(seconds).filter(|_| seconds > 0.0);
            let length = length.ok_or_else(|| cannot(format!("does not make a length of {seconds} s")))?;
            values.insert("seconds".to_owned(), mapping::number(length));
        }
        values.insert("seed".to_owned(), u32::from_str_radix(&attempt(wire).as_str()[..7], 16).unwrap_or(0).into());
        let mut files = Vec::new();
        for key in ["image", "video", "audio"] {
            if let Some(file) = FileRef::of(&input[key]) {
                files.push(Attachment::read(wire, key, &file).await?);
            }
        }
        Ok(Self { values, files })
    }

    pub fn attach(&mut self, file: &Attachment, reference: &str) {
        self.values.insert(file.key.to_owned(), reference.into());
        self.values.insert(format!("{}_type", file.key), file.media_type.into());
    }

    pub fn body(&self, wire: &Wire<'_>) -> Value {
        mapping::fill(&wire.params["input"], &self.values).into()
    }

    /// For APIs that take the model's name among the fields.
    pub fn body_with_model(&self, wire: &Wire<'_>) -> Value {
        let mut body = self.body(wire);
        body["model"] = wire.id.as_str().into();
        body
    }
}
