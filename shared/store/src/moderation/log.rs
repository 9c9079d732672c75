use std::sync::Arc;

use flockline_model::Stamp;
use flockline_model::moderation::LogEntry;

use super::keys;
use crate::dynamo::{Write, from_item, to_item};
use crate::{Result, Store};

/// The store through which to take a measure, so that it and its entry are written together or not at all.
pub fn recording(store: &Store, entry: &LogEntry) -> Result<Store> {
    let put = Write::put(keys::logged(entry.id), to_item(entry)?);
    Ok(Store { rider: Some(Arc::new(put)), ..store.clone() })
}

/// Up to `limit` entries from `at_most` down.
pub async fn newest(store: &Store, at_most: Stamp, limit: usize) -> Result<Vec<LogEntry>> {
    let query = keys::between(keys::logged(Stamp::MIN), keys::logged(at_most));
    query.take(store, limit).await?.into_iter().map(from_item).collect()
}
