use flockline_model::{TweetId, UserId};

use super::partition;
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, text};
use crate::{Result, Store, accounts};

const PREFIX: &str = "conversation#";

fn key(account: UserId, root: TweetId) -> Key {
    Table::Graph.key(partition(account), format!("{PREFIX}{}", root.sortable()))
}

pub async fn add(store: &Store, account: UserId, root: TweetId) -> Result<()> {
    accounts::note_muting(store, account).await?;
    Write::put(key(account, root), Item::new()).apply(store).await.map(drop)
}

pub async fn remove(store: &Store, account: UserId, root: TweetId) -> Result<()> {
    Write::delete(key(account, root)).apply(store).await.map(drop)
}

/// Read strongly.
pub async fn has(store: &Store, account: UserId, root: TweetId) -> Result<bool> {
    Ok(store.get_item(&key(account, root), Strong).await?.is_some())
}

/// Up to `limit` roots from `at_most` down, read strongly.
pub async fn list(store: &Store, account: UserId, at_most: TweetId, limit: usize) -> Result<Vec<TweetId>> {
    let range = key(account, TweetId::MIN).sk..=key(account, at_most).sk;
    let rows =
        Query::partition(Table::Graph, partition(account), Strong).between(range).take(store, limit).await?;
    rows.iter().map(|row| Ok(text(row, "sk")?.trim_start_matches(PREFIX).parse()?)).collect()
}
