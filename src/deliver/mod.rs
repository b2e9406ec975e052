//! Puts finished videos and their details into the user's folder.

mod bucket;
mod folder;
mod results;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use reelmill_scheduler::Line;
use reelmill_shared::package::Package;
use reelmill_shared::template::SCENE_TYPES;
use reelmill_shared::{FileRef, document};
use serde_json::{Value, json};

pub use self::bucket::Mirror;
use self::folder::OutFolder;
pub use self::results::{Entry, entries};
use crate::prepare::Prepared;
use crate::service::{Home, Service};

pub struct Delivery<'a> {
    prepared: &'a Prepared,
    service: &'a dyn Service,
    folder: OutFolder<'a>,
}

pub enum Delivered {
    Anew,
    /// Its files were there already, or it has none.
    Unchanged,
    /// A file is no longer stored, so the video has to be made again.
    Lost,
}

impl<'a> Delivery<'a> {
    pub fn open(out: &Path, prepared: &'a Prepared, service: &'a dyn Service, home: &'a Home) -> Result<Self> {
        Ok(Self { prepared, service, folder: OutFolder::open(out, &prepared.spec.name, home)? })
    }

    pub async fn deliver(&mut self, line: &Line) -> Result<Delivered> {
        let Some(package) = &line.package else {
            self.folder.retire(&line.id, &HashSet::new())?;
            return Ok(Delivered::Unchanged);
        };
        let detail = |name: &str| format!("details/{}/{name}", line.id);
        let own_media = package.media.iter().filter(|file| !self.prepared.files.contains_key(file));
        let mut copies: Vec<(String, &FileRef)> = own_media.map(|file| (detail(&media_name(file)), file)).collect();
        copies.extend(package.details.iter().map(|(name, file)| (detail(name), file)));
        copies.extend(package.film.iter().map(|film| (detail("film.yaml"), film)));
        copies.push((detail("report.json"), &package.report));
        // The videos come last, so one that is there has its details.
        copies.extend(line.videos());

        let mut delivered = Delivered::Unchanged;
        for (name, file) in &copies {
            let source = if *file == &package.report {
                format!("{} {}", file.digest, line.trace)
            } else {
                file.digest.to_string()
            };
            if self.folder.holds(&line.id, name, &source) {
                continue;
            }
            if !self.service.download(file, self.folder.draft()).await? {
                return Ok(Delivered::Lost);
            }
            tokio::task::block_in_place(|| {
                self.finish_draft(file, package, line)?;
                self.folder.place(&line.id, name, source)
            })?;
            delivered = Delivered::Anew;
        }
        self.folder.retire(&line.id, &copies.into_iter().map(|(name, _)| name).collect())?;
        Ok(delivered)
    }

    /// The film and the report are stored without what only the submitter knows: the id and the paths.
    fn finish_draft(&self, file: &FileRef, package: &Package, line: &Line) -> Result<()> {
        let stored = || Ok::<Value, anyhow::Error>(serde_json::from_slice(&std::fs::read(self.folder.draft())?)?);
        let text = if *file == package.report {
            let mut report = json!({ "id": line.id, "status": line.status, "trace_id": line.trace });
            stored()?.as_object().into_iter().flatten().for_each(|(key, value)| report[key] = value.clone());
            format!("{report:#}\n")
        } else if Some(file) == package.film.as_ref() {
            let mut film = json!({ "id": line.id });
            let rest = stored()?.as_object_mut().map(std::mem::take).unwrap_or_default();
            rest.into_iter().filter(|(key, _)| key != "id").for_each(|(key, value)| film[key] = value);
            self.make_runnable(&mut film, &self.folder.path().join("details").join(&line.id), true);
            document::write(&film)
        } else {
            return Ok(());
        };
        Ok(std::fs::write(self.folder.draft(), text)?)
    }

    /// Turns hashes back into paths from `folder`, and keeps text that looks like a template from becoming one.
    /// The templates of a scene type are not yet `filled`, and stay.
    fn make_runnable(&self, value: &mut Value, folder: &Path, filled: bool) {
        if let Some(file) = FileRef::of(value) {
            let path = self.prepared.files.get(&file).and_then(|path| pathdiff::diff_paths(path, folder));
            *value = path.map_or_else(|| media_name(&file), |path| path.to_string_lossy().into_owned()).into();
        }
        match value {
            Value::String(text) if filled && (text.contains("{{") || text.contains("{%")) => {
                *text = text.replace('{', "{{ '{' }}")
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.make_runnable(item, folder, filled)),
            Value::Object(map) => {
                map.iter_mut().for_each(|(key, item)| self.make_runnable(item, folder, filled && key != SCENE_TYPES));
            }
            _ => {}
        }
    }

    /// Writes `results.csv`. When the batch is `complete`, videos that it no longer has move to `stale/`.
    pub fn close(mut self, entries: &[Entry], complete: bool) -> Result<()> {
        if complete {
            self.folder.retire_all_but(&entries.iter().map(|entry| entry.id.as_str()).collect())?;
        }
        results::write(&self.folder.draft(), entries, self.prepared)?;
        self.folder.close("results.csv")
    }
}

/// For a file that a pipeline made, and that the user has no copy of.
fn media_name(file: &FileRef) -> String {
    format!("media/{}", &file.digest.as_str()[..16])
}
