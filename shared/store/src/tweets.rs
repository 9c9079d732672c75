//! The Tweets table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | tweet id | `tweet` | a [`Tweet`], or its tombstone |

use std::collections::HashSet;

use flockline_model::{Action, Job, Origin, Tweet, TweetId};
use futures::{Stream, StreamExt};

use crate::Consistency::Strong;
use crate::claims::ClaimKey;
use crate::dynamo::{Key, Table, Transaction, Write, boolean, from_item, string_list, text, to_item};
use crate::{Pending, Result, Store, authored, events, outbox, retweets, votes};

#[derive(Debug, PartialEq, Eq)]
pub enum Taken {
    /// One of its keys, or the author's one retweet of its original.
    Claim,
    Id,
}

pub(crate) fn key(id: TweetId) -> Key {
    Table::Tweets.key(id, "tweet")
}

pub(crate) fn id_in(key: &Key) -> Option<TweetId> {
    key.pk.parse().ok().filter(|_| key.table == Table::Tweets)
}

/// Read strongly.
pub async fn get(store: &Store, id: TweetId) -> Result<Option<Tweet>> {
    store.get(&key(id), Strong).await
}

/// Read strongly, tombstones included.
pub fn get_all(store: &Store, ids: Vec<TweetId>) -> Pending<'_, Vec<Tweet>> {
    Box::pin(async move {
        store
            .get_all(ids.into_iter().map(key).collect(), Strong)
            .await?
            .into_values()
            .map(from_item)
            .collect()
    })
}

/// Those of `ids` that exist and are not tombstones.
pub(crate) async fn undeleted(store: &Store, ids: Vec<TweetId>) -> Result<HashSet<TweetId>> {
    Ok(get_all(store, ids).await?.iter().filter(|tweet| !tweet.deleted).map(|tweet| tweet.id).collect())
}

fn insertion(tweet: &Tweet) -> Result<Write> {
    let counts_in_root = tweet.distant_root().is_some();
    Ok(Write::insert(key(tweet.id), to_item(&Tweet { counts_in_root, ..tweet.clone() })?))
}

/// `claims` are the keys that the tweet takes, with the fingerprint of the request that made it.
pub async fn create(
    store: &Store,
    tweet: &Tweet,
    claims: Option<(&[ClaimKey], &str)>,
    origin: Origin,
) -> Result<Result<(), Taken>> {
    let (keys, fingerprint) = claims.unwrap_or_default();
    let claims = keys.iter().map(|key| key.claim(store, tweet.author, tweet.id, fingerprint));
    let mut transaction = Transaction::new();
    for claim in claims.chain(retweets::add(tweet).map(Ok)) {
        transaction = transaction.unless(Taken::Claim, claim?);
    }
    let transaction = transaction
        .unless(Taken::Id, insertion(tweet)?)
        .with_all(authored::add(tweet))
        .with_all(votes::timer(store, tweet)?);
    let mut jobs = events::jobs(store, origin, tweet.author, Action::Tweet(tweet.id));
    jobs.push(Job::TweetChanged { tweet: tweet.id });
    let outcome = outbox::commit(store, transaction, &jobs).await?;
    // An emulator may forget the request token, and so refuse a retry for what its own first attempt wrote.
    if outcome == Err(Taken::Id)
        && get(store, tweet.id).await?.is_some_and(|it| (it.author, &it.text) == (tweet.author, &tweet.text))
    {
        return Ok(Ok(()));
    }
    Ok(outcome)
}

/// Leaves a tombstone, so that a stale read can be told from a deleted tweet. Deleting twice is harmless.
pub async fn delete(store: &Store, tweet: &Tweet) -> Result<()> {
    let bury = Write::bury::<Tweet>(key(tweet.id), ("deleted", boolean(true)))?
        .when("attribute_not_exists(#deleted)");
    let transaction = Transaction::new()
        .unless((), bury)
        .with_all(authored::remove(tweet))
        .with_all(retweets::remove(tweet));
    let mut jobs = events::jobs(store, Origin::Live, tweet.author, Action::Delete(tweet.id));
    jobs.push(Job::TweetChanged { tweet: tweet.id });
    let matter = retweets::matter(tweet.content_id(), tweet.author);
    outbox::commit_under(store, matter, transaction, &jobs).await.map(drop)
}

/// False if there is no such tweet.
pub async fn withhold(store: &Store, id: TweetId, countries: &[String]) -> Result<bool> {
    let withhold = Write::update(key(id), "SET #withheld = :countries")
        .when("attribute_exists(pk) AND attribute_not_exists(#deleted)");
    Ok(withhold.bind(":countries", string_list(countries)).apply(store).await?.is_applied())
}

/// Takes a reply out of its thread, or puts it back. False if there is no such tweet.
pub async fn hide(store: &Store, id: TweetId, hidden: bool) -> Result<bool> {
    let hide = Write::update(key(id), "SET #hidden = :hidden")
        .when("attribute_exists(pk) AND attribute_not_exists(#deleted)");
    Ok(hide.bind(":hidden", boolean(hidden)).apply(store).await?.is_applied())
}

/// Writes a tweet under the id that it has, and queues nothing.
pub(crate) async fn restore(store: &Store, tweet: &Tweet) -> Result<Result<(), Taken>> {
    let transaction = Transaction::new()
        .unless(Taken::Id, insertion(tweet)?)
        .with_all(authored::add(tweet))
        .with_all(votes::timer(store, tweet)?);
    let transaction = retweets::add(tweet).fold(transaction, |it, row| it.unless(Taken::Claim, row));
    Ok(match transaction.commit(store).await? {
        Err(_) if get(store, tweet.id).await?.is_some_and(|it| it.author == tweet.author) => Ok(()),
        outcome => outcome,
    })
}

/// By a scan, for the operator's commands. Tombstones are included.
pub fn all_ids(store: &Store) -> impl Stream<Item = Result<TweetId>> + Send {
    store.scan(Table::Tweets).map(|item| Ok(text(&item?, "pk")?.parse()?))
}

/// The same, whole.
pub fn all(store: &Store) -> impl Stream<Item = Result<Tweet>> + Send {
    store.scan(Table::Tweets).map(|item| from_item(item?))
}
