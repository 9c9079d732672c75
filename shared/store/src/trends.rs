//! What trends are made from, and the chart that was last made. They are in the Index table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `sightings#shard` | tweet id | `v`: a packed [`Sighting`]; `ttl` |
//! | `trends` | `chart` | `v`: a packed [`Chart`]; `ttl` |
//! | `trends` | `claim` | `ttl`: until when one reader alone may make a new chart |

use std::cmp::Reverse;

use flockline_model::trends::{Chart, MEMORY, Sample, Sighting, Stretch};
use flockline_model::{Clock, Settings, TweetId, Window};
use futures::future::try_join_all;
use jiff::{SignedDuration, Timestamp};

use crate::Consistency::Eventual;
use crate::cache::{FreshCache, is_within};
use crate::dynamo::{Item, Key, Query, Table, Write, binary, bytes, number};
use crate::{Result, Store, index, map};

/// A tweet is in one shard of the index, by chance. So a few shards are a fair sample, and the others keep no sightings.
const SHARDS_SAMPLED: u8 = 4;
const REMADE_AFTER: SignedDuration = SignedDuration::from_mins(1);
const CHART_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

pub(crate) struct Caches {
    chart: FreshCache<(), Chart>,
    pub removed: FreshCache<(), Vec<String>>,
}

impl Caches {
    pub fn new(settings: &Settings, clock: &Clock) -> Self {
        Self {
            chart: FreshCache::new(1, REMADE_AFTER, clock),
            removed: FreshCache::new(1, settings.trail, clock),
        }
    }
}

fn partition(shard: u8) -> String {
    format!("sightings#{shard}")
}

/// `None` for a tweet that no sample would take.
fn key(store: &Store, tweet: TweetId) -> Option<Key> {
    let shard = index::shard_of(store, tweet);
    let is_kept = store.settings.trends && shard < SHARDS_SAMPLED && store.now() < tweet.time() + MEMORY;
    is_kept.then(|| Table::Index.key(partition(shard), tweet.sortable()))
}

fn chart_key() -> Key {
    Table::Index.key("trends", "chart")
}

fn row(packed: Vec<u8>, expires: Timestamp) -> Item {
    Item::from([("v".into(), binary(packed)), ("ttl".into(), number(expires.as_second()))])
}

pub fn keeps(store: &Store, tweet: TweetId) -> bool {
    key(store, tweet).is_some()
}

pub async fn record(store: &Store, sightings: &[Sighting]) -> Result<()> {
    let kept = sightings.iter().filter_map(|it| Some((key(store, it.tweet)?, it)));
    let rows = kept.map(|(key, it)| Ok((key, row(it.pack()?, it.tweet.time() + MEMORY))));
    store.put_all(Table::Index, rows.collect::<Result<_>>()?).await
}

pub async fn forget(store: &Store, tweets: &[TweetId]) -> Result<()> {
    store.delete_all(Table::Index, tweets.iter().filter_map(|tweet| key(store, *tweet)).collect()).await
}

pub async fn sample(store: &Store) -> Result<Sample> {
    let stretches =
        |spans: Vec<_>| try_join_all(spans.into_iter().map(|(span, most)| stretch(store, span, most)));
    let [latest, past] = Sample::spans(store.now());
    let (latest, past) = tokio::try_join!(stretches(latest), stretches(past))?;
    Ok(Sample { latest, past })
}

async fn stretch(store: &Store, span: Window, most: usize) -> Result<Stretch> {
    let in_use = store.settings.search_shards.get();
    let shards = in_use.min(SHARDS_SAMPLED);
    let most = most / usize::from(shards);
    let newest = (0..shards).map(|shard| async move {
        let query = Query::partition(Table::Index, partition(shard), Eventual);
        let rows = query.between(span.oldest.sortable()..=span.newest.sortable()).take(store, most).await?;
        rows.iter().map(|row| Ok(Sighting::unpack(bytes(row, "v"))?)).collect::<Result<Vec<_>>>()
    });
    let lists = map(shards.into(), newest).await?;
    // Where a list is cut short, what it has covers only the end of the span.
    let reached =
        lists.iter().filter_map(|list| list.get(most - 1)).map(|it| it.tweet).min().unwrap_or(span.oldest);
    let seconds_since =
        |id: TweetId| span.newest.time().min(store.now()).duration_since(id.time()).as_secs_f64();
    let covered = seconds_since(reached).max(1.0) / seconds_since(span.oldest);
    let mut sightings = lists.concat();
    sightings.sort_by_key(|it| Reverse(it.tweet));
    Ok(Stretch { sightings, weight: f64::from(in_use) / f64::from(shards) / covered })
}

/// The one that was last made. `Err` if that is old, and it falls to this caller to [`publish`] another.
pub async fn chart(store: &Store) -> Result<Result<Chart, ()>> {
    let now = store.now();
    let is_current = |chart: &Chart| is_within(REMADE_AFTER, chart.made, now);
    if let Some(chart) = store.trends.chart.get(&()).filter(is_current) {
        return Ok(Ok(chart));
    }
    let stored =
        store.get_item(&chart_key(), Eventual).await?.and_then(|row| Chart::unpack(bytes(&row, "v")));
    let chart = stored.filter(|chart| now < chart.made + CHART_LIFETIME).unwrap_or_default();
    store.trends.chart.insert((), chart.clone());
    Ok(if !is_current(&chart) && claim(store, now).await? { Err(()) } else { Ok(chart) })
}

async fn claim(store: &Store, now: Timestamp) -> Result<bool> {
    let until = Item::from([("ttl".into(), number((now + REMADE_AFTER / 2).as_second()))]);
    let claim = Write::put(Table::Index.key("trends", "claim"), until)
        .when("attribute_not_exists(pk) OR #ttl <= :now");
    Ok(claim.bind(":now", number(now.as_second())).apply(store).await?.is_applied())
}

pub async fn publish(store: &Store, chart: &Chart) -> Result<()> {
    store.trends.chart.insert((), chart.clone());
    Write::put(chart_key(), row(chart.pack()?, chart.made + CHART_LIFETIME)).apply(store).await.map(drop)
}
