//! Votes in polls, in the Likes table. Nothing lists them by option.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `votes#account` | tweet id | a [`Vote`] |
//! | `voters#tweet`, or if it was crowded, `voters#tweet#shard` | account id | `ttl`: it is only for telling them of the end |

use std::pin::pin;

use flockline_model::{Job, Tweet, TweetId, UserId};
use futures::TryStreamExt;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, boolean, number, text, to_item};
use crate::{Result, Store, crowd, outbox, timers};

/// Longer than SQS keeps the job that reads them.
const VOTERS_KEPT: SignedDuration = SignedDuration::from_hours(15 * 24);
const VOTERS_PER_PAGE: usize = 5000;

/// Of a crowded poll's voters.
pub const SHARDS: u8 = crowd::SHARDS;

#[derive(Serialize, Deserialize)]
pub(crate) struct Vote {
    /// From 1.
    pub position: u8,
    #[serde(default, skip_serializing)]
    pub counted: bool,
    /// Only an erasure takes a vote back.
    #[serde(default, skip_serializing)]
    pub withdrawn: bool,
}

fn partition(account: UserId) -> String {
    format!("votes#{account}")
}

pub(crate) fn key(account: UserId, tweet: TweetId) -> Key {
    Table::Likes.key(partition(account), tweet.sortable())
}

pub(crate) fn named_by(key: &Key) -> Option<(UserId, TweetId)> {
    key.pk.strip_prefix("votes#")?.parse().ok().zip(key.sk.parse().ok())
}

pub(crate) fn rows_of(account: UserId) -> Query {
    Query::partition(Table::Likes, partition(account), Strong)
}

fn voters(tweet: TweetId, shard: Option<u8>) -> String {
    shard.map_or_else(|| format!("voters#{tweet}"), |shard| format!("voters#{tweet}#{shard}"))
}

fn voter_key(tweet: TweetId, account: UserId, is_crowded: bool) -> Key {
    Table::Likes.key(voters(tweet, is_crowded.then(|| crowd::shard_of(account))), account)
}

/// For a new tweet with a poll that has yet to end.
pub(crate) fn timer(store: &Store, tweet: &Tweet) -> Result<Option<Write>> {
    let end = tweet.poll.as_ref().map(|poll| poll.ends(tweet.id)).filter(|end| *end > store.now());
    end.map(|end| timers::set(end, &Job::PollEnded { tweet: tweet.id, part: None })).transpose()
}

/// Gives the account's one vote, which may be an earlier one.
pub async fn cast(store: &Store, account: UserId, tweet: &Tweet, position: u8) -> Result<u8> {
    let vote =
        Write::insert(key(account, tweet.id), to_item(&Vote { position, counted: false, withdrawn: false })?);
    let end = tweet.poll.as_ref().map_or(store.now(), |poll| poll.ends(tweet.id));
    let voter = Item::from([("ttl".into(), number((end + VOTERS_KEPT).as_second()))]);
    let transaction = Transaction::new()
        .unless((), vote)
        .with(Write::put(voter_key(tweet.id, account, tweet.crowded), voter));
    Ok(match outbox::commit(store, transaction, &[Job::VoteChanged { account, tweet: tweet.id }]).await? {
        Ok(()) => position,
        Err(()) => position_of(store, account, tweet.id).await?.unwrap_or(position),
    })
}

pub async fn position_of(store: &Store, account: UserId, tweet: TweetId) -> Result<Option<u8>> {
    Ok(store.get::<Vote>(&key(account, tweet), Strong).await?.map(|vote| vote.position))
}

/// The row stays, because its `counted` flag has yet to be lowered.
pub(crate) async fn withdraw(store: &Store, account: UserId, tweet: TweetId) -> Result<()> {
    store
        .delete_all(
            Table::Likes,
            [false, true].map(|is_crowded| voter_key(tweet, account, is_crowded)).into(),
        )
        .await?;
    let withdraw = Write::update(key(account, tweet), "SET #withdrawn = :true").when("attribute_exists(pk)");
    withdraw.bind(":true", boolean(true)).apply(store).await.map(drop)
}

/// Hands the voters of one list to `visit`, a page at a time.
pub async fn for_each_page<Visit>(
    store: &Store,
    tweet: TweetId,
    shard: Option<u8>,
    visit: impl Fn(Vec<UserId>) -> Visit,
) -> Result<()>
where
    Visit: Future<Output = Result<()>>,
{
    let mut pages =
        pin!(Query::partition(Table::Likes, voters(tweet, shard), Strong).pages(store, VOTERS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        visit(rows.iter().map(|row| Ok(text(row, "sk")?.parse()?)).collect::<Result<_>>()?).await?;
    }
    Ok(())
}
