//! The Timelines table, a cache: see [`flockline_model::timeline`].
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | reader id, or `feed#author` | `head` | `epoch`, `base`, `e` (a list of packed entries), `o` (open sockets), `ttl` |
//! | the same | `body` | `epoch`, `version`, `upto`, `floor`, `lost`, `marks`, `e` (packed), `ttl` |
//!
//! Only sign-up and a rebuild create items. A delivery that finds none knows that a rebuild will see its tweet.

mod deliver;
mod items;
mod read;
mod rebuild;
mod sockets;

use std::sync::Arc;
use std::time::Duration;

pub use deliver::{Active, deliver, taking_deliveries};
use flockline_model::UserId;
use flockline_model::timeline::{Head, Timeline, TimelineId};
pub(crate) use items::partition;
use jiff::Timestamp;
use moka::sync::Cache;
pub use read::{extend, feed_heads, feeds, head, load};
pub(crate) use rebuild::empty;
pub use rebuild::{rebuild, refresh};
pub use sockets::{set_socket, sockets};

/// Many readers ask for the same feeds, and one item serves only 3,000 reads a second.
const FEED_FRESHNESS: Duration = Duration::from_secs(1);

pub(crate) struct Caches {
    feeds: Cache<UserId, Arc<Timeline>>,
    feed_heads: Cache<UserId, Head>,
    /// When each head expires, and whether it had a socket. Expiries only move later, and an append checks
    /// both for itself, so this can be as old as it likes.
    hints: Cache<TimelineId, (Timestamp, bool)>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            feeds: Cache::builder().max_capacity(500).time_to_live(FEED_FRESHNESS).build(),
            feed_heads: Cache::builder().max_capacity(5_000).time_to_live(FEED_FRESHNESS).build(),
            hints: Cache::new(50_000),
        }
    }
}
