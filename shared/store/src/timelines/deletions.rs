//! Each timeline's [`DeletionLog`]. A home has one only if its reader has lately subscribed to it, so that a deletion
//! costs no write for anyone else.

use std::collections::HashMap;

use aws_sdk_dynamodb::types::AttributeValue;
use flockline_model::TweetId;
use flockline_model::timeline::{Deletion, DeletionLog, TimelineId};
use itertools::Itertools;
use jiff::Timestamp;
use serde::Deserialize;
use serde_bytes::ByteBuf;

use super::items::partition;
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Table, Write, from_item, number};
use crate::sockets::latest_return;
use crate::{Result, Store};

#[derive(Deserialize)]
struct LogItem {
    #[serde(default)]
    deleted: Vec<ByteBuf>,
    lost: Option<i64>,
    ttl: i64,
}

impl LogItem {
    fn into_log(self) -> Result<DeletionLog> {
        let deletions = self.deleted.iter().map(|packed| Deletion::unpack(packed));
        Ok(DeletionLog {
            deletions: deletions.process_results(|all| all.sorted().collect())?,
            lost: self.lost.map(Timestamp::from_second).transpose()?,
        })
    }
}

fn key(id: TimelineId) -> Key {
    Table::Timelines.key(partition(id), "deletions")
}

fn packed_set(deletions: &[Deletion]) -> AttributeValue {
    AttributeValue::Bs(deletions.iter().map(|deletion| deletion.pack().into()).collect())
}

/// Has a home or a list keep a log for as long as its reader may come back.
pub async fn keep(store: &Store, subscriber: impl Into<TimelineId>) -> Result<()> {
    let extend = Write::update(key(subscriber.into()), "SET #ttl = :expiry");
    extend.bind(":expiry", number(latest_return(store))).apply(store).await.map(drop)
}

/// The logs that these timelines keep, read strongly.
pub async fn logs(store: &Store, ids: &[TimelineId]) -> Result<HashMap<TimelineId, DeletionLog>> {
    let mut items = store.get_all(ids.iter().copied().map(key).collect(), Strong).await?;
    let mut logs = HashMap::new();
    for id in ids {
        let item: Option<LogItem> = items.remove(&key(*id)).map(from_item).transpose()?;
        if let Some(item) = item.filter(|item| item.ttl > store.now().as_second()) {
            logs.insert(*id, item.into_log()?);
        }
    }
    Ok(logs)
}

/// Adds to a home's log if it keeps one, or to a feed's, which this creates. `tweets` are distinct, and not none.
pub async fn note(store: &Store, id: TimelineId, tweets: &[TweetId]) -> Result<()> {
    let noted = store.now();
    let deletions: Vec<_> = tweets.iter().map(|tweet| Deletion { noted, tweet: *tweet }).collect();
    let add = match id.source() {
        None => Write::update(key(id), "ADD #deleted :new").when("attribute_exists(pk)"),
        Some(_) => Write::update(key(id), "ADD #deleted :new SET #ttl = :expiry")
            .bind(":expiry", number(latest_return(store))),
    };
    match add.bind(":new", packed_set(&deletions)).apply(store).await?.item() {
        Some(item) => cut(store, id, item).await,
        None => Ok(()),
    }
}

/// Refused if another writer has cut further meanwhile.
async fn cut(store: &Store, id: TimelineId, item: Item) -> Result<()> {
    let log = from_item::<LogItem>(item)?.into_log()?;
    let Some(newest) = log.overflow().last() else { return Ok(()) };
    let lost = log.lost.map_or(newest.noted, |lost| lost.max(newest.noted));
    let cut = Write::update(key(id), "DELETE #deleted :oldest SET #lost = :lost")
        .when("attribute_exists(pk) AND (attribute_not_exists(#lost) OR #lost <= :lost)")
        .bind(":oldest", packed_set(log.overflow()))
        .bind(":lost", number(lost.as_second()));
    cut.apply(store).await.map(drop)
}
