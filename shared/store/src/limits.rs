//! The Limits table: counters over fixed windows of time.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | what is limited | the second at which the window ends | `used` |

use flockline_model::token;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use crate::dynamo::{Key, Table, Write, from_item, number};
pub use crate::released::limits::*;
use crate::{Result, Store};

pub(crate) const DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateLimit {
    pub limit: u32,
    pub remaining: u32,
    pub resets: Timestamp,
    pub granted: bool,
}

#[derive(Deserialize)]
struct Counter {
    used: u32,
}

/// Counts one use of `key`. A call that the SDK repeats may count twice, which errs on the strict side.
pub async fn take(store: &Store, key: &str, limit: u32, window: SignedDuration) -> Result<RateLimit> {
    let end = end_of(window, store.now());
    let counted = count(Table::Limits.key(key, end), 1, end).apply(store).await?;
    let Counter { used } = from_item(counted.item().unwrap_or_default())?;
    let resets = Timestamp::from_second(end)?;
    Ok(RateLimit { limit, remaining: limit.saturating_sub(used), resets, granted: used <= limit })
}

/// Counts `amount` against today's `limit`. `Err` has the time at which there is room again.
pub async fn take_for_today(
    store: &Store,
    key: &str,
    amount: u64,
    limit: u64,
) -> Result<Result<(), Timestamp>> {
    let end = end_of(DAY, store.now());
    let take =
        count(Table::Limits.key(key, end), amount, end).when("attribute_not_exists(#used) OR #used <= :room");
    let is_taken =
        amount <= limit && take.bind(":room", number(limit - amount)).apply(store).await?.is_applied();
    Ok(if is_taken { Ok(()) } else { Err(Timestamp::from_second(end)?) })
}

fn end_of(window: SignedDuration, now: Timestamp) -> i64 {
    let length = window.as_secs().max(1);
    (now.as_second() / length + 1) * length
}

fn count(key: Key, uses: impl Into<i128>, end: i64) -> Write {
    Write::update(key, "ADD #used :uses SET #ttl = :end")
        .bind(":uses", number(uses))
        .bind(":end", number(end))
}

/// Today's counters for something that must count towards all of them, or not happen.
pub struct Quota {
    keys: Vec<Key>,
    limit: u32,
    end: i64,
}

impl Quota {
    /// Only digests of the names are stored.
    pub fn daily(store: &Store, names: &[String], limit: u32) -> Self {
        let end = end_of(DAY, store.now());
        let key = |name| Table::Limits.key(format!("quota#{}", token::digest::<16>(name)), end);
        Self { keys: names.iter().map(key).collect(), limit, end }
    }

    /// Each is refused if its counter is at the limit.
    pub(crate) fn take(&self) -> impl Iterator<Item = Write> {
        let within = |write: Write| {
            write.when("attribute_not_exists(#used) OR #used < :limit").bind(":limit", number(self.limit))
        };
        self.count(1).map(within)
    }

    pub(crate) fn give_back(&self) -> impl Iterator<Item = Write> {
        self.count(-1)
    }

    fn count(&self, uses: i8) -> impl Iterator<Item = Write> {
        self.keys.iter().map(move |key| count(key.clone(), uses, self.end))
    }
}
