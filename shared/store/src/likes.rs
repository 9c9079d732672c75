//! The Likes table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | tweet id | a [`Like`] |
//!
//! Two sparse indexes list likes newest first: by account, and by tweet.

use flockline_model::{Action, Job, Origin, Stamp, TweetId, UserId};
use serde::Deserialize;

use crate::Consistency::Strong;
use crate::dynamo::{Index, Item, Key, Query, Table, Transaction, Write, string, text};
use crate::{Result, Store, events, outbox};

const BY_ACCOUNT: Index = Index { table: Table::Likes, name: "by-account", partition: "pk", sort: "liked" };
const BY_TWEET: Index = Index { table: Table::Likes, name: "by-tweet", partition: "sk", sort: "liked" };

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Like {
    pub liked: Option<Stamp>,
    pub counted: bool,
}

pub(crate) fn key(account: UserId, tweet: TweetId) -> Key {
    Table::Likes.key(account, tweet)
}

/// All of an account's rows, undone likes included, read strongly.
pub(crate) fn rows_of(account: UserId) -> Query {
    Query::partition(Table::Likes, account, Strong)
}

pub(crate) fn tweet_in(row: &Item) -> Result<TweetId> {
    Ok(text(row, "sk")?.parse()?)
}

/// Liking again changes nothing.
pub async fn like(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    like_at(store, account, tweet, Stamp::mint(store.now()), Origin::Live).await
}

pub(crate) async fn like_at(
    store: &Store,
    account: UserId,
    tweet: TweetId,
    at: Stamp,
    origin: Origin,
) -> Result<()> {
    let like = Write::update(key(account, tweet), "SET #liked = :at").when("attribute_not_exists(#liked)");
    let events = events::jobs(store, origin, account, Action::Like(tweet));
    change(store, account, tweet, like.bind(":at", string(at.sortable())), events).await
}

/// The row stays, because its `counted` flag has yet to be lowered.
pub async fn unlike(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    let unlike = Write::update(key(account, tweet), "REMOVE #liked").when("attribute_exists(#liked)");
    change(store, account, tweet, unlike, events::jobs(store, Origin::Live, account, Action::Unlike(tweet)))
        .await
}

async fn change(
    store: &Store,
    account: UserId,
    tweet: TweetId,
    write: Write,
    mut jobs: Vec<Job>,
) -> Result<()> {
    jobs.push(Job::LikeChanged { account, tweet });
    outbox::commit(store, Transaction::new().unless((), write), &jobs).await.map(drop)
}

pub async fn by_account(
    store: &Store,
    account: UserId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, TweetId)>> {
    BY_ACCOUNT
        .newest(store, account, at_most, limit)
        .await?
        .into_iter()
        .map(|(at, key)| Ok((at, key.sk.parse()?)))
        .collect()
}

pub async fn of_tweet(
    store: &Store,
    tweet: TweetId,
    at_most: Stamp,
    limit: usize,
) -> Result<Vec<(Stamp, UserId)>> {
    BY_TWEET
        .newest(store, tweet, at_most, limit)
        .await?
        .into_iter()
        .map(|(at, key)| Ok((at, key.pk.parse()?)))
        .collect()
}
