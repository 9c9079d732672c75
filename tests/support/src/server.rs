//! A running stack as its `/local/` routes show it.

use std::ops::Deref;
use std::time::Duration;

use flockline_local::Usage;
use futures::future::join_all;
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Client;
use crate::user::User;

/// Any running `flockline serve`. As a [`Client`], it has no token.
pub struct Server {
    client: Client,
    keeps_caches: bool,
}

impl Server {
    pub fn at(url: &str) -> Self {
        Self { client: Client::new(url), keeps_caches: false }
    }

    /// Settling then leaves the functions' memory as it is.
    pub fn keep_caches(&mut self) {
        self.keeps_caches = true;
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

    pub async fn service(&self) -> Client {
        self.sign_in(json!({"subject": "backend", "service": true})).await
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
        let request = json!({"keep_caches": self.keeps_caches});
        self.post_json("/local/settle", request).await.success()["dead_letters"].as_u64().unwrap()
    }

    /// Settles, and empties every function's memory.
    pub async fn settle_cold(&self) {
        self.post_json("/local/settle", json!({})).await.success();
    }

    /// The busiest partition keys since the last call.
    pub async fn take_busiest_keys(&self) -> Vec<Value> {
        let keys = Vec::deserialize(&self.get("/local/usage/keys").await.success()["keys"]).unwrap();
        self.delete("/local/usage/keys").await.success();
        keys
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
        &self.client
    }
}
