//! Who has retweeted a tweet. The rows are in `FeedsTable`, and make a second retweet impossible.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `retweets#original` | account id | the retweet's packed entry |

use flockline_model::{Entry, Tweet, TweetId, UserId};

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Key, Query, Table, Write, text};
use crate::outbox::{self, Matter};
use crate::{Result, Store, lists};

const ROWS_PER_PAGE: usize = 50;

fn partition(original: TweetId) -> String {
    format!("retweets#{original}")
}

fn key(original: TweetId, account: UserId) -> Key {
    Table::Authored.key(partition(original), account.sortable())
}

/// If `tweet` is a retweet, its row. It is refused if the author already has one.
pub(crate) fn add(tweet: &Tweet) -> Option<Write> {
    Some(Write::insert(key(tweet.retweet_of?.id, tweet.author), lists::row(&tweet.into())))
}

pub(crate) fn remove(tweet: &Tweet) -> Option<Write> {
    Some(Write::delete(key(tweet.retweet_of?.id, tweet.author)))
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
    let query = Query::partition(Table::Authored, partition(original), Strong)
        .between(UserId::MIN.sortable()..=at_most.sortable());
    query.take(store, limit).await?.iter().map(lists::entry_in).collect()
}

/// Read strongly.
pub async fn by(store: &Store, original: TweetId, account: UserId) -> Result<Option<TweetId>> {
    let rows = store.get_all(vec![key(original, account)], Strong).await?;
    rows.values().next().map(|row| Ok(lists::entry_in(row)?.id)).transpose()
}

/// The retweets by any of `accounts`, which must be sorted. It seeks from one account to the next, so a
/// tweet with a million retweets costs no more queries than there are accounts.
pub async fn by_any(store: &Store, original: TweetId, accounts: &[UserId]) -> Result<Vec<Entry>> {
    seek(store, original, accounts, || true).await
}

/// As many of those as the request can afford to look for.
pub async fn by_some(store: &Store, original: TweetId, accounts: &[UserId]) -> Result<Vec<Entry>> {
    seek(store, original, accounts, || !store.is_running_low()).await
}

async fn seek(
    store: &Store,
    original: TweetId,
    mut accounts: &[UserId],
    may_go_on: impl Fn() -> bool,
) -> Result<Vec<Entry>> {
    let mut retweets = Vec::new();
    while let (Some(lowest), Some(highest)) = (accounts.first(), accounts.last())
        && may_go_on()
    {
        let query = Query::partition(Table::Authored, partition(original), Eventual)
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
