//! Which celebrities' feeds a reader merges, and whom they are [estranged](Ties) from. It is in the Graph table, and durable: rebuilds leave it alone.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `marks#reader` | `marks` | `authors`, a set; `version`; `unhidden`; `has_dropped`; `estranged`, a set of buckets; `lacks_none`; `muted_words` |

use std::collections::{HashMap, HashSet};

use flockline_model::{Bucket, Edge, Stamp, Ties, UserId};
use itertools::Itertools;
use serde::Deserialize;
use serde_bytes::ByteArray;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Item, Key, Table, Write, binary_set, boolean, from_item, number, string, string_set};
use crate::{Consistency, Recall, Result, Store, graph};

/// One who has more edges is taken to be estranged from everyone.
const MOST_EDGES_SEARCHED: usize = 30_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// The authors whose feeds a reader merges, in order of id. One just unfollowed may still be among them.
    pub authors: Vec<UserId>,
    /// Rises with every change to them.
    pub version: u32,
    /// When the reader last undid something that had hidden tweets from their polls. Sync tokens depend on it.
    pub unhidden: Option<Stamp>,
    /// Whether an author has been taken out since then. A sync token may still have its place in their feed.
    pub has_dropped: bool,
    /// Packed buckets.
    pub estranged: Vec<ByteArray<2>>,
    /// Unset for an account of the first release, until its edges have been searched.
    pub lacks_none: bool,
    /// The version of the reader's [muted words](crate::mutes::words), while there are any.
    pub muted_words: Option<u32>,
}

impl Marks {
    pub(crate) fn of(item: Option<Item>) -> Result<Self> {
        let mut marks: Self = item.map(from_item).transpose()?.unwrap_or_default();
        marks.authors.sort_unstable();
        Ok(marks)
    }

    pub fn ties(&self) -> Option<Ties> {
        let buckets = self.estranged.iter().map(|bytes| Bucket(u16::from_be_bytes(**bytes)));
        self.lacks_none.then(|| Ties::new(buckets.collect()))
    }
}

pub(crate) fn partition(reader: UserId) -> String {
    format!("marks#{reader}")
}

pub(crate) fn key(reader: UserId) -> Key {
    Table::Graph.key(partition(reader), "marks")
}

pub async fn get(store: &Store, reader: UserId, consistency: Consistency) -> Result<Marks> {
    Marks::of(store.get_item(&key(reader), consistency).await?)
}

/// A look at the journal, if one is due, takes no further call.
pub async fn recall(store: &Store, reader: UserId, recall: &mut Recall) -> Result<Marks> {
    let mut items = recall.read_with(store, vec![key(reader)], Eventual).await?;
    Marks::of(items.remove(&key(reader)))
}

/// Read strongly. Those whose ties do not count yet are left out.
pub async fn ties_of_each(store: &Store, readers: HashSet<UserId>) -> Result<HashMap<UserId, Ties>> {
    let mut items = store.get_all(readers.iter().copied().map(key).collect(), Strong).await?;
    let ties = |reader| Ok(Marks::of(items.remove(&key(reader)))?.ties().map(|ties| (reader, ties)));
    readers.into_iter().map(ties).filter_map(Result::transpose).collect()
}

pub(crate) fn of_newcomer(reader: UserId) -> Write {
    Write::update(key(reader), "SET #lacks_none = :true").bind(":true", boolean(true))
}

/// It belongs in the same transaction as the change to their edge.
pub(crate) fn estrange(reader: UserId, other: UserId) -> Write {
    Write::update(key(reader), "ADD #estranged :buckets").bind(":buckets", packed([Bucket::of(other)]))
}

/// So does this, with a change to their muted words.
pub(crate) fn note_muted_words(reader: UserId, version: Option<u32>) -> Write {
    match version {
        Some(version) => {
            Write::update(key(reader), "SET #muted_words = :version").bind(":version", number(version))
        }
        None => Write::update(key(reader), "REMOVE #muted_words"),
    }
}

/// Makes the reader's ties count. Whatever changes meanwhile enters them by itself.
///
/// `delivered` are authors in their home. After the tables have been restored, some may have no edge at all.
pub async fn fill_in_ties(store: &Store, reader: UserId, delivered: Vec<UserId>) -> Result<()> {
    let edges = graph::first_edges(store, reader, MOST_EDGES_SEARCHED, Strong).await?;
    let is_whole = edges.len() < MOST_EDGES_SEARCHED;
    let others = delivered.into_iter().filter(|author| *author != reader);
    let edges: HashMap<_, _> = others.map(|author| (author, Edge::default())).chain(edges).collect();
    let estranged = edges.iter().filter(|(_, edge)| edge.is_estranged());
    let buckets = match is_whole {
        true => estranged.map(|(other, _)| Bucket::of(*other)).unique().collect(),
        false => Bucket::all().collect_vec(),
    };
    let write = match buckets.is_empty() {
        true => of_newcomer(reader),
        false => Write::update(key(reader), "SET #lacks_none = :true ADD #estranged :buckets")
            .bind(":true", boolean(true))
            .bind(":buckets", packed(buckets)),
    };
    write.apply(store).await.map(drop)
}

fn packed(buckets: impl IntoIterator<Item = Bucket>) -> aws_sdk_dynamodb::types::AttributeValue {
    binary_set(buckets.into_iter().map(|bucket| bucket.0.to_be_bytes().into()))
}

pub async fn set(store: &Store, reader: UserId, author: UserId, marked: bool) -> Result<()> {
    let change = if marked {
        Write::update(key(reader), "ADD #version :one, #authors :author")
    } else {
        Write::update(key(reader), "SET #has_dropped = :true ADD #version :one DELETE #authors :author")
            .bind(":true", boolean(true))
    };
    change.bind(":author", string_set([author])).bind(":one", number(1)).apply(store).await.map(drop)
}

/// The reader's next poll will answer that there is a gap.
pub async fn note_unhiding(store: &Store, reader: UserId) -> Result<()> {
    let now = string(Stamp::mint(store.now()).sortable());
    Write::update(key(reader), "SET #unhidden = :now REMOVE #has_dropped")
        .bind(":now", now)
        .apply(store)
        .await
        .map(drop)
}
