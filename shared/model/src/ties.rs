//! What can be told of a viewer's edges without reading them.

use std::collections::HashSet;

use crate::UserId;

/// At two bytes each, even all of them leave an item within one read unit.
const BUCKETS: u64 = 1500;

/// An account is **estranged** from a viewer who has ever stopped following it, left out its retweets, muted or blocked
/// it, or whom it has blocked. Only its bucket is kept, so others may seem estranged too, which costs a read of their edges.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ties {
    /// In order.
    estranged: Vec<Bucket>,
    followed: HashSet<UserId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bucket(pub u16);

impl Bucket {
    /// It is stored, so it must stay the same in every release.
    pub fn of(account: UserId) -> Self {
        Self(((account.get().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) % BUCKETS) as u16)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..BUCKETS as u16).map(Self)
    }
}

impl Ties {
    /// With so many edges to read, the one item that stands in for most of them is worth its round trip.
    pub const WORTH: usize = 4;

    /// `estranged` must lack none.
    pub fn new(mut estranged: Vec<Bucket>) -> Self {
        estranged.sort_unstable();
        Self { estranged, followed: HashSet::new() }
    }

    /// True only if no mute or block stands between the two.
    pub fn is_clear_of(&self, other: UserId) -> bool {
        self.estranged.binary_search(&Bucket::of(other)).is_err()
    }

    /// A follow delivered their tweets. Had it ended since, they would be estranged.
    pub fn note_delivered(&mut self, authors: impl IntoIterator<Item = UserId>) {
        self.followed.extend(authors);
    }

    /// True only if the viewer follows the account.
    pub fn follows(&self, other: UserId) -> bool {
        self.followed.contains(&other) && self.is_clear_of(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_buckets_stay_as_they_are() {
        assert_eq!([1, 2].map(|id| Bucket::of(UserId::new(id))), [Bucket(1269), Bucket(242)]);
    }

    #[test]
    fn only_a_delivery_by_one_who_is_not_estranged_proves_a_follow() {
        let [friend, former, stranger] = [1, 2, 3].map(UserId::new);
        let mut ties = Ties::new(vec![Bucket::of(former)]);
        ties.note_delivered([friend, former]);
        assert_eq!([friend, former, stranger].map(|it| ties.follows(it)), [true, false, false]);
        assert_eq!([friend, former, stranger].map(|it| ties.is_clear_of(it)), [true, false, true]);
    }
}
