pub mod amend;
pub mod answer;
pub mod audit;
pub mod check;
pub mod doctor;
pub mod explain;
pub mod gc;
pub mod init;
pub mod mcp;
pub mod pipelines;
pub mod plan;
pub mod preview;
pub mod run;
pub mod scheduler;
pub mod schema;
pub mod status;
pub mod tools;
pub mod worker;

use anyhow::{Result, anyhow, bail};
use reelmill_scheduler::Summary;
use reelmill_shared::config::Config;
use reelmill_shared::tool::Descriptors;

use crate::prepare::{self, Prepared};
use crate::registry;
use crate::service::{Direct, Home, Remote, Service};

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Ok = 0,
    SomeFailed = 1,
    /// The input or the set-up is wrong.
    WrongInput = 2,
    SomeWaiting = 3,
    Interrupted = 130,
}

/// The settings, and the scheduler that `--server` names.
pub struct Setup {
    pub config: Config,
    pub server: Option<String>,
}

impl Setup {
    /// Whether this process is the one that works its batch.
    fn is_embedded(&self) -> bool {
        self.server.is_none() && self.config.state.url.is_none()
    }

    /// Those that a batch can use. Their versions are not yet known.
    async fn tools(&self) -> Result<Descriptors> {
        match &self.server {
            Some(server) => Remote::open(server, self.config.server.token.clone())?.tools().await,
            None => Ok(registry::load(&self.config, "")?.descriptors()),
        }
    }

    async fn service(&self, home: &Home, ffmpeg: &str) -> Result<Box<dyn Service>> {
        Ok(match &self.server {
            Some(server) => Box::new(Remote::open(server, self.config.server.token.clone())?),
            None => Box::new(Direct::open(&self.config, home, registry::load(&self.config, ffmpeg)?).await?),
        })
    }
}

/// For the commands that look at batches that exist.
pub struct Office {
    service: Box<dyn Service>,
    home: Home,
    is_embedded: bool,
}

impl Office {
    pub async fn open(setup: &Setup) -> Result<Self> {
        let home = Home::open(&setup.config)?;
        Ok(Self { service: setup.service(&home, "").await?, home, is_embedded: setup.is_embedded() })
    }

    async fn find(&self, name: &str) -> Result<Summary> {
        let mut batches = self.service.batches().await?;
        let exact = batches.iter().any(|batch| batch.name == name);
        batches.retain(|batch| {
            if exact { batch.name == name } else { batch.id.to_string().starts_with(name) || batch.name.contains(name) }
        });
        match <[Summary; 1]>::try_from(batches) {
            Ok([batch]) => Ok(batch),
            Err(several) if several.is_empty() => bail!("there is no batch `{name}`; `reelmill status` lists them"),
            Err(several) => bail!("`{name}` fits {} batches; use an id from `reelmill status`", several.len()),
        }
    }
}

/// A batch that is ready to submit, and the place to submit it.
struct Session {
    prepared: Prepared,
    service: Box<dyn Service>,
    home: Home,
}

impl Session {
    async fn open(args: &prepare::Args, setup: &Setup) -> Result<Self> {
        // Asking ffmpeg takes a tenth of a second, in which the user's files can be read.
        let ffmpeg = setup.is_embedded().then(|| std::thread::spawn(reelmill_render::ffmpeg_version));
        let home = Home::open(&setup.config)?;
        let mut prepared = prepare::prepare(args, &home, &setup.tools().await?)?;
        prepared.spec.rules = Some(setup.config.rules());
        let version = match ffmpeg.filter(|_| prepared.needs_ffmpeg) {
            Some(asking) => asking.join().map_err(|_| anyhow!("ffmpeg could not be asked its version"))??,
            None => String::new(),
        };
        Ok(Self { prepared, service: setup.service(&home, &version).await?, home })
    }
}
