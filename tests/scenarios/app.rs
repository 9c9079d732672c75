//! A stack of one's own for each test.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;
use std::time::Duration;

use aws_sdk_dynamodb::types::AttributeValue;
use flockline::template::Template;
use flockline::{Call, Interceptor, Message, Options, Reply, Stack, Usage};
use futures::future::join_all;
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use tracing_subscriber::fmt::TestWriter;

use crate::client::{Client, User};
use crate::guard::{self, Guard};

pub type Item = HashMap<String, AttributeValue>;

/// A stack inside the test's process. It has all the methods of a [`Server`].
pub struct TestApp {
    pub stack: Stack,
    server: Server,
    _guard: Guard,
}

impl TestApp {
    pub async fn start() -> Self {
        Self::launch(Options::default()).await
    }

    /// Sets parameters of the template.
    pub async fn with(parameters: &[(&str, &str)]) -> Self {
        Self::launch(Options { parameters: owned(parameters), ..Options::default() }).await
    }

    /// Puts `intercept` between the functions and the services.
    pub async fn intercepting<Pending>(intercept: impl Fn(Call) -> Pending + Send + Sync + 'static) -> Self
    where
        Pending: Future<Output = Result<Reply, aws_sdk_dynamodb::error::ConnectorError>> + Send + 'static,
    {
        Self::launch(Options { interceptor: Some(Interceptor::new(intercept)), ..Options::default() }).await
    }

    /// The test fails if a function makes a call that its role in the template does not allow.
    pub async fn launch(mut options: Options) -> Self {
        let (guard, template) = (Guard::default(), Template::load(&options.parameters).unwrap());
        options.interceptor = Some(guard.before(options.interceptor, guard::roles(&template)));
        Self { _guard: guard, ..Self::unguarded(options).await }
    }

    /// For timing, which the guard would distort.
    pub async fn unguarded(options: Options) -> Self {
        // The functions' warnings then show beside a failed test.
        flockline::log_to(TestWriter::new());
        let stack = Stack::start(options).await.unwrap();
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

/// Any running `flockline serve`. As a [`Client`], it has no token.
pub struct Server(Client);

impl Server {
    pub fn at(url: &str) -> Self {
        Self(Client::new(url))
    }

    /// Each name is both the subject and the username.
    pub async fn accounts<const N: usize>(&self, names: [&str; N]) -> [User; N] {
        join_all(names.map(|name| self.account(name))).await.try_into().ok().unwrap()
    }

    pub async fn account(&self, name: &str) -> User {
        User::sign_up(self.sign_in(json!({"subject": name})).await, name).await
    }

    /// Accounts whose names do not matter.
    pub async fn crowd(&self, size: usize) -> Vec<User> {
        let fan = async |number| self.account(&format!("fan{number}")).await;
        stream::iter(0..size).map(fan).buffered(8).collect().await
    }

    /// A client with a token for `{subject, moderator?, service?}`. It creates no account.
    pub async fn sign_in(&self, identity: Value) -> Client {
        self.with_header("authorization", &format!("Bearer {}", self.token(identity).await))
    }

    pub async fn token(&self, identity: Value) -> String {
        let answer = self.post_json("/local/token", identity).await.success();
        answer["access_token"].as_str().unwrap().to_owned()
    }

    /// Waits until all accepted work is done, and fails if any of it ended as a dead letter.
    pub async fn settle(&self) {
        assert_eq!(self.settle_and_count_dead_letters().await, 0, "there are dead letters");
    }

    pub async fn settle_and_count_dead_letters(&self) -> u64 {
        self.post_json("/local/settle", json!({})).await.success()["dead_letters"].as_u64().unwrap()
    }

    pub async fn pause(&self) {
        self.post_json("/local/consumers", json!({"paused": true})).await.success();
    }

    pub async fn resume(&self) {
        self.post_json("/local/consumers", json!({"paused": false})).await.success();
    }

    pub async fn advance_clock(&self, by: Duration) {
        self.post_json("/local/clock", json!({"advance_seconds": by.as_secs()})).await.success();
    }

    /// One function's totals. Subtract two readings for the cost of what happened between them.
    pub async fn usage(&self, function: &str) -> Usage {
        Usage::deserialize(&self.get("/local/usage").await.success()["functions"][function]).unwrap()
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}
