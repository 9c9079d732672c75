//! One item takes a few hundred transactions a second at best. So a crowded one's counts go into any of many
//! **parts**, and those of each **round** are then **gathered** into the item at once. Readers see only the item.
//!
//! | `pk`, in the Likes table | `sk` | Holds |
//! |---|---|---|
//! | `part#tweet#id#part`, or `part#account#id#part` | the round | a number for each counter; `version`, which is random |

use std::collections::HashSet;
use std::future::ready;

use flockline_model::{Account, Counted, Job, Tweet};
use futures::TryStreamExt;

use super::Counter;
use super::adjustment::Adjustment;
use super::counter::key_of;
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Item, Key, Table, Transaction, Write, boolean, number, text};
use crate::{Result, Store, crowd, outbox};

pub(super) fn name(of: Counted) -> String {
    match of {
        Counted::Tweet(id) => format!("part#tweet#{id}"),
        Counted::Account(id) => format!("part#account#{id}"),
    }
}

fn key(of: Counted, round: i64, part: u8) -> Key {
    Table::Likes.key(format!("{}#{part}", name(of)), round)
}

/// As far as this environment has lately [noted](note_crowds).
pub(super) fn is_crowded(store: &Store, counted: Counted) -> bool {
    store.crowds.counted.get(&counted).is_some()
}

/// Marks those that have reached the threshold as crowded.
pub async fn note_crowds(store: &Store, tweets: &[Tweet], accounts: &[Account]) -> Result<()> {
    let Some(threshold) = store.settings.crowd_threshold else { return Ok(()) };
    let tweets = tweets.iter().filter(|tweet| !tweet.deleted);
    let size =
        |it: &Tweet| it.counts.engagement() + it.deep_replies + it.votes.by_option().iter().sum::<u64>();
    let tweets = tweets.map(|it| (Counted::Tweet(it.id), it.crowded, size(it)));
    let accounts = accounts.iter().map(|it| (Counted::Account(it.id), it.crowded, it.counts.followers));
    for (counted, is_marked, size) in tweets.chain(accounts).collect::<Vec<_>>() {
        if !is_marked && size >= threshold.get() {
            let mark = Write::update(key_of(counted), "SET #crowded = :true").when("attribute_exists(pk)");
            mark.bind(":true", boolean(true)).apply(store).await?;
        }
        if is_marked || size >= threshold.get() {
            store.crowds.counted.insert(counted, ());
        }
    }
    Ok(())
}

/// The write, and the job that must be committed with it.
pub(super) fn add(store: &Store, of: Counted, adjustment: Adjustment) -> (Write, Job) {
    let round = store.now().as_second() / i64::from(Job::ROUND_SECONDS);
    let part = rand::random_range(0..crowd::SHARDS);
    let add = format!("SET #version = :version ADD {}", adjustment.changes());
    let add = Write::update(key(of, round, part), add).bind(":version", number(rand::random::<u64>()));
    (adjustment.bind_changes(add), Job::Gather { of, round, part })
}

/// Most jobs find that another of their round has gathered their part with its own.
pub(super) async fn gather(store: &Store, of: Counted, round: i64, part: u8) -> Result<()> {
    let mut patience = Patience::new("gathering counts");
    while store.get_item(&key(of, round, part), Strong).await?.is_some() {
        let parts = store.get_all((0..crowd::SHARDS).map(|it| key(of, round, it)).collect(), Strong).await?;
        let sum = |counter: Counter| parts.values().map(|part| amount(part, counter)).sum();
        let counters = Counter::all_of(of).into_iter().map(|counter| (counter, sum(counter)));
        let counters =
            counters.filter(|(counter, sum)| *sum != 0 || !matches!(counter, Counter::Votes(..))).collect();
        let mut transaction =
            Transaction::new().unless((), Adjustment { counters, ..Adjustment::default() }.write(key_of(of)));
        for (key, mut part) in parts {
            let version = part.remove("version").unwrap_or_else(|| number(0));
            let remove = Write::delete(key).when("#version = :version").bind(":version", version);
            transaction = transaction.unless((), remove);
        }
        match outbox::commit(store, transaction, &[Job::Gathered { of }]).await? {
            Ok(()) => break,
            Err(()) => patience.pause().await?,
        }
    }
    Ok(())
}

fn amount(part: &Item, counter: Counter) -> i64 {
    part.get(counter.name()).and_then(|amount| amount.as_n().ok()?.parse().ok()).unwrap_or(0)
}

/// The [`name`] of each that has a part waiting. It scans, if there can be any.
pub(super) async fn ungathered(store: &Store) -> Result<HashSet<String>> {
    if store.settings.crowd_threshold.is_none() {
        return Ok(HashSet::new());
    }
    let owner = |row: Item| {
        let key = text(&row, "pk").map(|pk| pk.rsplit_once('#').filter(|_| pk.starts_with("part#")));
        ready(key.map(|key| key.map(|(name, _)| name.to_owned())))
    };
    store.scan(Table::Likes).try_filter_map(owner).try_collect().await
}
