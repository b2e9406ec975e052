//! Finds voices, and keeps the latest loaded.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::hub::{self, Hub, Progress};
use crate::piper::Piper;
use crate::script::{Language, Script};
use crate::{Error, Pronunciation, Result, Speech, espeak, plain};

/// A loaded voice takes about as much memory as its file, which is 60 to 120 MB.
const KEPT: usize = 4;
const MODEL_BYTES: u64 = 300 << 20;

#[derive(Clone)]
pub struct Speaker(Engine);

#[derive(Clone)]
enum Engine {
    Piper(Arc<Piper>),
    Espeak(Language),
}

impl Speaker {
    /// One of espeak-ng's own voices, by its language.
    pub fn espeak(voice: &str) -> Result<Self> {
        check_name(voice)?;
        let code = voice.to_lowercase();
        Ok(Self(Engine::Espeak(Language { is_american: code.starts_with("en-us"), code })))
    }

    /// Fails if espeak-ng is missing, or lacks the language.
    pub fn check(&self) -> Result<()> {
        espeak::phonemes(&self.named().0.code, &[]).map(drop)
    }

    fn named(&self) -> (&Language, &str) {
        match &self.0 {
            Engine::Piper(piper) => (&piper.language, &piper.name),
            Engine::Espeak(language) => (language, &language.code),
        }
    }

    /// `pronounce` is in the order of the text. At a `speed` of 1 the voice has its own pace.
    pub fn speak(&self, text: &str, pronounce: &[Pronunciation], speed: f32) -> Result<Speech> {
        let ((language, name), speed) = (self.named(), speed.clamp(0.5, 2.0));
        let script = Script::new(text, pronounce, language, name)?;
        let take = match &self.0 {
            Engine::Piper(piper) => piper.speak(&script, speed)?,
            Engine::Espeak(language) => plain::speak(&script, &language.code, speed)?,
        };
        take.finish(&script, text)
    }
}

fn check_name(name: &str) -> Result<()> {
    if hub::is_plain(name) {
        return Ok(());
    }
    Err(Error::Voice(format!("`{name}` is not the name of a voice; write one such as en_US-ljspeech-medium")))
}

pub struct Voices {
    folder: PathBuf,
    hub: Hub,
    /// The one that was used last is at the end.
    loaded: Mutex<Vec<(String, Arc<Piper>)>>,
}

impl Voices {
    /// With no `folder`, they are kept in the user's cache folder. `HF_ENDPOINT` names a mirror of the hub.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder: hub::models(folder), hub: Hub::new(), loaded: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The voices that need no download.
    pub fn present(&self) -> Vec<String> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".onnx")?.to_owned()));
        let mut names: Vec<_> = names.filter(|name| self.folder.join(format!("{name}.onnx.json")).exists()).collect();
        names.sort();
        names
    }

    /// A Piper voice from the folder, where it is first downloaded to if it is not there.
    pub fn named(&self, name: &str, progress: Progress) -> Result<Speaker> {
        check_name(name)?;
        let [model, config, sum] =
            ["onnx", "onnx.json", "onnx.md5"].map(|end| self.folder.join(format!("{name}.{end}")));
        if !model.exists() || !config.exists() {
            self.hub.fetch(name, &self.folder, &self.present(), progress)?;
        }
        let load = || {
            let bytes = read(&model)?;
            // Damaged weights would still load, and make noise.
            if fs::read_to_string(&sum).is_ok_and(|sum| sum != hub::checksum(&bytes)) {
                return Err("its .onnx file is damaged: it has changed since it was downloaded".to_owned());
            }
            Piper::load(name, bytes, &read(&config)?)
        };
        self.kept(name, load).map_err(|why| {
            let files = self.folder.join(format!("{name}.*"));
            Error::Voice(format!(
                "the voice `{name}` cannot be used: {why}; delete {} to have it downloaded again",
                files.display()
            ))
        })
    }

    /// A Piper voice from two files. `key` stands for their content.
    pub fn from_files(&self, key: &str, model: &Path, config: &Path) -> Result<Speaker> {
        self.kept(key, || Piper::load("voice.file", read(model)?, &read(config)?)).map_err(|why| {
            Error::Voice(format!("the film's voice cannot be used: {why}; give a Piper voice's .onnx as `file` and its .onnx.json as `config`"))
        })
    }

    fn kept(
        &self,
        key: &str,
        load: impl FnOnce() -> std::result::Result<Piper, String>,
    ) -> std::result::Result<Speaker, String> {
        // Held while loading, so that slots which start together load a voice once.
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let piper = match loaded.iter().position(|(own, _)| own == key) {
            Some(place) => loaded.remove(place).1,
            None => {
                let surplus = loaded.len().saturating_sub(KEPT - 1);
                loaded.drain(..surplus);
                Arc::new(load()?)
            }
        };
        loaded.push((key.to_owned(), piper.clone()));
        Ok(Speaker(Engine::Piper(piper)))
    }
}

fn read(path: &Path) -> std::result::Result<Vec<u8>, String> {
    if path.metadata().is_ok_and(|file| file.len() > MODEL_BYTES) {
        return Err(format!("it is larger than {} MB", MODEL_BYTES >> 20));
    }
    fs::read(path).map_err(|error| format!("it cannot be read ({error})"))
}
