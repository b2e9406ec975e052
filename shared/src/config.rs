//! Settings: the embedded defaults, then `config.yaml`, then the environment.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::capability::Capability;
use crate::rules::{Budget, Checkpoint, Direction, Rules, Selection};
use crate::secrets::Secrets;
use crate::tool::{Class, Slots};
use crate::{document, suggestion};

/// Every default, with its reason.
pub const DEFAULTS: &str = include_str!("../../config.yaml");

const ENVIRONMENT: [(&str, &str); 6] = [
    ("REELMILL_HOME", "/home"),
    ("REELMILL_MODELS", "/models"),
    ("REELMILL_STATE_URL", "/state/url"),
    ("REELMILL_QUEUE_URL", "/queue/url"),
    ("REELMILL_ARTIFACTS_URL", "/artifacts/url"),
    ("REELMILL_TOKEN", "/server/token"),
];

static LOADED: OnceLock<Config> = OnceLock::new();

/// It holds passwords, so it cannot be printed.
#[derive(Clone, Deserialize)]
pub struct Config {
    pub home: PathBuf,
    pub models: Option<PathBuf>,
    pub state: State,
    pub queue: Queue,
    pub artifacts: Artifacts,
    pub server: Server,
    pub webhooks: Webhooks,
    pub mcp: Mcp,
    slots: SlotCounts,
    pub fleet: Fleet,
    pub retention: Retention,
    budget: Budget,
    checkpoint: Checkpoint,
    director: Direction,
    selection: Selection,
    /// Changes to the built-in providers, by name.
    pub providers: serde_json::Map<String, Value>,
    pub fetch: Fetch,
    /// The folder of the settings file, where `tools/` and `.env` are.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    pub secrets: Secrets,
}

#[derive(Clone, Deserialize)]
pub struct Fetch {
    pub allow_hosts: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct State {
    pub url: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Queue {
    pub url: Option<String>,
    pub quorum: bool,
}

#[derive(Clone, Deserialize)]
pub struct Artifacts {
    pub url: Option<String>,
    pub cache_gb: f64,
    pub instance_role: bool,
}

#[derive(Clone, Deserialize)]
pub struct Server {
    #[serde(deserialize_with = "token")]
    pub token: Option<String>,
    pub deliver_to: Vec<String>,
    pub trace_url: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Webhooks {
    pub url: Option<String>,
    pub allow: Vec<String>,
}

#[derive(Clone, Deserialize)]
pub struct Mcp {
    pub may_spend: bool,
}

/// The usual error for a value of the wrong type would repeat the value.
fn token<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(source)? {
        Value::Null => Ok(None),
        Value::String(token) => Ok(Some(token.trim().to_owned()).filter(|token| !token.is_empty())),
        _ => Err(serde::de::Error::custom("must be text, in quotes")),
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Fleet {
    lease_seconds: NonZeroU16,
    drain_seconds: u16,
}

impl Fleet {
    pub fn lease(self) -> Duration {
        Duration::from_secs(self.lease_seconds.get().into())
    }

    pub fn drain(self) -> Duration {
        Duration::from_secs(self.drain_seconds.into())
    }
}

#[derive(Clone, Copy, Deserialize)]
pub struct Retention {
    pub days: u16,
    pub grace_hours: u16,
}

#[derive(Clone, Debug, Deserialize)]
struct SlotCounts {
    render: Option<NonZeroU16>,
    provider: NonZeroU16,
    runtime: NonZeroU16,
}

impl Config {
    /// With no `file`, `config.yaml` in the current folder is used if there is one.
    pub fn load(file: Option<&Path>) -> Result<Self, String> {
        let mut settings = document::parse(DEFAULTS)?;
        let file = file.or(Some(Path::new("config.yaml")).filter(|path| path.exists()));
        let named = |error: String| format!("{}: {error}", file.unwrap_or(Path::new("the environment")).display());
        if let Some(path) = file {
            overlay(&mut settings, document::read(path).map_err(named)?, "").map_err(named)?;
        }
        for (variable, pointer) in ENVIRONMENT {
            if let (Ok(text), Some(setting)) = (std::env::var(variable), settings.pointer_mut(pointer)) {
                *setting = if text.is_empty() { setting.take() } else { text.into() };
            }
        }
        let mut config: Self = serde_path_to_error::deserialize(settings)
            .map_err(|error| named(format!("{error}; `reelmill init` writes an example")))?;
        // It adds to the file's, so that a machine can be kept from a provider whatever a project says.
        let forbidden = std::env::var("REELMILL_FORBID").unwrap_or_default();
        config.selection.forbid.extend(forbidden.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned));
        let weights: f64 = config.selection.weights.all().iter().sum();
        if (weights - 1.0).abs() > 1e-6 {
            return Err(named(format!("`selection.weights` add up to {weights:.2}; make that 1")));
        }
        config
            .selection
            .pin
            .keys()
            .try_for_each(|name| Capability::named(name).map(drop))
            .map_err(|error| named(format!("selection.pin: {error}")))?;
        config.folder = file.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        config.secrets = Secrets::load(&config.folder)?;
        drop(LOADED.set(config.clone()));
        Ok(config)
    }

    pub fn rules(&self) -> Rules {
        Rules {
            budget: self.budget.clone(),
            checkpoint: self.checkpoint,
            director: self.director,
            selection: self.selection.clone(),
        }
    }

    /// What this process was started with, for what a process has only one of, such as its loaded voices.
    pub fn of_process() -> Option<&'static Self> {
        LOADED.get()
    }

    pub fn slots(&self) -> Slots {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let render = self.slots.render.map_or_else(cores, |slots| slots.get().into());
        let count = |class| match class {
            Class::Render => render,
            Class::Provider => self.slots.provider.get().into(),
            _ => self.slots.runtime.get().into(),
        };
        Class::ALL.map(|class| (class, count(class))).into()
    }
}

impl Default for Rules {
    fn default() -> Self {
        let defaults = document::parse(DEFAULTS).ok().and_then(|settings| Config::deserialize(settings).ok());
        defaults.expect("the built-in settings are valid").rules()
    }
}

fn overlay(settings: &mut Value, own: Value, path: &str) -> Result<(), String> {
    match (settings, own) {
        (_, Value::Null) => {}
        // An empty mapping takes the user's own keys.
        (Value::Object(known), Value::Object(own)) if known.is_empty() => *known = own,
        (Value::Object(known), Value::Object(own)) => {
            for (key, value) in own {
                let next = suggestion(&key, known.keys().map(String::as_str));
                let setting = known.get_mut(&key).ok_or_else(|| format!("`{path}{key}` is not a setting; {next}"))?;
                overlay(setting, value, &format!("{path}{key}."))?;
            }
        }
        // The value is not repeated, since it may be an address with its password.
        (Value::Object(known), _) => {
            let keys = known.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            return Err(format!(
                "`{}` takes keys, not a value; indent one of these under it: {keys}",
                path.trim_end_matches('.')
            ));
        }
        (setting, own) => *setting = own,
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_in_the_wrong_place_is_not_repeated() {
        let own = document::parse("state: redis://:secret@127.0.0.1").unwrap();
        let error = overlay(&mut document::parse(DEFAULTS).unwrap(), own, "").unwrap_err();
        assert!(error.contains("`state`") && error.contains("url") && !error.contains("secret"), "{error}");
    }
}
