use serde::{Deserialize, Serialize};

use crate::{CategoryTag, Tweet, TweetId, TweetRef, UserId};

/// In a packed entry's first byte. Above it is its [`Via`], the next bit is [`TAGGED`], and the rest is its kind.
const FORMAT: u8 = 1 << 4;
/// Set if a category's tag follows at the end.
const TAGGED: u8 = 1 << 3;
const VIA_SHIFT: u8 = 5;

/// A tweet's place in a list: enough to order it, to rule it out cheaply, and to fetch all it needs at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub id: TweetId,
    pub author: UserId,
    pub kind: EntryKind,
    #[serde(default, skip_serializing_if = "CategoryTag::is_none")]
    pub category: CategoryTag,
    #[serde(default, skip_serializing_if = "Via::is_author")]
    pub via: Via,
}

/// The kind of source that brought an entry. Only the first tells that its author was followed, or listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Via {
    #[default]
    Author,
    Community,
    Tag,
}

impl Via {
    pub fn is_author(&self) -> bool {
        *self == Self::Author
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Plain,
    ReplyTo(UserId),
    RetweetOf(TweetId),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a packed {0} in a format that this release knows")]
pub struct Malformed(pub &'static str);

impl Entry {
    pub const LONGEST: usize = 27;

    pub fn plain(id: TweetId, author: UserId) -> Self {
        Self { id, author, kind: EntryKind::Plain, category: CategoryTag::NONE, via: Via::Author }
    }

    /// The tweet whose content this entry shows: its original, or itself.
    pub fn content_id(&self) -> TweetId {
        match self.kind {
            EntryKind::RetweetOf(original) => original,
            EntryKind::Plain | EntryKind::ReplyTo(_) => self.id,
        }
    }

    pub fn is_retweet(&self) -> bool {
        matches!(self.kind, EntryKind::RetweetOf(_))
    }

    /// A community keeps its replies to itself, and a retweet has no tags of its own.
    pub fn goes_to_subscribers(&self) -> bool {
        !matches!(
            (self.via, self.kind),
            (Via::Community, EntryKind::ReplyTo(_)) | (Via::Tag, EntryKind::RetweetOf(_))
        )
    }

    pub fn packed_len(&self) -> usize {
        17 + 8 * usize::from(self.kind != EntryKind::Plain) + 2 * usize::from(!self.category.is_none())
    }

    pub fn pack(&self) -> Vec<u8> {
        let (kind, link) = match self.kind {
            EntryKind::Plain => (0, None),
            EntryKind::ReplyTo(account) => (1, Some(account.get())),
            EntryKind::RetweetOf(original) => (2, Some(original.get())),
        };
        let words = [self.id.get(), self.author.get()].into_iter().chain(link);
        let tag = (!self.category.is_none()).then(|| self.category.0.to_be_bytes());
        let first = (self.via as u8) << VIA_SHIFT | FORMAT | tag.map_or(0, |_| TAGGED) | kind;
        [first].into_iter().chain(words.flat_map(u64::to_be_bytes)).chain(tag.into_iter().flatten()).collect()
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self, Malformed> {
        let malformed = Malformed("entry");
        let Some((first, rest)) = bytes.split_first() else { return Err(malformed) };
        let ([id, author, link @ ..], tag) = rest.as_chunks::<8>() else { return Err(malformed) };
        let category = match (first & TAGGED, tag) {
            (0, []) => CategoryTag::NONE,
            (TAGGED, &[high, low]) if [high, low] != [0, 0] => CategoryTag(u16::from_be_bytes([high, low])),
            _ => return Err(malformed),
        };
        let vias = [Via::Author, Via::Community, Via::Tag];
        let Some(&via) = vias.get(usize::from(first >> VIA_SHIFT)) else { return Err(malformed) };
        let first = first % (1 << VIA_SHIFT);
        let word = |bytes: &[u8; 8]| u64::from_be_bytes(*bytes);
        let kind = match ((first ^ FORMAT) & !TAGGED, link) {
            (0, []) => EntryKind::Plain,
            (1, [account]) => EntryKind::ReplyTo(UserId::new(word(account))),
            (2, [original]) => EntryKind::RetweetOf(TweetId::new(word(original))),
            _ => return Err(malformed),
        };
        Ok(Self { id: TweetId::new(word(id)), author: UserId::new(word(author)), kind, category, via })
    }
}

impl From<&Tweet> for Entry {
    fn from(tweet: &Tweet) -> Self {
        let kind = match (tweet.retweet_of, tweet.reply_to) {
            (Some(original), _) => EntryKind::RetweetOf(original.id),
            (None, Some(parent)) => EntryKind::ReplyTo(parent.author),
            (None, None) => EntryKind::Plain,
        };
        Self {
            id: tweet.id,
            author: tweet.author,
            kind,
            category: CategoryTag::of(&tweet.category),
            via: Via::Author,
        }
    }
}

/// An entry for a tweet whose kind and category are not known yet. Hydration finds out.
impl From<TweetRef> for Entry {
    fn from(tweet: TweetRef) -> Self {
        Self::plain(tweet.id, tweet.author)
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    pub fn plain(id: u64) -> Entry {
        Entry::plain(TweetId::new(id), UserId::new(id % 7))
    }

    pub fn any_entry() -> impl Strategy<Value = Entry> {
        let id = || 1..i64::MAX as u64;
        let kind = prop_oneof![
            Just(EntryKind::Plain),
            id().prop_map(|account| EntryKind::ReplyTo(UserId::new(account))),
            id().prop_map(|original| EntryKind::RetweetOf(TweetId::new(original))),
        ];
        let category = prop_oneof![Just(0), 1..4_u16, any::<u16>()].prop_map(CategoryTag);
        let via = prop_oneof![4 => Just(Via::Author), 1 => Just(Via::Community), 1 => Just(Via::Tag)];
        (id(), 0..40_u64, kind, category, via).prop_map(|(id, author, kind, category, via)| Entry {
            via,
            id: TweetId::new(id),
            author: UserId::new(author << 50),
            kind,
            category,
        })
    }

    #[test]
    fn the_stored_format_stays_as_it_is() {
        let reply = Entry {
            kind: EntryKind::ReplyTo(UserId::new(3)),
            ..Entry::plain(TweetId::new(1), UserId::new(2))
        };
        assert_eq!(reply.pack(), b"\x11\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0\x03");
        let run = Entry { category: CategoryTag::of("run"), ..reply }.pack();
        assert_eq!((run[0], &run[25..]), (0x19, &[65, 95][..]));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_entry_survives_packing(entry in any_entry()) {
            prop_assert_eq!(entry.pack().len(), entry.packed_len());
            prop_assert_eq!(Entry::unpack(&entry.pack()), Ok(entry));
        }

        #[test]
        fn a_cut_entry_is_refused(entry in any_entry(), cut in 1..17_usize) {
            prop_assert!(Entry::unpack(&entry.pack()[..entry.packed_len() - cut]).is_err());
        }
    }
}
