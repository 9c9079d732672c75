//! Everything here is read strongly.

use flockline_model::Stamp;
use flockline_model::moderation::{Case, Status};
use itertools::{Either, Itertools};

use super::{Desk, keys};
use crate::Consistency::Strong;
use crate::dynamo::{Transaction, Write, from_item, string, text, to_item};
use crate::{Result, Store, map, outbox};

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
pub async fn queue(
    store: &Store,
    desks: &[Desk],
    status: Status,
    start: Option<Stamp>,
    limit: usize,
) -> Result<Vec<Stamp>> {
    let of_desk = |desk: &Desk| {
        let between =
            |low, high| keys::between(keys::queued(*desk, status, low), keys::queued(*desk, status, high));
        let query = match status {
            Status::Open => between(start.unwrap_or(Stamp::MIN), Stamp::MAX).ascending(),
            Status::Resolved | Status::Dismissed => between(Stamp::MIN, start.unwrap_or(Stamp::MAX)),
        };
        async move { query.take(store, limit).await }
    };
    let rows = map(keys::DESKS_AT_ONCE, desks.iter().map(of_desk)).await?.concat();
    let ids =
        rows.iter().map(|row| Ok(text(row, "sk")?.parse()?)).collect::<Result<Vec<Stamp>>>()?.into_iter();
    Ok(if status == Status::Open { ids.k_smallest(limit).collect() } else { ids.k_largest(limit).collect() })
}

/// Those that exist, in the same order.
pub async fn get_all(store: &Store, ids: &[Stamp]) -> Result<Vec<Case>> {
    let keys = ids.iter().copied().map(keys::case).collect_vec();
    let mut items = store.get_all(keys.clone(), Strong).await?;
    keys.iter().filter_map(|key| items.remove(key)).map(from_item).collect()
}

/// Moves a case to the queues of its `new` statuses, or changes only a note.
pub async fn decide(store: &Store, case: &Case, new: &Case) -> Result<Result<(), Refused>> {
    let (mut stored, mut was) = (to_item(new)?, to_item(case)?);
    let fields = ["status", "note", "staff_status", "staff_note"].map(|name| (name, stored.remove(name)));
    let (set, removed): (Vec<_>, Vec<_>) = fields.into_iter().partition_map(|(name, value)| match value {
        Some(value) => Either::Left((name, value)),
        None => Either::Right(format!("#{name}")),
    });
    let removal = if removed.is_empty() { String::new() } else { format!(" REMOVE {}", removed.join(", ")) };
    let expression =
        format!("SET {}{removal}", set.iter().map(|(name, _)| format!("#{name} = :{name}")).join(", "));
    let update = Write::update(keys::case(case.id), expression)
        .when("#status = :was")
        .bind(":was", string(case.status.name()));
    let mut update =
        set.into_iter().fold(update, |update, (name, value)| update.bind(format!(":{name}"), value));
    update = match was.remove("staff_status") {
        Some(status) => update.and_when("#staff_status = :staff_was").bind(":staff_was", status),
        None => update.and_when("attribute_not_exists(#staff_status)"),
    };
    let status = new.status;
    if status == Status::Open {
        update = update.and_when("attribute_not_exists(#superseded)");
    }
    let left = keys::queues_of(case).filter(|old| !keys::queues_of(new).contains(old));
    let transaction =
        Transaction::new().unless((), update).with_all(keys::enqueue(new)).with_all(left.map(Write::delete));
    if outbox::commit(store, transaction, &[]).await?.is_ok() {
        return Ok(Ok(()));
    }
    let row = store.get_item(&keys::case(case.id), Strong).await?;
    let is_superseded = status == Status::Open && row.is_some_and(|row| row.contains_key("superseded"));
    Ok(Err(if is_superseded { Refused::Superseded } else { Refused::ChangedMeanwhile }))
}
