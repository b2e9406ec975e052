//! The skills that a batch's director stages follow. They travel with it, so a scheduler opens no file.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use include_dir::{Dir, include_dir};
use reelmill_scheduler::Spec;
use reelmill_shared::document;
use reelmill_shared::tool::Descriptors;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/skills");

/// Starts a line that names other skills, which take its place.
const ALSO: &str = "Also read:";
const DEEPEST: usize = 4;

/// A file in `skills/`, beside the manifest or in the current folder, wins over the built-in one of its name.
fn find(name: &str, beside: &Path) -> Result<String> {
    let file = format!("{}.md", name.trim_end_matches(".md"));
    let places = [beside, &beside.join(".."), Path::new("")].map(|folder| folder.join("skills").join(&file));
    match places.iter().find(|path| document::is_file(path)) {
        Some(path) => document::read_text(path).map_err(|error| anyhow!("{} {error}", path.display())),
        None => match BUILT_IN.get_file(&file).and_then(|file| file.contents_utf8()) {
            Some(text) => Ok(text.to_owned()),
            None => bail!("there is no skill `{name}`; write it in skills/{file}"),
        },
    }
}

fn whole(name: &str, beside: &Path, depth: usize) -> Result<String> {
    if depth > DEEPEST {
        bail!("skills read each other more than {DEEPEST} deep, at `{name}`; remove one of the links");
    }
    let line = |line: &str| match line.strip_prefix(ALSO) {
        Some(names) => names
            .split(',')
            .map(|name| whole(name.trim_matches([' ', '`', '.']), beside, depth + 1))
            .map(|text| Ok(text? + "\n"))
            .collect(),
        None => Ok(format!("{line}\n")),
    };
    find(name, beside)?.lines().map(line).collect()
}

pub(super) fn add(name: &str, beside: &Path, spec: &mut Spec) -> Result<()> {
    spec.skills.insert(name.to_owned(), whole(name, beside, 0)?);
    Ok(())
}

/// Any tool may be chosen. A guide that is missing is reported if its tool is.
pub(super) fn add_guides(tools: &Descriptors, spec: &mut Spec) {
    if !spec.skills.is_empty() {
        let guides: std::collections::BTreeSet<_> = tools.values().flat_map(|tool| &tool.agent_skills).collect();
        let is_plain = |name: &&String| !name.starts_with('/') && !name.contains("..");
        guides
            .into_iter()
            .filter(is_plain)
            .for_each(|guide| drop(add(&format!("providers/{guide}"), Path::new(""), spec)));
    }
}
