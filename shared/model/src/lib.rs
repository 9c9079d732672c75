//! What Flockline knows and decides, with no I/O and no AWS.

mod clock;
mod id;
mod tweet;

pub use clock::Clock;
pub use id::{InvalidId, Stamp, TweetId, UserId};
pub use tweet::{Entity, EntityKind, Media, MediaKind, Tweet, TweetCounts, TweetRef};
