//! Who subscribes to a source: homes, and for an author, lists too. The rows are in the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `followers#source` | 4 hex digits of a hash, then the subscriber | `following`; `until`: the follower's home takes deliveries at least until then |
//! | `followers#account#shard` | the same | `following`, in place of the first row's, if the account was crowded |
//!
//! Only a follow has `following`. It holds when the follow began, and puts its row into the index that lists followers newest first.

use std::str::FromStr;

use flockline_model::timeline::TimelineId::{self, Home};
use flockline_model::{FollowerShard, InvalidId, Source, Stamp, UserId};
use jiff::Timestamp;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Index, Item, Key, Query, Table, Write, number, string, text};
use crate::{Result, Store, crowd, each, timelines};

const SLOT_DIGITS: usize = 4;
const BY_TIME: Index = Index { table: Table::Graph, name: "following", partition: "pk", sort: "following" };
/// Renewing a row costs five reads. Doing it for one tweet in five spares an author who seldom posts.
const RENEWAL_ODDS: f64 = 0.2;
const RENEWALS_AT_ONCE: usize = 16;

fn partition(source: impl Into<Source>) -> String {
    format!("followers#{}", source.into())
}

fn key(subscriber: impl Into<TimelineId>, source: impl Into<Source>) -> Key {
    let subscriber = subscriber.into();
    Table::Graph.key(partition(source), format!("{:04x}{subscriber}", FollowerShard::slot_of(subscriber)))
}

fn key_apart(follower: UserId, followee: UserId) -> Key {
    Key { pk: format!("{}#{}", partition(followee), crowd::shard_of(follower)), ..key(follower, followee) }
}

fn subscriber_in<T: FromStr<Err = InvalidId>>(sort_key: &str) -> Result<T> {
    Ok(sort_key.get(SLOT_DIGITS..).unwrap_or_default().parse()?)
}

/// A list's is never vouched for, since it may lose its place at any time.
async fn row(store: &Store, subscriber: TimelineId) -> Result<Item> {
    let head = if subscriber.reader().is_some() {
        timelines::head(store, subscriber, Eventual).await?
    } else {
        None
    };
    Ok(Item::from_iter(
        head.and_then(|head| head.expires).map(|until| ("until".into(), number(until.as_second()))),
    ))
}

/// For any subscription but a follow.
pub(crate) async fn enter(store: &Store, subscriber: TimelineId, source: Source) -> Result<Write> {
    Ok(Write::put(key(subscriber, source), row(store, subscriber).await?))
}

pub(crate) fn strike(subscriber: TimelineId, source: Source) -> Write {
    Write::delete(key(subscriber, source))
}

pub(crate) async fn add(
    store: &Store,
    follower: UserId,
    followee: UserId,
    since: Stamp,
    is_crowded: bool,
) -> Result<Vec<Write>> {
    let row = row(store, Home(follower)).await?;
    let listing = Item::from([("following".into(), string(since.sortable()))]);
    Ok(match is_crowded {
        true => {
            vec![Write::put(key(follower, followee), row), Write::put(key_apart(follower, followee), listing)]
        }
        false => vec![Write::put(key(follower, followee), row.into_iter().chain(listing).collect())],
    })
}

pub(crate) fn remove(follower: UserId, followee: UserId, may_be_apart: bool) -> impl Iterator<Item = Write> {
    let apart = may_be_apart.then(|| key_apart(follower, followee));
    apart.into_iter().chain([key(follower, followee)]).map(Write::delete)
}

/// At most `limit` of one shard's subscribers, read strongly.
pub async fn subscribers(
    store: &Store,
    source: Source,
    shard: FollowerShard,
    limit: usize,
) -> Result<Vec<TimelineId>> {
    rows(store, source, shard, limit).await?.iter().map(|row| subscriber_in(text(row, "sk")?)).collect()
}

/// Those of them that are accounts.
pub async fn of(store: &Store, followee: UserId, shard: FollowerShard, limit: usize) -> Result<Vec<UserId>> {
    Ok(subscribers(store, followee.into(), shard, limit)
        .await?
        .into_iter()
        .filter_map(TimelineId::reader)
        .collect())
}

/// Up to `limit` accounts that subscribe, from `start` on, in an order that says nothing. Read strongly.
pub async fn from(store: &Store, source: Source, start: Option<UserId>, limit: usize) -> Result<Vec<UserId>> {
    let highest = start.map_or("g".into(), |account| key(account, source).sk);
    let query = Query::partition(Table::Graph, partition(source), Strong).between("0".into()..=highest);
    query.take(store, limit).await?.iter().map(|row| subscriber_in(text(row, "sk")?)).collect()
}

/// As [`subscribers`]. The homes that the rows vouch for can then be delivered to without asking whether they are active.
pub async fn homes(
    store: &Store,
    source: impl Into<Source>,
    shard: FollowerShard,
    limit: usize,
) -> Result<Vec<TimelineId>> {
    let (source, mut homes, mut lapsed) = (source.into(), Vec::new(), Vec::new());
    for row in rows(store, source, shard, limit).await? {
        let subscriber: TimelineId = subscriber_in(text(&row, "sk")?)?;
        let until =
            row.get("until").and_then(|it| Timestamp::from_second(it.as_n().ok()?.parse().ok()?).ok());
        match until.filter(|until| *until > store.now()) {
            Some(until) => timelines::presume_active(store, subscriber, until),
            None => lapsed.extend(subscriber.reader()),
        }
        homes.push(subscriber);
    }
    if !lapsed.is_empty()
        && rand::random_bool(RENEWAL_ODDS)
        && let Err(error) = renew(store, source, &lapsed).await
    {
        tracing::warn!(%error, "some followers' rows are left to be renewed later");
    }
    Ok(homes)
}

async fn renew(store: &Store, source: Source, followers: &[UserId]) -> Result<()> {
    timelines::taking_deliveries(store, followers.iter().copied().map(Home).collect()).await?;
    let worthwhile = store.now() + store.settings.active_period / 2;
    let renewals = followers.iter().filter_map(|follower| {
        let until = timelines::known_expiry(store, Home(*follower)).filter(|until| *until > worthwhile)?;
        let renew = Write::update(key(*follower, source), "SET #until = :until").when("attribute_exists(pk)");
        Some(async move { renew.bind(":until", number(until.as_second())).apply(store).await.map(drop) })
    });
    each(RENEWALS_AT_ONCE, renewals).await
}

async fn rows(store: &Store, source: Source, shard: FollowerShard, limit: usize) -> Result<Vec<Item>> {
    let slots = shard.slots();
    let query = Query::partition(Table::Graph, partition(source), Strong)
        .between(format!("{:04x}", slots.start())..=format!("{:04x}~", slots.end()));
    query.take(store, limit).await
}

/// Up to `limit` followers whose follow began at or before `at_most`, newest first.
pub async fn newest(
    store: &Store,
    followee: UserId,
    is_crowded: bool,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    let partitions = crowd::partitions(partition(followee), is_crowded);
    let rows = BY_TIME.newest_among(store, &partitions, at_most, limit).await?;
    rows.into_iter().map(|(since, key)| Ok((since, subscriber_in(&key.sk)?))).collect()
}
