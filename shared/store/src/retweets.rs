//! Who has retweeted a tweet. The rows are in `FeedsTable`.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `retweets#original`, or `retweets#original#shard` if the retweet is `apart` | account id | its packed entry |
//!
//! A retweet also has a **claim** in its author's row of [`likes`], which makes a second one impossible wherever
//! that would be listed. Those of the first release get theirs by a back-fill.

use std::cmp::Reverse;

use flockline_model::{Entry, Tweet, TweetId, UserId};
use itertools::Itertools;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Item, Key, Query, Table, Write, string, text};
use crate::outbox::{self, Matter};
pub use crate::released::retweets::*;
use crate::{Result, Store, authored, crowd, likes, lists, map, tweets};

const ROWS_PER_PAGE: usize = 50;
const SHARDS_AT_ONCE: usize = 16;

fn list(original: TweetId) -> String {
    format!("retweets#{original}")
}

fn shard(original: TweetId, account: UserId) -> String {
    format!("{}#{}", list(original), crowd::shard_of(account))
}

fn key(original: TweetId, account: UserId, is_apart: bool) -> Key {
    Table::Authored.key(if is_apart { shard(original, account) } else { list(original) }, account.sortable())
}

fn claim(retweet: &Tweet) -> Write {
    Write::update(likes::key(retweet.author, retweet.content_id()), "SET #retweet = :id")
        .when("attribute_not_exists(#retweet)")
        .bind(":id", string(retweet.id))
}

fn give_up_claim(retweet: &Tweet) -> Write {
    Write::update(likes::key(retweet.author, retweet.content_id()), "REMOVE #retweet")
}

pub(crate) fn is_claimed_in(row: &Item) -> bool {
    row.contains_key("retweet")
}

/// If `tweet` is a retweet, its row and its claim. They are refused if the author already has one.
pub(crate) fn add(tweet: &Tweet) -> impl Iterator<Item = Write> {
    tweet.retweet_of.into_iter().flat_map(|original| {
        [Write::insert(key(original.id, tweet.author, tweet.apart), lists::row(&tweet.into())), claim(tweet)]
    })
}

pub(crate) fn remove(tweet: &Tweet) -> impl Iterator<Item = Write> {
    let writes =
        |original: TweetId| [Write::delete(key(original, tweet.author, tweet.apart)), give_up_claim(tweet)];
    tweet.retweet_of.map(|original| writes(original.id)).into_iter().flatten()
}

/// Makes the claim agree with a retweet, which may be undone meanwhile. Any other tweet is left alone.
pub async fn back_fill(store: &Store, tweet: &Tweet) -> Result<()> {
    if tweet.retweet_of.is_none() || !(tweet.deleted || claim(tweet).apply(store).await?.is_applied()) {
        return Ok(());
    }
    if tweet.deleted || tweets::undeleted(store, vec![tweet.id]).await?.is_empty() {
        give_up_claim(tweet).when("#retweet = :id").bind(":id", string(tweet.id)).apply(store).await?;
    }
    Ok(())
}

pub(crate) fn matter(original: TweetId, account: UserId) -> Matter {
    Matter::named(&format!("{account} shows {original}"))
}

/// For one who would undo a retweet and finds none: an earlier try may have died before the journal knew.
pub async fn confirm_removal(store: &Store, original: TweetId, account: UserId) -> Result<()> {
    outbox::catch_up(store, matter(original, account)).await
}

/// Up to `limit` retweets, by accounts from `at_most` down, read strongly.
pub async fn of(store: &Store, original: TweetId, at_most: UserId, limit: usize) -> Result<Vec<Entry>> {
    let is_crowded = tweets::get(store, original).await?.is_some_and(|tweet| tweet.crowded);
    let lists = crowd::partitions(list(original), is_crowded).into_iter().map(|partition| async move {
        let query = Query::partition(Table::Authored, partition, Strong);
        query.between(UserId::MIN.sortable()..=at_most.sortable()).take(store, limit).await
    });
    let rows = map(SHARDS_AT_ONCE, lists).await?.concat();
    let retweets: Vec<_> = rows.iter().map(lists::entry_in).collect::<Result<_>>()?;
    Ok(retweets.into_iter().sorted_by_key(|entry| Reverse(entry.author)).take(limit).collect())
}

/// Read strongly.
pub async fn by(store: &Store, original: TweetId, account: UserId) -> Result<Option<TweetId>> {
    match claimed(store, original, account).await? {
        None => listed(store, original, account).await,
        claimed => Ok(claimed),
    }
}

/// As [`by`], for one who is about to retweet. It spares a crowded tweet's main list where it can.
pub async fn earlier(store: &Store, original: &Tweet, account: UserId) -> Result<Option<TweetId>> {
    if !original.crowded {
        return by(store, original.id, account).await;
    }
    if let Some(claimed) = claimed(store, original.id, account).await? {
        return Ok(Some(claimed));
    }
    // One that has no claim yet is among the account's own tweets.
    match authored::few_since(store, account, original.id).await? {
        Some(own) => {
            Ok(own.iter().find(|it| it.is_retweet() && it.content_id() == original.id).map(|it| it.id))
        }
        None => listed(store, original.id, account).await,
    }
}

async fn claimed(store: &Store, original: TweetId, account: UserId) -> Result<Option<TweetId>> {
    let row = store.get_item(&likes::key(account, original), Strong).await?.filter(is_claimed_in);
    row.map(|row| Ok(text(&row, "retweet")?.parse()?)).transpose()
}

async fn listed(store: &Store, original: TweetId, account: UserId) -> Result<Option<TweetId>> {
    let rows = store.get_all(vec![key(original, account, false)], Strong).await?;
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
    Ok(map(SHARDS_AT_ONCE, seeks).await?.concat())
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
