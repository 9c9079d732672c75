//! Who follows an account. The rows are in the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `followers#account` | 4 hex digits of a hash, then the follower's id | `following`; `until`: the follower's home takes deliveries at least until then |
//! | `followers#account#shard` | the same | `following`, in place of the first row's, if the account was crowded |
//!
//! `following` holds when the follow began, and puts its row into the index that lists followers newest first.

use flockline_model::timeline::TimelineId::{self, Home};
use flockline_model::{FollowerShard, Stamp, UserId};
use jiff::Timestamp;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Index, Item, Key, Query, Table, Write, number, string, text};
use crate::{Result, Store, crowd, each, timelines};

const SLOT_DIGITS: usize = 4;
const BY_TIME: Index = Index { table: Table::Graph, name: "following", partition: "pk", sort: "following" };
/// Renewing a row costs five reads. Doing it for one tweet in five spares an author who seldom posts.
const RENEWAL_ODDS: f64 = 0.2;
const RENEWALS_AT_ONCE: usize = 16;

fn partition(followee: UserId) -> String {
    format!("followers#{followee}")
}

fn key(follower: UserId, followee: UserId) -> Key {
    Table::Graph.key(partition(followee), format!("{:04x}{follower}", FollowerShard::slot(follower)))
}

fn key_apart(follower: UserId, followee: UserId) -> Key {
    Key { pk: format!("{}#{}", partition(followee), crowd::shard_of(follower)), ..key(follower, followee) }
}

fn follower_in(sort_key: &str) -> Result<UserId> {
    Ok(sort_key.get(SLOT_DIGITS..).unwrap_or_default().parse()?)
}

pub(crate) async fn add(
    store: &Store,
    follower: UserId,
    followee: UserId,
    since: Stamp,
    is_crowded: bool,
) -> Result<Vec<Write>> {
    let until = timelines::head(store, Home(follower), Eventual).await?.and_then(|head| head.expires);
    let row = Item::from_iter(until.map(|until| ("until".into(), number(until.as_second()))));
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

/// At most `limit` of one shard's followers, read strongly.
pub async fn of(store: &Store, followee: UserId, shard: FollowerShard, limit: usize) -> Result<Vec<UserId>> {
    rows(store, followee, shard, limit).await?.iter().map(|row| follower_in(text(row, "sk")?)).collect()
}

/// Their homes. Those that the rows vouch for can then be delivered to without asking whether they are active.
pub async fn homes(
    store: &Store,
    followee: UserId,
    shard: FollowerShard,
    limit: usize,
) -> Result<Vec<TimelineId>> {
    let (mut homes, mut lapsed) = (Vec::new(), Vec::new());
    for row in rows(store, followee, shard, limit).await? {
        let follower = follower_in(text(&row, "sk")?)?;
        let until =
            row.get("until").and_then(|it| Timestamp::from_second(it.as_n().ok()?.parse().ok()?).ok());
        match until.filter(|until| *until > store.now()) {
            Some(until) => timelines::presume_active(store, Home(follower), until),
            None => lapsed.push(follower),
        }
        homes.push(Home(follower));
    }
    if !lapsed.is_empty()
        && rand::random_bool(RENEWAL_ODDS)
        && let Err(error) = renew(store, followee, &lapsed).await
    {
        tracing::warn!(%error, "some followers' rows are left to be renewed later");
    }
    Ok(homes)
}

async fn renew(store: &Store, followee: UserId, followers: &[UserId]) -> Result<()> {
    timelines::taking_deliveries(store, followers.iter().copied().map(Home).collect()).await?;
    let worthwhile = store.now() + store.settings.active_period / 2;
    let renewals = followers.iter().filter_map(|follower| {
        let until = timelines::known_expiry(store, Home(*follower)).filter(|until| *until > worthwhile)?;
        let renew =
            Write::update(key(*follower, followee), "SET #until = :until").when("attribute_exists(pk)");
        Some(async move { renew.bind(":until", number(until.as_second())).apply(store).await.map(drop) })
    });
    each(RENEWALS_AT_ONCE, renewals).await
}

async fn rows(store: &Store, followee: UserId, shard: FollowerShard, limit: usize) -> Result<Vec<Item>> {
    let slots = shard.slots();
    let query = Query::partition(Table::Graph, partition(followee), Strong)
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
    rows.into_iter().map(|(since, key)| Ok((since, follower_in(&key.sk)?))).collect()
}
