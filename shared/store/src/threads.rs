//! The direct replies to each tweet, in the Index table. A deleted reply keeps its row, which leads to its own.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `replies#parent` | the reply's id | its packed entry; `gone`; `answered`; `above`: the parent's nearest ancestors, packed |

use flockline_model::{Entry, Tweet, TweetId, Window};

use crate::Consistency::Eventual;
use crate::dynamo::{Item, Key, Query, Table, Write, binary, boolean};
use crate::{Result, Store, lists};

/// So many levels of a long chain are climbed with one read.
const MOST_ABOVE: usize = 30;

pub struct Reply {
    pub entry: Entry,
    pub is_deleted: bool,
    /// Whether it has ever had a reply.
    pub is_answered: bool,
}

fn partition(parent: TweetId) -> String {
    format!("replies#{parent}")
}

fn key(parent: TweetId, reply: TweetId) -> Key {
    Table::Index.key(partition(parent), reply.sortable())
}

fn update(parent: TweetId, entry: Entry, more: &str) -> Write {
    Write::update(key(parent, entry.id), format!("SET #e = :entry{more}"))
        .bind(":entry", binary(entry.pack()))
}

fn above_in(row: &Item) -> Vec<TweetId> {
    let packed = row.get("above").and_then(|value| value.as_b().ok()).map_or(&[][..], AsRef::as_ref);
    packed.as_chunks().0.iter().map(|id| TweetId::new(u64::from_be_bytes(*id))).collect()
}

/// Makes a reply's row agree with it. For a reply to a reply, `parent` is that one, if it exists.
pub async fn enter(store: &Store, tweet: &Tweet, parent: Option<&Tweet>) -> Result<()> {
    let Some(answered) = tweet.reply_to else { return Ok(()) };
    let mut above = Vec::new();
    if let Some(root) = tweet.distant_root() {
        // An export leaves a deleted parent out. It then stands directly under the root.
        let (grandparent, entry, more) = match parent.and_then(|it| Some((it.reply_to?, it))) {
            Some((grandparent, parent)) => (grandparent.id, parent.into(), ", #answered = :true"),
            None => (root, answered.into(), ", #answered = :true, #gone = :true"),
        };
        let row = update(grandparent, entry, more).bind(":true", boolean(true)).apply(store).await?.item();
        above = [grandparent].into_iter().chain(row.iter().flat_map(above_in)).take(MOST_ABOVE).collect();
    }
    let mut write = update(
        answered.id,
        tweet.into(),
        if above.is_empty() { ", #gone = :gone" } else { ", #gone = :gone, #above = :above" },
    );
    if !above.is_empty() {
        write = write.bind(":above", binary(above.iter().flat_map(|id| id.get().to_be_bytes()).collect()));
    }
    write.bind(":gone", boolean(tweet.deleted)).apply(store).await.map(drop)
}

/// Up to `limit` replies above `after`, oldest first. Fewer means that there are no more.
pub async fn oldest(store: &Store, parent: TweetId, after: TweetId, limit: usize) -> Result<Vec<Reply>> {
    read(store, among(parent, Window::ALL.at_least(after.next())).ascending(), limit).await
}

/// The same from `at_most` down.
pub async fn newest(store: &Store, parent: TweetId, at_most: TweetId, limit: usize) -> Result<Vec<Reply>> {
    read(store, among(parent, Window::ALL.at_most(at_most)), limit).await
}

fn among(parent: TweetId, window: Window) -> Query {
    Query::partition(Table::Index, partition(parent), Eventual)
        .between(window.oldest.sortable()..=window.newest.sortable())
}

async fn read(store: &Store, query: Query, limit: usize) -> Result<Vec<Reply>> {
    let reply = |row: &Item| {
        let is = |flag| row.get(flag) == Some(&boolean(true));
        Ok(Reply { entry: lists::entry_in(row)?, is_deleted: is("gone"), is_answered: is("answered") })
    };
    query.take(store, limit).await?.iter().map(reply).collect()
}

/// Some of the ancestors of a reply's parent, nearest first. None may be known.
pub async fn above(store: &Store, parent: TweetId, reply: TweetId) -> Result<Vec<TweetId>> {
    Ok(store.get_item(&key(parent, reply), Eventual).await?.iter().flat_map(above_in).collect())
}
