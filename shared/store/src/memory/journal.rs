//! The journal, which names the tweets and accounts that have changed. It is in the Timelines table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `journal#shard#copy` | `latest` | `epoch`; `e`, a list of names; `base`, the position of the first; `sealed` |
//! | the same | the epoch, then a position | `e`: a **segment** of older names, packed; `ttl` |
//!
//! A name goes to every copy of its shard, and an environment reads one copy of every shard.

use flockline_model::Fact;
use itertools::{Itertools, iproduct};
use jiff::fmt::serde::timestamp::second;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteArray, ByteBuf};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, binary, from_item, list, number};
use crate::{Pending, Result, Store, accounts, communities, each, tweets, user_lists};

const SEGMENT: usize = 64;
/// A seal leaves this many in `latest`, so that an environment in steady use needs no segment.
const FEWEST_LEFT: usize = 32;
/// An environment that is further behind starts afresh.
const MOST_SEGMENTS: u64 = 128;
/// A first look reads so many at most.
const RECENT_SEGMENTS: usize = 24;
/// Longer than any copy is kept.
const SEGMENT_LIFETIME: SignedDuration = SignedDuration::from_hours(4);
const WRITES_AT_ONCE: usize = 32;

/// The end of an id. Items that share one are dropped together, which costs only a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(u32);

impl Name {
    pub fn of(fact: Fact) -> Option<Self> {
        match fact {
            Fact::Tweet(id) => Some(Self(id.get() as u32)),
            Fact::Account(id) => Some(Self(id.get() as u32)),
            Fact::Community(id) => Some(Self(id.get() as u32)),
            Fact::List(id) => Some(Self(id.get() as u32)),
            Fact::Edge(_) | Fact::EdgeBack(_) | Fact::Listed(..) | Fact::Subscriptions => None,
        }
    }

    /// `None` unless the item is of a kind that environments keep.
    pub fn at(key: &Key) -> Option<Self> {
        let records = [
            tweets::id_in(key).map(Fact::Tweet),
            accounts::id_in(key).map(Fact::Account),
            communities::id_in(key).map(Fact::Community),
            user_lists::id_in(key).map(Fact::List),
        ];
        records.into_iter().flatten().find_map(Self::of)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    /// Random, so that a journal which is lost and begun again cannot pass for the old. `None` before any name.
    pub epoch: Option<u32>,
    pub position: u64,
}

/// The end of one shard.
#[derive(Default)]
pub struct Stretch {
    pub start: Place,
    pub names: Vec<Name>,
    /// Any names before it had been written by then.
    pub sealed: Option<Timestamp>,
}

impl Stretch {
    pub fn end(&self) -> Place {
        Place { position: self.start.position + self.names.len() as u64, ..self.start }
    }

    /// `None` if it does not go on from there.
    pub fn after(&self, place: Place) -> Option<&[Name]> {
        let known = place.position.checked_sub(self.start.position)?;
        let is_same = place.epoch.is_none_or(|epoch| Some(epoch) == self.start.epoch);
        is_same.then(|| self.names.get(known as usize..).unwrap_or_default())
    }

    /// `None` unless the segments, newest first, lead without a gap to `time` or to the journal's beginning.
    fn lengthened(&self, segments: &[Segment], time: Timestamp) -> Option<Self> {
        let (mut start, mut names, mut segments) = (self.start, self.names.clone(), segments.iter());
        while let Some(position) = start.position.checked_sub(SEGMENT as u64) {
            let before = Place { position, ..start };
            let segment = segments.next().filter(|it| it.sk == segment_name(before))?;
            let sealed = segment.ttl - SEGMENT_LIFETIME;
            if sealed <= time {
                return Some(Self { start, names, sealed: Some(sealed) });
            }
            names.splice(..0, segment.names());
            start = before;
        }
        Some(Self { start, names, sealed: None })
    }
}

#[derive(Deserialize)]
struct Latest {
    epoch: u32,
    #[serde(default)]
    base: u64,
    e: Vec<ByteArray<4>>,
    #[serde(default, with = "second::optional")]
    sealed: Option<Timestamp>,
}

#[derive(Deserialize)]
struct Segment {
    sk: String,
    e: ByteBuf,
    #[serde(with = "second::required")]
    ttl: Timestamp,
}

impl Segment {
    fn names(&self) -> impl Iterator<Item = Name> {
        self.e.as_chunks().0.iter().map(|bytes| Name(u32::from_be_bytes(*bytes)))
    }
}

pub fn key(shard: usize, copy: usize) -> Key {
    Table::Timelines.key(format!("journal#{shard}#{copy}"), "latest")
}

fn segment_name(Place { epoch, position }: Place) -> String {
    format!("{:08x}{position:016x}", epoch.unwrap_or_default())
}

pub fn stretch_in(latest: Option<Item>) -> Result<Stretch> {
    let Some(item) = latest else { return Ok(Stretch::default()) };
    let Latest { epoch, base, e, sealed } = from_item(item)?;
    let names = e.into_iter().map(|bytes| Name(u32::from_be_bytes(*bytes))).collect();
    Ok(Stretch { start: Place { epoch: Some(epoch), position: base }, names, sealed })
}

/// The stretch with the segments before it, back to `place`. If they cannot all be had, it is left as it is.
pub async fn reaching_back(store: &Store, latest: &Key, stretch: Stretch, place: Place) -> Result<Stretch> {
    let start = Place { position: place.position - place.position % SEGMENT as u64, ..stretch.start };
    let missed = stretch.start.position.saturating_sub(start.position) / SEGMENT as u64;
    if place.position >= stretch.start.position || missed > MOST_SEGMENTS {
        return Ok(stretch);
    }
    let last = Place { position: stretch.start.position - 1, ..start };
    let query = Query::partition(latest.table, &latest.pk, Strong);
    let rows = query.between(segment_name(start)..=segment_name(last)).all(store).await?;
    if rows.len() as u64 != missed {
        return Ok(stretch);
    }
    let mut names = Vec::new();
    for row in rows.into_iter().rev() {
        names.extend(from_item::<Segment>(row)?.names());
    }
    names.extend(stretch.names);
    Ok(Stretch { start, names, ..stretch })
}

/// The stretch with the segments that were sealed since `time`. If they are too many, it is left as it is.
pub async fn reaching_back_to(
    store: &Store,
    latest: &Key,
    stretch: Stretch,
    time: Timestamp,
) -> Result<Stretch> {
    if stretch.sealed.is_none_or(|sealed| sealed <= time) {
        return Ok(stretch);
    }
    let [first, last] =
        [0, stretch.start.position.saturating_sub(1)].map(|position| Place { position, ..stretch.start });
    let query =
        Query::partition(latest.table, &latest.pk, Strong).between(segment_name(first)..=segment_name(last));
    let rows = query.take(store, RECENT_SEGMENTS).await?;
    let segments: Vec<_> = rows.into_iter().map(from_item).try_collect()?;
    Ok(stretch.lengthened(&segments, time).unwrap_or(stretch))
}

/// Call it after the change, and before anyone is told of that.
pub fn note(store: &Store, names: Vec<Name>) -> Pending<'_, ()> {
    Box::pin(async move {
        let shards = usize::from(store.settings.journal_shards.get());
        let names = names.into_iter().unique();
        let by_shard = names.into_group_map_by(|name| name.0 as usize % shards);
        let chunks =
            by_shard.iter().flat_map(|(shard, all)| all.chunks(SEGMENT).map(|names| (*shard, names)));
        let appends =
            iproduct!(chunks, 0..shards).map(|((shard, names), copy)| append(store, key(shard, copy), names));
        each(WRITES_AT_ONCE, appends).await
    })
}

async fn append(store: &Store, key: Key, names: &[Name]) -> Result<()> {
    let expression =
        "SET e = list_append(if_not_exists(e, :none), :names), #epoch = if_not_exists(#epoch, :epoch)";
    let append = Write::update(key.clone(), expression)
        .bind(":none", list([]))
        .bind(":names", list(names.iter().map(|name| binary(name.0.to_be_bytes().into()))))
        .bind(":epoch", number(rand::random::<u32>()));
    let stretch = stretch_in(append.apply(store).await?.item())?;
    // It falls to the one writer who has filled a segment. Should they fail, the next such writer makes up for it.
    let full = |length: usize| length.saturating_sub(FEWEST_LEFT) / SEGMENT;
    let length = stretch.names.len();
    if full(length) > full(length.saturating_sub(names.len()))
        && let Err(error) = seal(store, &key, &stretch, full(length)).await
    {
        tracing::warn!(%error, "a segment of the journal is left for later");
    }
    Ok(())
}

/// Copies each segment out before it trims it off, so that its names are always somewhere.
async fn seal(store: &Store, latest: &Key, stretch: &Stretch, segments: usize) -> Result<()> {
    let mut start = stretch.start;
    for names in stretch.names.chunks(SEGMENT).take(segments) {
        let segment = Item::from([
            ("e".into(), binary(names.iter().flat_map(|name| name.0.to_be_bytes()).collect())),
            ("ttl".into(), number((store.now() + SEGMENT_LIFETIME).as_second())),
        ]);
        Write::put(Key { sk: segment_name(start), ..latest.clone() }, segment).apply(store).await?;
        let removed = (0..SEGMENT).map(|index| format!("e[{index}]")).join(",");
        Write::update(latest.clone(), format!("SET #base = :end, #sealed = :now REMOVE {removed}"))
            .when("#epoch = :epoch AND (attribute_not_exists(#base) OR #base = :base)")
            .bind(":epoch", number(start.epoch.unwrap_or_default()))
            .bind(":base", number(start.position))
            .bind(":end", number(start.position + SEGMENT as u64))
            .bind(":now", number(store.now().as_second()))
            .apply(store)
            .await?;
        start.position += SEGMENT as u64;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a journal whose third segment is its latest. Each sealed one is given by its number and its second.
    fn start_after(sealed: &[(u64, i64)], second: i64) -> Option<(u64, Option<i64>)> {
        let place = |number: u64| Place { epoch: Some(1), position: number * SEGMENT as u64 };
        let at = |second| Timestamp::from_second(second).unwrap();
        let segment = |&(number, second): &(u64, i64)| Segment {
            sk: segment_name(place(number)),
            e: vec![0; 4 * SEGMENT].into(),
            ttl: at(second) + SEGMENT_LIFETIME,
        };
        let latest = Stretch { start: place(2), names: vec![Name(7)], sealed: Some(at(20)) };
        let longer = latest.lengthened(&sealed.iter().map(segment).collect_vec(), at(second))?;
        assert!(longer.end() == latest.end() && longer.names.last() == Some(&Name(7)));
        Some((longer.start.position, longer.sealed.map(Timestamp::as_second)))
    }

    #[test]
    fn a_first_look_reaches_back_as_far_as_it_is_asked_to_or_not_at_all() {
        assert_eq!(start_after(&[(1, 20), (0, 10)], 15), Some((64, Some(10))));
        assert_eq!(start_after(&[(1, 20), (0, 10)], 5), Some((0, None)));
        assert_eq!([start_after(&[(1, 20)], 15), start_after(&[(0, 10)], 15)], [None, None]);
    }
}
