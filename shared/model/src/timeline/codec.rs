//! A body's entries, packed to about 10 bytes each: ids as gaps, accounts as indexes into one table.

use std::collections::HashMap;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Body, Placed, Position};
use crate::{CategoryTag, Entry, EntryKind, Malformed, TweetId, UserId, Via};

const FORMAT: u8 = 1;
const MALFORMED: Malformed = Malformed("timeline body");

const REPLY: u32 = 0b001;
const RETWEET: u32 = 0b010;
const REBUILT: u32 = 0b100;
const FLAG_BITS: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
struct Packed {
    accounts: Vec<[u8; 8]>,
    rows: Vec<Row>,
    /// For each reply, an index into `accounts`; for each retweet, the gap down to its original.
    links: Vec<u64>,
}

/// It follows the rest, but only if some entry has a category, or came by another source than its author. In that
/// case, each row's [`Via`] follows in turn.
#[derive(Default, Serialize, Deserialize)]
struct Categories {
    tags: Vec<CategoryTag>,
    /// For each row, an index into `tags`.
    rows: Vec<usize>,
}

impl Categories {
    fn of(entries: &[Placed]) -> Option<Self> {
        let all = || entries.iter().map(|placed| placed.entry.category);
        let tags = all().unique().collect_vec();
        let rows = all().filter_map(|tag| tags.iter().position(|known| *known == tag)).collect();
        tags.iter().any(|tag| !tag.is_none()).then_some(Self { tags, rows })
    }

    fn at(&self, row: usize) -> Option<CategoryTag> {
        if self.rows.is_empty() {
            Some(CategoryTag::NONE)
        } else {
            self.tags.get(*self.rows.get(row)?).copied()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Row {
    /// How far the id is below the one before.
    gap: u64,
    author_and_flags: u32,
    /// How far the position is below `upto`. Zero if there is none.
    age: u64,
}

impl Body {
    pub fn pack_entries(&self) -> Result<Vec<u8>, Malformed> {
        let mut packed = Packed::default();
        let mut indexes = HashMap::new();
        let mut index_of = |account: UserId| {
            *indexes.entry(account).or_insert_with(|| {
                packed.accounts.push(account.get().to_be_bytes());
                packed.accounts.len() as u32 - 1
            })
        };
        let mut previous = u64::MAX;
        for Placed { entry, position, rebuilt } in &self.entries {
            let (kind, link) = match entry.kind {
                EntryKind::Plain => (0, None),
                EntryKind::ReplyTo(account) => (REPLY, Some(index_of(account).into())),
                EntryKind::RetweetOf(original) => {
                    (RETWEET, Some(entry.id.get().wrapping_sub(original.get())))
                }
            };
            packed.links.extend(link);
            packed.rows.push(Row {
                gap: previous.checked_sub(entry.id.get()).ok_or(MALFORMED)?,
                author_and_flags: index_of(entry.author) << FLAG_BITS
                    | kind
                    | if *rebuilt { REBUILT } else { 0 },
                age: position.map_or(0, |position| self.upto.saturating_sub(position)),
            });
            previous = entry.id.get();
        }
        let vias = self.entries.iter().map(|placed| placed.entry.via).collect_vec();
        let bytes = match Categories::of(&self.entries) {
            categories if !vias.iter().all(Via::is_author) => {
                postcard::to_extend(&(packed, categories.unwrap_or_default(), vias), vec![FORMAT])
            }
            Some(categories) => postcard::to_extend(&(packed, categories), vec![FORMAT]),
            None => postcard::to_extend(&packed, vec![FORMAT]),
        };
        bytes.map_err(|_| MALFORMED)
    }

    pub fn unpack_entries(bytes: &[u8], upto: Position) -> Result<Vec<Placed>, Malformed> {
        let [FORMAT, bytes @ ..] = bytes else { return Err(MALFORMED) };
        let (packed, rest): (Packed, _) = postcard::take_from_bytes(bytes).map_err(|_| MALFORMED)?;
        let (categories, rest): (Categories, _) = take_if_any(rest)?;
        let (vias, _): (Vec<Via>, _) = take_if_any(rest)?;
        let account =
            |index: u64| Some(UserId::new(u64::from_be_bytes(*packed.accounts.get(index as usize)?)));
        let mut links = packed.links.iter().copied();
        let mut id = u64::MAX;
        let mut unpack = |(place, row): (usize, &Row)| {
            id = id.checked_sub(row.gap)?;
            let kind = match row.author_and_flags & (REPLY | RETWEET) {
                0 => EntryKind::Plain,
                REPLY => EntryKind::ReplyTo(account(links.next()?)?),
                RETWEET => EntryKind::RetweetOf(TweetId::new(id.wrapping_sub(links.next()?))),
                _ => return None,
            };
            Some(Placed {
                entry: Entry {
                    id: TweetId::new(id),
                    author: account((row.author_and_flags >> FLAG_BITS).into())?,
                    kind,
                    category: categories.at(place)?,
                    via: if vias.is_empty() { Via::Author } else { *vias.get(place)? },
                },
                position: if row.age == 0 { None } else { Some(upto.checked_sub(row.age)?) },
                rebuilt: row.author_and_flags & REBUILT != 0,
            })
        };
        // Collecting into an `Option` would not know the length, and copy them as they grow.
        let mut entries = Vec::with_capacity(packed.rows.len());
        for row in packed.rows.iter().enumerate() {
            entries.push(unpack(row).ok_or(MALFORMED)?);
        }
        Ok(entries)
    }
}

fn take_if_any<T: Default + DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), Malformed> {
    if bytes.is_empty() {
        Ok((T::default(), bytes))
    } else {
        postcard::take_from_bytes(bytes).map_err(|_| MALFORMED)
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::entry::tests::{any_entry, plain};
    use crate::timeline::Head;

    #[test]
    fn the_stored_format_stays_as_it_is() {
        let head = Head { entries: vec![plain(9)], ..Head::new(None) };
        let body = Body::rebuilt(&head, vec![plain(2)]).fold(&head);
        let stored =
            b"\x01\x01\0\0\0\0\0\0\0\x02\x02\xf6\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00\x01\x07\x04\x00\x00";
        assert_eq!(body.pack_entries().unwrap(), stored);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_body_survives_packing(mut rebuilt in vec(any_entry(), 0..50), entries in vec(any_entry(), 0..50), base in 0..1_u64 << 40) {
            rebuilt.sort_by_key(|entry| Reverse(entry.id));
            let head = Head { base, entries, ..Head::new(None) };
            let body = Body::rebuilt(&head, rebuilt).fold(&head);
            prop_assert_eq!(Body::unpack_entries(&body.pack_entries().unwrap(), body.upto), Ok(body.entries));
        }

        #[test]
        fn a_damaged_body_is_refused_or_still_in_order(entries in vec(any_entry(), 1..20), place: prop::sample::Index, byte: u8) {
            let head = Head { entries, ..Head::new(None) };
            let mut bytes = Body::rebuilt(&head, Vec::new()).fold(&head).pack_entries().unwrap();
            *place.get_mut(&mut bytes) = byte;
            let unpacked = Body::unpack_entries(&bytes, head.end()).unwrap_or_default();
            prop_assert!(unpacked.is_sorted_by_key(|placed| Reverse(placed.entry.id)));
        }
    }
}
