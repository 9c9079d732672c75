use serde::{Deserialize, Serialize};

use crate::{Tweet, TweetId, TweetRef, UserId};

/// The top four bits of a packed entry's first byte. The rest is its kind.
const FORMAT: u8 = 1 << 4;

/// A tweet's place in a list: enough to order it, to rule it out cheaply, and to fetch all it needs at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub id: TweetId,
    pub author: UserId,
    pub kind: EntryKind,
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
    pub const LONGEST: usize = 25;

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

    pub fn packed_len(&self) -> usize {
        if self.kind == EntryKind::Plain { 17 } else { Self::LONGEST }
    }

    pub fn pack(&self) -> Vec<u8> {
        let (kind, link) = match self.kind {
            EntryKind::Plain => (0, None),
            EntryKind::ReplyTo(account) => (1, Some(account.get())),
            EntryKind::RetweetOf(original) => (2, Some(original.get())),
        };
        let words = [self.id.get(), self.author.get()].into_iter().chain(link);
        [FORMAT | kind].into_iter().chain(words.flat_map(u64::to_be_bytes)).collect()
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self, Malformed> {
        let malformed = Malformed("entry");
        let Some((tag, rest)) = bytes.split_first() else { return Err(malformed) };
        let ([id, author, link @ ..], []) = rest.as_chunks::<8>() else { return Err(malformed) };
        let word = |bytes: &[u8; 8]| u64::from_be_bytes(*bytes);
        let kind = match (tag ^ FORMAT, link) {
            (0, []) => EntryKind::Plain,
            (1, [account]) => EntryKind::ReplyTo(UserId::new(word(account))),
            (2, [original]) => EntryKind::RetweetOf(TweetId::new(word(original))),
            _ => return Err(malformed),
        };
        Ok(Self { id: TweetId::new(word(id)), author: UserId::new(word(author)), kind })
    }
}

impl From<&Tweet> for Entry {
    fn from(tweet: &Tweet) -> Self {
        let kind = match (tweet.retweet_of, tweet.reply_to) {
            (Some(original), _) => EntryKind::RetweetOf(original.id),
            (None, Some(parent)) => EntryKind::ReplyTo(parent.author),
            (None, None) => EntryKind::Plain,
        };
        Self { id: tweet.id, author: tweet.author, kind }
    }
}

/// An entry for a tweet whose kind is not known yet. Hydration finds out.
impl From<TweetRef> for Entry {
    fn from(tweet: TweetRef) -> Self {
        Self { id: tweet.id, author: tweet.author, kind: EntryKind::Plain }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    pub fn plain(id: u64) -> Entry {
        Entry { id: TweetId::new(id), author: UserId::new(id % 7), kind: EntryKind::Plain }
    }

    pub fn any_entry() -> impl Strategy<Value = Entry> {
        let id = || 1..i64::MAX as u64;
        let kind = prop_oneof![
            Just(EntryKind::Plain),
            id().prop_map(|account| EntryKind::ReplyTo(UserId::new(account))),
            id().prop_map(|original| EntryKind::RetweetOf(TweetId::new(original))),
        ];
        (id(), 0..40_u64, kind).prop_map(|(id, author, kind)| Entry {
            id: TweetId::new(id),
            author: UserId::new(author << 50),
            kind,
        })
    }

    #[test]
    fn the_stored_format_stays_as_it_is() {
        let reply =
            Entry { id: TweetId::new(1), author: UserId::new(2), kind: EntryKind::ReplyTo(UserId::new(3)) };
        assert_eq!(reply.pack(), b"\x11\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0\x03");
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
