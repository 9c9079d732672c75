//! The Likes table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | tweet id | a [`Like`]; `retweet`, the account's [claim](crate::retweets) to have retweeted it |
//! | account id | `tweet#shard` | `liked`, if the tweet was crowded. The first row then calls it `liked_apart` |
//!
//! Two sparse indexes list the rows that have `liked`, newest first: by account, and by tweet.

use flockline_model::{Action, Job, Origin, Stamp, Tweet, TweetId, UserId};
use serde::Deserialize;

use crate::Consistency::Strong;
use crate::dynamo::{Index, Item, Key, Query, Table, Transaction, Write, string, text};
use crate::{Result, Store, crowd, events, outbox, tweets};

const BY_ACCOUNT: Index = Index { table: Table::Likes, name: "by-account", partition: "pk", sort: "liked" };
const BY_TWEET: Index = Index { table: Table::Likes, name: "by-tweet", partition: "sk", sort: "liked" };

pub(crate) const IS_LIKED: &str = "(attribute_exists(#liked) OR attribute_exists(#liked_apart))";
pub(crate) const IS_NOT_LIKED: &str = "attribute_not_exists(#liked) AND attribute_not_exists(#liked_apart)";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Like {
    #[serde(alias = "liked_apart")]
    pub liked: Option<Stamp>,
    pub counted: bool,
}

pub(crate) fn key(account: UserId, tweet: TweetId) -> Key {
    Table::Likes.key(account, tweet)
}

fn key_apart(account: UserId, tweet: TweetId) -> Key {
    Table::Likes.key(account, format!("{tweet}#{}", crowd::shard_of(account)))
}

fn tweet_named(sort_key: &str) -> Result<TweetId> {
    Ok(sort_key.split('#').next().unwrap_or_default().parse()?)
}

/// Whether it only lists a like that has a row of its own.
pub(crate) fn is_listing(row: &Item) -> bool {
    text(row, "sk").is_ok_and(|key| key.contains('#'))
}

/// All of an account's rows, undone likes included, read strongly.
pub(crate) fn rows_of(account: UserId) -> Query {
    Query::partition(Table::Likes, account, Strong)
}

pub(crate) fn tweet_in(row: &Item) -> Result<TweetId> {
    tweet_named(text(row, "sk")?)
}

/// Liking again changes nothing.
pub async fn like(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    like_at(store, account, (tweet, false), Stamp::mint(store.now()), Origin::Live).await
}

/// The same, for a tweet that may be crowded.
pub async fn like_tweet(store: &Store, account: UserId, tweet: &Tweet) -> Result<()> {
    like_at(store, account, (tweet.id, tweet.crowded), Stamp::mint(store.now()), Origin::Live).await
}

pub async fn like_at(
    store: &Store,
    account: UserId,
    (tweet, is_crowded): (TweetId, bool),
    at: Stamp,
    origin: Origin,
) -> Result<()> {
    let set = if is_crowded { "SET #liked_apart = :at" } else { "SET #liked = :at" };
    let like = Write::update(key(account, tweet), set).when(IS_NOT_LIKED).bind(":at", string(at.sortable()));
    let listing = Item::from([("liked".into(), string(at.sortable()))]);
    let listing = is_crowded.then(|| Write::put(key_apart(account, tweet), listing));
    let mut jobs = events::jobs(store, origin, account, Action::Like(tweet));
    jobs.push(Job::LikeChanged { account, tweet });
    outbox::commit(store, Transaction::new().unless((), like).with_all(listing), &jobs).await.map(drop)
}

/// The row stays, because its `counted` flag has yet to be lowered.
pub async fn unlike(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    let mut jobs = events::jobs(store, Origin::Live, account, Action::Unlike(tweet));
    jobs.push(Job::LikeChanged { account, tweet });
    let removing = |attribute: &str| {
        let remove = Write::update(key(account, tweet), format!("REMOVE #{attribute}"));
        Transaction::new().unless((), remove.when(format!("attribute_exists(#{attribute})")))
    };
    if outbox::commit(store, removing("liked"), &jobs).await?.is_err()
        && store.get::<Like>(&key(account, tweet), Strong).await?.is_some_and(|like| like.liked.is_some())
    {
        let apart = removing("liked_apart").with(Write::delete(key_apart(account, tweet)));
        outbox::commit(store, apart, &jobs).await?.ok();
    }
    Ok(())
}

pub async fn by_account(
    store: &Store,
    account: UserId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, TweetId)>> {
    let rows = BY_ACCOUNT.newest(store, account, at_most, limit).await?;
    rows.into_iter().map(|(at, key)| Ok((at, tweet_named(&key.sk)?))).collect()
}

pub async fn of_tweet(
    store: &Store,
    tweet: TweetId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    let is_crowded = tweets::get(store, tweet).await?.is_some_and(|tweet| tweet.crowded);
    likers(store, tweet, is_crowded, at_most, limit).await
}

/// As [`of_tweet`], for one who has read the tweet already.
pub async fn likers(
    store: &Store,
    tweet: TweetId,
    is_crowded: bool,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    let partitions = crowd::partitions(tweet.to_string(), is_crowded);
    let rows = BY_TWEET.newest_among(store, &partitions, at_most, limit).await?;
    rows.into_iter().map(|(at, key)| Ok((at, key.pk.parse()?))).collect()
}
