use flockline_model::Stamp;
use flockline_model::moderation::LogEntry;

use itertools::Itertools;

use super::{Desk, keys};
use crate::dynamo::{Write, from_item, to_item};
use crate::{Result, Store, map};

/// The store through which to take a measure, so that it and its entry are written together or not at all.
///
/// A community's log names no subject. Nor does it say who acted, or why, unless that was one of its own staff.
pub fn recording(store: &Store, entry: &LogEntry, is_by_staff: bool) -> Result<Store> {
    let LogEntry { moderator, note, .. } = entry.clone();
    let (moderator, note) = if is_by_staff { (moderator, note) } else { (None, None) };
    let for_staff = &LogEntry { subject: String::new(), moderator, note, ..entry.clone() };
    let put = |desk: Desk| {
        Ok(Write::put(keys::logged(desk, entry.id), to_item(desk.map_or(entry, |_| for_staff))?))
    };
    Ok(Store { riders: Some(keys::desks(entry.target).map(put).collect::<Result<_>>()?), ..store.clone() })
}

/// Up to `limit` entries of these desks' logs, from `at_most` down.
pub async fn newest(store: &Store, desks: &[Desk], at_most: Stamp, limit: usize) -> Result<Vec<LogEntry>> {
    let of_desk = |desk: &Desk| {
        let query = keys::between(keys::logged(*desk, Stamp::MIN), keys::logged(*desk, at_most));
        async move { query.take(store, limit).await }
    };
    let rows = map(keys::DESKS_AT_ONCE, desks.iter().map(of_desk)).await?.concat();
    let entries: Vec<LogEntry> = rows.into_iter().map(from_item).collect::<Result<_>>()?;
    Ok(entries.into_iter().k_largest_by_key(limit, |entry| entry.id).collect())
}
