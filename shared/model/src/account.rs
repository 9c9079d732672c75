use serde::{Deserialize, Serialize};

use crate::record::record;
use crate::tweet::{at_least_zero, is_zero};
use crate::{TweetId, UploadId, UserId};

record! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Account {
        pub id: UserId => Lasting,
        /// The `sub` of the tokens that own it.
        pub subject: String => Content,
        #[serde(flatten)]
        pub profile: Profile => Flattened,
        #[serde(default)]
        pub standing: Standing => Lasting,
        #[serde(default)]
        pub reach: Reach => Derived,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub withheld: Vec<String> => Lasting,
        /// Whether its list of followers and its counters are spread over several keys. It is never undone.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub crowded: bool => Derived,
        /// The followers that it had when it was last entered in the directory of people, if it has been.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub listed_with: Option<u64> => Derived,
        /// Whether it has ever muted a word or a conversation. Nothing looks for the mutes of one that has not.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub has_muted: bool => Derived,
        #[serde(flatten)]
        pub counts: AccountCounts => Derived,
    }
}

record! {
    /// What an account's owner may edit.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct Profile {
        pub username: String => Content,
        pub name: String => Content,
        pub description: String => Content,
        pub profile_image_url: String => Content,
        /// In place of that.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub picture: Option<UploadId> => Content,
        /// The app's own object, as JSON text. Empty if there is none.
        pub custom: String => Content,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub pinned: Option<TweetId> => Content,
        /// Whether only the followers whom it has approved see its tweets.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        pub protected: bool => Lasting,
        /// It tells a request to follow from one that an unlocking has accepted since.
        #[serde(skip_serializing_if = "is_zero")]
        pub times_locked: u32 => Lasting,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    #[default]
    Active,
    Suspended,
    Erased,
}

/// How an author's tweets reach their followers. It only ever moves forward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// Written into every follower's home timeline.
    #[default]
    Ordinary,
    /// Both ways at once, until every follower is marked.
    Promoting,
    /// Written into one feed, which followers merge when they read.
    Celebrity,
}

impl Reach {
    pub fn fans_out(self) -> bool {
        self != Self::Celebrity
    }

    pub fn has_feed(self) -> bool {
        self != Self::Ordinary
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AccountCounts {
    #[serde(deserialize_with = "at_least_zero")]
    pub followers: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub following: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub tweets: u64,
    #[serde(deserialize_with = "at_least_zero")]
    pub likes: u64,
}

pub fn is_valid_username(name: &str) -> bool {
    (1..=15).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
