//! A stand-in for the few calls that `notify` makes to SNS and SES. It sends nothing, and remembers what it
//! was given.

mod ses;
mod sns;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::routing::post;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Server;
use crate::net;

const KEPT_PER_CHANNEL: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Email,
    Sms,
    Push,
    Events,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Throttle,
    Reject,
    /// The message is taken, and the caller is told of an internal error.
    Error,
}

/// It stops when this is dropped.
pub struct Messaging {
    server: Server,
    world: Shared,
}

type Shared = Arc<Mutex<World>>;

#[derive(Default)]
struct World {
    sent: BTreeMap<Channel, VecDeque<Value>>,
    faults: BTreeMap<Channel, Option<Fault>>,
    disabled_tokens: HashSet<String>,
}

impl Messaging {
    pub fn start(host: IpAddr) -> Result<Self> {
        let world = Shared::default();
        let router = Router::new()
            .route("/", post(sns::handle))
            .route("/v2/email/outbound-emails", post(ses::send_email))
            .with_state(Arc::clone(&world));
        let serve = |listener| async { Ok(axum::serve(listener, router).await?) };
        Ok(Self { server: Server::spawn("messaging", net::listen(SocketAddr::new(host, 0))?, serve)?, world })
    }

    pub fn url(&self) -> String {
        self.server.url.clone()
    }

    /// By channel, oldest first.
    pub fn sent(&self) -> Value {
        let world = self.world.lock();
        let channels = [Channel::Email, Channel::Sms, Channel::Push, Channel::Events];
        json!(BTreeMap::from(channels.map(|it| (it, world.sent.get(&it).cloned().unwrap_or_default()))))
    }

    pub fn set_fault(&self, channel: Channel, fault: Option<Fault>) {
        self.world.lock().faults.insert(channel, fault);
    }

    /// As SNS does when a platform reports that the app is gone.
    pub fn disable_device(&self, token: String) {
        self.world.lock().disabled_tokens.insert(token);
    }
}

impl World {
    fn send(&mut self, channel: Channel, message: Value) -> Result<(), Fault> {
        let fault = self.faults.get(&channel).copied().flatten();
        if matches!(fault, None | Some(Fault::Error)) {
            let sent = self.sent.entry(channel).or_default();
            if sent.len() == KEPT_PER_CHANNEL {
                sent.pop_front();
            }
            sent.push_back(message);
        }
        fault.map_or(Ok(()), Err)
    }
}
