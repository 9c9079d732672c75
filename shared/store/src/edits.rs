//! A tweet is edited in place. Its earlier versions are in `FeedsTable`.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `versions#author` | the tweet's id, then the version's number | the [`Tweet`] as it was |

use flockline_model::{Action, Job, Origin, Stored, Tweet, TweetId, TweetRef, UserId};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table, Transaction, Write, from_item, to_item};
use crate::outbox::{self, Matter};
use crate::{Result, Store, events, tweets};

const REMOVALS_AT_ONCE: usize = 100;

#[derive(Debug, PartialEq, Eq)]
pub struct ChangedMeanwhile;

pub(crate) fn partition(author: UserId) -> String {
    format!("versions#{author}")
}

fn key(tweet: TweetRef, version: u32) -> Key {
    Table::Authored.key(partition(tweet.author), format!("{}#{version:010}", tweet.id.sortable()))
}

fn versions_up_to(tweet: TweetRef, at_most: u32) -> Query {
    Query::partition(Table::Authored, partition(tweet.author), Strong)
        .between(key(tweet, 0).sk..=key(tweet, at_most).sk)
}

fn matter(tweet: TweetId) -> Matter {
    Matter::named(&format!("edit of {tweet}"))
}

/// Turns `old` into `new`. If that is a new version, the old one is kept, and everyone concerned is told.
pub async fn apply(store: &Store, old: &Tweet, new: &Tweet) -> Result<Result<(), ChangedMeanwhile>> {
    let amend = Write::amend(tweets::key(old.id), old, new)?.and_when("attribute_not_exists(#deleted)");
    let (mut transaction, mut jobs) = (Transaction::new().unless(ChangedMeanwhile, amend), Vec::new());
    if new.edits != old.edits {
        let version = to_item(&old.clone().without_derived())?;
        transaction = transaction.with(Write::put(key(old.reference(), old.edits), version));
        jobs = events::jobs(store, Origin::Live, new.author, Action::Edit(new.id));
        jobs.push(Job::TweetEdited { tweet: new.reference(), edit: new.edits });
        jobs.extend((new.text != old.text).then_some(Job::ReindexRetweets { tweet: new.id, rest: None }));
        let accounts = new.mentioned().filter(|it| !old.mentioned().contains(it)).unique().collect_vec();
        jobs.extend((!accounts.is_empty()).then_some(Job::NotifyMentioned { tweet: new.id, accounts }));
    }
    outbox::commit_under(store, matter(old.id), transaction, &jobs).await
}

/// For one whose edit would change nothing: an earlier try may have died before the journal knew.
pub async fn confirm(store: &Store, tweet: TweetId) -> Result<()> {
    outbox::catch_up(store, matter(tweet)).await
}

/// Up to `limit` earlier versions, from number `at_most` down, read strongly.
pub async fn versions(store: &Store, tweet: TweetRef, at_most: u32, limit: usize) -> Result<Vec<Tweet>> {
    versions_up_to(tweet, at_most).take(store, limit).await?.into_iter().map(from_item).collect()
}

/// Removes some. False if there were none left.
pub async fn forget_versions(store: &Store, tweet: TweetRef) -> Result<bool> {
    let rows = versions_up_to(tweet, u32::MAX).take(store, REMOVALS_AT_ONCE).await?;
    let keys = rows.iter().map(|row| Key::of(Table::Authored, row)).collect::<Result<_>>()?;
    store.delete_all(Table::Authored, keys).await.map(|()| !rows.is_empty())
}
