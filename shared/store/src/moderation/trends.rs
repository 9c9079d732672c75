//! The names that moderators have taken out of the trends.

use super::keys;
use crate::dynamo::{Item, Transaction, Write, string, text};
use crate::{Result, Store, outbox};

/// In alphabetical order.
pub async fn removed(store: &Store) -> Result<Vec<String>> {
    let rows = keys::around(keys::removed_trend("")).ascending().all(store).await?;
    rows.iter().map(|row| Ok(text(row, "name")?.to_owned())).collect()
}

/// The same for every reader of the trends. Where things may trail, this does.
pub async fn lately_removed(store: &Store) -> Result<Vec<String>> {
    if let Some(names) = store.trends.removed.get(&()) {
        return Ok(names);
    }
    removed(store).await.inspect(|names| store.trends.removed.insert((), names.clone()))
}

pub async fn set_removed(store: &Store, name: &str, is_removed: bool) -> Result<()> {
    let (key, row) = (keys::removed_trend(name), Item::from([("name".into(), string(name))]));
    let write = if is_removed { Write::put(key, row) } else { Write::delete(key) };
    outbox::commit(store, Transaction::<()>::new().with(write), &[]).await.map(drop)
}
