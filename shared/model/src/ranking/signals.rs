//! What a formula can know of a tweet.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{TweetCounts, TweetId};

/// This much interest in an author makes an affinity of a half.
const HALFWAY: f64 = 5.0;
/// A home's pace is the age of the entry that is this far down.
const PACE_SETTER: usize = 40;
const FASTEST_PACE_HOURS: f64 = 1.0 / 6.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Signals {
    pub counts: TweetCounts,
    pub age_hours: f64,
    pub pace_hours: f64,
    pub affinity: Affinity,
    pub following: bool,
    pub has_media: bool,
}

type Read = fn(&Signals) -> f64;

impl Signals {
    /// The pace of Discover, and of a home with few entries.
    pub const SLOW_PACE_HOURS: f64 = 24.0;

    /// By their names in formulas.
    pub const NAMED: [(&str, Read); 9] = [
        ("likes", |it| it.counts.likes as f64),
        ("retweets", |it| it.counts.retweets as f64),
        ("replies", |it| it.counts.replies as f64),
        ("quotes", |it| it.counts.quotes as f64),
        ("age_hours", |it| it.age_hours),
        ("pace_hours", |it| it.pace_hours),
        ("affinity", |it| f64::from(it.affinity.0) / 100.0),
        ("following", |it| f64::from(u8::from(it.following))),
        ("has_media", |it| f64::from(u8::from(it.has_media))),
    ];
}

pub fn age_hours(id: TweetId, now: Timestamp) -> f64 {
    now.duration_since(id.time()).as_secs_f64().max(0.0) / 3600.0
}

/// How long it takes a home to move on. An hour makes a tweet old in a busy one, and not in a quiet one.
pub fn pace_hours(mut newest_first: impl Iterator<Item = TweetId>, now: Timestamp) -> f64 {
    let pace = |id| age_hours(id, now).max(FASTEST_PACE_HOURS);
    newest_first.nth(PACE_SETTER - 1).map_or(Signals::SLOW_PACE_HOURS, pace)
}

/// Something that a reader has done with an author's tweet.
#[derive(Clone, Copy, Debug)]
pub enum Interest {
    Click,
    Like,
    Retweet,
    Reply,
}

impl Interest {
    pub fn weight(self) -> f64 {
        match self {
            Self::Click => 0.5,
            Self::Like => 1.0,
            Self::Retweet => 2.0,
            Self::Reply => 3.0,
        }
    }
}

/// How much a reader cares for an author, in hundredths, so that a page token holds it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Affinity(u8);

impl Affinity {
    /// `weight` is the sum of the reader's [interests](Interest).
    pub fn of(weight: f64) -> Self {
        Self((100.0 * weight / (weight + HALFWAY)).round() as u8)
    }
}
