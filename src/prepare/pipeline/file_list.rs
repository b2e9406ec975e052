//! Hands in the paths and folders of an input of type `files`.

use std::path::{Path, PathBuf};

use reelmill_film::wish::is_url;
use reelmill_shared::document::reach;
use reelmill_shared::manifest::InputKind;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::prepare::Files;

pub(super) fn take(value: Value, base: &Path, files: &mut Files) -> Result<Value, String> {
    // A name with a comma in it is no list.
    let exists = |path: PathBuf| reach(&path).is_ok() && path.exists();
    let is_one_path = value.as_str().is_some_and(|typed| !typed.trim().is_empty() && exists(base.join(typed.trim())));
    let mut taken: Vec<Value> = Vec::new();
    for entry in if is_one_path { vec![value] } else { InputKind::entries(value)? } {
        let Some(typed) = entry.as_str().map(str::trim).filter(|typed| !is_url(typed)) else {
            taken.push(entry);
            continue;
        };
        if typed.is_empty() {
            continue;
        }
        let folder = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let folder = folder.unwrap_or_else(|| base.join(typed.replace('\\', "/")));
        if reach(&folder).is_err() || !folder.is_dir() {
            taken.push(json!({ "name": typed, "file": files.take(typed, base)? }));
            continue;
        }
        for inner in contents(&folder, typed)? {
            let file = files.take(&format!("./{}", inner.display()), &folder)?;
            // Two folders may each have a file of one name, and a claim must say which it rests on.
            let is_taken = taken.iter().any(|other| other["name"].as_str() == inner.to_str());
            let name = if is_taken { Path::new(typed).join(inner) } else { inner };
            taken.push(json!({ "name": name.to_string_lossy(), "file": file }));
        }
    }
    InputKind::Files.convert(taken.into())
}

/// The paths from `folder` of all files under it, in order, without what is hidden.
fn contents(folder: &Path, typed: &str) -> Result<Vec<PathBuf>, String> {
    let is_shown = |it: &walkdir::DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let (mut paths, most) = (Vec::new(), InputKind::MOST_FILES);
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
        let entry = match entry {
            Ok(entry) => entry,
            // An editor's lock file is a hidden link to nothing.
            Err(error)
                if error.depth() > 0
                    && error
                        .path()
                        .and_then(Path::file_name)
                        .is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) =>
            {
                continue;
            }
            Err(error) => return Err(format!("`{typed}` cannot be read ({error}); check its links and permissions")),
        };
        paths
            .extend(entry.path().strip_prefix(folder).ok().filter(|_| entry.file_type().is_file()).map(Path::to_owned));
        if paths.len() > most {
            return Err(format!("the folder `{typed}` has more than {most} files; name a smaller one"));
        }
    }
    if paths.is_empty() {
        Err(format!("the folder `{typed}` has no files; add some, or leave it out"))
    } else {
        Ok(paths)
    }
}
