//! A list [subscribes](crate::subscriptions) to its members. One more row of the Graph table leads the other way.
//!
//! | `pk` | `sk` |
//! |---|---|
//! | `listed#member` | the owner's id, `#`, and the list's |

use flockline_model::timeline::TimelineId;
use flockline_model::{List, ListId, Source, Stamp, UserId};

use super::{count, counts_key};
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, text, to_item};
use crate::subscriptions::{self, Refused, Row, Subscription};
use crate::{Result, Store, outbox};

/// A list's owner, and the list.
pub type Owned = (UserId, ListId);

#[derive(Debug, PartialEq, Eq)]
pub struct Full;

pub(crate) fn listing(list: ListId, member: UserId) -> Subscription {
    Subscription { subscriber: TimelineId::List(list), source: member.into() }
}

fn back_key(member: UserId, (owner, list): Owned) -> Key {
    Table::Graph.key(format!("listed#{member}"), format!("{}#{}", owner.sortable(), list.sortable()))
}

/// Adding again changes nothing.
pub async fn add(store: &Store, list: Owned, member: UserId, since: Stamp) -> Result<Result<(), Full>> {
    let (listing, row) = (listing(list.1, member), to_item(&Row { since: Some(since), ..Row::default() })?);
    let transaction = Transaction::new()
        .unless(Refused::Changed, Write::insert(listing.key(), row))
        .unless(Refused::Full, count(counts_key(list.1), "members", 1, Some(List::MOST_MEMBERS)))
        .with(Write::put(back_key(member, list), Item::new()));
    Ok(match outbox::commit(store, listing.begin(store, transaction).await?, &[listing.job()]).await? {
        Ok(()) | Err(Refused::Changed) => Ok(()),
        Err(Refused::Full) => Err(Full),
    })
}

pub async fn remove(store: &Store, list: Owned, member: UserId) -> Result<()> {
    let listing = listing(list.1, member);
    let transaction = Transaction::new()
        .unless(Refused::Changed, Write::delete(listing.key()).when("attribute_exists(pk)"))
        .with(count(counts_key(list.1), "members", -1, None))
        .with(Write::delete(back_key(member, list)));
    outbox::commit(store, listing.end(transaction), &[listing.job()]).await.map(drop)
}

/// Those of one owner's that the member is on, read strongly.
pub async fn lists_of(store: &Store, owner: UserId, member: UserId) -> Result<Vec<Owned>> {
    between(store, member, (owner, ListId::MIN), (owner, ListId::MAX), usize::MAX).await
}

/// Takes the member off those of them that it was put on before then.
pub async fn remove_from_all(store: &Store, owner: UserId, member: UserId, before: Stamp) -> Result<()> {
    for list in lists_of(store, owner, member).await? {
        // Within one millisecond, stamps are in no order.
        if listing(list.1, member).since(store).await?.is_some_and(|since| since.time() <= before.time()) {
            remove(store, list, member).await?;
        }
    }
    Ok(())
}

/// Up to `limit` members from `start` on, read strongly.
pub async fn of(store: &Store, list: ListId, start: Option<UserId>, limit: usize) -> Result<Vec<UserId>> {
    let rows = subscriptions::rows(store, TimelineId::List(list), (start.map(Source::Author), limit), Strong)
        .await?;
    Ok(rows.into_iter().filter_map(|(source, _)| source.author()).collect())
}

/// Up to `limit` of the lists that an account is on, from `start` on, read strongly.
pub async fn lists_with(
    store: &Store,
    member: UserId,
    start: Option<Owned>,
    limit: usize,
) -> Result<Vec<Owned>> {
    between(store, member, Default::default(), start.unwrap_or((UserId::MAX, ListId::MAX)), limit).await
}

async fn between(store: &Store, member: UserId, low: Owned, high: Owned, limit: usize) -> Result<Vec<Owned>> {
    let (low, high) = (back_key(member, low), back_key(member, high));
    let rows =
        Query::partition(Table::Graph, low.pk, Strong).between(low.sk..=high.sk).take(store, limit).await?;
    let owned = |row: &Item| {
        let (owner, list) = text(row, "sk")?.split_once('#').unwrap_or_default();
        Ok((owner.parse()?, list.parse()?))
    };
    rows.iter().map(owned).collect()
}
