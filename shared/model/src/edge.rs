use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::timeline::TimelineId;
use crate::{Stamp, UserId};

/// All that stands between a viewer and one other account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edge {
    pub following: Option<Stamp>,
    /// Set, in place of `following`, while a protected account has yet to approve.
    pub requested: Option<Stamp>,
    /// Whether the follow leaves that account's retweets out.
    pub without_retweets: bool,
    pub muting: Option<Stamp>,
    /// When the last mute ended.
    pub unmuted: Option<Stamp>,
    /// When retweets were last let in again. Unlike a mute, that concerns home alone.
    pub retweets_since: Option<Stamp>,
    pub blocking: Option<Stamp>,
    pub blocked_by: bool,
    /// Whether both accounts' counters include the follow.
    pub counted: bool,
}

impl Edge {
    pub fn follows(&self) -> bool {
        self.following.is_some()
    }

    /// Whether it shows the viewer less than a plain follow would.
    pub fn is_estranged(&self) -> bool {
        !self.follows() || self.without_retweets || self.muting.is_some() || self.is_blocked_either_way()
    }

    /// When the account's tweets last began to show in the viewer's home.
    pub fn heard_since(&self) -> Option<Stamp> {
        self.following.max(self.unmuted).max(self.retweets_since)
    }

    pub fn is_blocked_either_way(&self) -> bool {
        self.blocking.is_some() || self.blocked_by
    }
}

/// One of `of` equal parts of an account's followers.
///
/// Followers are stored in the order of a hash, so a shard is a range of keys and each fanout is free to
/// choose how many there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FollowerShard {
    pub index: u16,
    pub of: u16,
}

impl FollowerShard {
    pub const WHOLE: Self = Self { index: 0, of: 1 };
    const MOST: u64 = 1024;

    /// Shards of about `size` followers each.
    pub fn split(followers: u64, size: u64) -> impl Iterator<Item = Self> {
        let of = followers.div_ceil(size).clamp(1, Self::MOST) as u16;
        (0..of).map(move |index| Self { index, of })
    }

    pub fn slot(follower: UserId) -> u16 {
        (follower.get().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    }

    /// The same for a home or a list.
    pub fn slot_of(subscriber: TimelineId) -> u16 {
        match subscriber {
            TimelineId::List(list) => Self::slot(UserId::new(list.get())),
            home => home.reader().map_or(0, Self::slot),
        }
    }

    pub fn slots(self) -> RangeInclusive<u16> {
        let start = |index: u32| (index << 16) / u32::from(self.of.max(1));
        let index = u32::from(self.index);
        start(index) as u16..=(start(index + 1) - 1) as u16
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_follower_is_in_exactly_one_shard(followers in 0..2_000_000_u64, id: u64) {
            let slot = FollowerShard::slot(UserId::new(id));
            for slot in [0, slot, u16::MAX] {
                let holders = FollowerShard::split(followers, 250).filter(|shard| shard.slots().contains(&slot));
                prop_assert_eq!(holders.count(), 1);
            }
        }
    }
}
