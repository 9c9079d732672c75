use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::TweetId;
use crate::tweet::{at_least_zero, is_zero};

/// Its question is its tweet's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Poll {
    pub options: Vec<String>,
    pub minutes: u32,
}

impl Poll {
    pub const MOST_OPTIONS: u8 = 4;

    pub fn ends(&self, tweet: TweetId) -> Timestamp {
        tweet.time() + SignedDuration::from_mins(self.minutes.into())
    }
}

/// A counter for each option, on the tweet's own item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Votes {
    #[serde(deserialize_with = "at_least_zero", skip_serializing_if = "is_zero")]
    votes_1: u64,
    #[serde(deserialize_with = "at_least_zero", skip_serializing_if = "is_zero")]
    votes_2: u64,
    #[serde(deserialize_with = "at_least_zero", skip_serializing_if = "is_zero")]
    votes_3: u64,
    #[serde(deserialize_with = "at_least_zero", skip_serializing_if = "is_zero")]
    votes_4: u64,
}

impl Votes {
    pub fn by_option(self) -> [u64; Poll::MOST_OPTIONS as usize] {
        [self.votes_1, self.votes_2, self.votes_3, self.votes_4]
    }
}
