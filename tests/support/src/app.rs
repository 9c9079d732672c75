//! A stack of one's own for each test.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use aws_sdk_dynamodb::types::{AttributeValue, PutRequest, WriteRequest};
use flockline_local::{Call, Interceptor, Message, Options, Overrides, Reply, Stack};
use flockline_template::Template;
use tempfile::TempDir;
use tracing_subscriber::fmt::TestWriter;

use crate::guard::{self, Guard};
use crate::server::Server;

pub type Item = HashMap<String, AttributeValue>;

/// A stack inside the test's process. It has all the methods of a [`Server`].
pub struct TestApp {
    pub stack: Stack,
    server: Server,
    _guard: Guard,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// Sets parameters of the template. Each function has several environments, which stay warm.
    ///
    /// With celebrities it is [cold](Self::cold), or each test would have to wait out their feeds' second.
    /// So it is for the first release's scenarios, which were written for that.
    pub async fn with(parameters: &[(&str, &str)]) -> Self {
        let has_celebrities = parameters.iter().any(|(name, _)| *name == "CelebrityThreshold");
        if has_celebrities || std::env::var_os("COLD_SCENARIOS").is_some() {
            return Self::cold(parameters).await;
        }
        Self::warm(3, Options { parameters: owned(parameters), ..Options::default() }).await
    }

    /// Each function has one environment, which settling starts anew.
    pub async fn cold(parameters: &[(&str, &str)]) -> Self {
        Self::launch(Options { parameters: owned(parameters), ..Options::default() }).await
    }

    pub async fn warm(environments: usize, options: Options) -> Self {
        let mut app =
            Self::launch(Options { environments: environments.try_into().unwrap(), ..options }).await;
        app.keep_caches();
        app
    }

    pub fn keep_caches(&mut self) {
        self.server.keep_caches();
    }

    /// Puts `intercept` between the functions and the services.
    pub async fn intercepting<Pending>(intercept: impl Fn(Call) -> Pending + Send + Sync + 'static) -> Self
    where
        Pending: Future<Output = Result<Reply, aws_sdk_dynamodb::error::ConnectorError>> + Send + 'static,
    {
        Self::launch(Options { interceptor: Some(Interceptor::new(intercept)), ..Options::default() }).await
    }

    /// The test fails if a function makes a call that its role in the template does not allow.
    pub async fn launch(options: Options) -> Self {
        Self::launch_with(options, Overrides::default()).await
    }

    pub async fn launch_with(mut options: Options, overrides: Overrides) -> Self {
        let parameters = owned(&[("Uploads", "on")]).into_iter().chain(options.parameters.clone()).collect();
        let (guard, template) = (Guard::default(), Template::load(&parameters).unwrap());
        options.interceptor = Some(guard.before(options.interceptor, guard::roles(&template)));
        Self { _guard: guard, ..Self::unguarded_with(options, overrides).await }
    }

    /// For timing, which the guard would distort.
    pub async fn unguarded(options: Options) -> Self {
        Self::unguarded_with(options, Overrides::default()).await
    }

    async fn unguarded_with(options: Options, overrides: Overrides) -> Self {
        // The functions' warnings then show beside a failed test.
        flockline_local::log_to(TestWriter::new());
        let stack = Stack::start_with(options, overrides).await.unwrap();
        Self { server: Server::at(stack.url()), stack, _guard: Guard::default() }
    }

    /// Takes what is waiting in a queue, such as `FanoutQueue`. Pause before the messages are sent.
    pub async fn hold(&self, queue: &str) -> Vec<Message> {
        self.stack.take(queue).await.unwrap()
    }

    /// Hands held messages to their consumer as one batch, which must succeed.
    pub async fn deliver(&self, queue: &str, batch: &[Message]) {
        assert_eq!(self.stack.deliver(queue, batch).await.unwrap(), [], "the consumer failed these");
    }

    /// Runs `action` and lets all its work be done, except what it sent to `queue`, which is given back.
    pub async fn holding<T>(&self, queue: &str, action: impl Future<Output = T>) -> (T, Vec<Message>) {
        self.pause().await;
        let held = (action.await, self.hold(queue).await);
        self.resume().await;
        self.settle().await;
        held
    }

    /// Consumes what is waiting in one queue, while the consumers are paused.
    pub async fn work_off(&self, queue: &str) {
        for batch in self.hold(queue).await.chunks(100) {
            self.deliver(queue, batch).await;
        }
    }

    pub fn dynamodb(&self) -> aws_sdk_dynamodb::Client {
        aws_sdk_dynamodb::Client::new(&self.stack.aws())
    }

    /// Writes rows behind the functions' backs.
    pub async fn put_items(&self, table: &str, items: impl IntoIterator<Item = Item>) {
        let put = |item| PutRequest::builder().set_item(Some(item)).build().unwrap();
        let puts = Vec::from_iter(
            items.into_iter().map(|item| WriteRequest::builder().put_request(put(item)).build()),
        );
        for batch in puts.chunks(25) {
            self.dynamodb().batch_write_item().request_items(table, batch.to_vec()).send().await.unwrap();
        }
    }

    /// Takes these attributes out of every item that has any, as if an earlier release had written it.
    pub async fn strip(&self, table: &str, attributes: &[&str]) {
        let mut items = self.items(table).await;
        items.retain_mut(|item| attributes.iter().filter_map(|name| item.remove(*name)).count() > 0);
        self.put_items(table, items).await;
    }

    /// Everything in a table, such as `IndexTable`.
    pub async fn items(&self, table: &str) -> Vec<Item> {
        self.dynamodb().scan().table_name(table).into_paginator().items().send().try_collect().await.unwrap()
    }
}

impl Deref for TestApp {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

pub fn owned(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

pub fn in_folder(folder: &TempDir) -> Options {
    Options { data: Some(folder.path().to_owned()), ..Options::default() }
}

pub fn template(parameters: &[(&str, &str)]) -> Template {
    Template::load(&owned(parameters)).unwrap()
}
