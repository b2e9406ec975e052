//! Manifests: finding those that a batch uses, and giving each row its inputs.

mod file_list;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use include_dir::{Dir, include_dir};
use reelmill_scheduler::{RowInputs, Spec};
use reelmill_shared::manifest::{Action, Input, InputKind, Manifest, Pipelines};
use reelmill_shared::template::{Scope, Template};
use reelmill_shared::tool::Descriptors;
use reelmill_shared::{FileRef, Pointer, Problem, document, suggestion};
use serde_json::{Map, Value};

use super::finding::refuse;
use super::{Cells, Draft, Files, Finding, Given, folder_of, foreign_text, read_value, skills};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipeline_defs");

/// Fonts are chosen before anybody has listened to a recording, so it gets those of every script that Whisper writes.
const SCRIPTS: &str = "中 ع א अ অ ਅ અ அ అ ಅ അ අ ก ກ က ក ა Ա አ ";

fn built_in(name: &str) -> Option<Result<Value, String>> {
    BUILT_IN.get_file(format!("{name}.yaml"))?.contents_utf8().map(document::parse)
}

pub fn built_in_pipeline(name: &str) -> Result<Value> {
    built_in(name).and_then(Result::ok).ok_or_else(|| anyhow!("the pipeline `{name}` is not built in"))
}

/// A pipeline by its name or path. A file in `pipeline_defs/` wins over the built-in one of its name.
fn find(name: &str, beside: &Path) -> Result<(PathBuf, Value)> {
    let file = format!("{name}.yaml");
    let places = [beside.join(name), beside.join("pipeline_defs").join(&file), Path::new("pipeline_defs").join(&file)];
    let sibling = Some(beside.join(&file)).filter(|_| BUILT_IN.get_file(&file).is_none());
    let found = match places.into_iter().chain(sibling).find(|path| document::is_file(path)) {
        Some(path) => Some((document::read(&path), path)),
        None => built_in(name).map(|document| (document, name.into())),
    };
    match found {
        Some((document, path)) => {
            document.map_err(|error| anyhow!("{} {error}", path.display())).map(|document| (path, document))
        }
        None if name.contains(['.', '/']) => {
            bail!("{name} does not exist; check the path, or run `reelmill init` for a film to start from")
        }
        None => bail!(
            "there is no file or pipeline `{name}`; {}",
            suggestion(name, BUILT_IN.files().filter_map(|file| file.path().file_stem()?.to_str()))
        ),
    }
}

/// Puts into `spec` the manifest that was named and every one that it uses.
pub(super) fn gather(
    path: &Path,
    document: Option<Value>,
    spec: &mut Spec,
    files: &mut Files,
    tools: &Descriptors,
) -> Result<Pipelines> {
    let (path, document) = document
        .map_or_else(|| find(&path.to_string_lossy(), Path::new("")), |document| Ok((path.to_owned(), document)))?;
    // Under its whole path, a user's manifest can share its name with a pipeline that it uses.
    spec.pipeline = path.display().to_string();
    let mut pending = vec![(spec.pipeline.clone(), path, document)];
    while let Some((name, path, mut document)) = pending.pop() {
        let (base, mut called) = (folder_of(&path), Vec::new());
        for (_, input) in document.get_mut("inputs").and_then(Value::as_object_mut).into_iter().flatten() {
            if let (Some("file"), Some(typed)) =
                (input["type"].as_str(), input["default"].as_str().filter(|typed| !typed.is_empty()))
            {
                input["default"] = files.take(typed, base).map_err(|message| anyhow!("{name}: inputs: {message}"))?;
            }
            if let Some(default) = Some(&mut *input)
                .filter(|it| it["type"] == "files")
                .and_then(|it| it.get_mut("default"))
                .filter(|it| !it.is_null())
            {
                *default = file_list::take(default.take(), base, files)
                    .map_err(|message| anyhow!("{name}: inputs: {message}"))?;
            }
        }
        for stage in document.get_mut("stages").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(skill) = stage["skill"].as_str() {
                skills::add(skill, base, spec).map_err(|error| anyhow!("{name}: {error}"))?;
            }
            called.extend(stage["pipeline"].as_str().map(str::to_owned));
            let mut base = base.to_owned();
            if let Some(file) =
                stage["with"]["film"].as_str().filter(|text| !text.contains('{')).map(|file| base.join(file))
            {
                stage["with"]["film"] =
                    document::read(&file).map_err(|error| anyhow!("{name}: {} {error}", file.display()))?;
                base = folder_of(&file).to_owned();
            }
            take_films(stage, &base, files).map_err(|problems| refuse(&name, &problems))?;
        }
        spec.manifests.insert(name.clone(), document);
        for called in called {
            if !spec.manifests.contains_key(&called) && pending.iter().all(|(other, ..)| *other != called) {
                let (path, document) = find(&called, base).map_err(|error| anyhow!("{name}: {error}"))?;
                pending.push((called, path, document));
            }
        }
    }
    skills::add_guides(tools, spec);
    Pipelines::read(&spec.pipeline, &spec.manifests, tools).map_err(|(name, problems)| refuse(&name, &problems))
}

/// Replaces by their files the paths that the user wrote out: in any film inside `value`, and as `{$file: PATH}`.
fn take_films(value: &mut Value, base: &Path, files: &mut Files) -> Result<(), Vec<Problem>> {
    let is_written_out = |value: Option<&Value>| {
        value.and_then(Value::as_str).is_some_and(|text| !text.contains("{{") && !text.contains("{%"))
    };
    if value.get("scenes").is_some() {
        let included = files.includes.fill(value, base, base);
        let base_of = |at: &Pointer| included.source(at).map_or(base, |(path, _)| folder_of(path));
        reelmill_film::voice::spell_out(value);
        let mut references = reelmill_film::read(value).references;
        references.retain(|reference| is_written_out(value.pointer(reference.at.as_str())));
        let problems =
            [included.problems.clone(), files.take_all(value, references, base_of, &mut String::new())].concat();
        if !problems.is_empty() {
            return Err(problems);
        }
    }
    if is_written_out(value.get(FileRef::KEY)) && FileRef::of(value).is_none() {
        *value = files
            .take(value[FileRef::KEY].as_str().unwrap_or_default(), base)
            .map_err(|message| vec![Problem::anywhere(message)])?;
    }
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| take_films(item, base, files)),
        Value::Object(map) => map.values_mut().try_for_each(|item| take_films(item, base, files)),
        _ => Ok(()),
    }
}

/// Adds to `text` whatever in `value`, or in a text file that it names, may need a font.
fn text_of(value: &Value, files: &mut Files, text: &mut String) {
    foreign_text(value, text);
    FileRef::all_in(value).into_iter().for_each(|file| text.push_str(files.caption_text(file)));
}

pub(super) struct PipelineSource {
    path: PathBuf,
    /// The inputs that come from the sheet.
    columns: Vec<(String, Input)>,
    defaults: Scope,
    /// Those that `--set` gives.
    fixed: Map<String, Value>,
    /// The director stages that have a column, which holds a draft or names its file.
    drafts: Vec<String>,
    /// Without one of those, an input would be missing.
    needs_a_draft: bool,
    shared_text: String,
    /// The `id` of the film that the manifest renders, if it writes one out.
    id: Option<Template>,
}

impl PipelineSource {
    pub fn new(path: &Path, pipelines: &Pipelines, given: &Given, spec: &mut Spec, files: &mut Files) -> Result<Self> {
        let manifest = &pipelines.root;
        let mut fixed = Map::new();
        for set in &given.sets {
            let wrong = |message: String| anyhow!("--set {}: {message}", set.key);
            let mut value = set.value.clone();
            take_films(&mut value, set.file.as_deref().map_or(Path::new(""), folder_of), files)
                .map_err(|problems| refuse(&format!("--set {}", set.key), &problems))?;
            if let Some((name, input)) = manifest.inputs.iter().find(|(name, _)| Scope::key(name) == set.key) {
                if input.kind == InputKind::Film && Template::compile(&value).is_ok_and(|film| !film.names().is_empty())
                {
                    return Err(wrong(
                        "a film given this way is not filled in, and this one has `{{ }}`; run the film itself"
                            .to_owned(),
                    ));
                }
                fixed.insert(name.clone(), convert(input, value, Path::new(""), files).map_err(wrong)?);
            } else if let Some(stage) = manifest.stages.iter().find(|stage| Scope::key(&stage.name) == set.key) {
                if let (None, Action::Director(_), Some(text)) = (&set.file, &stage.action, value.as_str()) {
                    value = draft_in(text, Path::new(""), files).map_err(wrong)?;
                }
                spec.supplied.insert(stage.name.clone(), value);
            } else {
                let known =
                    manifest.inputs.keys().chain(manifest.stages.iter().map(|stage| &stage.name)).map(String::as_str);
                return Err(wrong(format!(
                    "{} has no input or stage of that name; {}",
                    path.display(),
                    suggestion(&set.key, known)
                )));
            }
        }
        let directed =
            manifest.stages.iter().filter(|stage| matches!(&stage.action, Action::Director(it) if it.skill.is_some()));
        let is_column = |name: &String| given.keys.contains(&Scope::key(name)) && !spec.supplied.contains_key(name);
        let drafts: Vec<String> = directed.map(|stage| stage.name.clone()).filter(is_column).collect();
        let is_supplied = |stage: &str| spec.supplied.contains_key(stage) || drafts.iter().any(|it| it == stage);
        let (mut columns, mut needs_a_draft) = (Vec::new(), false);
        for (name, input) in manifest.inputs.iter().filter(|(name, _)| !fixed.contains_key(*name)) {
            let key = Scope::key(name);
            if given.keys.contains(&key) {
                columns.push((name.clone(), input.clone()));
            } else if input.default.is_none() && manifest.needs_input(name, is_supplied) {
                let near = reelmill_film::nearest(&key, given.keys.iter().map(String::as_str))
                    .map(|near| format!(" (the nearest is `{near}`)"));
                bail!(
                    "{} needs the input `{name}`; pass --set {name}=VALUE, or a sheet with that column{}",
                    path.display(),
                    near.unwrap_or_default()
                );
            } else if input.default.is_none() {
                needs_a_draft |= manifest.needs_input(name, |stage| spec.supplied.contains_key(stage));
            }
        }
        let mut shared_text =
            if manifest.inputs.contains_key("source") && pipelines.tools().any(|tool| tool == "transcribe") {
                SCRIPTS.to_owned()
            } else {
                String::new()
            };
        spec.manifests
            .values()
            .chain(spec.supplied.values())
            .chain(fixed.values())
            .for_each(|value| text_of(value, files, &mut shared_text));
        let stages =
            spec.manifests.get(&spec.pipeline).and_then(|root| root["stages"].as_array()).into_iter().flatten();
        let mut own_films = stages.filter(|stage| stage["pipeline"] == "template" && stage["each"].is_null());
        let id = own_films.find_map(|stage| Template::compile(stage["with"]["film"].get("id")?).ok());
        Ok(Self {
            path: path.to_owned(),
            columns,
            drafts,
            needs_a_draft,
            fixed,
            shared_text,
            id,
            defaults: defaults(manifest),
        })
    }

    pub fn draft(&self, cells: Cells, files: &mut Files) -> Draft {
        let (mut values, mut findings, mut text) = (self.fixed.clone(), Vec::new(), self.shared_text.clone());
        let mut supplied = Map::new();
        for name in &self.drafts {
            match cells
                .cell(name)
                .filter(|(_, cell)| !cell.is_empty())
                .map(|(_, cell)| draft_in(cell, cells.sheet_folder(), files))
            {
                Some(Ok(draft)) => text_of(supplied.entry(name).or_insert(draft), files, &mut text),
                Some(Err(message)) => findings.push(Finding::in_row(message, std::slice::from_ref(name), cells)),
                None => {}
            }
        }
        if supplied.is_empty() && findings.is_empty() && self.needs_a_draft {
            let message = "is empty, and the row has nothing to write one from; fill it in".to_owned();
            findings.push(Finding::in_row(message, &self.drafts[..1], cells));
        }
        for (name, input) in &self.columns {
            let value = match cells.cell(name).map_or("", |(_, cell)| cell) {
                "" if input.default.is_some() || !supplied.is_empty() => continue,
                "" => Err(format!("is empty; fill it in, or give the input a `default` in {}", self.path.display())),
                cell => convert(input, cell.into(), cells.sheet_folder(), files),
            };
            match value {
                Ok(value) => text_of(values.entry(name).or_insert(value), files, &mut text),
                Err(message) => findings.push(Finding::in_row(message, std::slice::from_ref(name), cells)),
            }
        }
        let id = self.id.as_ref().filter(|_| findings.is_empty()).and_then(|id| {
            let mut scope = self.defaults.clone();
            values.iter().for_each(|(name, value)| scope.set(name, value));
            let message = "its film's `id` must follow from the inputs alone; use only those, or an `id` column";
            let unknown = |_| findings.push(Finding::new(&self.path, &Problem::anywhere(message), &[], cells));
            id.value(&scope).map_err(unknown).ok().map(|id| super::ids::written(&id))
        });
        Draft { id, inputs: RowInputs { values, supplied, fonts: files.fonts_for(&text) }, findings }
    }

    pub fn locate(&self, problem: &Problem, stage: &str, cells: Cells) -> Finding {
        Finding {
            file: Some(format!("{}: stage `{stage}`", self.path.display())),
            ..Finding::new(&self.path, problem, &[], cells)
        }
    }
}

/// A draft's text, or the name of its file, which must never be taken for words to say.
fn draft_in(cell: &str, base: &Path, files: &mut Files) -> Result<Value, String> {
    match cell.rsplit_once('.').filter(|_| !cell.contains('\n')).map(|it| it.1.to_lowercase()).as_deref() {
        Some("md" | "markdown" | "txt" | "yaml" | "yml" | "json") => {}
        Some("doc" | "docx" | "odt" | "pages" | "pdf" | "rtf") => {
            return Err(format!("`{cell}` cannot be read as a draft; save it as plain text or Markdown"));
        }
        _ => return Ok(cell.into()),
    }
    let path = base.join(cell.trim_start_matches('@'));
    let mut draft = read_value(&path).map_err(|error| format!("`{}` {error}", path.display()))?;
    let listed = |problems: Vec<Problem>| problems.iter().map(Problem::to_string).collect::<Vec<_>>().join(" | ");
    take_films(&mut draft, folder_of(&path), files).map_err(listed).map(|()| draft)
}

fn defaults(manifest: &Manifest) -> Scope {
    let mut scope = Scope::default();
    manifest.inputs.iter().for_each(|(name, input)| input.default.iter().for_each(|value| scope.set(name, value)));
    scope
}

fn convert(input: &Input, value: Value, base: &Path, files: &mut Files) -> Result<Value, String> {
    match (input.kind, value.as_str()) {
        (InputKind::File, Some(typed)) => files.take(typed, base),
        (InputKind::Files, _) => file_list::take(value, base, files),
        (kind, _) => kind.convert(value),
    }
}
