//! The tweets that a reader has seen, kept for two days in the Likes table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `seen#account` | when | `tweets`: eight bytes for each id; `ttl` |

use std::collections::HashSet;

use flockline_model::{Stamp, TweetId, UserId};
use jiff::SignedDuration;

use crate::Consistency::Eventual;
use crate::dynamo::{Item, Query, Table, Write, binary, bytes, number};
use crate::{Result, Store};

const MEMORY: SignedDuration = SignedDuration::from_hours(48);
const ROWS_READ: usize = 100;

pub(crate) fn partition(account: UserId) -> String {
    format!("seen#{account}")
}

pub async fn record(store: &Store, account: UserId, tweets: &[TweetId]) -> Result<()> {
    let (now, packed) = (store.now(), tweets.iter().flat_map(|id| id.get().to_be_bytes()).collect());
    let row =
        Item::from([("tweets".into(), binary(packed)), ("ttl".into(), number((now + MEMORY).as_second()))]);
    Write::put(Table::Likes.key(partition(account), Stamp::mint(now).sortable()), row)
        .apply(store)
        .await
        .map(drop)
}

/// Those that were recorded most lately.
pub async fn latest(store: &Store, account: UserId) -> Result<HashSet<TweetId>> {
    let remembered = Stamp::first_at(store.now() - MEMORY).sortable()..=Stamp::MAX.sortable();
    let rows = Query::partition(Table::Likes, partition(account), Eventual).between(remembered);
    let rows = rows.take(store, ROWS_READ).await?;
    let ids = rows.iter().flat_map(|row| bytes(row, "tweets").as_chunks().0);
    Ok(ids.map(|id| TweetId::new(u64::from_be_bytes(*id))).collect())
}
