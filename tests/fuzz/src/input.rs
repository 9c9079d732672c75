//! Turns the fuzzer's bytes into values that chance alone would seldom reach.

use arbitrary::{Arbitrary, Unstructured};
use flockline_model::timeline::{Body, Epoch, Head};
use flockline_model::{Entry, EntryKind, TweetId, UserId, token};
use serde::ser::{Serialize, SerializeTuple, Serializer};

/// Gives zeros once the bytes have run out.
pub struct Input<'a>(Unstructured<'a>);

impl<'a> Input<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub fn any<T: Arbitrary<'a>>(&mut self) -> T {
        self.0.arbitrary().unwrap()
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.choose_index(limit).unwrap()
    }

    pub fn rest(&mut self) -> &'a [u8] {
        self.0.bytes(self.0.len()).unwrap()
    }

    /// Mostly small, so that numbers meet, or at an edge, so that sums overflow.
    pub fn number(&mut self) -> u64 {
        let near = self.below(16) as u64;
        match self.below(8) {
            0..4 => near,
            4 => u64::MAX - near / 4,
            5 => TweetId::MAX.get() - 8 + near,
            6 => i64::MAX as u64 - 8 + near,
            _ => self.any(),
        }
    }

    /// Mostly a few, and now and then up to `most`.
    pub fn list<T>(&mut self, most: usize, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let most = if self.below(16) == 15 { most } else { most.min(6) };
        (0..self.below(most + 1)).map(|_| item(self)).collect()
    }

    pub fn entry(&mut self) -> Entry {
        let kind = match self.below(3) {
            0 => EntryKind::Plain,
            1 => EntryKind::ReplyTo(UserId::new(self.number())),
            _ => EntryKind::RetweetOf(TweetId::new(self.number())),
        };
        let plain = Entry::plain(TweetId::new(self.number()), UserId::new(self.number()));
        Entry { kind, category: flockline_model::CategoryTag(self.number() as u16), ..plain }
    }

    /// A head and its body, as a rebuild, a fold and more deliveries leave them.
    pub fn timeline(&mut self, epoch: Epoch) -> (Head, Body) {
        let base = if self.any() { self.any::<u32>().into() } else { 0 };
        let mut head = Head { epoch, base, entries: self.list(Head::FULL, Self::entry), ..Head::new(None) };
        let mut found = self.list(20, Self::entry);
        if self.below(32) == 31 {
            let plain = |id| Entry::plain(TweetId::new(id), UserId::new(id));
            found.extend((8..808).map(plain));
        }
        found.sort_by_key(|entry| std::cmp::Reverse(entry.id));
        found.dedup_by_key(|entry| entry.id);
        let body = Body::rebuilt(&head, found).fold(&head);
        head = Head { base: head.end(), entries: self.list(Head::FULL, Self::entry), ..head };
        (head, body)
    }

    /// Any text, any payload with a right checksum, or a value of the right shape with one.
    pub fn token<T: Serialize>(&mut self, scope: &str, value: impl FnOnce(&mut Self) -> T) -> String {
        match self.below(4) {
            0 => String::from_utf8_lossy(self.rest()).into_owned(),
            1 => token::encode(scope, &Verbatim(self.rest())).unwrap(),
            _ => token::encode(scope, &value(self)).unwrap(),
        }
    }
}

/// Packs as its bytes alone, since a tuple has no length before it.
struct Verbatim<'a>(&'a [u8]);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}
