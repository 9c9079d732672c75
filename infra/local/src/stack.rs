//! Puts the parts together.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use aws_types::SdkConfig;
use flockline_lambda::Environment;
use flockline_model::Clock;
use flockline_ops::Endpoints;
use flockline_store::Store;
use flockline_template::Template;

use crate::aws::{Aws, Interceptor, KeyLedger, Message, Queues, Usage, create_tables};
use crate::data::Data;
use crate::demo::Demo;
use crate::emulators::Emulators;
use crate::emulators::messaging::{EventBus, Messaging};
use crate::emulators::s3::EmbeddedS3;
use crate::gateway::sockets::Sockets;
use crate::gateway::{self, Controls, Direct, Info, Tokens};
use crate::lambda::{Host, Lambda, MovableClock};
use crate::net;
use crate::tasks::Tasks;

/// How long [`Stack::stop`] lets invocations run on. What it cuts short is done again after a restart.
const STOP_PATIENCE: Duration = Duration::from_secs(3);

/// By default: a free port on loopback, the embedded emulators, and nothing on disk.
#[derive(Clone)]
pub struct Options {
    pub address: SocketAddr,
    pub data: Option<PathBuf>,
    /// Values for the template's parameters.
    pub parameters: BTreeMap<String, String>,
    /// Another emulator of DynamoDB and SQS, to use instead of the embedded ones.
    pub aws_endpoint: Option<String>,
    pub emulator_host: IpAddr,
    pub interceptor: Option<Interceptor>,
    /// Has a transaction that is sent again succeed again, as on AWS. It is slow, and only lost answers need it.
    pub keeps_request_tokens: bool,
    /// Of each function.
    pub environments: NonZeroUsize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 0).into(),
            data: None,
            parameters: BTreeMap::new(),
            aws_endpoint: None,
            emulator_host: Ipv4Addr::LOCALHOST.into(),
            interceptor: None,
            keeps_request_tokens: false,
            environments: NonZeroUsize::MIN,
        }
    }
}

/// What a test may change, and an operator cannot.
pub struct Overrides {
    /// In place of the real time.
    pub clock: Clock,
    /// For every function, beside the template's.
    pub variables: BTreeMap<String, String>,
    /// Whether `/local/usage/keys` is kept, which takes reading every call.
    pub counts_keys: bool,
}

impl Default for Overrides {
    fn default() -> Self {
        Self { clock: Clock::system(), variables: BTreeMap::new(), counts_keys: true }
    }
}

/// A running local stack. Dropping it stops everything at once, much as a crash would.
pub struct Stack {
    url: String,
    aws: Aws,
    lambda: Arc<Lambda>,
    demo: Arc<Demo>,
    direct: Direct,
    direct_aws: Aws,
    keys: KeyLedger,
    // These are dropped in this order: work ends, then the emulators, and only then is the folder free.
    tasks: OwnedTasks,
    _emulators: Option<Emulators>,
    _bucket: Option<EmbeddedS3>,
    _folder_lock: Option<File>,
}

struct OwnedTasks(Tasks);

impl Drop for OwnedTasks {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Stack {
    pub async fn start(options: Options) -> Result<Self> {
        Self::start_with(options, Overrides::default()).await
    }

    /// With the embedded emulators it waits for no socket or thread, so the runtime's time may be paused.
    pub async fn start_with(options: Options, overrides: Overrides) -> Result<Self> {
        // A bad parameter should leave no folder behind. The template proper has to wait for the address.
        Template::load(&options.parameters)?;
        let data = Data::open(options.data.as_deref())?;
        let folder_lock = data.lock()?;
        let listener = net::listen(options.address)?;
        let address = listener.local_addr()?;
        let parameters = local_parameters(options.parameters, address);
        let mut template = Template::load(&parameters)?;
        let sockets = Sockets::bind(address, options.emulator_host, &mut template)?;
        let own_url = format!("http://{}", net::reachable(address));
        let bucket = EmbeddedS3::open(&data, &own_url, &mut template)?;
        overrides.variables.iter().for_each(|(name, value)| template.add_variable(name, value));

        let messaging = Messaging::start(options.emulator_host)?;
        let (endpoints, emulators) = match options.aws_endpoint {
            Some(url) => (Endpoints { dynamodb: url.clone(), sqs: url, messaging: messaging.url() }, None),
            None => {
                let emulators = Emulators::start(options.emulator_host, &data, &template)?;
                (emulators.endpoints(messaging.url()), Some(emulators))
            }
        };
        let aws = Aws::new(endpoints);
        let shortcuts =
            emulators.iter().flat_map(|it| it.shortcuts.clone()).chain([sockets.shortcut.clone()]);
        let direct = aws.with_shortcuts(shortcuts.collect());
        let queues = provision(&direct, &template).await?;
        messaging.connect(EventBus::new(&template, &direct.config(), Arc::clone(&queues))?);
        if let Some(emulators) = &emulators {
            emulators.restore_messages().await?;
        }

        let tasks = OwnedTasks(Tasks::default());
        let clock = MovableClock::open(overrides.clock, &data)?;
        let interceptor = match emulators {
            Some(_) if !options.keeps_request_tokens => {
                Some(Interceptor::dropping_request_tokens(options.interceptor))
            }
            _ => options.interceptor,
        };
        let keys = KeyLedger::open(&template.tables, &tasks.0);
        let host = Host {
            aws: &direct,
            queues: &queues,
            clock: clock.reader(),
            interceptor,
            tasks: &tasks.0,
            keys: overrides.counts_keys.then(|| keys.clone()),
            environments: options.environments,
        };
        let lambda = Arc::new(Lambda::start(&template, &host).await?);

        let tokens = Arc::new(Tokens::open(&data)?);
        let origin_secret = parameters.get(ORIGIN_SECRET).cloned().unwrap_or_default();
        let api = gateway::api::router(&template, &lambda, Arc::clone(&tokens), address, origin_secret)?;
        let info = Info::new(&aws.endpoints, sockets.management_url.clone(), &template);
        let (sockets, switchboard) = sockets.start(&template.socket_api, &lambda, &tasks.0)?;
        let audience = switchboard.clone();
        let has_audience = move || audience.count() > 0;
        let demo =
            Demo::new(own_url.parse()?, unmetered_store(&aws, &lambda)?, has_audience, tasks.0.clone())?;
        let controls = Controls {
            lambda: Arc::clone(&lambda),
            tokens,
            clock,
            info,
            messaging,
            switchboard,
            demo: Arc::clone(&demo),
            keys: keys.clone(),
        };
        let router = gateway::router(api, sockets, controls)
            .merge(bucket.as_ref().map(EmbeddedS3::router).unwrap_or_default());
        tasks.0.spawn(gateway::serve(listener, router.clone(), tasks.0.stopping()));
        let (direct_aws, direct) = (direct, Direct::to(router, &tasks.0));

        let url = format!("http://{address}");
        Ok(Self {
            url,
            aws,
            lambda,
            demo,
            direct,
            direct_aws,
            keys,
            tasks,
            _emulators: emulators,
            _bucket: bucket,
            _folder_lock: folder_lock,
        })
    }

    /// Such as `http://127.0.0.1:8080`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Adds a made-up community, which goes on posting for a while.
    pub async fn start_demo(&self) -> Result<()> {
        self.demo.start().await
    }

    /// For clients of the stack's tables and queues. Their calls are neither metered nor intercepted.
    pub fn aws(&self) -> SdkConfig {
        self.aws.config()
    }

    /// As [`aws`](Self::aws), through no socket. It serves the calls that the functions make, and few others.
    pub fn direct_aws(&self) -> SdkConfig {
        self.direct_aws.config()
    }

    /// What [`url`](Self::url) serves, through no socket.
    pub fn direct(&self) -> &Direct {
        &self.direct
    }

    /// Removes a queue's messages and hands them over. Pause the consumers first, or they will get there first.
    pub async fn take(&self, queue: &str) -> Result<Vec<Message>> {
        let queue = &self.lambda.poller(queue)?.queue;
        let messages = queue.receive(usize::MAX).await?;
        queue.delete(&messages).await?;
        Ok(messages)
    }

    /// Invokes a queue's consumer with one batch, and gives back the messages that it failed.
    pub async fn deliver(&self, queue: &str, batch: &[Message]) -> Result<Vec<Message>> {
        Ok(self.lambda.poller(queue)?.deliver(batch).await)
    }

    /// Invokes the scheduled functions now.
    pub async fn fire_schedules(&self) -> Result<()> {
        self.lambda.fire_schedules().await
    }

    /// What each function has used since the start, by its folder's name.
    pub fn usage(&self) -> BTreeMap<String, Usage> {
        self.lambda.usage()
    }

    /// That of a function such as `FanoutFunction`. Calls made with it are metered and intercepted as its own.
    pub fn environment(&self, function: &str) -> Result<&Environment> {
        Ok(&self.lambda.function(function)?.environment)
    }

    /// Empties that function's caches, as a cold start would.
    pub async fn restart(&self, function: &str) -> Result<()> {
        self.lambda.function(function)?.restart().await
    }

    /// Keeps so many of a function's environments, or of every one's, from being invoked, as Lambda does with those
    /// that it can spare.
    pub async fn freeze(&self, only: Option<&str>, count: usize) {
        for (_, function) in self.lambda.functions().filter(|(id, _)| only.is_none_or(|only| only == *id)) {
            function.freeze(count).await;
        }
    }

    /// As `/local/usage/keys`, with every key.
    pub async fn keys(&self) -> Vec<serde_json::Value> {
        self.keys.busiest(usize::MAX).await.iter().map(|usage| serde_json::json!(usage)).collect()
    }

    pub fn change_limits(&self, function: &str, change: impl FnOnce(&mut crate::Limits)) -> Result<()> {
        change(&mut self.lambda.function(function)?.limits.lock());
        Ok(())
    }

    /// Runs `work`, and adds its CPU time to that function's usage.
    pub async fn charge_cpu<T>(&self, function: &str, work: impl Future<Output = T>) -> Result<T> {
        Ok(self.lambda.function(function)?.meter.charge_cpu(work).await)
    }

    /// Takes no more work, and gives the work under way a moment to end.
    pub async fn stop(self) {
        self.tasks.0.stop(STOP_PATIENCE).await;
    }
}

const ORIGIN_SECRET: &str = "OriginSecret";

/// Locally, limits only get in the way, uploads cost nothing, and the gateway plays CloudFront, for which it needs a secret.
fn local_parameters(
    mut parameters: BTreeMap<String, String>,
    address: SocketAddr,
) -> BTreeMap<String, String> {
    parameters.entry("PublicUrl".to_owned()).or_insert_with(|| format!("http://{}", net::reachable(address)));
    parameters.entry("RateLimits".to_owned()).or_insert_with(|| "off".to_owned());
    parameters.entry("Uploads".to_owned()).or_insert_with(|| "on".to_owned());
    parameters.entry("CloudFront".to_owned()).or_insert_with(|| "own".to_owned());
    parameters.entry(ORIGIN_SECRET.to_owned()).or_insert_with(|| format!("{:032x}", rand::random::<u128>()));
    parameters
}

fn unmetered_store(aws: &Aws, lambda: &Lambda) -> Result<Store> {
    let environment = lambda.function("PostFunction")?.environment.clone();
    Ok(Environment { aws: aws.config(), ..environment }.store()?)
}

async fn provision(aws: &Aws, template: &Template) -> Result<Arc<Queues>> {
    let Endpoints { dynamodb, sqs, .. } = &aws.endpoints;
    create_tables(&aws.config(), &template.tables)
        .await
        .with_context(|| format!("DynamoDB at {dynamodb}"))?;
    let queues =
        Queues::create(&aws.config(), &template.queues).await.with_context(|| format!("SQS at {sqs}"))?;
    Ok(Arc::new(queues))
}
