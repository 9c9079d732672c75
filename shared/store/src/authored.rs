//! Each author's own timeline, in `FeedsTable`: the truth from which homes and celebrities' feeds are rebuilt.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `feed#author` | tweet id | a packed entry |

use flockline_model::merge::Node;
use flockline_model::{Entry, Tweet, TweetId, UserId, Window};

use crate::dynamo::{Query, Table, Write};
use crate::lists::{self, List};
use crate::{Consistency, Lists, Result, Store};

/// They come within one read unit.
const FEW: usize = 50;

fn partition(author: UserId) -> String {
    format!("feed#{author}")
}

pub(crate) fn add(tweet: &Tweet) -> Write {
    Write::put(Table::Authored.key(partition(tweet.author), tweet.id.sortable()), lists::row(&tweet.into()))
}

pub(crate) fn remove(tweet: &Tweet) -> Write {
    Write::delete(Table::Authored.key(partition(tweet.author), tweet.id.sortable()))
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
    // Authors differ widely in how much they post, so each is first asked for three times a fair share.
    let first_page = (3 * expected / authors.len().max(1) + 4).min(expected + 1);
    let lists =
        authors.iter().map(|author| List::stored(Table::Authored, partition(*author), first_page)).collect();
    Lists::new(store, Node::Any((0..authors.len()).map(Node::List).collect()), lists, window, consistency)
}
