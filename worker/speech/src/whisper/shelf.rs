//! Finds checkpoints by name, and keeps the latest loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Whisper;
use super::checkpoint::{FILES, WEIGHTS};
use crate::hub::{self, Hub, Progress, Wanted};
use crate::piper::THREADS;
use crate::{Error, Result};

/// The largest Whisper has 6.2 GB.
const MOST_BYTES: u64 = 7 << 30;

pub struct Transcribers {
    folder: PathBuf,
    loaded: Mutex<Option<(String, Arc<Whisper>)>>,
}

impl Transcribers {
    pub const DEFAULT: &str = "whisper-base";

    /// They are kept with the voices.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: hub::models(folder), loaded: Mutex::default() }
    }

    /// `name` is a repository of the hub, which is OpenAI's if it names no owner. It is downloaded if it is not there.
    pub fn named(&self, name: &str, progress: Progress) -> Result<Arc<Whisper>> {
        let (owner, model) = name.split_once('/').unwrap_or(("openai", name));
        if !hub::is_plain(owner) || !hub::is_plain(model) {
            return Err(Error::Voice(format!("`{name}` is not the name of a model; write one such as whisper-small")));
        }
        let key = format!("{owner}--{model}");
        // Held while loading, so that slots which start together load it once.
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, whisper)) = loaded.take().filter(|(own, _)| *own == key) {
            return Ok(loaded.insert((key, whisper)).1.clone());
        }
        let folder = self.folder.join(&key);
        if !folder.join(WEIGHTS).exists() {
            download(&format!("{owner}/{model}"), &folder, progress)?;
        }
        let whisper = THREADS.run(|| Whisper::load(&folder)).map_err(|why| {
            let place = folder.display();
            Error::Voice(format!(
                "the model `{name}` cannot be used: {why}; delete {place} to have it downloaded again"
            ))
        })?;
        Ok(loaded.insert((key, Arc::new(whisper))).1.clone())
    }
}

fn download(repository: &str, folder: &Path, progress: Progress) -> Result<()> {
    let failed = |why: String| {
        Error::Machine(format!(
            "the model {repository} could not be downloaded ({why}); check its name, the network and HF_ENDPOINT and \
             run again, or put its {} in {}",
            FILES.join(", "),
            folder.display()
        ))
    };
    let (hub, _lock) = (Hub::new(), hub::lock("model", folder)?);
    for path in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        let wanted = Wanted { repository, path, bytes: MOST_BYTES, md5: None };
        let mut progress = |done, all| {
            if path == WEIGHTS {
                progress(done, all)
            }
        };
        hub.download(&wanted, (folder, path), &failed, &mut progress)?.keep()?;
    }
    Ok(())
}
