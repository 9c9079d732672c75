//! A tweet or an account is **crowded** once it has reached `CrowdThreshold`. What others then write about it is
//! spread over several partition keys, which costs more, so a quiet one is left as it is.

use flockline_model::{Bucket, Clock, Counted, UserId};
use jiff::SignedDuration;

use crate::cache::FreshCache;

/// Stored keys depend on it. Each takes 1,000 write units a second.
pub(crate) const SHARDS: u8 = 64;

pub(crate) struct Caches {
    /// What this environment has lately seen to be crowded.
    pub counted: FreshCache<Counted, ()>,
    /// The inboxes in which it has just entered news from a crowd.
    pub notified: FreshCache<UserId, ()>,
}

impl Caches {
    pub fn new(clock: &Clock) -> Self {
        Self {
            counted: FreshCache::new(10_000, SignedDuration::from_secs(10), clock),
            notified: FreshCache::new(10_000, SignedDuration::from_secs(2), clock),
        }
    }
}

/// Where one member of a crowd is listed.
pub(crate) fn shard_of(member: UserId) -> u8 {
    (Bucket::of(member).0 % u16::from(SHARDS)) as u8
}

/// The key of a list, and if it is crowded, those of its shards.
pub(crate) fn partitions(list: String, is_crowded: bool) -> Vec<String> {
    let shards = (0..SHARDS).filter(|_| is_crowded).map(|shard| format!("{list}#{shard}"));
    shards.chain([list.clone()]).collect()
}
