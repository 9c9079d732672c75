//! Rough charts of tweets and accounts, in the Index table, for readers of whom nothing is known yet.
//!
//! | `pk` | `sk` |
//! |---|---|
//! | `popular#day#shard`, for the tweets of one day | a tier of engagement, then the tweet's id |
//! | `popular#accounts#shard` | a tier of followers, then the account's id |
//!
//! A tier is half a doubling, so even a viral tweet is written only a few dozen times.

use std::cmp::Reverse;
use std::num::NonZeroU64;
use std::sync::Arc;

use flockline_model::{Account, Clock, Standing, Tweet, TweetId, UserId};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use crate::Consistency::{Eventual, Strong};
use crate::cache::FreshCache;
use crate::dynamo::{Item, Key, Query, Table, number, text};
use crate::{Error, Result, Store, accounts, map};

const ACCOUNTS: &str = "accounts";
const MOST_FOLLOWERS: u64 = 1 << 30;
const SHARDS: u64 = 4;
const DAYS: i64 = 7;
const DAY: i64 = 24 * 60 * 60;
const CHART_LENGTH: usize = 60;
const TIER_DIGITS: usize = 3;

pub(crate) struct Caches(FreshCache<Vec<String>, Arc<[u64]>>);

impl Caches {
    pub fn new(clock: &Clock) -> Self {
        Self(FreshCache::new(4, SignedDuration::from_mins(1), clock))
    }
}

struct ChartRow {
    chart: String,
    id: u64,
    tier: u32,
    ttl: Option<i64>,
}

impl ChartRow {
    fn new(chart: String, id: u64, count: u64, ttl: Option<i64>) -> Option<Self> {
        Some(Self { chart, id, tier: count.saturating_mul(count).checked_ilog2()?, ttl })
    }

    fn of_tweet(tweet: &Tweet, now: Timestamp) -> Option<Self> {
        let day = Some(day_of(tweet.id.time())).filter(|day| day_of(now) - day <= DAYS)?;
        Self::new(day.to_string(), tweet.id.get(), tweet.counts.engagement(), Some((day + DAYS + 1) * DAY))
    }

    fn of_account(id: UserId, followers: u64) -> Option<Self> {
        Self::new(ACCOUNTS.into(), id.get(), followers, None)
    }

    fn key(&self, tier: u32) -> Key {
        Table::Index.key(
            format!("popular#{}#{}", self.chart, self.id % SHARDS),
            format!("{tier:0TIER_DIGITS$}{}", self.id),
        )
    }
}

fn day_of(time: Timestamp) -> i64 {
    time.as_second() / DAY
}

/// Moves each into the tier that its counts have reached.
pub async fn record(store: &Store, tweets: &[Tweet], accounts: &[Account]) -> Result<()> {
    // Where there are crowds, nothing smaller would reach the top, and all of it would make the charts' keys hot.
    let least = store.settings.crowd_threshold.map_or(0, NonZeroU64::get);
    let tweets = tweets.iter().filter(|tweet| !tweet.deleted && tweet.counts.engagement() >= least);
    let tweets = tweets.filter_map(|it| ChartRow::of_tweet(it, store.now()));
    let accounts =
        accounts.iter().filter(|it| it.standing != Standing::Erased && it.counts.followers >= least);
    let accounts = accounts.filter_map(|it| ChartRow::of_account(it.id, it.counts.followers));
    let mut rows: Vec<_> = tweets.chain(accounts).collect();

    let recorded = store.get_all(rows.iter().map(|it| it.key(it.tier)).collect(), Eventual).await?;
    rows.retain(|it| !recorded.contains_key(&it.key(it.tier)));
    let row = |it: &ChartRow| {
        (it.key(it.tier), it.ttl.map(|ttl| ("ttl".into(), number(ttl))).into_iter().collect::<Item>())
    };
    store.put_all(Table::Index, rows.iter().map(row).collect()).await?;
    // A tier that was jumped leaves a row behind. Readers drop repeats, and rank by the true counts.
    let lower = rows.iter().filter_map(|it| Some(it.key(it.tier.checked_sub(1)?)));
    store.delete_all(Table::Index, lower.collect()).await?;

    // An erasure that overtook these writes has already looked for their rows, and an account's never expire.
    let risen = rows.iter().filter(|it| it.chart == ACCOUNTS).map(|it| UserId::new(it.id));
    for account in accounts::get_all(store, risen.collect()).await? {
        if account.standing == Standing::Erased {
            forget_account(store, account.id).await?;
        }
    }
    Ok(())
}

/// Frees the places of deleted tweets. A row above the tier that one ended in is left to expire.
pub async fn forget_tweets(store: &Store, tombstones: &[Tweet]) -> Result<()> {
    let highest = tombstones.iter().filter_map(|tweet| ChartRow::of_tweet(tweet, store.now()));
    store.delete_all(Table::Index, rows_up_to(store, highest.collect()).await?).await
}

/// False if the account had no place.
pub async fn forget_account(store: &Store, id: UserId) -> Result<bool> {
    let rows = rows_of_account(store, id).await?;
    let had_place = !rows.is_empty();
    store.delete_all(Table::Index, rows).await.map(|()| had_place)
}

/// Read strongly.
pub async fn has_account(store: &Store, id: UserId) -> Result<bool> {
    Ok(!rows_of_account(store, id).await?.is_empty())
}

/// Nothing records how high an account once rose, so every tier is looked at.
async fn rows_of_account(store: &Store, id: UserId) -> Result<Vec<Key>> {
    rows_up_to(store, ChartRow::of_account(id, MOST_FOLLOWERS).into_iter().collect()).await
}

async fn rows_up_to(store: &Store, highest: Vec<ChartRow>) -> Result<Vec<Key>> {
    let keys = highest.iter().flat_map(|row| (0..=row.tier).map(|tier| row.key(tier))).collect();
    Ok(store.get_all(keys, Strong).await?.into_keys().collect())
}

/// The last week's most engaging tweets, at most a minute old.
pub async fn tweets(store: &Store) -> Result<Vec<TweetId>> {
    let today = day_of(store.now());
    let charts = (today - DAYS..=today).map(|day| day.to_string()).collect();
    Ok(top(store, charts).await?.iter().copied().map(TweetId::new).collect())
}

/// The most followed accounts, at most a minute old.
pub async fn accounts(store: &Store) -> Result<Vec<UserId>> {
    Ok(top(store, vec![ACCOUNTS.into()]).await?.iter().copied().map(UserId::new).collect())
}

async fn top(store: &Store, charts: Vec<String>) -> Result<Arc<[u64]>> {
    if let Some(top) = store.popular.0.get(&charts) {
        return Ok(top);
    }
    let partitions =
        charts.iter().cartesian_product(0..SHARDS).map(|(chart, shard)| format!("popular#{chart}#{shard}"));
    let queries = partitions
        .map(|pk| async { Query::partition(Table::Index, pk, Eventual).take(store, CHART_LENGTH).await });
    let rows = map(32, queries).await?.concat();
    let keys: Vec<_> = rows.iter().map(|row| text(row, "sk")).collect::<Result<_>>()?;
    let ids =
        keys.into_iter().sorted_by_key(|key| Reverse(*key)).filter_map(|key| key.get(TIER_DIGITS..)).unique();
    let parse = |id: &str| id.parse().map_err(|_| Error::Unreadable(format!("{id} is not an id")));
    let top: Arc<[u64]> = ids.take(CHART_LENGTH).map(parse).collect::<Result<_>>()?;
    store.popular.0.insert(charts, top.clone());
    Ok(top)
}
