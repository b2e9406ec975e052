//! Who works, what waits for them, and which providers hold it up.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use reelmill_shared::errand::Traffic;
use reelmill_shared::presence::{self, Presence, WORKERS};
use reelmill_shared::time::Moment;
use reelmill_shared::tool::Class;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Reply, Shared};
use crate::batch::UNFINISHED;
use crate::desk::members;
use crate::{BatchId, Progress};

/// A shorter line for a provider is only the spacing of requests.
const THROTTLED: Duration = Duration::from_secs(1);

#[derive(Serialize, JsonSchema)]
pub(super) struct Fleet {
    /// A scheduler leads.
    led: bool,
    workers: Vec<Worker>,
    classes: Vec<Load>,
    /// Those that are throttled or paused.
    providers: Vec<Provider>,
}

#[derive(Serialize, JsonSchema)]
struct Worker {
    name: String,
    /// By class. A worker of another build has none that this scheduler can use.
    slots: BTreeMap<Class, usize>,
    /// The tools that need keys or programs, and have them there.
    ready: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Load {
    class: Class,
    slots: usize,
    running: u64,
    waiting: u64,
}

#[derive(Serialize, JsonSchema)]
struct Provider {
    name: String,
    throttled_until: Option<Moment>,
    /// Why, if it is.
    paused: Option<String>,
}

pub(super) async fn fleet(State(api): Shared) -> Reply<Json<Fleet>> {
    let (store, tools, now) = (&api.backends.store, &api.desk.tools, api.backends.store.now());
    let lanes = Class::ALL.map(|class| (class, presence::lane(tools, class)));
    let names = members(&**store, WORKERS).await?;
    let present = store.get_all::<Presence>(&names.iter().map(|it| presence::record(it)).collect::<Vec<_>>()).await?;
    let worker = |(name, stored): (String, Option<_>)| {
        let Presence { slots, ready, .. } = stored.filter(|it: &Presence| it.until >= now)?;
        let slots = lanes.iter().filter_map(|(class, lane)| Some((*class, *slots.get(lane)?))).collect();
        Some(Worker { name, slots, ready })
    };
    let present = present.into_iter().map(|stored| stored.map(|stored| stored.value));
    let workers: Vec<Worker> = names.into_iter().zip(present).filter_map(worker).collect();

    let keys: Vec<String> = members(&**store, UNFINISHED).await?.into_iter().map(|id| BatchId(id).progress()).collect();
    let progress = store.get_all::<Progress>(&keys).await?;
    let load = |class: Class| {
        let jobs = || progress.iter().flatten().filter_map(|it| it.value.classes.get(&class));
        let slots = workers.iter().filter_map(|worker| worker.slots.get(&class)).sum();
        Load { class, slots, running: jobs().map(|it| it.running).sum(), waiting: jobs().map(|it| it.waiting).sum() }
    };
    let classes = Class::ALL.map(load).into_iter();
    let classes = classes.filter(|it| !it.class.is_runtime() || it.slots > 0 || it.waiting > 0).collect();

    let accounts: BTreeSet<&String> = tools.values().filter_map(|tool| Some(&tool.account.as_ref()?.name)).collect();
    let traffic = store.get_all::<Traffic>(&accounts.iter().map(|it| Traffic::record(it)).collect::<Vec<_>>()).await?;
    let providers = accounts.into_iter().zip(traffic).filter_map(|(name, stored)| {
        let Traffic { next, paused, is_resumed, .. } = stored?.value;
        let throttled_until = Some(Moment(next as i64)).filter(|until| *until - now > THROTTLED);
        let paused = paused.filter(|_| !is_resumed).map(|(_, reason)| reason);
        (throttled_until.is_some() || paused.is_some()).then(|| Provider {
            name: name.clone(),
            throttled_until,
            paused,
        })
    });
    let providers = providers.collect();
    Ok(Json(Fleet { led: crate::scheduler::has_leader(&**store).await?, workers, classes, providers }))
}
