//! A subscriber's **marks**: which feeds it merges, and what spares its pages most other rows. They are in the Graph
//! table, and durable: rebuilds leave them alone. A list's say which members may have been removed, as [`Ties`] do.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `marks#subscriber` | `marks` | [`Marks`] |

use std::collections::{HashMap, HashSet};

use flockline_model::timeline::TimelineId;
use flockline_model::{
    Bucket, CommunityId, Edge, Outlook, Source, Stamp, Subscriptions, TagId, Ties, UserId,
};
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
    /// The same for communities and hashtags.
    pub feeds: Vec<Source>,
    /// Rises with every change to those two.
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
    /// The ids of all that a home subscribes to, besides authors.
    pub communities: Vec<ByteArray<8>>,
    pub tags: Vec<ByteArray<6>>,
}

impl Marks {
    pub(crate) fn of(item: Option<Item>) -> Result<Self> {
        let mut marks: Self = item.map(from_item).transpose()?.unwrap_or_default();
        marks.authors.sort_unstable();
        marks.feeds.sort_unstable();
        Ok(marks)
    }

    /// The sources whose feeds it merges, always in the same order.
    pub fn merged(&self) -> Vec<Source> {
        self.authors.iter().copied().map(Source::Author).chain(self.feeds.iter().copied()).collect()
    }

    pub fn subscriptions(&self) -> Subscriptions {
        Subscriptions {
            communities: self
                .communities
                .iter()
                .map(|id| CommunityId::new(u64::from_be_bytes(**id)))
                .collect(),
            tags: self.tags.iter().map(|id| TagId(**id)).collect(),
        }
    }

    pub fn outlook(&self) -> Outlook {
        let Self { muted_words, unhidden, .. } = *self;
        Outlook { ties: self.ties(), subscriptions: self.subscriptions(), muted_words, unhidden }
    }

    pub fn ties(&self) -> Option<Ties> {
        let buckets = self.estranged.iter().map(|bytes| Bucket(u16::from_be_bytes(**bytes)));
        self.lacks_none.then(|| Ties::new(buckets.collect()))
    }
}

pub(crate) fn partition(subscriber: impl Into<TimelineId>) -> String {
    format!("marks#{}", subscriber.into())
}

pub(crate) fn key(subscriber: impl Into<TimelineId>) -> Key {
    Table::Graph.key(partition(subscriber), "marks")
}

pub async fn get(
    store: &Store,
    subscriber: impl Into<TimelineId>,
    consistency: Consistency,
) -> Result<Marks> {
    Marks::of(store.get_item(&key(subscriber), consistency).await?)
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

pub(crate) fn of_newcomer(reader: impl Into<TimelineId>) -> Write {
    Write::update(key(reader), "SET #lacks_none = :true").bind(":true", boolean(true))
}

/// It belongs in the same transaction as the change to their edge.
pub(crate) fn estrange(reader: impl Into<TimelineId>, other: UserId) -> Write {
    Write::update(key(reader), "ADD #estranged :buckets").bind(":buckets", packed([Bucket::of(other)]))
}

/// The attribute that holds a home's subscription, its member there, and how many it may hold.
fn place_of(source: Source) -> Result<(&'static str, Vec<u8>, usize), UserId> {
    match source {
        Source::Community(id) => {
            Ok(("communities", id.get().to_be_bytes().into(), Subscriptions::MOST_COMMUNITIES))
        }
        Source::Tag(id) => Ok(("tags", id.0.into(), Subscriptions::MOST_TAGS)),
        Source::Author(id) => Err(id),
    }
}

/// So does this, with a subscription to a community or a hashtag. It is refused if there is no room for another.
pub(crate) fn subscribe(home: TimelineId, source: Source) -> Option<Write> {
    let (set, id, most) = place_of(source).ok()?;
    let add = Write::update(key(home), format!("ADD #{set} :id"))
        .when(format!("attribute_not_exists(#{set}) OR size(#{set}) < :most"));
    Some(add.bind(":id", binary_set([id])).bind(":most", number(most as u64)))
}

/// And this, with the end of any.
pub(crate) fn unsubscribe(subscriber: TimelineId, source: Source) -> Write {
    match place_of(source) {
        Ok((set, id, _)) => {
            Write::update(key(subscriber), format!("DELETE #{set} :id")).bind(":id", binary_set([id]))
        }
        Err(author) => estrange(subscriber, author),
    }
}

/// And this, with a change to their muted words.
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

/// Has a subscriber merge a source's feed, or no longer.
pub async fn set(
    store: &Store,
    subscriber: impl Into<TimelineId>,
    source: impl Into<Source>,
    marked: bool,
) -> Result<()> {
    let (key, source) = (key(subscriber), source.into());
    let set = if source.author().is_some() { "authors" } else { "feeds" };
    let change = if marked {
        Write::update(key, format!("ADD #version :one, #{set} :source"))
    } else {
        Write::update(key, format!("SET #has_dropped = :true ADD #version :one DELETE #{set} :source"))
            .bind(":true", boolean(true))
    };
    change.bind(":source", string_set([source])).bind(":one", number(1)).apply(store).await.map(drop)
}

/// The reader's next poll will answer that there is a gap.
pub async fn note_unhiding(store: &Store, reader: impl Into<TimelineId>) -> Result<()> {
    let now = string(Stamp::mint(store.now()).sortable());
    Write::update(key(reader), "SET #unhidden = :now REMOVE #has_dropped")
        .bind(":now", now)
        .apply(store)
        .await
        .map(drop)
}
