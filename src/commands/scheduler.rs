use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reelmill_backends::{Bucket, Otlp};
use reelmill_scheduler::api::{Api, Courier, Webhooks};
use reelmill_scheduler::{Desk, Remit, Scheduler, gc};
use reelmill_shared::Backends;
use reelmill_shared::config::Config;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::Exit;
use crate::delegate::Delegate;
use crate::follow::interrupted;
use crate::service::Home;

const COLLECT_EVERY: Duration = Duration::from_secs(3600);
/// For the requests under way at shutdown. Clients repeat those that are cut off.
const LAST_REQUESTS: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// Where the API and the board listen; any address but loopback needs a token
    #[arg(long, default_value = "127.0.0.1:7070", value_name = "ADDR")]
    listen: String,
}

struct Buckets {
    instance_role: bool,
}

#[async_trait::async_trait]
impl Courier for Buckets {
    async fn deliver(&self, place: &str, name: &str, file: &Path) -> reelmill_shared::Result<()> {
        Bucket::open(place, self.instance_role)?.upload(name, file).await
    }
}

pub async fn scheduler(args: Args, delegate: Delegate, config: &Config) -> Result<Exit> {
    let unusable = || format!("cannot listen on {}; choose another address with --listen HOST:PORT", args.listen);
    let addresses: Vec<_> = tokio::net::lookup_host(&args.listen).await.with_context(unusable)?.collect();
    if config.server.token.is_none() && addresses.iter().any(|address| !address.ip().is_loopback()) {
        bail!("{} can be reached from other machines, so it needs a token; set REELMILL_TOKEN", args.listen);
    }
    let webhooks = Webhooks::of(config).map_err(anyhow::Error::msg)?;
    let stopped = interrupted();
    let (home, otlp) = (Home::open(config)?, Otlp::start("reelmill-scheduler", true)?);
    let tools = crate::registry::load(config, &reelmill_render::ffmpeg_version()?)?;
    let backends = home.backends(config, &otlp.telemetry, true).await?;
    gc::register(&backends).await?;
    let listener = TcpListener::bind(addresses.as_slice()).await.with_context(unusable)?;
    let address = listener.local_addr()?;
    otlp.telemetry.info("listening", || json!({ "address": address }));

    let own = match address {
        std::net::SocketAddr::V4(any) if any.ip().is_unspecified() => format!("http://127.0.0.1:{}", any.port()),
        std::net::SocketAddr::V6(any) if any.ip().is_unspecified() => format!("http://[::1]:{}", any.port()),
        address => format!("http://{address}"),
    };
    let api = Arc::new(Api {
        desk: Desk { store: backends.store.clone(), tools: tools.descriptors(), rules: config.rules() },
        backends: backends.clone(),
        settings: config.server.clone(),
        scratch: std::path::absolute(home.scratch.path())?,
        courier: Box::new(Buckets { instance_role: config.artifacts.instance_role }),
        clerk: Box::new(Delegate { server: Some(own), ..delegate }),
        webhooks,
        font: reelmill_render::INTER,
        rosters: Default::default(),
        entering: Default::default(),
    });
    let stop = CancellationToken::new();
    let listener = axum::serve::ListenerExt::tap_io(listener, |connection| drop(connection.set_nodelay(true)));
    let serving = tokio::spawn(
        axum::serve(listener, api.clone().router())
            .with_graceful_shutdown(stop.clone().cancelled_owned())
            .into_future(),
    );
    let remit = Remit::Fleet { name: home.scratch.name().to_owned(), term: config.fleet.lease() / 3 };
    let scheduler = Arc::new(Scheduler { backends: backends.clone(), tools: tools.descriptors(), remit });
    let leader = scheduler.clone();
    // On a task of its own, reading a large batch's log does not hold up its jobs.
    let attending = tokio::spawn(async move { api.attend(&leader).await });
    let own_worker = config.queue.url.is_none().then(|| home.worker(config, backends.clone(), tools, config.slots()));
    let working = async {
        match own_worker {
            Some(worker) => tokio::spawn(worker.serve(stopped, config.fleet.drain())).await.unwrap_or_default(),
            None => stopped.await,
        }
    };
    tokio::select! {
        _ = scheduler.run() => {}
        () = keep_tidy(&scheduler, &backends, config) => {}
        () = working => {}
    }
    attending.abort();
    stop.cancel();
    let _ = tokio::time::timeout(LAST_REQUESTS, async { tokio::join!(scheduler.resign(), serving) }).await;
    Ok(Exit::Ok)
}

async fn keep_tidy(scheduler: &Scheduler, backends: &Backends, config: &Config) {
    loop {
        tokio::time::sleep(COLLECT_EVERY).await;
        if scheduler.leads().await {
            let (backends, policy) = (backends.clone(), super::gc::policy(config, false));
            let collect = async move {
                match gc::collect(&backends, &policy).await {
                    Ok(collected) => backends.telemetry.info("collected garbage", || json!(collected)),
                    Err(error) => backends.telemetry.warn(&error.to_string(), || json!({})),
                }
            };
            let _ = tokio::spawn(collect).await;
        }
    }
}
