//! The user's files, each hashed once.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use reelmill_film::wish::{Order, Origin, Wish};
use reelmill_film::{Reference, Role, nearest};
use reelmill_render::{Face, InstalledFonts};
use reelmill_shared::{Digest, FileRef, Pointer, Problem, document, hash};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::includes::Includes;
use crate::service::Home;

/// Changes whenever a file's content does. The change time cannot be set back, as the modification time can.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, i64, i64);

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self(metadata.len(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    }
}

/// Hits further down have less and less to do with the words.
const HITS_IN_TURN: u32 = 10;

pub(super) struct Files {
    /// From earlier runs, so that a long recording is not read again each time.
    remembered: BTreeMap<PathBuf, (Stamp, Digest)>,
    remembered_more: bool,
    found: HashMap<PathBuf, Result<FileRef, String>>,
    used: HashMap<FileRef, PathBuf>,
    /// The text of each subtitle file that is not ASCII, with each character once.
    captions: HashMap<FileRef, String>,
    /// How often the rows so far have made each search.
    searches: HashMap<String, u32>,
    pub includes: Includes,
    fonts: InstalledFonts,
}

impl Files {
    pub fn open(home: &Home) -> Result<Self> {
        let remembered =
            fs::read(home.file("", "digests.json")?).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let (found, used, captions, searches) = Default::default();
        Ok(Self {
            remembered: remembered.unwrap_or_default(),
            remembered_more: false,
            found,
            used,
            captions,
            searches,
            includes: Includes::default(),
            fonts: InstalledFonts::default(),
        })
    }

    /// Where each file that the batch uses can be read.
    pub fn close(mut self, home: &Home) -> Result<HashMap<FileRef, PathBuf>> {
        if self.remembered_more {
            self.remembered.retain(|path, _| path.to_str().is_some() && path.exists());
            home.save(&home.file("", "digests.json")?, &self.remembered)?;
        }
        Ok(self.used)
    }

    /// The file that `typed` names, starting from `base`.
    pub fn take(&mut self, typed: &str, base: &Path) -> Result<Value, String> {
        let typed = typed.trim();
        if typed.contains("://") {
            return Err(format!(
                "`{typed}` cannot be fetched, since only http and https URLs in a film are; download it and give its path"
            ));
        }
        let in_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| base.join(typed));
        // A sheet that was filled in on Windows has its folders parted by backslashes.
        let path =
            if typed.contains('\\') && !document::is_file(&path) { base.join(typed.replace('\\', "/")) } else { path };
        document::reach(&path).map_err(|error| format!("`{typed}` {error}"))?;
        self.hashed(path).map(|file| file.named(typed))
    }

    fn hashed(&mut self, path: PathBuf) -> Result<FileRef, String> {
        if let Some(known) = self.found.get(&path) {
            return known.clone();
        }
        let file = self.hash(&path).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => missing(&path),
            _ => format!("`{}` cannot be read ({error}); check the path and its permissions", path.display()),
        });
        self.found.entry(path).or_insert(file).clone()
    }

    fn hash(&mut self, path: &Path) -> std::io::Result<FileRef> {
        let path = path.canonicalize()?;
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(std::io::Error::other("it is not a file"));
        }
        let stamp = Stamp::of(&metadata);
        let digest = match self.remembered.get(&path) {
            Some((known, digest)) if *known == stamp => digest.clone(),
            _ => hash::of_file(&path)?,
        };
        // A small file is read sooner than remembered, and may change twice within one tick of the clock.
        if metadata.len() > 1 << 18 {
            self.remembered_more |=
                self.remembered.insert(path.clone(), (stamp, digest.clone())).is_none_or(|before| before.0 != stamp);
        }
        let file = FileRef { digest };
        self.used.entry(file.clone()).or_insert(path);
        Ok(file)
    }

    /// Replaces the paths in a film by their files. Returns the problems, and adds its captions to `text`.
    pub fn take_all<'a>(
        &mut self,
        film: &mut Value,
        references: Vec<Reference>,
        base: impl Fn(&Pointer) -> &'a Path,
        text: &mut String,
    ) -> Vec<Problem> {
        let mut problems = Vec::new();
        for Reference { at, role } in references {
            let Some(slot) = film.pointer_mut(at.as_str()) else { continue };
            let Some(typed) = slot.as_str() else { continue };
            match self.take(typed, base(&at)) {
                Ok(file) => *slot = file,
                Err(message) => problems.push(Problem::new(&at, message)),
            }
            if let Some(file) = FileRef::of(slot).filter(|_| role == Role::Subtitles) {
                text.push_str(self.caption_text(file));
            }
        }
        problems
    }

    /// Has each search that was made before take the next hit, so that the rows of a batch do not all look alike.
    pub fn vary_searches(&mut self, film: &mut Value, wishes: &[Wish]) {
        for Wish { at, origin, .. } in wishes {
            let Origin::Provider(Order { is_search: true, skip: None, medium, words, .. }) = origin else { continue };
            let count = self.searches.entry(format!("{medium:?} {}", words.to_lowercase())).or_default();
            if let Some(search) = film.pointer_mut(at.as_str()).filter(|_| *count > 0) {
                search["skip"] = (*count % HITS_IN_TURN).into();
            }
            *count += 1;
        }
    }

    /// The characters of a text file that may need a font. Any other file has none.
    pub fn caption_text(&mut self, file: FileRef) -> &str {
        let path = self.used.get(&file);
        self.captions.entry(file).or_insert_with(|| {
            let text = path.and_then(|path| document::read_text(path).ok()).unwrap_or_default();
            let words: std::collections::BTreeSet<&str> =
                text.split_whitespace().filter(|word| !word.is_ascii()).collect();
            words.into_iter().flat_map(|word| [word, " "]).collect()
        })
    }

    pub fn fonts_for(&mut self, text: &str) -> Vec<Value> {
        let faces = self.fonts.needed_for(text).into_iter();
        // A font that cannot be read is as good as absent, which the timeline reports with the glyph.
        faces.filter_map(|face| Some(json!(Face { file: self.hashed(face.path).ok()?, index: face.index }))).collect()
    }
}

fn missing(path: &Path) -> String {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .take(500)
        .filter_map(|entry| entry.file_name().into_string().ok());
    let beside: Vec<String> = beside.collect();
    let near = path.file_name().and_then(|name| nearest(&name.to_string_lossy(), beside.iter().map(String::as_str)));
    let hint = near.map(|name| format!(" (the nearest name there is `{name}`)")).unwrap_or_default();
    format!("`{}` does not exist{hint}; correct the path, or add the file", path.display())
}
