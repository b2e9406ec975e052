use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Pointer;

/// A BLAKE3 hash in hexadecimal. Nothing else passes, so one is always safe as a file name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
#[schemars(extend("pattern" = "^[0-9a-f]{64}$"))]
pub struct Digest(String);

impl Digest {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<[u8; 32]> for Digest {
    fn from(bytes: [u8; 32]) -> Self {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        Self(digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect())
    }
}

impl TryFrom<String> for Digest {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let valid = text.len() == 64 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
        if valid { Ok(Self(text)) } else { Err(format!("`{text}` is not the hash of a stored file")) }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A stored file, by its content.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub struct FileRef {
    #[serde(rename = "$file")]
    pub digest: Digest,
}

impl FileRef {
    pub const KEY: &str = "$file";

    pub fn of(value: &Value) -> Option<Self> {
        let digest = value.get(Self::KEY)?.as_str()?.to_owned().try_into().ok()?;
        Some(Self { digest })
    }

    /// Every file that `value` mentions, at any depth.
    pub fn all_in(value: &Value) -> Vec<Self> {
        fn collect(value: &Value, files: &mut Vec<FileRef>) {
            match value {
                Value::Array(items) => items.iter().for_each(|item| collect(item, files)),
                Value::Object(map) => match FileRef::of(value) {
                    Some(file) => files.push(file),
                    None => map.values().for_each(|item| collect(item, files)),
                },
                _ => {}
            }
        }
        let mut files = Vec::new();
        collect(value, &mut files);
        files.sort_by(|a, b| a.digest.cmp(&b.digest));
        files.dedup();
        files
    }

    /// The form that films and pipeline inputs hold, with the name that messages call the file by.
    pub fn named(&self, name: &str) -> Value {
        serde_json::json!({ Self::KEY: self.digest, "name": name })
    }
}

/// A file as one place in a film uses it. Only `file` goes further than the timeline, so renaming redoes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Media {
    pub file: FileRef,
    pub name: String,
    pub at: Pointer,
}
