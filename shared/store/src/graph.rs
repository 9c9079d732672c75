//! The Graph table, which holds both directions of every follow. The [`followers`](crate::followers) are the other.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | the other's id | an [`Edge`]; `apart`, if the follower is listed in a shard; `approved`, if their last request was; while following, a [`Card`] |
//!
//! A relation's attribute holds when it began, and a sparse index of the same name lists it newest first.

use flockline_model::{Account, Action, Edge, Job, Origin, Stamp, UserId};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::dynamo::{Index, Key, Query, Table, Transaction, Write, boolean, from_item, string, text};
pub use crate::followers::of as followers;
use crate::people::{Card, SET_CARD};
use crate::{Consistency, Error, Result, Store, accounts, events, followers, marks, outbox, requests};

pub(crate) const END_FOLLOW: &str =
    "REMOVE #following, #requested, #without_retweets, #apart, #names, #followers";
pub(crate) const UNRELATED: &str = "attribute_not_exists(#following) AND attribute_not_exists(#requested) \
    AND attribute_not_exists(#blocking) AND attribute_not_exists(#blocked_by)";
/// A try is lost only to another change between the same two accounts.
const TRIES: usize = 4;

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

/// A follow that is to begin, at once or when it has been [approved](requests).
#[derive(Clone, Copy)]
pub struct NewFollow<'a> {
    pub follower: UserId,
    pub followee: UserId,
    /// The followee's, if it has been read.
    pub account: Option<&'a Account>,
    pub since: Stamp,
    pub origin: Origin,
    pub without_retweets: bool,
}

impl<'a> NewFollow<'a> {
    pub fn of(store: &Store, follower: UserId, followee: &'a Account, origin: Origin) -> Self {
        Self { account: Some(followee), ..Self::by_id(store, follower, followee.id, origin) }
    }

    pub(crate) fn by_id(store: &Store, follower: UserId, followee: UserId, origin: Origin) -> Self {
        let since = Stamp::mint(store.now());
        Self { follower, followee, account: None, since, origin, without_retweets: false }
    }

    /// Its writes. With the `removal` of a request they take its place, and are refused if there is none.
    pub(crate) async fn beginning(&self, store: &Store, removal: Option<Write>) -> Result<Transaction<()>> {
        let Self { follower, followee, account, since, .. } = *self;
        let is_crowded = account.is_some_and(|account| account.crowded);
        let set = [
            Some("SET #following = :since"),
            is_crowded.then_some("#apart = :since"),
            self.without_retweets.then_some("#without_retweets = :true"),
            account.map(|_| SET_CARD),
        ];
        let (key, set) = (edge_key(follower, followee), set.iter().flatten().join(", "));
        let mut forward = match removal {
            Some(_) => Write::update(key, set + ", #approved = :since REMOVE #requested")
                .when("attribute_exists(#requested)"),
            None => Write::update(key, set).when(UNRELATED),
        };
        if let Some(account) = account {
            forward = Card::of(account).bind(forward);
        }
        if self.without_retweets {
            forward = forward.bind(":true", boolean(true));
        }
        let conditional = removal.into_iter().chain([forward.bind(":since", string(since.sortable()))]);
        Ok(conditional
            .fold(Transaction::new(), |all, write| all.unless((), write))
            .with_all(self.without_retweets.then(|| marks::estrange(follower, followee)))
            .with_all(followers::add(store, follower, followee, since, is_crowded).await?))
    }
}

/// As [`begin`].
pub async fn follow(
    store: &Store,
    follower: UserId,
    followee: UserId,
    origin: Origin,
) -> Result<Result<(), Blocked>> {
    begin(store, NewFollow::by_id(store, follower, followee, origin)).await
}

/// It waits for no approval, and ends a request that does. Following again changes nothing.
pub async fn begin(store: &Store, new: NewFollow<'_>) -> Result<Result<(), Blocked>> {
    let NewFollow { follower, followee, origin, .. } = new;
    let mut jobs = events::jobs(store, origin, follower, Action::Follow(followee));
    jobs.push(Job::FollowChanged { follower, followee });
    let mut has_asked = false;
    for _ in 0..TRIES {
        let removal = has_asked.then(|| requests::removal(follower, followee));
        if outbox::commit(store, new.beginning(store, removal).await?, &jobs).await?.is_ok() {
            return Ok(Ok(()));
        }
        match edge(store, follower, followee).await? {
            edge if edge.is_blocked_either_way() => return Ok(Err(Blocked)),
            edge if edge.follows() => return Ok(Ok(())),
            edge => has_asked = edge.requested.is_some(),
        }
    }
    Err(Error::contended("following"))
}

/// Ends a follow, or a request for one. Doing so again changes nothing.
pub async fn unfollow(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let mut jobs = events::jobs(store, Origin::Live, follower, Action::Unfollow(followee));
    jobs.push(Job::FollowChanged { follower, followee });
    for is_thorough in (0..TRIES).map(|tries| tries > 0) {
        let forward = Write::update(edge_key(follower, followee), END_FOLLOW);
        let forward = unless_unusual(forward.when("attribute_exists(#following)"), is_thorough);
        let ending =
            Transaction::new().unless((), forward).with_all(parting(follower, followee, is_thorough));
        if outbox::commit(store, ending, &jobs).await?.is_ok() {
            return Ok(());
        }
        let is_over = match edge(store, follower, followee).await? {
            // An approval may get there first, and leave a follow to end.
            Edge { requested: Some(_), .. } => requests::remove(store, follower, followee).await?,
            edge => !edge.follows(),
        };
        if is_over {
            return Ok(());
        }
    }
    Err(Error::contended("unfollowing"))
}

/// What goes with every end of a follow.
fn parting(follower: UserId, followee: UserId, is_thorough: bool) -> impl Iterator<Item = Write> {
    let request = is_thorough.then(|| requests::removal(follower, followee));
    followers::remove(follower, followee, is_thorough)
        .chain(request)
        .chain([marks::estrange(follower, followee)])
}

/// Few are listed apart, or waiting. So a first try leaves those rows out, and is refused if there is one.
fn unless_unusual(write: Write, is_thorough: bool) -> Write {
    if is_thorough {
        return write;
    }
    write.and_when("attribute_not_exists(#apart) AND attribute_not_exists(#requested)")
}

/// For a follow, or a request for one.
pub async fn leave_out_retweets(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let leave_out = Write::update(edge_key(follower, followee), "SET #without_retweets = :true")
        .when("attribute_exists(#following) OR attribute_exists(#requested)")
        .bind(":true", boolean(true));
    Transaction::new()
        .unless((), leave_out)
        .with(marks::estrange(follower, followee))
        .commit(store)
        .await
        .map(drop)
}

pub async fn let_in_retweets(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    unhide(store, follower, followee, ["without_retweets", "retweets_since"]).await
}

pub async fn mute(store: &Store, muter: UserId, muted: UserId, since: Stamp) -> Result<()> {
    let mute = Write::update(edge_key(muter, muted), "SET #muting = if_not_exists(#muting, :now)");
    let transaction = Transaction::<()>::new().with(mute.bind(":now", string(since.sortable())));
    transaction.with(marks::estrange(muter, muted)).commit(store).await.map(drop)
}

pub async fn unmute(store: &Store, muter: UserId, muted: UserId) -> Result<()> {
    unhide(store, muter, muted, ["muting", "unmuted"]).await
}

/// Removes one attribute, and notes when in the other.
async fn unhide(store: &Store, reader: UserId, other: UserId, [attribute, stamp]: [&str; 2]) -> Result<()> {
    let remove = Write::update(edge_key(reader, other), format!("SET #{stamp} = :now REMOVE #{attribute}"))
        .when(format!("attribute_exists(#{attribute})"))
        .bind(":now", string(Stamp::mint(store.now()).sortable()));
    outbox::commit(store, Transaction::new().unless((), remove), &[Job::Unhidden { account: reader }])
        .await
        .map(drop)
}

/// Marks both edges and ends both follows, or requests, in one step, so that no follow can slip in between.
pub async fn block(store: &Store, blocker: UserId, blocked: UserId, since: Stamp) -> Result<()> {
    let pairs = [(blocker, blocked), (blocked, blocker)];
    let blocking = |is_thorough| {
        let forward = format!("SET #blocking = if_not_exists(#blocking, :now) {END_FOLLOW}");
        let forward =
            Write::update(edge_key(blocker, blocked), forward).bind(":now", string(since.sortable()));
        let backward = format!("SET #blocked_by = :true {END_FOLLOW}");
        let backward = Write::update(edge_key(blocked, blocker), backward).bind(":true", boolean(true));
        Transaction::new()
            .unless((), unless_unusual(forward, is_thorough))
            .unless((), unless_unusual(backward, is_thorough))
            .with_all(
                pairs.into_iter().flat_map(|(follower, followee)| parting(follower, followee, is_thorough)),
            )
    };
    let mut jobs = Vec::new();
    for (follower, followee) in pairs {
        jobs.extend([
            Job::FollowChanged { follower, followee },
            Job::Unlist { owner: follower, member: followee, at: since },
        ]);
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
