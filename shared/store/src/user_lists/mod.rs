//! The lists that accounts make. Their records are in the Accounts table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `list#id` | `list` | a [`List`], or its tombstone |
//! | the same | `counts` | [`Counts`] |
//! | `lists#owner` | `counts` | `owned` |
//!
//! An owner's lists are on the roll `lists#owner`.

pub mod following;
pub mod members;

use std::collections::HashMap;

use flockline_model::timeline::TimelineId;
use flockline_model::{Job, List, ListId, UserId};
use serde::Deserialize;

use crate::Consistency::Strong;
use crate::dynamo::{Key, Table, Transaction, Write, boolean, from_item, number, to_item};
use crate::outbox::{self, Matter};
use crate::roll::Roll;
use crate::{Result, Store, each, erasure, marks, timelines};

const ITEMS_PER_STEP: usize = 50;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub members: u64,
    pub followers: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Refused {
    ChangedMeanwhile,
    TooMany,
}

pub(crate) fn key(id: ListId) -> Key {
    Table::Accounts.key(format!("list#{id}"), "list")
}

pub(crate) fn id_in(key: &Key) -> Option<ListId> {
    key.pk.strip_prefix("list#")?.parse().ok().filter(|_| key.table == Table::Accounts && key.sk == "list")
}

fn counts_key(id: ListId) -> Key {
    Key { sk: "counts".into(), ..key(id) }
}

pub(crate) fn partition(owner: UserId) -> String {
    format!("lists#{owner}")
}

fn owned(owner: UserId) -> Roll<ListId> {
    Roll::named(partition(owner))
}

fn matter(id: ListId) -> Matter {
    Matter::named(&format!("list {id}"))
}

/// With a `most`, it is refused if the counter is there.
fn count(key: Key, counter: &str, change: i8, most: Option<u64>) -> Write {
    let add = Write::update(key, format!("ADD #{counter} :change")).bind(":change", number(change));
    let Some(most) = most else { return add };
    add.when(format!("attribute_not_exists(#{counter}) OR #{counter} < :most")).bind(":most", number(most))
}

fn count_owned(owner: UserId, change: i8, most: Option<u64>) -> Write {
    count(Table::Accounts.key(partition(owner), "counts"), "owned", change, most)
}

/// Read strongly. A deleted one is none.
pub async fn get(store: &Store, id: ListId) -> Result<Option<List>> {
    Ok(store.get(&key(id), Strong).await?.filter(|list: &List| !list.deleted))
}

/// Read strongly.
pub async fn counts(store: &Store, ids: &[ListId]) -> Result<HashMap<ListId, Counts>> {
    let mut rows = store.get_all(ids.iter().copied().map(counts_key).collect(), Strong).await?;
    ids.iter().map(|id| Ok((*id, from_item(rows.remove(&counts_key(*id)).unwrap_or_default())?))).collect()
}

/// Up to `limit` from `at_most` down, read strongly.
pub async fn owned_by(store: &Store, owner: UserId, at_most: ListId, limit: usize) -> Result<Vec<ListId>> {
    owned(owner).list(store, at_most, limit).await
}

/// It has no timeline until it is read.
pub async fn create(store: &Store, list: &List) -> Result<Result<(), Refused>> {
    let transaction = Transaction::new()
        .unless(Refused::ChangedMeanwhile, Write::insert(key(list.id), to_item(list)?))
        .unless(Refused::TooMany, count_owned(list.owner, 1, Some(List::MOST_PER_OWNER)))
        .with(owned(list.owner).add(list.id))
        .with(marks::of_newcomer(TimelineId::List(list.id)));
    transaction.commit(store).await
}

pub async fn edit(store: &Store, old: &List, new: &List) -> Result<Result<(), Refused>> {
    if old == new {
        return confirm(store, old.id).await.map(Ok);
    }
    let amend = Write::amend(key(old.id), old, new)?.and_when("attribute_not_exists(#deleted)");
    outbox::commit_under(
        store,
        matter(old.id),
        Transaction::new().unless(Refused::ChangedMeanwhile, amend),
        &[],
    )
    .await
}

/// Its members and followers are removed in the background. Deleting twice is harmless.
pub async fn delete(store: &Store, list: &List) -> Result<()> {
    let bury =
        Write::bury::<List>(key(list.id), ("deleted", boolean(true)))?.when("attribute_not_exists(#deleted)");
    let transaction = Transaction::new()
        .unless((), bury)
        .with(count_owned(list.owner, -1, None))
        .with(owned(list.owner).remove(list.id));
    outbox::commit_under(store, matter(list.id), transaction, &[Job::PurgeList { list: list.id }])
        .await
        .map(drop)
}

/// For one who finds nothing left to change: an earlier try may have died before the journal knew.
pub async fn confirm(store: &Store, id: ListId) -> Result<()> {
    outbox::catch_up(store, matter(id)).await
}

/// Removes a little of a deleted list. False if there was nothing left.
pub async fn purge_step(store: &Store, id: ListId) -> Result<bool> {
    let Some(list) = store.get::<List>(&key(id), Strong).await?.filter(|list| list.deleted) else {
        return Ok(false);
    };
    let members = members::of(store, id, None, ITEMS_PER_STEP).await?;
    let followers = following::followers(store, id, UserId::MAX, ITEMS_PER_STEP).await?;
    // They all change one counter, so they would only conflict if they went side by side.
    each(1, members.iter().map(|member| members::remove(store, (list.owner, id), *member))).await?;
    each(1, followers.iter().map(|follower| following::unfollow(store, *follower, id))).await?;
    if !members.is_empty() || !followers.is_empty() {
        return Ok(true);
    }
    Write::delete(counts_key(id)).apply(store).await?;
    let timeline = TimelineId::List(id);
    erasure::empty_some(
        store,
        [(Table::Timelines, timelines::partition(timeline)), (Table::Graph, marks::partition(timeline))],
    )
    .await
}

/// Removes a little of what an erased account had to do with lists. False if there was nothing left.
pub(crate) async fn erasure_step(store: &Store, account: UserId) -> Result<bool> {
    let own = owned_by(store, account, ListId::MAX, ITEMS_PER_STEP).await?;
    for id in &own {
        delete(store, &List { id: *id, owner: account, ..List::default() }).await?;
    }
    let followed = following::followed_by(store, account, ListId::MAX, ITEMS_PER_STEP).await?;
    each(1, followed.iter().map(|list| following::unfollow(store, account, *list))).await?;
    let listed = members::lists_with(store, account, None, ITEMS_PER_STEP).await?;
    each(1, listed.iter().map(|list| members::remove(store, *list, account))).await?;
    Ok(own.len() + followed.len() + listed.len() > 0)
}
