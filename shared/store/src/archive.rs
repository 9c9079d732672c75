//! An account's data as records that can be written out, and read back into any stack with the same ids.
//!
//! Only what cannot be derived is kept. Counters, timelines, postings and celebrity are worked out again.

use std::collections::HashMap;
use std::pin::pin;

use flockline_model::Origin::Imported;
use flockline_model::{
    Account, AccountCounts, Edge, Fan, Job, Reach, Stamp, Standing, Tweet, TweetCounts, TweetId, UserId,
    Window,
};
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, from_item, text};
use crate::notifications::fans;
use crate::{Result, Store, accounts, authored, claims, clicks, graph, likes, notifications, queues, tweets};

const ROWS_PER_PAGE: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    Account(Account),
    Tweet(Tweet),
    Edge {
        from: UserId,
        to: UserId,
        following: Option<Stamp>,
        muting: Option<Stamp>,
        blocking: Option<Stamp>,
    },
    Like {
        account: UserId,
        tweet: TweetId,
        at: Stamp,
    },
    /// A request to be notified of every tweet by `author`.
    Notifying {
        author: UserId,
        fan: Fan,
    },
    /// A row that nothing else is derived from, in DynamoDB's own JSON.
    Row {
        account: UserId,
        item: serde_dynamo::Item,
    },
}

/// Why a record was not restored.
#[derive(Debug, thiserror::Error)]
pub enum Skipped {
    #[error("its {0} belongs to something else here")]
    Taken(&'static str),
    #[error("the {0} that it refers to is not here")]
    Dangling(&'static str),
    #[error("one of its accounts blocks the other here")]
    Blocked,
}

/// The partitions that hold nothing but one account's own rows, each with a key of its own.
pub(crate) fn personal_partitions(account: UserId) -> Vec<(Table, String)> {
    let claims = claims::partitions(account).map(|partition| (Table::Feeds, partition));
    let inbox = notifications::partitions(account).map(|partition| (Table::Inbox, partition));
    claims.into_iter().chain(inbox).chain([(Table::Likes, clicks::partition(account))]).collect()
}

/// Hands over every record of one account, a page at a time.
pub async fn export<E: From<crate::Error>>(
    store: &Store,
    account: Account,
    write: &mut impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let id = account.id;
    write(Record::Account(Account { reach: Reach::Ordinary, counts: AccountCounts::default(), ..account }))?;
    let mut entries = authored::merged(store, &[id], Window::ALL, ROWS_PER_PAGE, Strong);
    while entries.rest().is_some() {
        let page = entries.take(ROWS_PER_PAGE, |_| true).await?.iter().map(|entry| entry.id).collect();
        for tweet in tweets::get_all(store, page).await?.into_iter().filter(|tweet| !tweet.deleted) {
            write(Record::Tweet(Tweet { counted: false, counts: TweetCounts::default(), ..tweet }))?;
        }
    }
    // What points at something that is gone is left out with it.
    for edges in graph::edges_from(store, id, Strong).await?.chunks(ROWS_PER_PAGE) {
        let others = accounts::get_all(store, edges.iter().map(|(other, _)| *other).collect()).await?;
        for &(to, Edge { following, muting, blocking, .. }) in edges {
            let is_live = others.iter().any(|other| other.id == to && other.standing != Standing::Erased);
            if is_live && following.or(muting).or(blocking).is_some() {
                write(Record::Edge { from: id, to, following, muting, blocking })?;
            }
        }
    }
    let mut pages = pin!(likes::rows_of(id).pages(store, ROWS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        live_likes(store, id, rows).await?.into_iter().try_for_each(&mut *write)?;
    }
    for (author, fan) in fans::requests_by(store, id).await? {
        write(Record::Notifying { author, fan })?;
    }
    for (table, partition) in personal_partitions(id) {
        let mut pages = pin!(Query::partition(table, partition, Strong).pages(store, ROWS_PER_PAGE));
        while let Some(rows) = pages.try_next().await? {
            rows.into_iter().try_for_each(|item| write(Record::Row { account: id, item: item.into() }))?;
        }
    }
    Ok(())
}

async fn live_likes(store: &Store, account: UserId, rows: Vec<Item>) -> Result<Vec<Record>> {
    let mut liked = HashMap::<TweetId, Stamp>::new();
    for row in rows {
        let tweet = likes::tweet_in(&row)?;
        liked.extend(from_item::<likes::Like>(row)?.liked.map(|at| (tweet, at)));
    }
    let live = tweets::get_all(store, liked.keys().copied().collect())
        .await?
        .into_iter()
        .filter(|tweet| !tweet.deleted);
    Ok(live.map(|tweet| Record::Like { account, tweet: tweet.id, at: liked[&tweet.id] }).collect())
}

/// Leaves alone what is there already. Accounts must come first, then tweets, then the rest.
pub async fn restore(store: &Store, record: &Record) -> Result<Result<(), Skipped>> {
    let people = match *record {
        Record::Account(ref account) => return accounts::restore(store, account).await,
        Record::Tweet(ref tweet) => vec![tweet.author],
        Record::Edge { from, to, .. } if from == to => return Ok(Err(Skipped::Dangling("other account"))),
        Record::Edge { from, to, .. } => vec![from, to],
        Record::Notifying { author, fan } => vec![author, fan.account],
        Record::Like { account, .. } | Record::Row { account, .. } => vec![account],
    };
    let present = accounts::get_all(store, people.clone())
        .await?
        .into_iter()
        .filter(|it| it.standing != Standing::Erased);
    if present.count() < people.len() {
        return Ok(Err(Skipped::Dangling("account")));
    }
    match *record {
        Record::Account(_) => {}
        Record::Tweet(ref tweet) => return tweets::restore(store, tweet).await,
        Record::Edge { from, to, following, muting, blocking } => {
            if let Some(since) = blocking {
                graph::block(store, from, to, since).await?;
            }
            if let Some(since) = muting {
                graph::mute(store, from, to, since).await?;
            }
            if let Some(since) = following
                && graph::follow_since(store, from, to, since, Imported).await?.is_err()
            {
                return Ok(Err(Skipped::Blocked));
            }
        }
        Record::Like { tweet, .. } if tweets::get(store, tweet).await?.is_none() => {
            return Ok(Err(Skipped::Dangling("tweet")));
        }
        Record::Like { account, tweet, at } => likes::like_at(store, account, tweet, at, Imported).await?,
        Record::Notifying { author, fan } => fans::add(store, author, fan).await?,
        Record::Row { account, ref item } => {
            let item: Item = item.clone().into();
            let partition = text(&item, "pk")?;
            let Some((table, _)) = personal_partitions(account).into_iter().find(|(_, own)| own == partition)
            else {
                return Ok(Err(Skipped::Taken("key")));
            };
            let key = Key::of(table, &item)?;
            if notifications::may_restore(store, account, &key).await? {
                Write::insert(key, item).apply(store).await?;
            }
        }
    }
    Ok(Ok(()))
}

/// Has restored tweets counted, indexed and delivered. It must wait until all are in, or a reply could be
/// counted before its parent is there.
pub async fn announce(store: &Store, tweets: &[TweetId]) -> Result<()> {
    queues::send(store, &tweets.iter().map(|tweet| Job::TweetChanged { tweet: *tweet }).collect::<Vec<_>>())
        .await
}
