//! A client that keeps up with its home over a socket, as the manual tells it to.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail};
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::DuplexStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::client::MOST_TRIES;
use crate::people::{Id, People, id_in};
use crate::world::{Account, Listing};

/// Longer than the gateway waits for a function.
const PATIENCE: Duration = Duration::from_secs(35);
/// How long the manual says to wait after a gap.
const PAGES_LAG: Duration = Duration::from_secs(2);
const QUIET: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Listener {
    socket: Option<WebSocketStream<DuplexStream>>,
    sync_token: Option<String>,
    has_gap: bool,
    pub seen: BTreeSet<Id>,
    /// What has been pushed and not yet checked.
    pub pushed: Vec<Id>,
    pub deleted: BTreeSet<Id>,
}

impl Listener {
    pub async fn hang_up(&mut self) {
        if let Some(mut socket) = self.socket.take() {
            socket.close(None).await.ok();
        }
    }

    /// Reads all that was sent before this call. After any trouble it subscribes anew, with its last token.
    pub async fn catch_up(&mut self, people: &People<'_>, owner: Account) -> Result<()> {
        for _ in 0..MOST_TRIES {
            if self.sync_token.is_none() {
                self.sync_token = self.page_from_the_top(people, owner).await?;
            }
            let is_listening = self.socket.is_some() || self.subscribe(people, owner).await?;
            if is_listening && self.ask(json!({"action": "ping"}), "pong").await {
                if std::mem::take(&mut self.has_gap) {
                    sleep(PAGES_LAG).await;
                    self.page_from_the_top(people, owner).await?;
                }
                return Ok(());
            }
            self.hang_up().await;
            sleep(Duration::from_millis(200)).await;
        }
        bail!("the socket of {owner} keeps failing")
    }

    async fn page_from_the_top(&mut self, people: &People<'_>, owner: Account) -> Result<Option<String>> {
        let pages = people.read(owner, Listing::Home, 100).await?;
        self.seen.extend(pages.items.iter().map(id_in));
        Ok(pages.first_meta["sync_token"].as_str().map(String::from))
    }

    async fn subscribe(&mut self, people: &People<'_>, owner: Account) -> Result<bool> {
        let client = &people.users[owner].client;
        let ticket = client.post("/2/stream/tickets", json!({})).await?;
        let opened =
            client_async(ticket["data"]["url"].as_str().unwrap(), client.stack.direct().connect()).await;
        self.socket = opened.ok().map(|(socket, _)| socket);
        let frame =
            json!({"action": "subscribe", "id": "home", "channel": "home", "sync_token": self.sync_token});
        Ok(self.ask(frame, "subscribed").await)
    }

    /// Reads on until all is quiet, since an earlier answer may have come twice. False after any trouble.
    async fn ask(&mut self, frame: Value, answer: &str) -> bool {
        let Some(socket) = &mut self.socket else { return false };
        // What a closed socket had been sent is still read.
        socket.send(frame.to_string().into()).await.ok();
        let mut is_answered = false;
        loop {
            let message = match timeout(if is_answered { QUIET } else { PATIENCE }, socket.next()).await {
                Ok(Some(Ok(message))) => message,
                Ok(_) => return false,
                Err(_) => return is_answered,
            };
            let event: Value = serde_json::from_slice(&message.into_data()).unwrap_or_default();
            match event["type"].as_str().unwrap_or_default() {
                "tweet" => {
                    self.seen.insert(id_in(&event["data"]));
                    self.pushed.push(id_in(&event["data"]));
                }
                "delete" => _ = self.deleted.insert(id_in(&event["data"])),
                "edit" => {}
                "gap" => self.has_gap = true,
                kind @ ("pong" | "subscribed") => is_answered |= kind == answer,
                _ => return false,
            }
            self.sync_token = event["sync_token"].as_str().map(String::from).or(self.sync_token.take());
        }
    }
}
