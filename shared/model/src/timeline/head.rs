use jiff::{SignedDuration, Timestamp};

use super::{Epoch, Position};
use crate::connection_id::ConnectionId;
use crate::{Entry, EntryKind};

/// Fanout goes on this much longer than readers assume, so that no skew between clocks loses a tweet.
const GRACE: SignedDuration = SignedDuration::from_hours(1);
/// A visit is written down only if the last one is older than this.
const VISIT_PRECISION: SignedDuration = SignedDuration::from_hours(1);

/// What one write unit leaves for entries beside the keys and the other attributes.
const ROOM: usize = 1024 - 96;
/// If a fold fails, the next is tried after this many more bytes.
const RETRY_BYTES: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    pub epoch: Epoch,
    /// The position of the first entry.
    pub base: Position,
    /// In order of arrival, repeats included.
    pub entries: Vec<Entry>,
    /// When deliveries stop. A celebrity's feed never expires.
    pub expires: Option<Timestamp>,
    /// The sockets that are subscribed to this home timeline.
    pub sockets: Vec<ConnectionId>,
}

impl Head {
    /// A head that holds this many entries takes no more until it has been folded.
    pub const FULL: usize = 128;
    /// The most entries in one append. With `FULL`, it keeps a trim within DynamoDB's expression limits.
    pub const LARGEST_APPEND: usize = 100;

    pub fn new(expires: Option<Timestamp>) -> Self {
        Self { epoch: Epoch::random(), base: 0, entries: Vec::new(), expires, sockets: Vec::new() }
    }

    /// When the head of a reader who is seen `now` expires.
    pub fn expiry(now: Timestamp, active_period: SignedDuration) -> Timestamp {
        now + active_period + VISIT_PRECISION + GRACE
    }

    pub fn end(&self) -> Position {
        self.base + self.entries.len() as Position
    }

    pub fn arrivals(&self) -> impl Iterator<Item = (Position, Entry)> {
        (self.base..).zip(self.entries.iter().copied())
    }

    /// Whether the entry's tweet came first by another kind of source, so that a client has been given it already. A reply
    /// may have been passed over then, and have gained a hashtag since.
    pub fn echoes(&self, entry: &Entry) -> bool {
        let first = self.entries.iter().find(|first| first.id == entry.id);
        first.is_some_and(|first| first.via != entry.via && first.kind == EntryKind::Plain)
    }

    pub fn takes_deliveries(&self, now: Timestamp) -> bool {
        self.expires.is_none_or(|expires| now < expires)
    }

    /// Whether a reader can be sure that no delivery has passed this head by.
    pub fn is_current(&self, now: Timestamp) -> bool {
        self.takes_deliveries(now + GRACE)
    }

    pub fn needs_extending(&self, now: Timestamp, active_period: SignedDuration) -> bool {
        self.expires.is_some_and(|expires| expires + VISIT_PRECISION < Self::expiry(now, active_period))
    }

    /// Whether folding falls to the writer of the last `appended` entries. Of several writers at once it
    /// falls to one, since a fold that loses the race is billed all the same.
    pub fn fold_falls_to(&self, appended: usize) -> bool {
        let before = &self.entries[..self.entries.len().saturating_sub(appended)];
        self.folds_due(&self.entries) > self.folds_due(before)
    }

    fn folds_due(&self, entries: &[Entry]) -> usize {
        // The first fold comes at a random size, or all of one author's followers would fold on the same tweet.
        let room = if self.base == 0 { ROOM / 4 + self.epoch.0 as usize % (ROOM * 3 / 4) } else { ROOM };
        let room = room.saturating_sub(self.sockets.iter().map(|socket| socket.0.len()).sum());
        let size_after_next =
            entries.iter().map(|entry| entry.packed_len() + 1).sum::<usize>() + Entry::LONGEST + 1;
        size_after_next.saturating_sub(room).div_ceil(RETRY_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::entry::tests::plain;

    fn sizes_that_fold(epoch: u32, base: Position) -> Vec<usize> {
        let head =
            |size| Head { epoch: Epoch(epoch), base, entries: vec![plain(1); size], ..Head::new(None) };
        (1..=Head::FULL).filter(|size| head(*size).fold_falls_to(1)).collect()
    }

    #[test]
    fn one_writer_folds_before_the_head_passes_a_kilobyte_and_others_retry_later() {
        assert_eq!(sizes_that_fold(7, 51), [51, 65, 79, 93, 107, 122]);
    }

    #[test]
    fn first_folds_are_spread_over_many_tweets() {
        let sizes: HashSet<_> = (0..1000).map(|epoch| sizes_that_fold(epoch, 0)[0]).collect();
        assert!(sizes.len() > 30 && sizes.iter().all(|size| *size <= 51));
    }

    #[test]
    fn deliveries_outlast_the_readers_trust_by_an_hour() {
        let (seen, month) = (Timestamp::UNIX_EPOCH, SignedDuration::from_hours(30 * 24));
        let head = Head::new(Some(Head::expiry(seen, month)));
        let after = |minutes| seen + month + SignedDuration::from_mins(minutes);
        assert!(head.is_current(after(59)) && !head.is_current(after(60)));
        assert!(head.takes_deliveries(after(119)) && !head.takes_deliveries(after(120)));
    }
}
