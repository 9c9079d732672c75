//! An account's bookmarks, which nobody else is shown and nothing counts. They are in the Likes table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `bookmarks#account` | `tweet#id` | a [`Bookmark`] |
//! | the same | `time#stamp` | the same, to list them by |

use flockline_model::{Stamp, TweetId, UserId};
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table, Transaction, Write, from_item, string, to_item};
use crate::{Result, Store};

#[derive(Serialize, Deserialize)]
struct Bookmark {
    tweet: TweetId,
    at: Stamp,
}

pub(crate) fn partition(account: UserId) -> String {
    format!("bookmarks#{account}")
}

pub(crate) fn key(account: UserId, tweet: TweetId) -> Key {
    Table::Likes.key(partition(account), format!("tweet#{}", tweet.sortable()))
}

fn key_by_time(account: UserId, at: Stamp) -> Key {
    Table::Likes.key(partition(account), format!("time#{}", at.sortable()))
}

/// Bookmarking again changes nothing.
pub async fn add(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    let at = Stamp::mint(store.now());
    let row = to_item(&Bookmark { tweet, at })?;
    let transaction = Transaction::new()
        .unless((), Write::insert(key(account, tweet), row.clone()))
        .with(Write::put(key_by_time(account, at), row));
    transaction.commit(store).await.map(drop)
}

pub async fn remove(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    let Some(Bookmark { at, .. }) = store.get(&key(account, tweet), Strong).await? else { return Ok(()) };
    // If it is refused, another request has removed this one.
    let transaction = Transaction::new()
        .unless((), Write::delete(key(account, tweet)).when("#at = :at").bind(":at", string(at)))
        .with(Write::delete(key_by_time(account, at)));
    transaction.commit(store).await.map(drop)
}

/// Up to `limit` that were made at or before `at_most`, latest first, read strongly.
pub async fn list(
    store: &Store,
    account: UserId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, TweetId)>> {
    let range = key_by_time(account, Stamp::MIN).sk..=key_by_time(account, at_most).sk;
    let rows =
        Query::partition(Table::Likes, partition(account), Strong).between(range).take(store, limit).await?;
    rows.into_iter().map(|row| from_item(row).map(|Bookmark { tweet, at }| (at, tweet))).collect()
}
