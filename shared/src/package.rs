use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::FileRef;

/// A reviewed video and all that goes with it. It holds no id or path: the submitter names the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Package {
    pub videos: Vec<Rendition>,
    /// By their names in the video's `details` folder.
    pub details: BTreeMap<String, FileRef>,
    /// The film as it was rendered, as JSON. What has no video has none.
    pub film: Option<FileRef>,
    /// What review found, as JSON.
    pub report: FileRef,
    /// The files that the film names, which must be kept for as long as it is.
    pub media: Vec<FileRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Rendition {
    pub profile: String,
    pub file: FileRef,
}

impl Package {
    pub fn of(output: &Value) -> Option<Self> {
        Self::deserialize(output).ok()
    }
}
