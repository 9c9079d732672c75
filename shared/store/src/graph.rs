//! The Graph table, which holds both directions of every follow. The [`followers`](crate::followers) are the other.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | the other's id | an [`Edge`]; `apart`, if the follower is listed in a shard; while following, a [`Card`] |
//!
//! A relation's attribute holds when it began, and a sparse index of the same name lists it newest first.

use flockline_model::{Account, Action, Edge, Job, Origin, Stamp, UserId};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::dynamo::{Index, Key, Query, Table, Transaction, Write, boolean, from_item, string, text};
pub use crate::followers::of as followers;
use crate::people::{Card, SET_CARD};
use crate::{Consistency, Result, Store, accounts, events, followers, marks, outbox};

const END_FOLLOW: &str = "REMOVE #following, #apart, #names, #followers";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Followers,
    Following,
    Muting,
    Blocking,
}

impl Listing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Followers => "followers",
            Self::Following => "following",
            Self::Muting => "muting",
            Self::Blocking => "blocking",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Blocked;

pub(crate) fn edge_key(from: UserId, to: UserId) -> Key {
    Table::Graph.key(from, to)
}

/// Read strongly.
pub async fn edge(store: &Store, from: UserId, to: UserId) -> Result<Edge> {
    Ok(store.get(&edge_key(from, to), Strong).await?.unwrap_or_default())
}

/// Following again changes nothing.
pub async fn follow(
    store: &Store,
    follower: UserId,
    followee: UserId,
    origin: Origin,
) -> Result<Result<(), Blocked>> {
    follow_since(store, follower, (followee, None), Stamp::mint(store.now()), origin).await
}

/// The same, for one who has read the account already.
pub async fn follow_account(
    store: &Store,
    follower: UserId,
    followee: &Account,
    origin: Origin,
) -> Result<Result<(), Blocked>> {
    follow_since(store, follower, (followee.id, Some(followee)), Stamp::mint(store.now()), origin).await
}

pub(crate) async fn follow_since(
    store: &Store,
    follower: UserId,
    (followee, account): (UserId, Option<&Account>),
    since: Stamp,
    origin: Origin,
) -> Result<Result<(), Blocked>> {
    let free = "attribute_not_exists(#following) AND attribute_not_exists(#blocking) AND attribute_not_exists(#blocked_by)";
    let is_crowded = account.is_some_and(|account| account.crowded);
    let set =
        [Some("SET #following = :since"), is_crowded.then_some("#apart = :since"), account.map(|_| SET_CARD)];
    let mut forward = Write::update(edge_key(follower, followee), set.iter().flatten().join(", ")).when(free);
    if let Some(account) = account {
        forward = Card::of(account).bind(forward);
    }
    let transaction = Transaction::new()
        .unless((), forward.bind(":since", string(since.sortable())))
        .with_all(followers::add(store, follower, followee, since, is_crowded).await?);
    let mut jobs = events::jobs(store, origin, follower, Action::Follow(followee));
    jobs.push(Job::FollowChanged { follower, followee });
    match outbox::commit(store, transaction, &jobs).await? {
        Err(()) if edge(store, follower, followee).await?.is_blocked_either_way() => Ok(Err(Blocked)),
        Ok(()) | Err(()) => Ok(Ok(())),
    }
}

/// Unfollowing again changes nothing.
pub async fn unfollow(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let mut jobs = events::jobs(store, Origin::Live, follower, Action::Unfollow(followee));
    jobs.push(Job::FollowChanged { follower, followee });
    let ending = |is_apart| {
        let forward = Write::update(edge_key(follower, followee), END_FOLLOW);
        let forward = unless_apart(forward.when("attribute_exists(#following)"), is_apart);
        Transaction::new().unless((), forward).with_all(parting(follower, followee, is_apart))
    };
    if outbox::commit(store, ending(false), &jobs).await?.is_err()
        && edge(store, follower, followee).await?.follows()
    {
        outbox::commit(store, ending(true), &jobs).await?.ok();
    }
    Ok(())
}

/// What goes with every end of a follow.
fn parting(follower: UserId, followee: UserId, may_be_apart: bool) -> impl Iterator<Item = Write> {
    followers::remove(follower, followee, may_be_apart).chain([marks::estrange(follower, followee)])
}

/// Few followers are listed apart, so a first try leaves that row out, and is refused if there is one.
fn unless_apart(write: Write, is_second_try: bool) -> Write {
    if is_second_try { write } else { write.and_when("attribute_not_exists(#apart)") }
}

pub async fn mute(store: &Store, muter: UserId, muted: UserId, since: Stamp) -> Result<()> {
    let mute = Write::update(edge_key(muter, muted), "SET #muting = if_not_exists(#muting, :now)");
    let transaction = Transaction::<()>::new().with(mute.bind(":now", string(since.sortable())));
    transaction.with(marks::estrange(muter, muted)).commit(store).await.map(drop)
}

pub async fn unmute(store: &Store, muter: UserId, muted: UserId) -> Result<()> {
    let unmute = Write::update(edge_key(muter, muted), "SET #unmuted = :now REMOVE #muting")
        .when("attribute_exists(#muting)");
    let unmute =
        Transaction::new().unless((), unmute.bind(":now", string(Stamp::mint(store.now()).sortable())));
    outbox::commit(store, unmute, &[Job::Unhidden { account: muter }]).await.map(drop)
}

/// Marks both edges and ends both follows in one step, so that no follow can slip in between.
pub async fn block(store: &Store, blocker: UserId, blocked: UserId, since: Stamp) -> Result<()> {
    let pairs = [(blocker, blocked), (blocked, blocker)];
    let blocking = |is_apart| {
        let forward = format!("SET #blocking = if_not_exists(#blocking, :now) {END_FOLLOW}");
        let forward =
            Write::update(edge_key(blocker, blocked), forward).bind(":now", string(since.sortable()));
        let backward = format!("SET #blocked_by = :true {END_FOLLOW}");
        let backward = Write::update(edge_key(blocked, blocker), backward).bind(":true", boolean(true));
        Transaction::new()
            .unless((), unless_apart(forward, is_apart))
            .unless((), unless_apart(backward, is_apart))
            .with_all(
                pairs.into_iter().flat_map(|(follower, followee)| parting(follower, followee, is_apart)),
            )
    };
    let mut jobs = Vec::new();
    for (follower, followee) in pairs {
        jobs.push(Job::FollowChanged { follower, followee });
        if store.settings.event_topic.is_some() && edge(store, follower, followee).await?.follows() {
            jobs.extend(events::jobs(store, Origin::Live, follower, Action::Unfollow(followee)));
        }
    }
    if outbox::commit(store, blocking(false), &jobs).await?.is_err() {
        outbox::commit(store, blocking(true), &jobs).await?.ok();
    }
    Ok(())
}

pub async fn unblock(store: &Store, blocker: UserId, blocked: UserId) -> Result<()> {
    if blocker == blocked {
        return Ok(());
    }
    outbox::commit(store, unblocking(blocker, blocked), &[Job::Unhidden { account: blocker }]).await.map(drop)
}

pub(crate) fn unblocking(blocker: UserId, blocked: UserId) -> Transaction<()> {
    let forward =
        Write::update(edge_key(blocker, blocked), "REMOVE #blocking").when("attribute_exists(#blocking)");
    let backward = Write::update(edge_key(blocked, blocker), "REMOVE #blocked_by");
    Transaction::new().unless((), forward).with(backward)
}

/// Every account that `account` has an edge to.
pub async fn edges_from(
    store: &Store,
    account: UserId,
    consistency: Consistency,
) -> Result<Vec<(UserId, Edge)>> {
    first_edges(store, account, usize::MAX, consistency).await
}

pub(crate) async fn first_edges(
    store: &Store,
    account: UserId,
    limit: usize,
    consistency: Consistency,
) -> Result<Vec<(UserId, Edge)>> {
    let items = Query::partition(Table::Graph, account, consistency).take(store, limit).await?;
    items.into_iter().map(|item| Ok((text(&item, "sk")?.parse()?, from_item(item)?))).collect()
}

/// Up to `limit` accounts whose relation began at or before `at_most`, newest first.
pub async fn list(
    store: &Store,
    account: UserId,
    listing: Listing,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    if listing == Listing::Followers {
        let is_crowded = accounts::get(store, account).await?.is_some_and(|account| account.crowded);
        return followers::newest(store, account, is_crowded, at_most, limit).await;
    }
    let index = Index { table: Table::Graph, name: listing.name(), partition: "pk", sort: listing.name() };
    let rows = index.newest(store, account, at_most, limit).await?;
    rows.into_iter().map(|(since, key)| Ok((since, key.sk.parse()?))).collect()
}
