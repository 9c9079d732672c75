//! A connection's beginning and end.

use std::collections::BTreeMap;

use flockline_model::UserId;
use flockline_model::socket::{Connection, ConnectionId, Holder, Listener, Streaming, Subscription, Topic};
use flockline_store::sockets::connections::{self, TooMany};
use flockline_store::sockets::listeners;
use flockline_store::{Error, Result, Store, each, home, timelines};
use jiff::SignedDuration;

use crate::Push;
use crate::frame::Event;
use crate::outlet::Stop;

/// API Gateway calls a socket gone until its `$connect` has returned.
const HANDSHAKE: SignedDuration = SignedDuration::from_secs(5);

pub async fn open(push: &Push, id: &ConnectionId, holder: Holder) -> Result<Result<(), TooMany>> {
    let (store, account) = (&push.store, holder.account);
    let connection = Connection {
        id: id.clone(),
        holder,
        opened: store.now(),
        subscriptions: BTreeMap::new(),
        home: None,
        may_mute_words: false,
    };
    home::visit(store, account).await?;
    if connections::open(store, &connection).await?.is_ok() {
        return Ok(Ok(()));
    }
    // Sockets that died without a `$disconnect` must not lock their account out.
    let others = connections::of_account(store, account).await?;
    let probes = others.iter().map(|other| async move {
        match connections::get(store, other).await? {
            None => connections::forget(store, account, other).await,
            Some(it) if store.now() < it.opened + HANDSHAKE || push.outlet.is_open(other).await? => Ok(()),
            Some(it) => forget(store, &it).await,
        }
    });
    each(connections::MOST_PER_ACCOUNT, probes).await?;
    connections::open(store, &connection).await
}

/// Acts on how a socket's work ended. Only a failure of our own is an error.
pub async fn conclude(push: &Push, connection: &Connection, outcome: Result<(), Stop>) -> Result<()> {
    match outcome {
        Ok(()) => Ok(()),
        // Left open, it would go on costing with every frame and push.
        Err(Stop::Failed(Error::Stopped(overrun))) => {
            let farewell = Event::Error { id: None, detail: &overrun.to_string(), retry: None };
            // It is closed whether it hears this or not.
            push.outlet.send(&connection.id, &farewell).await.ok();
            close(push, &connection.id).await
        }
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Gone) => forget_id(&push.store, &connection.id).await,
        Err(Stop::Overdue) => close(push, &connection.id).await,
    }
}

/// A socket that is forgotten gets no more pushes, and its next frame closes it. So a gateway that will not hang up
/// is no reason to fail a job, which would repeat other sockets' pushes.
async fn close(push: &Push, id: &ConnectionId) -> Result<()> {
    match push.outlet.hang_up(id).await {
        Err(error) if error.is_transient() => tracing::warn!(%error, "a socket is forgotten, but left open"),
        outcome => outcome?,
    }
    forget_id(&push.store, id).await
}

pub async fn evict(push: &Push, account: UserId) -> Result<()> {
    for id in connections::of_account(&push.store, account).await? {
        close(push, &id).await?;
    }
    Ok(())
}

pub async fn forget_id(store: &Store, id: &ConnectionId) -> Result<()> {
    // A spent allowance must not keep a socket from being cleared away.
    match connections::get(&store.unmetered(), id).await? {
        Some(connection) => forget(store, &connection).await,
        None => Ok(()),
    }
}

/// The connection's own item goes last, since it says what else there is to remove.
pub async fn forget(store: &Store, connection: &Connection) -> Result<()> {
    let subscriptions = connection.subscriptions.values();
    each(
        connections::MOST_SUBSCRIPTIONS,
        subscriptions.map(|subscription| stop_listening(store, connection, subscription)),
    )
    .await?;
    connections::forget(store, connection.holder.account, &connection.id).await
}

pub fn listener(connection: &Connection, subscription: &str) -> Listener {
    Listener { connection: connection.id.clone(), subscription: Subscription::key(subscription) }
}

pub async fn stop_listening(
    store: &Store,
    connection: &Connection,
    subscription: &Subscription,
) -> Result<()> {
    let mut topics = subscription.topics.clone();
    if let Some(Streaming { timeline, stream, .. }) = connection.streaming(&subscription.id) {
        if timeline.is_subscriber() {
            timelines::set_socket(store, timeline, &connection.id, false).await?;
        }
        topics.extend(stream.feeds.into_iter().map(Topic::Feed));
    }
    listeners::remove(store, &topics, &listener(connection, &subscription.id)).await
}
