//! Following a list only keeps it at hand: nothing is delivered for it. It is on the rolls `lists-followed#account`
//! and `list-followers#list`. An account's pins are one row of the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `lists-pinned#account` | `pins` | `lists`, in the order in which they were pinned |

use flockline_model::{ListId, UserId};
use serde::{Deserialize, Serialize};

use super::{count, counts_key};
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Table, Transaction, Write, to_item};
use crate::roll::Roll;
use crate::{Result, Store};

#[derive(Default, Serialize, Deserialize)]
struct Pins {
    lists: Vec<ListId>,
}

fn followed(account: UserId) -> Roll<ListId> {
    Roll::named(format!("lists-followed#{account}"))
}

fn followers_of(list: ListId) -> Roll<UserId> {
    Roll::named(format!("list-followers#{list}"))
}

pub(crate) fn partition_of_pins(account: UserId) -> String {
    format!("lists-pinned#{account}")
}

fn pins_key(account: UserId) -> Key {
    Table::Graph.key(partition_of_pins(account), "pins")
}

/// Following again changes nothing.
pub async fn follow(store: &Store, account: UserId, list: ListId) -> Result<()> {
    let transaction = Transaction::new()
        .unless((), Write::insert(followed(account).key(list), Item::new()))
        .with(followers_of(list).add(account))
        .with(count(counts_key(list), "followers", 1, None));
    transaction.commit(store).await.map(drop)
}

pub async fn unfollow(store: &Store, account: UserId, list: ListId) -> Result<()> {
    let transaction = Transaction::new()
        .unless((), followed(account).remove(list).when("attribute_exists(pk)"))
        .with(followers_of(list).remove(account))
        .with(count(counts_key(list), "followers", -1, None));
    transaction.commit(store).await.map(drop)
}

/// Read strongly.
pub async fn follows(store: &Store, account: UserId, list: ListId) -> Result<bool> {
    Ok(store.get_item(&followed(account).key(list), Strong).await?.is_some())
}

/// Up to `limit` from `at_most` down, read strongly.
pub async fn followed_by(
    store: &Store,
    account: UserId,
    at_most: ListId,
    limit: usize,
) -> Result<Vec<ListId>> {
    followed(account).list(store, at_most, limit).await
}

/// The same the other way round.
pub async fn followers(store: &Store, list: ListId, at_most: UserId, limit: usize) -> Result<Vec<UserId>> {
    followers_of(list).list(store, at_most, limit).await
}

/// Read strongly. Some may have been deleted or hidden since.
pub async fn pins(store: &Store, account: UserId) -> Result<Vec<ListId>> {
    Ok(store.get::<Pins>(&pins_key(account), Strong).await?.unwrap_or_default().lists)
}

/// False if they are no longer `old`.
pub async fn replace_pins(
    store: &Store,
    account: UserId,
    old: &[ListId],
    lists: Vec<ListId>,
) -> Result<bool> {
    let put = Write::put(pins_key(account), to_item(&Pins { lists })?)
        .when("attribute_not_exists(pk) OR #lists = :old");
    Ok(put.bind(":old", serde_dynamo::to_attribute_value(old)?).apply(store).await?.is_applied())
}
