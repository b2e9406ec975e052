//! Has another process of this program carry out a command. So the board and agents get just what the command line
//! gives, and no input of theirs can bring down the process that serves them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reelmill_scheduler::api::{Clerk, Order, Pipelines, Plan, Preview, Sheet, Started};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::process::Command;
use tokio::sync::Semaphore;

#[derive(Clone)]
pub struct Delegate {
    pub config: Option<PathBuf>,
    pub server: Option<String>,
}

/// A command's words. Each value is joined to its option or follows `--`, so none is ever taken for an option.
pub struct Line {
    options: Vec<OsString>,
    operands: Vec<String>,
}

impl Line {
    pub fn new(command: &str, operands: &[&str]) -> Self {
        Self { options: vec![command.into()], operands: operands.iter().map(|it| (*it).to_owned()).collect() }
    }

    /// The option, once for each of `values`.
    pub fn with(mut self, option: &str, values: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.options
            .extend(values.into_iter().map(|it| OsString::from_iter([format!("--{option}=").into(), it.into()])));
        self
    }

    pub fn flag(mut self, option: &str, is_set: bool) -> Self {
        self.options.extend(is_set.then(|| format!("--{option}").into()));
        self
    }

    pub fn of(command: &str, order: &Order) -> Self {
        let Order { file, rows, set, profile, quality, batch, sample, budget_usd } = order;
        let line = Self::new(command, &[file]).with("rows", rows).with("profile", profile).with("quality", quality);
        let line = line.with("batch", batch).with("set", set.iter().map(|(name, value)| format!("{name}={value}")));
        match command {
            "preview" => line,
            _ => line.with("sample", sample.map(|it| it.to_string())).with("budget", budget_usd.map(|it| it.plain())),
        }
    }
}

impl Delegate {
    /// What the command reports, whatever became of its videos. An error is why it did nothing.
    pub async fn report<T: DeserializeOwned>(self, line: Line) -> Result<T, String> {
        let Line { options, operands } =
            line.with("config", &self.config).with("server", &self.server).flag("json", true);
        // Linux names a binary that has since been upgraded as "deleted", but can still run it.
        let own =
            Some(PathBuf::from("/proc/self/exe")).filter(|own| own.exists()).map_or_else(std::env::current_exe, Ok);
        let mut command = Command::new(own.map_err(|error| error.to_string())?);
        command.args(options).arg("--").args(operands).stdin(Stdio::null()).kill_on_drop(true);
        let output = command.output().await.map_err(|error| format!("the command cannot be given ({error})"))?;
        let Ok(report) = serde_json::from_slice::<Value>(&output.stdout) else {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(format!(
                "{} ({})",
                said.trim().split("\n\nFor more").next().unwrap_or_default(),
                output.status
            ));
        };
        match report["errors"].as_array() {
            Some(errors) => Err(errors.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")),
            None => T::deserialize(report).map_err(|error| error.to_string()),
        }
    }

    /// The sheets of a `preview`, each with its JPEG in base64.
    pub async fn sheets(self, line: Line) -> Result<Vec<Sheet>, String> {
        #[derive(Deserialize)]
        struct Drawn {
            id: String,
            file: Option<PathBuf>,
            reason: Option<String>,
        }
        #[derive(Deserialize)]
        struct Report {
            sheets: Vec<Drawn>,
        }
        let out = tempfile::tempdir().map_err(|error| error.to_string())?;
        let sheet = |Drawn { id, file, reason }| {
            let image = file.map(std::fs::read).transpose().map_err(|error| error.to_string())?;
            Ok(Sheet { id, reason, image: image.map(|bytes| BASE64_STANDARD.encode(bytes)) })
        };
        self.report::<Report>(line.with("out", [out.path()])).await?.sheets.into_iter().map(sheet).collect()
    }
}

/// A few at a time. Each runs to its end even if its client goes away, so that a check leaves no batch behind.
async fn in_turn<T: Send + 'static>(
    work: impl Future<Output = Result<T, String>> + Send + 'static,
) -> Result<T, String> {
    static TURNS: Semaphore = Semaphore::const_new(4);
    let turn = TURNS.acquire().await.map_err(|error| error.to_string())?;
    tokio::spawn(async move { (work.await, turn).0 }).await.map_err(|error| error.to_string())?
}

#[async_trait::async_trait]
impl Clerk for Delegate {
    fn pipelines(&self) -> Pipelines {
        Pipelines { pipelines: crate::commands::pipelines::built_in().into_values().collect() }
    }

    async fn plan(&self, order: &Order, folder: &Path) -> Result<Plan, String> {
        in_turn(self.clone().report(Line::of("plan", order).with("within", [folder]))).await
    }

    async fn preview(&self, order: &Order, folder: &Path) -> Result<Preview, String> {
        let sheets =
            in_turn(self.clone().sheets(Line::of("preview", order).with("within", [folder]))).await?.into_iter();
        let inline = |it: Sheet| Sheet { image: it.image.map(|image| format!("data:image/jpeg;base64,{image}")), ..it };
        Ok(Preview { sheets: sheets.map(inline).collect() })
    }

    async fn start(&self, order: &Order, folder: &Path) -> Result<Started, String> {
        in_turn(self.clone().report(Line::of("run", order).with("within", [folder]).flag("detach", true))).await
    }
}
