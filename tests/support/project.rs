//! A user's folder, and the binary run in it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

use super::{Running, Video, assert_mentions};

/// Small frames keep the suite quick.
pub const SMALL: &str = "profile: { width: 320, height: 180, fps: 30 }";

pub struct Project {
    folder: tempfile::TempDir,
}

/// A line of `results.csv`, by column.
pub type Row = HashMap<String, String>;

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in a folder, in order. A missing folder has none.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Writes `film.yaml`, in small frames unless it names a profile.
    pub fn film(&self, yaml: &str) {
        self.write("film.yaml", if yaml.contains("profile:") { yaml.to_owned() } else { format!("{SMALL}\n{yaml}") });
    }

    /// `line` is split at its spaces. The programs in `bin/` come first.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reelmill"));
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("REELMILL_")) {
            command.env_remove(name);
        }
        if self.has("bin") {
            command.env("PATH", format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap()));
        }
        command.args(line.split_whitespace()).current_dir(self.folder.path()).stdin(Stdio::null());
        self.keep_offline(&mut command);
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(self.command(line))
    }

    #[track_caller]
    pub fn render(&self, yaml: &str) -> Video {
        self.film(yaml);
        self.run("run film.yaml").exits(0);
        self.video("out/film.mp4")
    }

    /// All that is said about a film that must not become a video.
    #[track_caller]
    pub fn refusal(&self, yaml: &str) -> String {
        self.film(yaml);
        let outcome = self.run("run film.yaml");
        assert!(matches!(outcome.code, Some(1 | 2)), "it ended with {:?}:\n{}", outcome.code, outcome.said());
        assert!(!self.has("out/film.mp4"));
        outcome.said()
    }

    pub fn video(&self, name: &str) -> Video {
        assert!(self.has(name), "{name} was not made");
        Video(self.path(name))
    }

    pub fn results(&self) -> Vec<Row> {
        read_results(&self.path("out/results.csv"))
    }

    /// One column of `out/results.csv`, whatever the case of its name.
    pub fn column(&self, name: &str) -> Vec<String> {
        let cell = |row: Row| row.into_iter().find(|(column, _)| column.trim().eq_ignore_ascii_case(name)).unwrap().1;
        self.results().into_iter().map(cell).collect()
    }

    /// The middle of the first caption that has these words, in seconds.
    pub fn moment_of(&self, id: &str, words: &str) -> f64 {
        let cues = reelmill_film::subtitles::parse(&self.bytes(&format!("out/details/{id}/captions.srt"))).unwrap();
        let cue = cues.iter().find(|cue| cue.text.contains(words)).unwrap_or_else(|| panic!("no caption has {words}"));
        (cue.start.0 + cue.end.0) / 2.0
    }

    /// What review recorded of a video's first profile.
    pub fn report(&self, id: &str) -> Value {
        let report: Value = serde_json::from_str(&self.text(&format!("out/details/{id}/report.json"))).unwrap();
        report["videos"][0].clone()
    }
}

/// What the pipeline that made a video has to say of it.
pub fn direction(project: &Project, id: &str) -> Value {
    let report: Value = serde_json::from_str(&project.text(&format!("out/details/{id}/report.json"))).unwrap();
    report["direction"].clone()
}

pub fn read_results(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    pub fn said(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.said());
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        assert_mentions(&self.said(), parts);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.said()))
    }
}
