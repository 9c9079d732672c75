//! Each author's own timeline, in `FeedsTable`: the truth from which homes and celebrities' feeds are rebuilt.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `feed#author`, or `feed#community` for its posts | tweet id | a packed entry |

use flockline_model::merge::Node;
use flockline_model::{Entry, Source, Tweet, TweetId, UserId, Window};

use crate::dynamo::{Key, Query, Table, Write};
use crate::lists::{self, List};
use crate::{Consistency, Lists, Result, Store};

/// They come within one read unit.
const FEW: usize = 50;

pub(crate) fn partition(source: impl Into<Source>) -> String {
    format!("feed#{}", source.into())
}

fn keys(tweet: &Tweet) -> impl Iterator<Item = Key> {
    let partitions = [partition(tweet.author)].into_iter().chain(tweet.community.map(partition));
    partitions.map(|partition| Table::Authored.key(partition, tweet.id.sortable()))
}

pub(crate) fn add(tweet: &Tweet) -> impl Iterator<Item = Write> {
    keys(tweet).map(|key| Write::put(key, lists::row(&tweet.into())))
}

pub(crate) fn remove(tweet: &Tweet) -> impl Iterator<Item = Write> {
    keys(tweet).map(Write::delete)
}

/// The author's tweets from `oldest` on, read strongly, unless they are many.
pub(crate) async fn few_since(store: &Store, author: UserId, oldest: TweetId) -> Result<Option<Vec<Entry>>> {
    let query = Query::partition(Table::Authored, partition(author), Consistency::Strong);
    let rows = query.between(oldest.sortable()..=TweetId::MAX.sortable()).take(store, FEW).await?;
    (rows.len() < FEW).then(|| rows.iter().map(lists::entry_in).collect()).transpose()
}

/// The tweets of `authors` as one list. `expected` is about how many will be taken from it.
pub fn merged(
    store: &Store,
    authors: &[UserId],
    window: Window,
    expected: usize,
    consistency: Consistency,
) -> Lists {
    store.expect_authors(authors.len());
    let first_page = first_page(authors.len(), expected);
    let lists =
        authors.iter().map(|author| List::stored(Table::Authored, partition(*author), first_page)).collect();
    Lists::new(store, Node::Any((0..authors.len()).map(Node::List).collect()), lists, window, consistency)
}

/// Sources differ widely in how much they publish, so each is first asked for three times a fair share.
pub(crate) fn first_page(sources: usize, expected: usize) -> usize {
    (3 * expected / sources.max(1) + 4).min(expected + 1)
}
