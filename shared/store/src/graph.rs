//! The Graph table, which holds both directions of every follow.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | the other's id | an [`Edge`] |
//! | `followers#account` | 4 hex digits of a hash, then the follower's id | `following` |
//!
//! A relation's attribute holds when it began, and a sparse index of the same name lists it newest first.

use flockline_model::{Edge, FollowerShard, Job, Stamp, UserId};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, from_item, string, text};
use crate::{Consistency, Result, Store, outbox};

const SLOT_DIGITS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Followers,
    Following,
}

impl Listing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Followers => "followers",
            Self::Following => "following",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Blocked;

pub(crate) fn edge_key(from: UserId, to: UserId) -> Key {
    Table::Graph.key(from, to)
}

fn followers_partition(followee: UserId) -> String {
    format!("followers#{followee}")
}

fn follower_key(follower: UserId, followee: UserId) -> Key {
    Table::Graph
        .key(followers_partition(followee), format!("{:04x}{follower}", FollowerShard::slot(follower)))
}

fn follower_in(row: &Item) -> Result<UserId> {
    Ok(text(row, "sk")?.get(SLOT_DIGITS..).unwrap_or_default().parse()?)
}

/// Read strongly.
pub async fn edge(store: &Store, from: UserId, to: UserId) -> Result<Edge> {
    Ok(store.get(&edge_key(from, to), Strong).await?.unwrap_or_default())
}

/// Following again changes nothing.
pub async fn follow(store: &Store, follower: UserId, followee: UserId) -> Result<Result<(), Blocked>> {
    let since = string(Stamp::mint(store.now()).sortable());
    let free = "attribute_not_exists(#following) AND attribute_not_exists(#blocking) AND attribute_not_exists(#blocked_by)";
    let forward = Write::update(edge_key(follower, followee), "SET #following = :since").when(free);
    let transaction = Transaction::new()
        .unless((), forward.bind(":since", since.clone()))
        .with(Write::put(follower_key(follower, followee), Item::from([("following".into(), since)])));
    match outbox::commit(store, transaction, &[Job::FollowChanged { follower, followee }]).await? {
        Err(()) if edge(store, follower, followee).await?.is_blocked_either_way() => Ok(Err(Blocked)),
        Ok(()) | Err(()) => Ok(Ok(())),
    }
}

/// Unfollowing again changes nothing.
pub async fn unfollow(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let forward =
        Write::update(edge_key(follower, followee), "REMOVE #following").when("attribute_exists(#following)");
    let transaction =
        Transaction::new().unless((), forward).with(Write::delete(follower_key(follower, followee)));
    outbox::commit(store, transaction, &[Job::FollowChanged { follower, followee }]).await.map(drop)
}

/// Every account that `account` has an edge to.
pub async fn edges_from(
    store: &Store,
    account: UserId,
    consistency: Consistency,
) -> Result<Vec<(UserId, Edge)>> {
    let items = Query::partition(Table::Graph, account, consistency).all(store).await?;
    items.into_iter().map(|item| Ok((text(&item, "sk")?.parse()?, from_item(item)?))).collect()
}

/// At most `limit` of one shard's followers, read strongly.
pub async fn followers(
    store: &Store,
    followee: UserId,
    shard: FollowerShard,
    limit: usize,
) -> Result<Vec<UserId>> {
    let slots = shard.slots();
    let query = Query::partition(Table::Graph, followers_partition(followee), Strong)
        .between(format!("{:04x}", slots.start())..=format!("{:04x}~", slots.end()));
    query.take(store, limit).await?.iter().map(follower_in).collect()
}

/// Up to `limit` accounts whose relation began at or before `at_most`, newest first.
pub async fn list(
    store: &Store,
    account: UserId,
    listing: Listing,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    let (index, partition) = match listing {
        Listing::Followers => ("following", followers_partition(account)),
        Listing::Following => ("following", account.to_string()),
    };
    let query = Query::index(Table::Graph, index, ("pk", partition))
        .between(Stamp::MIN.sortable()..=at_most.sortable());
    let other = |row: &Item| {
        if listing == Listing::Followers { follower_in(row) } else { Ok(text(row, "sk")?.parse()?) }
    };
    query.take(store, limit).await?.iter().map(|row| Ok((text(row, index)?.parse()?, other(row)?))).collect()
}
