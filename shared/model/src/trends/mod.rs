//! Finds what is rising, by comparing the latest tweets with a sample of the two days before them.

mod rise;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

pub use self::rise::{Rise, rising};
use crate::{Malformed, TweetId, UserId, Window};

/// With fewer accounts than this, nothing is a trend.
pub const FEWEST_ACCOUNTS: usize = 5;
/// How far back a [`Sample`] reaches.
pub const MEMORY: SignedDuration = SignedDuration::from_hours(4 * (PAST_STRETCHES + 1));
const PAST_STRETCHES: i64 = 12;
const FORMAT: u8 = 1;

/// A hashtag or a few words, by a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PhraseId([u8; 4]);

impl PhraseId {
    pub fn new(folded: &str, is_hashtag: bool) -> Self {
        let [first, b, c, d] = crate::token::digest_bytes(folded);
        Self([first & !1 | u8::from(is_hashtag), b, c, d])
    }

    pub fn is_hashtag(self) -> bool {
        self.0[0] & 1 == 1
    }
}

/// All that trends keep of a tweet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub tweet: TweetId,
    pub author: UserId,
    pub lang: String,
    pub phrases: Vec<PhraseId>,
}

impl Sighting {
    /// They keep its row within one write unit.
    pub const MOST_PHRASES: usize = 220;

    pub fn pack(&self) -> Result<Vec<u8>, Malformed> {
        postcard::to_extend(self, vec![FORMAT]).map_err(|_| Malformed("sighting"))
    }

    pub fn unpack(bytes: &[u8]) -> Result<Self, Malformed> {
        let packed = bytes.strip_prefix(&[FORMAT]);
        packed.and_then(|packed| postcard::from_bytes(packed).ok()).ok_or(Malformed("sighting"))
    }
}

/// The newest sightings of some span of time.
#[derive(Default)]
pub struct Stretch {
    pub sightings: Vec<Sighting>,
    /// How many tweets of that span each of them stands for.
    pub weight: f64,
}

pub struct Sample {
    /// The last 10 minutes, the rest of the hour, and the three hours before that.
    pub latest: Vec<Stretch>,
    pub past: Vec<Stretch>,
}

impl Sample {
    /// The spans of `latest` and of `past`, each with how many sightings to take from it.
    ///
    /// One of the past ends just a day ago, so that what is said at this time every day does not seem new.
    pub fn spans(now: Timestamp) -> [Vec<(Window, usize)>; 2] {
        let id = |minutes_ago| TweetId::first_at(now - SignedDuration::from_mins(minutes_ago));
        let span = |from, to| Window { oldest: id(from), newest: id(to).previous() };
        let latest = vec![(span(10, -1), 1500), (span(60, 10), 1500), (span(240, 60), 500)];
        [latest, (1..=PAST_STRETCHES).map(|it| (span(240 * (it + 1), 240 * it), 500)).collect()]
    }
}

/// A rise that has been named and found public.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trend {
    pub name: String,
    pub phrase: PhraseId,
    /// `None` for a hashtag in all languages together.
    pub lang: Option<String>,
    /// An estimate.
    pub tweet_count: u64,
    /// Tweets that have it, each by another account. They are judged again for each reader.
    pub witnesses: Vec<TweetId>,
}

impl Trend {
    /// Whether it is among the trends of that language, or with `None`, of all together.
    pub fn is_in(&self, lang: Option<&str>) -> bool {
        self.lang.as_deref() == lang || (lang.is_none() && !self.phrase.is_hashtag())
    }
}

/// Steepest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chart {
    pub made: Timestamp,
    pub trends: Vec<Trend>,
}

impl Chart {
    pub fn pack(&self) -> Result<Vec<u8>, Malformed> {
        postcard::to_extend(self, vec![FORMAT]).map_err(|_| Malformed("chart"))
    }

    /// `None` for another format. It is then made anew.
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(&[FORMAT])?).ok()
    }
}
