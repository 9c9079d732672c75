//! Everything here is read strongly.

use flockline_model::Stamp;
use flockline_model::moderation::{Case, Status};
use itertools::Itertools;

use super::keys;
use crate::Consistency::Strong;
use crate::dynamo::{Item, Transaction, Write, from_item, string, text};
use crate::{Result, Store, outbox};

#[derive(Debug, PartialEq, Eq)]
pub enum Refused {
    ChangedMeanwhile,
    /// It cannot be opened again, since its target has a later case.
    Superseded,
}

pub(super) async fn get(store: &Store, id: Stamp) -> Result<Option<Case>> {
    store.get(&keys::case(id), Strong).await
}

/// The case that a report belongs to.
pub async fn of_report(store: &Store, report: Stamp) -> Result<Option<Case>> {
    match store.get_item(&keys::case_of(report), Strong).await? {
        Some(row) => get(store, text(&row, "case")?.parse()?).await,
        None => Ok(None),
    }
}

/// Up to `limit` cases from `start` on: the open ones longest waiting first, and others newest first.
pub async fn queue(store: &Store, status: Status, start: Option<Stamp>, limit: usize) -> Result<Vec<Stamp>> {
    let between = |low, high| keys::between(keys::queued(status, low), keys::queued(status, high));
    let query = match status {
        Status::Open => between(start.unwrap_or(Stamp::MIN), Stamp::MAX).ascending(),
        Status::Resolved | Status::Dismissed => between(Stamp::MIN, start.unwrap_or(Stamp::MAX)),
    };
    query.take(store, limit).await?.iter().map(|row| Ok(text(row, "sk")?.parse()?)).collect()
}

/// Those that exist, in the same order.
pub async fn get_all(store: &Store, ids: &[Stamp]) -> Result<Vec<Case>> {
    let keys = ids.iter().copied().map(keys::case).collect_vec();
    let mut items = store.get_all(keys.clone(), Strong).await?;
    keys.iter().filter_map(|key| items.remove(key)).map(from_item).collect()
}

/// Moves a case to another queue, or changes only its note.
pub async fn decide(
    store: &Store,
    case: &Case,
    status: Status,
    note: Option<&str>,
) -> Result<Result<(), Refused>> {
    let set = |rest| Write::update(keys::case(case.id), format!("SET #status = :status{rest}"));
    let update =
        note.map_or_else(|| set(" REMOVE #note"), |note| set(", #note = :note").bind(":note", string(note)));
    let mut update = update
        .when("#status = :was")
        .bind(":status", string(status.name()))
        .bind(":was", string(case.status.name()));
    if status == Status::Open {
        update = update.and_when("attribute_not_exists(#superseded)");
    }
    let transaction = Transaction::new()
        .unless((), update)
        .with(Write::put(keys::queued(status, case.id), keys::about(case.target, Item::new())))
        .with_all((status != case.status).then(|| Write::delete(keys::queued(case.status, case.id))));
    if outbox::commit(store, transaction, &[]).await?.is_ok() {
        return Ok(Ok(()));
    }
    let row = store.get_item(&keys::case(case.id), Strong).await?;
    let is_superseded = status == Status::Open && row.is_some_and(|row| row.contains_key("superseded"));
    Ok(Err(if is_superseded { Refused::Superseded } else { Refused::ChangedMeanwhile }))
}
