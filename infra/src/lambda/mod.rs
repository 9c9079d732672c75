//! Lambda's part: it holds the functions, and invokes them from queues and schedules.

mod clock;
mod function;
mod poller;
mod schedule;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::sync::{Mutex, OwnedRwLockWriteGuard, RwLock};

pub use self::clock::MovableClock;
pub use self::function::{Failure, Function, Host};
use self::poller::Poller;
use crate::aws::{Queues, Usage};
use crate::template::{Template, Trigger};

/// How often [`Lambda::settle`] looks at the queues.
const SETTLE_INTERVAL: Duration = Duration::from_millis(10);

pub struct Lambda {
    /// By logical id.
    functions: BTreeMap<String, Arc<Function>>,
    /// By the name of their queue.
    pollers: BTreeMap<String, Arc<Poller>>,
    scheduled: Vec<Arc<Function>>,
    queues: Arc<Queues>,
    /// Each batch holds a share of this from before it is received until it is done; a pause holds all of it.
    gate: Arc<RwLock<()>>,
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
            gate: Arc::default(),
            pause: Mutex::default(),
        };
        for (id, declared) in &template.functions {
            let function = Arc::new(Function::new(declared, host)?);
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
                let poller = Arc::new(Poller { queue, function, batch_size: *batch_size });
                let cap = scaling_config.as_ref().map(|scaling| scaling.maximum_concurrency);
                host.tasks.spawn_loop(Arc::clone(&poller).run(
                    cap,
                    Arc::clone(&self.gate),
                    host.tasks.clone(),
                ));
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

    pub fn poller(&self, queue: &str) -> Result<&Poller> {
        Ok(self.pollers.get(queue).with_context(|| format!("no function consumes a queue {queue}"))?)
    }

    /// By the functions' folder names.
    pub fn usage(&self) -> BTreeMap<String, Usage> {
        self.functions.values().map(|function| (function.name.clone(), function.usage())).collect()
    }

    /// When a pause returns, the batches under way have ended and no more will be received.
    pub async fn set_paused(&self, paused: bool) {
        let mut pause = self.pause.lock().await;
        if !paused {
            *pause = None;
        } else if pause.is_none() {
            *pause = Some(Arc::clone(&self.gate).write_owned().await);
        }
    }

    /// Waits until all accepted work is done, then drops the functions' caches.
    pub async fn settle(&self) -> Result<Settled> {
        for function in self.functions.values() {
            function.finish_invocations().await;
        }
        loop {
            // A consumer sends before its own message is deleted. So if work moved into a queue already counted,
            // out of one not yet counted, the number of sends has changed.
            let sends = self.queues.sends();
            match self.backlog().await? {
                0 => {
                    self.fire_schedules().await?;
                    if self.queues.sends() == sends {
                        break;
                    }
                }
                waiting if self.pause.lock().await.is_some() => return Ok(Settled::Paused { waiting }),
                _ => tokio::time::sleep(SETTLE_INTERVAL).await,
            }
        }
        for function in self.functions.values() {
            function.restart().await?;
        }
        Ok(Settled::Done { dead_letters: self.queues.dead_letters().await? })
    }

    async fn backlog(&self) -> Result<u64> {
        let mut total = 0;
        for poller in self.pollers.values() {
            total += poller.queue.depth().await?;
        }
        Ok(total)
    }

    async fn fire_schedules(&self) -> Result<()> {
        for function in &self.scheduled {
            schedule::fire(function).await.with_context(|| format!("{} failed", function.name))?;
        }
        Ok(())
    }
}
