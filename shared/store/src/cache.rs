//! What an execution environment keeps for a short while.

use std::hash::Hash;

use flockline_model::Clock;
use jiff::{SignedDuration, Timestamp};
use moka::policy::EvictionPolicy;
use moka::sync::Cache;

/// A cache that ages by the wall clock. The monotonic one may stand still while Lambda has the function frozen,
/// and a second could then last for minutes.
pub(crate) struct FreshCache<K, V> {
    entries: Cache<K, (Timestamp, V)>,
    lifetime: SignedDuration,
    clock: Clock,
}

impl<K, V> FreshCache<K, V>
where
    K: Hash + Eq + Send + Sync + 'static,
    V: Clone + Send + Sync + 'static,
{
    pub fn new(capacity: u64, lifetime: SignedDuration, clock: &Clock) -> Self {
        // By frequency, stale entries that were once popular would keep new ones out.
        let entries = Cache::builder().max_capacity(capacity).eviction_policy(EvictionPolicy::lru()).build();
        Self { entries, lifetime, clock: clock.clone() }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let (stored, value) = self.entries.get(key)?;
        is_within(self.lifetime, stored, self.clock.now()).then_some(value)
    }

    pub fn insert(&self, key: K, value: V) {
        self.entries.insert(key, (self.clock.now(), value));
    }
}

/// A time in the future is of unknown age: the clock has been set back.
pub(crate) fn is_within(age: SignedDuration, time: Timestamp, now: Timestamp) -> bool {
    (SignedDuration::ZERO..age).contains(&now.duration_since(time))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use parking_lot::Mutex;

    use super::*;

    #[test]
    fn an_entry_is_given_only_within_its_lifetime_by_the_wall_clock() {
        let now = Arc::new(Mutex::new(Timestamp::UNIX_EPOCH));
        let hands = Arc::clone(&now);
        let cache = FreshCache::new(1, SignedDuration::from_secs(1), &Clock::new(move || *hands.lock()));
        cache.insert("key", 7);
        let at = |milliseconds| {
            *now.lock() = Timestamp::from_millisecond(milliseconds).unwrap();
            cache.get(&"key")
        };
        assert_eq!([0, 999, 1000, -1].map(at), [Some(7), Some(7), None, None]);
    }
}
