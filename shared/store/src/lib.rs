//! Flockline's DynamoDB tables, SQS queues and S3 bucket. Each module alone knows its items' keys and attributes.

pub mod accounts;
pub mod allowances;
pub mod archive;
pub mod authored;
pub mod bookmarks;
pub mod bucket;
mod cache;
mod call;
pub mod celebrities;
pub mod claims;
pub mod clicks;
pub mod communities;
mod concurrency;
mod crowd;
mod dynamo;
pub mod edits;
pub mod erasure;
mod error;
mod events;
pub mod facts;
pub mod followers;
pub mod graph;
pub mod hashtags;
pub mod home;
pub mod impressions;
pub mod index;
pub mod likes;
pub mod limits;
mod lists;
pub mod marks;
mod memory;
mod meter;
pub mod moderation;
pub mod mutes;
pub mod notifications;
pub mod outbox;
pub mod people;
mod personal;
pub mod popular;
pub mod queues;
pub mod rankings;
mod released;
pub mod requests;
pub mod retweets;
mod roll;
pub mod sample;
pub mod sockets;
pub mod sources;
pub mod subscriptions;
pub mod tally;
pub mod threads;
pub mod timelines;
pub mod timers;
pub mod trends;
pub mod tweets;
pub mod uploads;
pub mod user_lists;
pub mod viewer_state;
pub mod votes;

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use aws_sdk_dynamodb::config::StalledStreamProtectionConfig;
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::timeout::TimeoutConfig;
use aws_types::SdkConfig;
pub use concurrency::{each, map};
pub use dynamo::Consistency;
pub use error::{Error, Pending, Result};
use flockline_model::{Clock, InvalidSetting, Settings, Variables};
use jiff::Timestamp;
pub use lists::Lists;
pub use memory::Recall;
pub use meter::{Meter, Overrun};

/// The clients, names and caches of one function instance. Cloning is cheap.
#[derive(Clone)]
pub struct Store {
    resources: Arc<Resources>,
    meter: Option<Arc<dyn Meter>>,
    /// Writes that join whatever is committed through the [`outbox`].
    riders: Option<Arc<[dynamo::Write]>>,
}

pub struct Resources {
    pub settings: Settings,
    /// `None` where uploads are off.
    pub bucket: Option<bucket::Bucket>,
    clock: Clock,
    dynamo: aws_sdk_dynamodb::Client,
    sqs: aws_sdk_sqs::Client,
    tables: HashMap<dynamo::Table, String>,
    queues: HashMap<flockline_model::Queue, String>,
    allowances: allowances::Caches,
    timelines: timelines::Caches,
    index: index::Caches,
    popular: popular::Caches,
    rankings: rankings::Caches,
    trends: trends::Caches,
    memory: memory::Memory,
    crowds: crowd::Caches,
    muted_words: mutes::words::Caches,
}

impl Store {
    pub fn new(aws: &SdkConfig, variables: Variables, clock: Clock) -> Result<Self, InvalidSetting> {
        // The SDK's defaults would wait longer than a function lives.
        let timeouts = TimeoutConfig::builder()
            .operation_attempt_timeout(Duration::from_secs(3))
            .operation_timeout(Duration::from_secs(8));
        let retries =
            RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(25));
        // They also end a call that stalls, so its bytes need no watching.
        let aws = aws.to_builder().timeout_config(timeouts.build()).retry_config(retries);
        let aws = aws.stalled_stream_protection(StalledStreamProtectionConfig::disabled()).build();

        let mut dynamo = aws_sdk_dynamodb::config::Builder::from(&aws);
        if let Some(url) = variables.optional("ENDPOINT_OVERRIDE_DYNAMODB") {
            dynamo = dynamo.endpoint_url(url);
        }
        let mut sqs = aws_sdk_sqs::config::Builder::from(&aws);
        if let Some(url) = variables.optional("ENDPOINT_OVERRIDE_SQS") {
            sqs = sqs.endpoint_url(url);
        }
        let settings = Settings::read(variables)?;
        let resources = Resources {
            dynamo: aws_sdk_dynamodb::Client::from_conf(dynamo.build()),
            sqs: aws_sdk_sqs::Client::from_conf(sqs.build()),
            bucket: bucket::Bucket::new(&aws, variables),
            tables: dynamo::Table::names(variables)?,
            queues: queues::urls(variables)?,
            allowances: allowances::Caches::default(),
            timelines: timelines::Caches::new(&settings, &clock),
            index: index::Caches::new(&settings, &clock),
            popular: popular::Caches::new(&clock),
            rankings: rankings::Caches::new(&settings, &clock),
            trends: trends::Caches::new(&settings, &clock),
            memory: memory::Memory::new(&settings),
            crowds: crowd::Caches::new(&clock),
            muted_words: mutes::words::Caches::default(),
            settings,
            clock,
        };
        Ok(Self { resources: Arc::new(resources), meter: None, riders: None })
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }
}

impl Deref for Store {
    type Target = Resources;

    fn deref(&self) -> &Resources {
        &self.resources
    }
}
