//! The names of posting lists. They are stored, so a change here means a new index.

use std::fmt::{self, Display};

use flockline_model::{EntityKind, TweetId, UserId};
use sha2::{Digest, Sha256};

use crate::fold::fold;

const MOST_BYTES: usize = 200;
const DIGEST_BYTES: usize = 16;

/// Names one posting list, as `kind:value` in at most 200 bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(String);

impl Term {
    pub fn from_author(author: UserId) -> Self {
        Self::new("from", author)
    }

    /// The mentions timeline: tweets that name the account or reply to it, but not their retweets.
    pub fn mentioning(user: UserId) -> Self {
        Self::new("mentions", user)
    }

    pub fn replying_to(user: UserId) -> Self {
        Self::new("to", user)
    }

    /// The replies in a thread. Its root has no such posting, and is found by its id.
    pub fn in_conversation(root: TweetId) -> Self {
        Self::new("thread", root)
    }

    pub fn retweets_of_author(author: UserId) -> Self {
        Self::new("retweets-of", author)
    }

    pub fn retweets_of_tweet(original: TweetId) -> Self {
        Self::new("retweets", original)
    }

    pub fn quotes_of(quoted: TweetId) -> Self {
        Self::new("quotes", quoted)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A word, bigram or emoji that is already folded.
    pub(crate) fn word(word: impl Display) -> Self {
        Self::new("w", word)
    }

    /// A tag or name as it was written, without its sign, or one word of a URL.
    pub(crate) fn entity(kind: EntityKind, value: &str) -> Self {
        let kind = match kind {
            EntityKind::Hashtag => "tag",
            EntityKind::Cashtag => "cash",
            EntityKind::Mention => "at",
            EntityKind::Url => "url",
        };
        Self::new(kind, fold(value))
    }

    /// A name that is too long ends in a digest of the whole, so that equal terms still mean equal values.
    fn new(kind: &str, value: impl Display) -> Self {
        let mut name = format!("{kind}:{value}");
        if name.len() > MOST_BYTES {
            let digest = Sha256::digest(&name);
            name.truncate(name.floor_char_boundary(MOST_BYTES - 2 * DIGEST_BYTES));
            name.extend(digest.iter().take(DIGEST_BYTES).map(|byte| format!("{byte:02X}")));
        }
        Self(name)
    }
}

impl Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
