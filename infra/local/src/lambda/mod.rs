//! Lambda's part: it holds the functions, and invokes them from queues and schedules.

mod clock;
mod environments;
mod function;
mod limits;
mod poller;
mod recursion;
mod schedule;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use flockline_template::{Template, Trigger};
use futures::future::join_all;
use tokio::sync::{Mutex, OwnedRwLockWriteGuard, RwLock};

pub use self::clock::MovableClock;
pub use self::function::{Function, Host};
pub use self::limits::{Failure, Limits};
use self::poller::Poller;
use self::recursion::Lineages;
use crate::aws::{Queues, Usage};

/// How often [`Lambda::settle`] looks at the queues.
const SETTLE_INTERVAL: Duration = Duration::from_millis(10);

pub struct Lambda {
    /// By logical id.
    functions: BTreeMap<String, Arc<Function>>,
    /// By the name of their queue.
    pollers: BTreeMap<String, Arc<Poller>>,
    scheduled: Vec<Arc<Function>>,
    queues: Arc<Queues>,
    lineages: Lineages,
    /// By the name of their function.
    gates: BTreeMap<String, Gate>,
}

#[derive(Default)]
struct Gate {
    /// Each batch holds a share of this from before it is received until it is done; a pause holds all of it.
    passage: Arc<RwLock<()>>,
    pause: Mutex<Option<OwnedRwLockWriteGuard<()>>>,
}

pub enum Settled {
    Done { dead_letters: u64 },
    Paused { waiting: u64 },
}

impl Lambda {
    pub async fn start(template: &Template, host: &Host<'_>) -> Result<Self> {
        let mut lambda = Self {
            functions: BTreeMap::new(),
            pollers: BTreeMap::new(),
            scheduled: Vec::new(),
            queues: Arc::clone(host.queues),
            lineages: Lineages::default(),
            gates: BTreeMap::new(),
        };
        for (id, declared) in &template.functions {
            let function = Arc::new(Function::new(declared, host, &lambda.lineages)?);
            for trigger in declared.triggers() {
                lambda.connect(trigger, Arc::clone(&function), host).await?;
            }
            lambda.functions.insert(id.clone(), function);
        }
        Ok(lambda)
    }

    async fn connect(&mut self, trigger: &Trigger, function: Arc<Function>, host: &Host<'_>) -> Result<()> {
        match trigger {
            Trigger::Queue { queue: name, batch_size, scaling_config, .. } => {
                let queue = Arc::clone(self.queues.get(name)?);
                let passage = Arc::clone(&self.gates.entry(function.name.clone()).or_default().passage);
                let lineages = self.lineages.clone();
                let poller = Arc::new(Poller { queue, function, batch_size: *batch_size, lineages });
                let cap = scaling_config.as_ref().map(|scaling| scaling.maximum_concurrency);
                host.tasks.spawn_loop(Arc::clone(&poller).run(cap, passage, host.tasks.clone()));
                self.pollers.insert(name.clone(), poller);
            }
            Trigger::Schedule { period } => {
                // What a crash left behind should not have to wait a whole period.
                schedule::fire_and_log(&function).await;
                host.tasks.spawn_loop(schedule::run(Arc::clone(&function), *period));
                self.scheduled.push(function);
            }
        }
        Ok(())
    }

    pub fn function(&self, id: &str) -> Result<&Arc<Function>> {
        self.functions.get(id).with_context(|| format!("the template has no function {id}"))
    }

    /// By its folder's name.
    pub fn function_named(&self, name: &str) -> Option<&Arc<Function>> {
        self.functions.values().find(|function| function.name == name)
    }

    pub fn poller(&self, queue: &str) -> Result<&Poller> {
        Ok(self.pollers.get(queue).with_context(|| format!("no function consumes a queue {queue}"))?)
    }

    /// By the functions' folder names.
    pub fn usage(&self) -> BTreeMap<String, Usage> {
        self.functions.values().map(|function| (function.name.clone(), function.meter.usage())).collect()
    }

    /// What the functions find in their environment, less its secret.
    pub fn variables(&self) -> BTreeMap<&String, &String> {
        let all = self.functions.values().flat_map(|function| &function.environment.variables);
        all.filter(|(name, _)| *name != "ORIGIN_SECRET").collect()
    }

    /// When a pause returns, the batches under way have ended and no more will be received.
    /// False if there is no such consumer.
    pub async fn set_paused(&self, only: Option<&str>, paused: bool) -> bool {
        let chosen = self.gates.iter().filter(|(name, _)| only.is_none_or(|only| only == *name));
        let changes = chosen.map(|(_, gate)| async move {
            let mut pause = gate.pause.lock().await;
            if !paused {
                *pause = None;
            } else if pause.is_none() {
                *pause = Some(Arc::clone(&gate.passage).write_owned().await);
            }
        });
        !join_all(changes).await.is_empty()
    }

    pub async fn paused(&self) -> BTreeSet<&str> {
        let mut paused = BTreeSet::new();
        for (name, gate) in &self.gates {
            paused.extend(gate.pause.lock().await.as_ref().map(|_| name.as_str()));
        }
        paused
    }

    /// Waits until all accepted work is done.
    pub async fn settle(&self) -> Result<Settled> {
        for function in self.functions.values() {
            function.finish_invocations().await;
        }
        loop {
            // A consumer sends before its own message is deleted. So if work moved into a queue already counted,
            // out of one not yet counted, the number of sends has changed.
            let sends = self.queues.sends();
            match self.backlog().await? {
                (0, 0) => {
                    self.fire_schedules().await?;
                    if self.queues.sends() == sends {
                        break;
                    }
                }
                (0, waiting) => return Ok(Settled::Paused { waiting }),
                _ => tokio::time::sleep(SETTLE_INTERVAL).await,
            }
        }
        Ok(Settled::Done { dead_letters: self.queues.dead_letters().await? })
    }

    /// Each with its logical id.
    pub fn functions(&self) -> impl Iterator<Item = (&String, &Arc<Function>)> {
        self.functions.iter()
    }

    /// How many messages each consumed queue holds, those being handled included.
    pub async fn depths(&self) -> Result<BTreeMap<&str, u64>> {
        let mut depths = BTreeMap::new();
        for (name, poller) in &self.pollers {
            depths.insert(name.as_str(), poller.queue.depth().await?);
        }
        Ok(depths)
    }

    /// The messages of the running consumers, and of the paused ones.
    async fn backlog(&self) -> Result<(u64, u64)> {
        let (paused, mut running, mut waiting) = (self.paused().await, 0, 0);
        for (queue, depth) in self.depths().await? {
            let is_paused = paused.contains(self.poller(queue)?.function.name.as_str());
            let total = if is_paused { &mut waiting } else { &mut running };
            *total += depth;
        }
        Ok((running, waiting))
    }

    pub async fn fire_schedules(&self) -> Result<()> {
        for function in &self.scheduled {
            schedule::fire(function).await.with_context(|| format!("{} failed", function.name))?;
        }
        Ok(())
    }
}
