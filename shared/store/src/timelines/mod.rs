//! The Timelines table, a cache: see [`flockline_model::timeline`].
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | a [`TimelineId`] | `head` | `epoch`, `base`, `e` (a list of packed entries), `o` (open sockets), `ttl` |
//! | the same | `body` | `epoch`, `version`, `upto`, `floor`, `lost`, `marks`, `build`, `e` (packed), `ttl` |
//! | the same | `deletions` | `deleted` (a set of packed deletions), `lost`, `ttl` |
//! | `lists#owner` | `active` | `lists`: those of the owner's that may have a head, oldest first; `version` |
//!
//! Only sign-up and a rebuild create heads. A delivery that finds none knows that a rebuild will see its tweet.

mod active_lists;
pub mod deletions;
mod deliver;
mod discard;
mod items;
mod read;
mod rebuild;
mod sockets;

use std::sync::Arc;

pub(crate) use active_lists::partition as partition_of_active_lists;
pub use deliver::{Active, deliver, taking_deliveries};
pub(crate) use deliver::{known_expiry, presume_active};
pub use discard::discard;
use flockline_model::timeline::{Head, Timeline, TimelineId};
use flockline_model::{Clock, Settings, Source};
pub(crate) use items::partition;
use jiff::{SignedDuration, Timestamp};
use moka::sync::Cache;
pub use read::{extend, feed_heads, feeds, head, load};
pub(crate) use read::{keys, take};
pub(crate) use rebuild::empty;
pub use rebuild::{mend, rebuild, refresh};
pub use sockets::{set_socket, sockets};

use crate::cache::FreshCache;

/// Many readers ask for the same feeds, and one item serves only 3,000 reads a second.
const FEED_FRESHNESS: SignedDuration = SignedDuration::from_secs(1);

pub(crate) struct Caches {
    feeds: FreshCache<Source, Arc<Timeline>>,
    feed_heads: FreshCache<Source, Head>,
    /// When each head expires, and whether it had a socket. Expiries only move later, and an append checks
    /// both for itself, so this can be as old as it likes.
    hints: Cache<TimelineId, (Timestamp, bool)>,
}

impl Caches {
    pub fn new(settings: &Settings, clock: &Clock) -> Self {
        let freshness = FEED_FRESHNESS.max(settings.trail);
        Self {
            feeds: FreshCache::new(500, freshness, clock),
            feed_heads: FreshCache::new(5_000, freshness, clock),
            hints: Cache::new(50_000),
        }
    }
}
