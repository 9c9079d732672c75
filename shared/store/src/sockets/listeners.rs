//! Who listens to a topic. Writers ask here before they queue a push, so that an absent reader costs none.

use std::collections::HashMap;
use std::ops::Range;

use flockline_model::socket::{ConnectionId, Listener, Topic};
use flockline_model::{Source, token};
use itertools::Itertools;
use serde::Deserialize;

use super::{expiry, latest_return};
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, from_item, number, text};
use crate::{Result, Store, crowd, each, map};

const CALLS_AT_ONCE: usize = 16;
/// Each is listed by an invocation of its own.
const FEED_PARTS: u8 = 8;

/// Kinds of subscription whose total absence lets a writer skip looking for them.
#[derive(Clone, Copy)]
pub enum Presence {
    /// It lasts for as long as a socket may come back, since deletions are logged for it meanwhile.
    Homes,
    Searches,
}

#[derive(Deserialize)]
struct Load {
    listeners: u64,
    ttl: i64,
}

fn partition(topic: &Topic) -> String {
    match topic {
        Topic::Feed(source) => format!("feed#{source}"),
        Topic::Inbox(account) => format!("inbox#{account}"),
        Topic::Firehose => "firehose".into(),
        Topic::Term(digest) => format!("term#{digest}"),
    }
}

fn shard_of(list: &str, shard: u64) -> String {
    format!("{list}#{shard}")
}

/// Where there are crowds, a feed's listeners are spread over shards.
fn key(store: &Store, topic: &Topic, Listener { connection, subscription }: &Listener) -> Key {
    let list = match (topic, store.settings.crowd_threshold) {
        (Topic::Feed(_), Some(_)) => {
            shard_of(&partition(topic), token::hash(&connection.0) % u64::from(crowd::SHARDS))
        }
        _ => partition(topic),
    };
    Table::Sockets.key(list, format!("{subscription}#{}", connection.0))
}

fn load_key(name: &str) -> Key {
    Table::Sockets.key(format!("load#{name}"), "load")
}

impl Presence {
    fn key(self) -> Key {
        load_key(match self {
            Self::Homes => "homes",
            Self::Searches => "searches",
        })
    }

    pub async fn join(self, store: &Store) -> Result<()> {
        let until = match self {
            Self::Homes => latest_return(store),
            Self::Searches => expiry(store),
        };
        // Every subscription would write this one item, so it is given an hour to spare and mostly just read.
        if store.get::<Load>(&self.key(), Strong).await?.is_none_or(|load| load.ttl < until) {
            raise_load(store, self.key(), until + 3600).await?;
        }
        Ok(())
    }

    pub async fn is_present(self, store: &Store) -> Result<bool> {
        Ok(store
            .get::<Load>(&self.key(), Strong)
            .await?
            .is_some_and(|load| load.ttl > store.now().as_second()))
    }
}

async fn raise_load(store: &Store, key: Key, until: i64) -> Result<()> {
    let raise = Write::update(key, "ADD #listeners :one SET #ttl = :until");
    raise.bind(":one", number(1)).bind(":until", number(until)).apply(store).await.map(drop)
}

pub async fn add(store: &Store, topics: &[Topic], listener: &Listener) -> Result<()> {
    let row = Item::from([("ttl".into(), number(expiry(store)))]);
    store
        .put_all(
            Table::Sockets,
            topics.iter().unique().map(|topic| (key(store, topic, listener), row.clone())).collect(),
        )
        .await?;
    let searched = topics.iter().filter(|topic| matches!(topic, Topic::Term(_) | Topic::Firehose));
    each(CALLS_AT_ONCE, searched.map(|topic| raise_load(store, load_key(&partition(topic)), expiry(store))))
        .await
}

pub async fn remove(store: &Store, topics: &[Topic], listener: &Listener) -> Result<()> {
    store.delete_all(Table::Sockets, topics.iter().map(|topic| key(store, topic, listener)).collect()).await
}

/// Read strongly, so that a subscription which has been confirmed misses nothing.
pub async fn of(store: &Store, topic: &Topic) -> Result<Vec<Listener>> {
    listed_under(store, partition(topic)).await
}

/// The parts in which a feed has listeners besides those that [`of`] gives.
pub fn parts_of_feeds(store: &Store) -> Range<u8> {
    0..store.settings.crowd_threshold.map_or(0, |_| FEED_PARTS)
}

pub async fn of_feed(store: &Store, source: Source, part: u8) -> Result<Vec<Listener>> {
    let shards = (part..crowd::SHARDS).step_by(FEED_PARTS.into());
    let lists = shards.map(|shard| shard_of(&partition(&Topic::Feed(source)), shard.into()));
    Ok(map(CALLS_AT_ONCE, lists.map(|list| listed_under(store, list))).await?.concat())
}

async fn listed_under(store: &Store, list: String) -> Result<Vec<Listener>> {
    let mut listeners = Vec::new();
    for row in Query::partition(Table::Sockets, list, Strong).all(store).await? {
        let expires = row.get("ttl").and_then(|ttl| ttl.as_n().ok()?.parse::<i64>().ok());
        if let Some((subscription, connection)) = text(&row, "sk")?.split_once('#')
            && expires > Some(store.now().as_second())
        {
            listeners.push(Listener {
                connection: ConnectionId(connection.into()),
                subscription: subscription.into(),
            });
        }
    }
    Ok(listeners)
}

/// For those of these terms, or the firehose, that anyone has lately listened to: about how many.
pub async fn loads(store: &Store, topics: &[Topic]) -> Result<HashMap<Topic, u64>> {
    let key = |topic| load_key(&partition(topic));
    let mut items = store.get_all(topics.iter().map(key).collect(), Strong).await?;
    let mut loads = HashMap::new();
    for topic in topics {
        let load: Option<Load> = items.remove(&key(topic)).map(from_item).transpose()?;
        loads.extend(
            load.filter(|load| load.ttl > store.now().as_second())
                .map(|load| (topic.clone(), load.listeners)),
        );
    }
    Ok(loads)
}

/// Who listens to each of these terms or the firehose, if anyone lately has.
pub async fn of_each(store: &Store, topics: &[Topic]) -> Result<HashMap<Topic, Vec<Listener>>> {
    let heard = loads(store, topics).await?.into_keys();
    let lists = heard.map(|topic| async { Ok((of(store, &topic).await?, topic)) });
    Ok(map(CALLS_AT_ONCE, lists).await?.into_iter().map(|(listeners, topic)| (topic, listeners)).collect())
}

/// The same as one list, with each listener once.
pub async fn of_any(store: &Store, topics: &[Topic]) -> Result<Vec<Listener>> {
    Ok(of_each(store, topics).await?.into_values().flatten().unique().collect())
}
