//! Who has retweeted a tweet. The rows are in `FeedsTable`, and make a second retweet impossible.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `retweets#original`, `retweets#original#shard` or both, as the retweet is [`Listed`] | account id | its packed entry |

use std::cmp::Reverse;

use flockline_model::{Entry, Listed, Tweet, TweetId, UserId};
use itertools::Itertools;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Key, Query, Table, Write, text};
use crate::outbox::{self, Matter};
pub use crate::released::retweets::*;
use crate::{Result, Store, authored, crowd, lists, map, tweets};

const ROWS_PER_PAGE: usize = 50;
const SHARDS_AT_ONCE: usize = 16;

fn list(original: TweetId) -> String {
    format!("retweets#{original}")
}

fn shard(original: TweetId, account: UserId) -> String {
    format!("{}#{}", list(original), crowd::shard_of(account))
}

fn keys(original: TweetId, account: UserId, listed: Listed) -> Vec<Key> {
    let partitions = match listed {
        Listed::Together => vec![list(original)],
        Listed::Twice => vec![list(original), shard(original, account)],
        Listed::Apart => vec![shard(original, account)],
    };
    partitions.into_iter().map(|partition| Table::Authored.key(partition, account.sortable())).collect()
}

fn keys_of(tweet: &Tweet) -> impl Iterator<Item = Key> {
    tweet.retweet_of.into_iter().flat_map(|original| keys(original.id, tweet.author, tweet.listed))
}

/// How a new retweet of `original` is to be listed.
pub fn listing(store: &Store, original: &Tweet) -> Listed {
    match (original.crowded, store.settings.crowd_threshold) {
        (true, _) => Listed::Apart,
        (false, Some(_)) => Listed::Twice,
        (false, None) => Listed::Together,
    }
}

/// If `tweet` is a retweet, its rows. They are refused if the author already has one.
pub(crate) fn add(tweet: &Tweet) -> impl Iterator<Item = Write> {
    keys_of(tweet).map(|key| Write::insert(key, lists::row(&tweet.into())))
}

pub(crate) fn remove(tweet: &Tweet) -> impl Iterator<Item = Write> {
    keys_of(tweet).map(Write::delete)
}

pub(crate) fn matter(original: TweetId, account: UserId) -> Matter {
    Matter::named(&format!("{account} shows {original}"))
}

/// For one who would undo a retweet and finds none: an earlier try may have died before the journal knew.
pub async fn confirm_removal(store: &Store, original: TweetId, account: UserId) -> Result<()> {
    outbox::catch_up(store, matter(original, account)).await
}

/// Up to `limit` retweets, by accounts from `at_most` down, read strongly.
pub(crate) async fn of(
    store: &Store,
    original: TweetId,
    at_most: UserId,
    limit: usize,
) -> Result<Vec<Entry>> {
    let is_crowded = tweets::get(store, original).await?.is_some_and(|tweet| tweet.crowded);
    let lists = crowd::partitions(list(original), is_crowded).into_iter().map(|partition| async move {
        let query = Query::partition(Table::Authored, partition, Strong);
        query.between(UserId::MIN.sortable()..=at_most.sortable()).take(store, limit).await
    });
    let rows = map(SHARDS_AT_ONCE, lists).await?.concat();
    let retweets: Vec<_> = rows.iter().map(lists::entry_in).collect::<Result<_>>()?;
    Ok(retweets.into_iter().sorted_by_key(|entry| Reverse(entry.author)).dedup().take(limit).collect())
}

/// Read strongly.
pub async fn by(store: &Store, original: TweetId, account: UserId) -> Result<Option<TweetId>> {
    match find(store, keys(original, account, Listed::Together)).await? {
        None => find(store, keys(original, account, Listed::Apart)).await,
        found => Ok(found),
    }
}

/// As [`by`], for one who is about to retweet. It spares a crowded tweet's main list where it can.
pub async fn earlier(store: &Store, original: &Tweet, account: UserId) -> Result<Option<TweetId>> {
    let listed = listing(store, original);
    let found = find(store, keys(original.id, account, listed)).await?;
    if found.is_some() || listed != Listed::Apart {
        return Ok(found);
    }
    // One from before `CrowdThreshold` was set is in no shard. But it is among the account's own tweets.
    match authored::few_since(store, account, original.id).await? {
        Some(own) => {
            Ok(own.iter().find(|it| it.is_retweet() && it.content_id() == original.id).map(|it| it.id))
        }
        None => find(store, keys(original.id, account, Listed::Together)).await,
    }
}

async fn find(store: &Store, keys: Vec<Key>) -> Result<Option<TweetId>> {
    let rows = store.get_all(keys, Strong).await?;
    rows.values().next().map(|row| Ok(lists::entry_in(row)?.id)).transpose()
}

/// The retweets by any of `accounts`, which must be sorted. It seeks from one account to the next, so a
/// list of a million retweets costs no more queries than there are accounts.
pub async fn among(store: &Store, original: &Tweet, accounts: &[UserId]) -> Result<Vec<Entry>> {
    seek_everywhere(store, original, accounts, &|| true).await
}

/// As many of those as the request can afford to look for.
pub async fn some_among(store: &Store, original: &Tweet, accounts: &[UserId]) -> Result<Vec<Entry>> {
    seek_everywhere(store, original, accounts, &|| !store.is_running_low()).await
}

async fn seek_everywhere(
    store: &Store,
    original: &Tweet,
    accounts: &[UserId],
    may_go_on: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Entry>> {
    let apart = accounts.iter().copied().filter(|_| original.crowded);
    let shards = apart.into_group_map_by(|account| shard(original.id, *account)).into_iter().sorted();
    let lists = shards.chain([(list(original.id), accounts.to_vec())]);
    let seeks =
        lists.map(|(partition, accounts)| async move { seek(store, &partition, &accounts, may_go_on).await });
    Ok(map(SHARDS_AT_ONCE, seeks).await?.into_iter().flatten().unique_by(|entry| entry.id).collect())
}

async fn seek(
    store: &Store,
    partition: &str,
    mut accounts: &[UserId],
    may_go_on: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Entry>> {
    let mut retweets = Vec::new();
    while let (Some(lowest), Some(highest)) = (accounts.first(), accounts.last())
        && may_go_on()
    {
        let query = Query::partition(Table::Authored, partition, Eventual)
            .between(lowest.sortable()..=highest.sortable());
        let page = query.page(store, ROWS_PER_PAGE, None).await?;
        for row in &page.items {
            retweets.extend(
                Some(lists::entry_in(row)?).filter(|entry| accounts.binary_search(&entry.author).is_ok()),
            );
        }
        let Some(resume) = page.resume else { break };
        let reached: UserId = text(&resume, "sk")?.parse()?;
        accounts = &accounts[..accounts.partition_point(|account| *account < reached)];
    }
    Ok(retweets)
}
