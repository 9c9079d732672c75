//! Who is waiting to follow a protected account. The rows are in the Graph table, and change with the edge's
//! `requested`.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `requests#account` | the requester's id | `following`: when they asked; `lock`: the account's `times_locked` then |
//!
//! The first is so named because it puts the row into the index that lists follows by time.

use flockline_model::{Account, Action, Job, NotificationKind, Origin, Stamp, UserId};

use crate::Consistency::Strong;
use crate::dynamo::{
    Index, Item, Key, Query, Table, Transaction, Write, boolean, count, number, string, text,
};
use crate::graph::{self, END_FOLLOW, NewFollow, UNRELATED};
use crate::notifications::inbox;
use crate::{Result, Store, accounts, events, marks, outbox};

const BY_TIME: Index = Index { table: Table::Graph, name: "following", partition: "pk", sort: "following" };

#[derive(Debug, PartialEq, Eq)]
pub enum Refused {
    /// A follow, a request or a block stands between the two already.
    Related,
    UnlockedMeanwhile,
}

pub struct Waiting {
    pub requester: UserId,
    lock: u64,
}

impl Waiting {
    /// Whether the account has been unlocked since, even if it is locked again.
    pub fn is_accepted_by(&self, account: &Account) -> bool {
        !account.profile.protected || self.lock < account.profile.times_locked.into()
    }
}

fn partition(account: UserId) -> String {
    format!("requests#{account}")
}

fn key(requester: UserId, account: UserId) -> Key {
    Table::Graph.key(partition(account), requester.sortable())
}

pub(crate) fn removal(requester: UserId, account: UserId) -> Write {
    Write::delete(key(requester, account))
}

/// `account` is the followee's. An unlocking either finds the request, or refuses it.
pub async fn add(store: &Store, new: NewFollow<'_>, account: &Account) -> Result<Result<(), Refused>> {
    let NewFollow { follower, followee, since, origin, without_retweets, .. } = new;
    let edge = graph::edge_key(follower, followee);
    // An inbox takes the same news once, which keeps the refused from pestering. One who was let in may ask anew.
    let was_approved = store.get_item(&edge, Strong).await?.is_some_and(|edge| edge.contains_key("approved"));
    let old_news = [
        (followee, NotificationKind::FollowRequest, follower),
        (follower, NotificationKind::FollowAccepted, followee),
    ];
    let ask = match without_retweets {
        true => Write::update(edge, "SET #requested = :since, #without_retweets = :true REMOVE #approved")
            .bind(":true", boolean(true)),
        false => Write::update(edge, "SET #requested = :since REMOVE #approved"),
    };
    let ask = ask.when(UNRELATED).bind(":since", string(since.sortable()));
    let row = Item::from([
        ("following".into(), string(since.sortable())),
        ("lock".into(), number(account.profile.times_locked)),
    ]);
    let transaction = Transaction::new()
        .unless(Refused::Related, ask)
        .unless(Refused::UnlockedMeanwhile, accounts::is_still_locked(account))
        .with(Write::put(key(follower, followee), row))
        .with_all(
            old_news
                .into_iter()
                .filter(|_| was_approved)
                .map(|(to, kind, actor)| inbox::forget(to, kind, actor)),
        )
        .with_all(without_retweets.then(|| marks::estrange(follower, followee)));
    outbox::commit(store, transaction, &events::jobs(store, origin, follower, Action::AskToFollow(followee)))
        .await
}

/// Turns a request into a follow. False if there is none.
pub async fn approve(store: &Store, follower: UserId, account: &Account) -> Result<bool> {
    approve_by(store, removal(follower, account.id), follower, account).await
}

/// The same for that very request, and not for one that its requester has made since, under a later lock.
pub async fn accept(store: &Store, waiting: &Waiting, account: &Account) -> Result<()> {
    let removal =
        removal(waiting.requester, account.id).when("#lock = :lock").bind(":lock", number(waiting.lock));
    approve_by(store, removal, waiting.requester, account).await.map(drop)
}

async fn approve_by(store: &Store, removal: Write, follower: UserId, account: &Account) -> Result<bool> {
    let mut jobs = events::jobs(store, Origin::Live, account.id, Action::Approve(follower));
    jobs.push(Job::FollowChanged { follower, followee: account.id });
    let approval =
        NewFollow::of(store, follower, account, Origin::Live).beginning(store, Some(removal)).await?;
    Ok(outbox::commit(store, approval, &jobs).await?.is_ok())
}

/// False if there is none.
pub async fn remove(store: &Store, requester: UserId, account: UserId) -> Result<bool> {
    let end =
        Write::update(graph::edge_key(requester, account), END_FOLLOW).when("attribute_exists(#requested)");
    Ok(Transaction::new().unless((), end).with(removal(requester, account)).commit(store).await?.is_ok())
}

/// Up to `limit` who asked at or before `at_most`, latest first.
pub async fn newest(
    store: &Store,
    account: UserId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    let rows = BY_TIME.newest(store, partition(account), at_most, limit).await?;
    rows.into_iter().map(|(asked, key)| Ok((asked, key.sk.parse()?))).collect()
}

/// Up to `limit` of them from the id `at_most` down, read strongly.
pub async fn waiting(store: &Store, account: UserId, at_most: UserId, limit: usize) -> Result<Vec<Waiting>> {
    let query = Query::partition(Table::Graph, partition(account), Strong);
    let rows = query.between(UserId::MIN.sortable()..=at_most.sortable()).take(store, limit).await?;
    rows.iter()
        .map(|row| Ok(Waiting { requester: text(row, "sk")?.parse()?, lock: count(row, "lock") }))
        .collect()
}
