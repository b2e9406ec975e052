use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use include_dir::{Dir, include_dir};
use reelmill_shared::document;
use reelmill_shared::manifest::{Input, Stability};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Exit;
use crate::terminal::{self, plain};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipeline_defs");

/// What a manifest says of itself. Its stages are for `check` to judge.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    description: String,
    stability: Stability,
    inputs: BTreeMap<String, Input>,
}

fn entry(name: &str, file: Option<&Path>, document: Result<Value, String>) -> Value {
    let mut entry = json!({ "name": name, "file": file.map(Path::to_string_lossy) });
    let heading = document.and_then(|document| {
        let heading =
            Heading::deserialize(&document).map_err(|error| format!("is not a manifest ({error}); correct it"));
        Ok((heading?, document))
    });
    match heading {
        Err(problem) => entry["problem"] = problem.into(),
        Ok((Heading { description, stability, inputs }, document)) => {
            let written = document["inputs"].as_object().into_iter().flatten();
            let inputs = written.filter_map(|(name, own)| {
                let Input { default, description, .. } = inputs.get(name)?;
                let required = default.is_none();
                Some(json!({ "name": name, "type": own["type"], "required": required, "default": default, "description": description }))
            });
            (entry["description"], entry["stability"]) = (description.trim().into(), json!(stability));
            entry["inputs"] = inputs.collect();
        }
    }
    entry
}

fn yaml_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    let names = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let paths = shown.map(move |name| Path::new(folder).join(name));
    paths.filter(|path| path.is_file() && path.extension().is_some_and(|it| it == "yaml" || it == "yml"))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn built_in() -> BTreeMap<String, Value> {
    let named = BUILT_IN.files().map(|file| (stem(file.path()), file.contents_utf8().unwrap_or_default()));
    named.map(|(name, text)| (name.clone(), entry(&name, None, document::parse(text)))).collect()
}

/// By the name that `run` takes.
fn all() -> BTreeMap<String, Value> {
    let mut all = built_in();
    let mut add = |name: String, file: Option<&Path>, document| all.insert(name.clone(), entry(&name, file, document));
    for path in yaml_files("pipeline_defs") {
        let is_named = path.extension().is_some_and(|it| it == "yaml");
        add(if is_named { stem(&path) } else { path.display().to_string() }, Some(&path), document::read(&path));
    }
    // Films and settings lie here too.
    for path in yaml_files("") {
        if let Some(document) = document::read(&path).ok().filter(|document| document["stages"].is_array()) {
            add(path.display().to_string(), Some(&path), Ok(document));
        }
    }
    all
}

pub fn pipelines(json: bool) -> Result<Exit> {
    let all: Vec<Value> = all().into_values().collect();
    if json {
        terminal::json(&json!({ "pipelines": all }));
        return Ok(Exit::Ok);
    }
    let text = |value: &Value| plain(value.as_str().unwrap_or_default()).to_string();
    for pipeline in &all {
        let (name, file) =
            (style(text(&pipeline["name"])).bold(), plain(pipeline["file"].as_str().unwrap_or("built in")));
        if let Some(problem) = pipeline.get("problem") {
            terminal::report(format!("{name}  {file} {}\n", text(problem)));
            continue;
        }
        terminal::report(format!("{name}  {}, {file}", text(&pipeline["stability"])));
        Some(text(&pipeline["description"]))
            .filter(|it| !it.is_empty())
            .inspect(|it| terminal::report(format!("  {it}")));
        let inputs = pipeline["inputs"].as_array().map_or(&[][..], Vec::as_slice);
        let width = inputs.iter().map(|input| text(&input["name"]).chars().count()).max().unwrap_or(0);
        for input in inputs {
            let need = match input["default"].to_string().as_str() {
                "null" => "required".to_owned(),
                "\"\"" | "[]" | "{}" => "optional".to_owned(),
                default => format!("default {}", console::truncate_str(&plain(default), 40, "…")),
            };
            let [name, kind, about] = ["name", "type", "description"].map(|key| text(&input[key]));
            terminal::report(format!("    {name:width$}  {kind}, {need}  {about}").trim_end());
        }
        terminal::report("");
    }
    terminal::report("Run one with `reelmill run NAME --set INPUT=VALUE`, or with --rows and a column for each input.");
    Ok(Exit::Ok)
}
