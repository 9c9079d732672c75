//! The names of posting lists. They are stored, so a change here means a new index.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use flockline_model::{CommunityId, EntityKind, TweetId, UserId};
use sha2::{Digest, Sha256};

use crate::fold::{fold, unify};

const MOST_BYTES: usize = 200;
const DIGEST_BYTES: usize = 16;

/// Names one posting list, as `kind:value` in at most 200 bytes.
#[derive(Clone, Debug)]
pub struct Term {
    name: String,
    /// No part of its identity: it depends on which keyboard the word was typed on.
    former_name: Option<String>,
}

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

    pub fn replies_to_tweet(parent: TweetId) -> Self {
        Self::new("replies", parent)
    }

    pub fn in_community(community: CommunityId) -> Self {
        Self::new("community", community)
    }

    pub fn in_category(category: &str) -> Self {
        Self::new("category", category)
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
        &self.name
    }

    /// The other term under which the first release listed the word as it was typed, if it did.
    pub fn former(&self) -> Option<Self> {
        self.former_name.clone().map(|name| Self { name, former_name: None })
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

    fn new(kind: &str, value: impl Display) -> Self {
        let typed = format!("{kind}:{value}");
        let unified = unify(&typed);
        Self { former_name: (typed != unified).then(|| shorten(typed)), name: shorten(unified) }
    }
}

/// A name that is too long ends in a digest of the whole, so that equal terms still mean equal values.
fn shorten(mut name: String) -> String {
    if name.len() > MOST_BYTES {
        let digest = Sha256::digest(&name);
        name.truncate(name.floor_char_boundary(MOST_BYTES - 2 * DIGEST_BYTES));
        name.extend(digest.iter().take(DIGEST_BYTES).map(|byte| format!("{byte:02X}")));
    }
    name
}

impl Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name.cmp(&other.name)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
