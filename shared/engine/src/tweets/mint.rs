use std::sync::atomic::{AtomicU64, Ordering};

use flockline_model::{Tweet, TweetId};
use jiff::{SignedDuration, Timestamp};

/// The last id that this instance gave to a live post.
static LATEST: AtomicU64 = AtomicU64::new(0);

/// An id for `tweet`, above those of the tweets it refers to, whose clocks may have been ahead.
pub fn id_at(time: Timestamp, tweet: &Tweet) -> TweetId {
    tweet.references().fold(TweetId::mint(time), |id, earlier| id.after(earlier.id))
}

/// As [`id_at`], and two posts within one millisecond keep their order.
pub fn live_id(now: Timestamp, tweet: &Tweet) -> TweetId {
    let (id, latest) = (id_at(now, tweet), TweetId::new(LATEST.load(Ordering::Relaxed)));
    let id = if latest.time() < now + SignedDuration::from_millis(10) { id.after(latest) } else { id };
    LATEST.store(id.get(), Ordering::Relaxed);
    id
}
