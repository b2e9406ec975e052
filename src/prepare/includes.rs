//! The files that become part of a film: its style, and the scene types that it uses.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use reelmill_film::{Style, plain_name};
use reelmill_shared::template::SCENE_TYPES;
use reelmill_shared::{Pointer, Problem, document};
use serde_json::Value;

/// Each is read once for the batch.
#[derive(Default)]
pub(super) struct Includes {
    documents: HashMap<PathBuf, Result<Value, String>>,
    /// The scene types that a film in each folder can use, by name.
    scene_types: HashMap<PathBuf, BTreeMap<String, PathBuf>>,
}

/// What was put into one film.
#[derive(Default)]
pub(super) struct Included {
    files: Vec<(Pointer, PathBuf)>,
    pub problems: Vec<Problem>,
}

impl Included {
    /// The file that a place in the film came from, and the same place in that file.
    pub fn source(&self, at: &Pointer) -> Option<(&Path, Pointer)> {
        let (root, path) = self.files.iter().find(|(root, _)| root.holds(at))?;
        Some((path, at.moved(root, &Pointer::default())))
    }
}

impl Includes {
    /// A style's path starts at `style_base`. Scene types are looked for beside the film, in `folder`.
    pub fn fill(&mut self, film: &mut Value, style_base: &Path, folder: &Path) -> Included {
        let mut included = Included::default();
        let root = Pointer::default();
        if let Some(path) = film["style"].as_str().and_then(|name| style_file(name.trim(), style_base)) {
            let wanted = format!("a style; write keys such as `accent`, or name one of: {}", Style::names().join(", "));
            if let Some(style) = self.read(path, root.join("style"), &wanted, &mut included) {
                film["style"] = style;
            }
        }
        let known = self.scene_types.entry(folder.to_owned()).or_insert_with(|| scene_files(folder)).clone();
        if known.is_empty() || film.get(SCENE_TYPES).is_some_and(|own| !own.is_object()) {
            return included;
        }
        let mut names = Vec::new();
        types_in(film, &mut names);
        while let Some(name) = names.pop() {
            let at = root.join(SCENE_TYPES).join(&name);
            let is_new = film[SCENE_TYPES].get(&name).is_none() && included.source(&at).is_none();
            let Some(path) = known.get(&name).filter(|_| is_new) else { continue };
            if let Some(definition) = self.read(path.clone(), at, "a scene type; give it `layers`", &mut included) {
                types_in(&definition, &mut names);
                film[SCENE_TYPES][&name] = definition;
            }
        }
        included
    }

    fn read(&mut self, path: PathBuf, at: Pointer, wanted: &str, included: &mut Included) -> Option<Value> {
        let read = || match document::read(&path) {
            Ok(document) if document.is_object() => Ok(document),
            Ok(_) => Err(format!("`{}` is not {wanted}", path.display())),
            Err(error) => Err(format!("`{}` {error}", path.display())),
        };
        let document = self.documents.entry(path.clone()).or_insert_with(read).clone();
        included.files.extend(document.is_ok().then(|| (at.clone(), path)));
        document.map_err(|message| included.problems.push(Problem::new(&at, message))).ok()
    }
}

/// One in `styles/` wins over a built-in style.
fn style_file(name: &str, base: &Path) -> Option<PathBuf> {
    match name {
        _ if name.is_empty() || name.contains("{{") || name.contains("{%") => None,
        _ if name.contains(['.', '/']) => Some(base.join(name)),
        _ => [base, Path::new("")]
            .map(|base| base.join(format!("styles/{name}.yaml")))
            .into_iter()
            .find(|it| document::is_file(it)),
    }
}

/// Those beside the film win over those in the current folder.
fn scene_files(folder: &Path) -> BTreeMap<String, PathBuf> {
    let files = [Path::new(""), folder].map(|base| fs::read_dir(base.join("scenes"))).into_iter().flatten().flatten();
    let named = |path: PathBuf| {
        let is_yaml =
            ["yaml", "yml", "json"].iter().any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)));
        Some((plain_name(path.file_stem()?.to_str().filter(|_| is_yaml)?), path))
    };
    files.flatten().filter_map(|entry| named(entry.path())).collect()
}

/// The type of each scene, and of each layer that is not one of the plain kinds.
fn types_in(value: &Value, names: &mut Vec<String>) {
    let own = value[SCENE_TYPES].as_object().into_iter().flat_map(|types| types.values());
    own.for_each(|definition| types_in(definition, names));
    for key in ["scenes", "overlays", "layers"] {
        for entry in value[key].as_array().into_iter().flatten() {
            let name = entry["type"].as_str().map(plain_name);
            names.extend(name.filter(|name| key == "scenes" || !reelmill_film::Layer::is_plain_type(name)));
            types_in(entry, names);
        }
    }
}
