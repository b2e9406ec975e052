use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use reelmill_film::FileRef;

use crate::error::{Error, Result, fault};

/// All that one piece of work may touch: the files handed to it and a private folder.
#[derive(Clone, Debug, Default)]
pub struct Studio {
    pub files: HashMap<FileRef, PathBuf>,
    pub scratch: PathBuf,
    /// Set from outside to end the work early.
    pub cancel: Arc<AtomicBool>,
}

impl Studio {
    pub fn path(&self, file: &FileRef) -> Result<&Path> {
        self.files
            .get(file)
            .map(PathBuf::as_path)
            .ok_or_else(|| fault(format!("file {} was not handed in", file.digest)))
    }

    pub fn proceed(&self) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
