//! How large a source is, and what has been published to it. An author's size is on its account. That of a community
//! or a hashtag is in the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `source#source` | `reach` | `reach`, and `marked`, as for [`celebrities`](crate::celebrities). A tag that has no such row has never been followed |
//! | the same | `count#part` | `subscribers`: a part of their number, so that those who subscribe at once seldom conflict |

use std::collections::HashSet;
use std::sync::Arc;

use flockline_model::merge::Node;
use flockline_model::{Account, Entry, Reach, Source, TagId, Window};
use serde::Deserialize;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, from_item, number, string};
use crate::lists::List;
use crate::{Consistency, Lists, Result, Store, accounts, authored, index};

const PARTS: u8 = 8;

#[derive(Clone, Copy)]
pub struct Audience {
    pub source: Source,
    /// It may lag, and an author's leaves out the lists that it is on.
    pub subscribers: u64,
    pub reach: Reach,
}

impl From<&Account> for Audience {
    fn from(author: &Account) -> Self {
        Self { source: author.id.into(), subscribers: author.counts.followers, reach: author.reach }
    }
}

#[derive(Deserialize)]
struct Row {
    reach: Option<Reach>,
    #[serde(default)]
    subscribers: i64,
}

pub(crate) fn partition(source: Source) -> String {
    format!("source#{source}")
}

/// The item that holds its `reach`.
pub(crate) fn key(source: Source) -> Key {
    source.author().map_or_else(|| Table::Graph.key(partition(source), "reach"), accounts::key)
}

/// It must come before the first subscriber of a community or a tag.
pub(crate) fn opening(source: Source) -> Write {
    Write::update(key(source), "SET #reach = if_not_exists(#reach, :ordinary)")
        .bind(":ordinary", string("ordinary"))
}

pub(crate) fn count(source: Source, change: i8) -> Write {
    let part = Table::Graph.key(partition(source), format!("count#{}", rand::random_range(0..PARTS)));
    Write::update(part, "ADD #subscribers :change").bind(":change", number(change))
}

/// Read strongly.
pub async fn audience(store: &Store, source: Source) -> Result<Audience> {
    if let Source::Author(id) = source {
        return Ok(Audience::from(&Account { id, ..accounts::get(store, id).await?.unwrap_or_default() }));
    }
    let rows = Query::partition(Table::Graph, partition(source), Strong).all(store).await?;
    let rows = rows.into_iter().map(from_item).collect::<Result<Vec<Row>>>()?;
    let subscribers = rows.iter().map(|row| row.subscribers).sum::<i64>().try_into().unwrap_or(0);
    Ok(Audience { source, subscribers, reach: rows.iter().find_map(|row| row.reach).unwrap_or_default() })
}

/// Those of `tags` that anyone has ever followed, read strongly.
pub async fn ever_followed(store: &Store, tags: &[TagId]) -> Result<HashSet<TagId>> {
    let key = |tag: &TagId| key(Source::Tag(*tag));
    let rows = store.get_all(tags.iter().map(key).collect(), Strong).await?;
    Ok(tags.iter().copied().filter(|tag| rows.contains_key(&key(tag))).collect())
}

/// Whether a community's replies are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Taken {
    BySubscriber,
    Whole,
}

/// What has been published to `sources`, as one list. `expected` is about how many will be taken from it.
///
/// A hashtag has no list of its own: its postings serve, so a tag that no one follows costs no write.
pub async fn published(
    store: &Store,
    sources: &[Source],
    (window, taken): (Window, Taken),
    expected: usize,
    consistency: Consistency,
) -> Result<Lists> {
    let has_tags = sources.iter().any(|source| matches!(source, Source::Tag(_)));
    let shards = if has_tags { index::shards_ever(store).await? } else { 0 };
    let page = authored::first_page(sources.len(), expected);
    let lists_of = |source: &Source| match *source {
        Source::Tag(tag) => {
            (0..shards).map(|shard| (Table::Index, index::partition_of(tag, shard))).collect()
        }
        source => vec![(Table::Authored, authored::partition(source))],
    };
    let stored = |source: &Source| {
        let via = source.via();
        lists_of(source).into_iter().map(move |(table, pk)| List::stored(table, pk, page).via(via))
    };
    let lists: Vec<_> = sources.iter().flat_map(stored).collect();
    store.expect_authors(lists.len());
    let is_wanted = move |entry: &Entry, row: &Item| {
        !row.contains_key(index::PRIVATE) && (taken == Taken::Whole || entry.goes_to_subscribers())
    };
    let root = Node::Any((0..lists.len()).map(Node::List).collect());
    Ok(Lists::new(store, root, lists, window, consistency).sifted(Arc::new(is_wanted)))
}
