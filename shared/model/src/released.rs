//! Public paths of earlier releases. Nothing in the project uses them.

use crate::{Entry, Job, Tweet, TweetId};

#[deprecated(note = "use `contacts`")]
pub mod outside {
    pub use crate::contacts::*;
}

pub(crate) mod for_token {
    use serde::{Deserialize, Serialize};

    use crate::token::at_most;

    #[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(bound(deserialize = "T: Deserialize<'de>"))]
    pub struct AtMost<const MOST: usize, T>(#[serde(deserialize_with = "at_most::<MOST, _, _>")] pub Vec<T>);
}

impl Tweet {
    #[deprecated(note = "use `content_id`")]
    pub fn subject(&self) -> TweetId {
        self.content_id()
    }
}

impl Entry {
    #[deprecated(note = "use `content_id`")]
    pub fn subject(&self) -> TweetId {
        self.content_id()
    }
}

impl Job {
    #[deprecated(note = "match on the consumer's own type of job")]
    pub fn changed_tweet(&self) -> Option<TweetId> {
        if let Self::TweetChanged { tweet } = self { Some(*tweet) } else { None }
    }
}
