//! Downloads voices and other models from the Hugging Face hub.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use md5::{Digest, Md5};
use reqwest::blocking::{Client, Response};
use serde::Deserialize;

use crate::{Error, Result};

const REPOSITORY: &str = "rhasspy/piper-voices";
/// For a connection, and for each read. A slow download is never stopped while it moves.
const SILENCE: Duration = Duration::from_secs(30);
const INDEX_BYTES: u64 = 16 << 20;
/// So that a thousand rows with a mistyped voice do not ask a thousand times.
const INDEX_LIFE: Duration = Duration::from_secs(300);

/// Told the bytes so far, and the bytes in all.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

#[derive(Clone, Deserialize)]
struct Listing {
    files: BTreeMap<String, Entry>,
}

#[derive(Clone, Deserialize)]
struct Entry {
    size_bytes: u64,
    md5_digest: String,
}

/// One file of a repository.
pub struct Wanted<'a> {
    pub repository: &'a str,
    pub path: &'a str,
    /// The most that it may have.
    pub bytes: u64,
    /// Where it is known beforehand.
    pub md5: Option<&'a str>,
}

pub struct Hub {
    endpoint: String,
    index: Mutex<Option<(Instant, BTreeMap<String, Listing>)>>,
}

/// A name becomes part of a path or an argument.
pub fn is_plain(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "_-+.".contains(c);
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && name.len() <= 100
}

pub fn checksum(bytes: &[u8]) -> String {
    hex(&Md5::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The innermost cause is the one that says what happened, and it holds no address, which may have a password.
fn cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string()
}

/// With no `folder`, models are kept in the user's cache folder.
pub fn models(folder: Option<PathBuf>) -> PathBuf {
    folder.unwrap_or_else(|| dirs::cache_dir().unwrap_or_else(|| ".reelmill".into()).join("reelmill").join("models"))
}

fn unwritable(folder: &Path) -> impl Fn(std::io::Error) -> Error + Copy {
    move |error| {
        let place = folder.display();
        Error::Machine(format!("models cannot be kept in {place} ({error}); set REELMILL_MODELS to a folder with room"))
    }
}

/// Whoever waits for it finds the work done.
pub fn lock(name: &str, folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join(format!(".{name}.lock"))));
    lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(folder))
}

impl Hub {
    /// `HF_ENDPOINT` names a mirror.
    pub fn new() -> Self {
        let mirror = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        let endpoint = mirror.as_deref().unwrap_or("https://huggingface.co");
        Self { endpoint: endpoint.trim_end_matches('/').to_owned(), index: Mutex::default() }
    }

    fn get(&self, repository: &str, path: &str) -> std::result::Result<Response, String> {
        let url = format!("{}/{repository}/resolve/main/{path}", self.endpoint);
        let client = Client::builder().connect_timeout(SILENCE).timeout(SILENCE).build();
        match client.and_then(|client| client.get(url).send()).map_err(|error| cause(&error.without_url()))? {
            response if response.status().is_success() => Ok(response),
            response => Err(format!("the hub answered {}", response.status())),
        }
    }

    /// Else the nearest name, of the hub's and those `present`.
    fn listing(
        &self,
        name: &str,
        present: &[String],
    ) -> std::result::Result<std::result::Result<Listing, String>, String> {
        let mut kept = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, index) = match kept.take().filter(|(read, _)| read.elapsed() < INDEX_LIFE) {
            Some(index) => kept.insert(index),
            None => {
                let list = std::io::BufReader::new(self.get(REPOSITORY, "voices.json")?.take(INDEX_BYTES));
                let index = serde_json::from_reader(list)
                    .map_err(|error| format!("its list of voices is unreadable: {error}"))?;
                kept.insert((Instant::now(), index))
            }
        };
        let typed = name.to_lowercase();
        let likeness = |known: &&String| {
            let known = known.to_lowercase();
            (known.contains(&typed), (strsim::normalized_damerau_levenshtein(&known, &typed) * 1e3) as u32)
        };
        let nearest = || index.keys().chain(present).max_by_key(likeness).cloned().unwrap_or_default();
        Ok(index.get(name).cloned().ok_or_else(nearest))
    }

    /// Puts NAME.onnx and NAME.onnx.json in `folder`. The model appears last, and only when both are whole.
    pub fn fetch(&self, name: &str, folder: &Path, present: &[String], progress: Progress) -> Result<()> {
        let place = folder.display();
        let failed = |why: String| {
            Error::Machine(format!(
                "the voice `{name}` could not be downloaded from {REPOSITORY} ({why}); check the network and HF_ENDPOINT \
                 and run again, or put {name}.onnx and {name}.onnx.json in {place}"
            ))
        };
        let listing = self.listing(name, present).map_err(failed)?.map_err(|nearest| {
            Error::Voice(format!("there is no voice `{name}` in {REPOSITORY} or in {place}; did you mean `{nearest}`?"))
        })?;
        let _lock = lock(name, folder)?;
        for file in [format!("{name}.onnx.json"), format!("{name}.onnx")] {
            if folder.join(&file).exists() {
                continue;
            }
            let listed = listing.files.iter().find(|(path, _)| path.ends_with(&file));
            let (path, entry) = listed.ok_or_else(|| failed(format!("it does not list {file}")))?;
            let (wanted, is_model) = (
                Wanted { repository: REPOSITORY, path, bytes: entry.size_bytes, md5: Some(&entry.md5_digest) },
                file.ends_with(".onnx"),
            );
            let draft = self.download(&wanted, (folder, &file), &failed, &mut |done, all| {
                if is_model {
                    progress(done, all);
                }
            })?;
            if is_model {
                fs::write(folder.join(format!("{file}.md5")), &entry.md5_digest).map_err(unwritable(folder))?;
            }
            draft.keep()?;
        }
        Ok(())
    }

    /// The caller holds the [`lock`]. `failed` words what went wrong at the hub's end.
    pub fn download<'a>(
        &self,
        wanted: &Wanted,
        (folder, file): (&'a Path, &'a str),
        failed: &dyn Fn(String) -> Error,
        progress: Progress,
    ) -> Result<Draft<'a>> {
        let unwritable = unwritable(folder);
        let path = tempfile::TempPath::try_from_path(folder.join(format!(".{file}.part"))).map_err(unwritable)?;
        let response = self.get(wanted.repository, wanted.path).map_err(failed)?;
        let all = response.content_length().unwrap_or(wanted.bytes);
        let mut source = response.take(wanted.bytes.saturating_add(1));
        let mut sink = File::create(&path).map_err(unwritable)?;
        let (mut hasher, mut done, mut buffer) = (Md5::new(), 0, vec![0; 1 << 16]);
        while let count @ 1.. = source.read(&mut buffer).map_err(|error| failed(cause(&error)))? {
            sink.write_all(&buffer[..count]).map_err(unwritable)?;
            hasher.update(&buffer[..count]);
            done += count as u64;
            progress(done, all);
        }
        if wanted.md5.is_some_and(|md5| hex(&hasher.finalize()) != md5) {
            return Err(failed(format!("{file} arrived corrupt: its checksum is not the listed one")));
        }
        if done > wanted.bytes {
            return Err(failed(format!("{file} is larger than {} MB", wanted.bytes >> 20)));
        }
        sink.sync_all().map_err(unwritable)?;
        Ok(Draft { path, folder, file })
    }
}

/// A whole file that does not have its name yet.
pub struct Draft<'a> {
    path: tempfile::TempPath,
    folder: &'a Path,
    file: &'a str,
}

impl Draft<'_> {
    pub fn keep(self) -> Result<()> {
        self.path.persist(self.folder.join(self.file)).map_err(|error| unwritable(self.folder)(error.error))
    }
}
