//! The tweets that a reader has opened, kept for a month in the Likes table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `clicks#account` | when | `tweet`, `ttl` |

use flockline_model::{Stamp, TweetId, UserId};
use jiff::SignedDuration;

use crate::Consistency::Eventual;
use crate::dynamo::{Item, Query, Table, Write, number, string, text};
use crate::{Result, Store};

const MEMORY: SignedDuration = SignedDuration::from_hours(30 * 24);

pub(crate) fn partition(account: UserId) -> String {
    format!("clicks#{account}")
}

pub async fn record(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    let now = store.now();
    let click =
        Item::from([("tweet".into(), string(tweet)), ("ttl".into(), number((now + MEMORY).as_second()))]);
    Write::put(Table::Likes.key(partition(account), Stamp::mint(now).sortable()), click)
        .apply(store)
        .await
        .map(drop)
}

/// Latest first. A tweet that was opened twice comes twice.
pub async fn latest(store: &Store, account: UserId, limit: usize) -> Result<Vec<TweetId>> {
    let remembered = Stamp::first_at(store.now() - MEMORY).sortable()..=Stamp::MAX.sortable();
    let rows = Query::partition(Table::Likes, partition(account), Eventual)
        .between(remembered)
        .take(store, limit)
        .await?;
    rows.iter().map(|row| Ok(text(row, "tweet")?.parse()?)).collect()
}
