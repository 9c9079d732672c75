use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow, bail};
use aws_smithy_runtime_api::client::http::SharedHttpConnector;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::Clock;
use flockline_template as template;
use parking_lot::Mutex;
use tokio::sync::RwLock;
use tracing::Instrument;

use super::environments::Environments;
use super::limits::{Failure, Limits, MAX_PAYLOAD_BYTES};
use super::recursion::{Lineage, Lineages, MOST_HOPS, TracingConnector};
use crate::aws::{Aws, Interceptor, KeyLedger, MeteredConnector, Queues};
use crate::tasks::Tasks;

/// Per function. Further invocations wait their turn.
const INVOCATIONS_AT_ONCE: u32 = 256;

type Init = fn(&Environment) -> Result<Handler, Error>;

fn code(name: &str) -> Result<Init> {
    Ok(match name {
        "accounts" => flockline_accounts::handler,
        "erase" => flockline_erase::handler,
        "fanout" => flockline_fanout::handler,
        "ingest" => flockline_ingest::handler,
        "media" => flockline_media::handler,
        "notify" => flockline_notify::handler,
        "post" => flockline_post::handler,
        "push" => flockline_push::handler,
        "read-timeline" => flockline_read_timeline::handler,
        "search" => flockline_search::handler,
        "sweep" => flockline_sweep::handler,
        "tally" => flockline_tally::handler,
        _ => bail!("functions/{name} is in the template, but not linked into the local stack"),
    })
}

/// What all the functions of one stack share.
pub struct Host<'a> {
    pub aws: &'a Aws,
    pub queues: &'a Arc<Queues>,
    pub clock: Clock,
    pub interceptor: Option<Interceptor>,
    pub tasks: &'a Tasks,
    pub keys: Option<KeyLedger>,
    /// Of each function.
    pub environments: NonZeroUsize,
}

pub struct Function {
    pub name: String,
    pub environment: Environment,
    pub limits: Mutex<Limits>,
    may_recurse: bool,
    init: Init,
    /// Every invocation holds a read lock, so taking the write lock waits for those under way.
    environments: Arc<RwLock<Environments>>,
    pub meter: MeteredConnector,
    tasks: Tasks,
}

impl Function {
    pub fn new(declared: &template::Function, host: &Host, lineages: &Lineages) -> Result<Self> {
        let name = declared.name();
        let meter = MeteredConnector::new(
            name,
            host.aws.connector.clone(),
            host.interceptor.clone(),
            Arc::clone(host.queues),
            host.keys.clone(),
        );
        let mut variables = declared.variables().clone();
        for value in variables.values_mut() {
            // A reference to a queue stands for its URL, which was unknown until the queue was made.
            if let Ok(queue) = host.queues.get(value) {
                value.clone_from(&queue.url);
            }
        }
        let connector = TracingConnector { meter: meter.clone(), lineages: lineages.clone() };
        let aws = host.aws.endpoints.sdk_config(SharedHttpConnector::new(connector));
        let environment = Environment { aws, variables, clock: host.clock.clone(), print_metric: |_| {} };
        let init = code(name)?;
        let environments = Environments::start(host.environments, || init(&environment))
            .map_err(|error| anyhow!("{name} cannot start: {error}"))?;
        Ok(Self {
            name: name.to_owned(),
            environment,
            limits: Limits {
                timeout: declared.timeout(),
                integration_timeout: None,
                is_throttled: false,
                largest_answer: MAX_PAYLOAD_BYTES,
            }
            .into(),
            may_recurse: declared.may_recurse(),
            init,
            environments: Arc::new(RwLock::with_max_readers(environments, INVOCATIONS_AT_ONCE)),
            meter,
            tasks: host.tasks.clone(),
        })
    }

    pub async fn invoke(&self, event: String) -> Result<String, Failure> {
        self.run(event, None).await
    }

    /// Invokes it for API Gateway, which waits no longer than `patience`.
    pub async fn invoke_within(&self, event: String, patience: Duration) -> Result<String, Failure> {
        let limits = *self.limits.lock();
        if limits.is_throttled {
            return Err(Failure::Throttled);
        }
        let patience = limits.integration_timeout.unwrap_or(patience).min(patience);
        tokio::time::timeout(patience, self.invoke(event)).await.map_err(|_| Failure::Abandoned(patience))?
    }

    /// Invokes it with messages of this lineage, which what it sends then carries on.
    pub async fn invoke_in_chain(&self, event: String, mut lineage: Lineage) -> Result<String, Failure> {
        if lineage.hop(&self.name) > MOST_HOPS && !self.may_recurse {
            return Err(Failure::Recursive);
        }
        self.run(event, Some(lineage)).await
    }

    /// As on Lambda, an invocation runs to its end even if the caller leaves, and a panic fails only itself.
    async fn run(&self, event: String, lineage: Option<Lineage>) -> Result<String, Failure> {
        if event.len() > MAX_PAYLOAD_BYTES {
            return Err(Failure::EventTooLarge(event.len()));
        }
        let environments = Arc::clone(&self.environments).read_owned().await;
        let (timeout, meter) = (self.limits.lock().timeout, self.meter.clone());
        self.meter.count_invocation();
        let invocation = async move {
            let work = meter.charge_cpu(environments.next().invoke(&event, SystemTime::now() + timeout));
            tokio::time::timeout(timeout, Lineage::scope(lineage, work)).await
        };
        let most = self.limits.lock().largest_answer;
        match self.tasks.spawn(invocation.instrument(tracing::warn_span!("function", name = self.name))).await
        {
            Ok(Some(Ok(Ok(answer)))) if answer.len() > most => {
                Err(Failure::AnswerTooLarge { bytes: answer.len(), most })
            }
            Ok(Some(Ok(answer))) => answer.map_err(Failure::Failed),
            Ok(Some(Err(_elapsed))) => Err(Failure::TimedOut(timeout)),
            Ok(None) => Err(Failure::Stopped),
            Err(error) if error.is_cancelled() => Err(Failure::Stopped),
            Err(panic) => Err(Failure::Failed(panic.into())),
        }
    }

    pub async fn finish_invocations(&self) {
        drop(self.environments.write().await);
    }

    /// A cold start: whatever its environments had cached is gone.
    pub async fn restart(&self) -> Result<()> {
        let count = self.environments.read().await.count();
        let fresh = Environments::start(count, || (self.init)(&self.environment));
        *self.environments.write().await = fresh.map_err(|error| anyhow!(error))?;
        Ok(())
    }

    pub async fn freeze(&self, count: usize) {
        self.environments.read().await.freeze(count);
    }
}
