//! What one small item says about a viewer, so that most of their other rows need not be read.

use crate::{CommunityId, Source, Stamp, TagId, Ties};

#[derive(Clone, Debug, Default)]
pub struct Outlook {
    pub ties: Option<Ties>,
    pub subscriptions: Subscriptions,
    /// The version of their muted words, while there are any.
    pub muted_words: Option<u32>,
    /// When they last undid something that had hidden tweets.
    pub unhidden: Option<Stamp>,
}

/// All that an account's home subscribes to, other than authors.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subscriptions {
    pub communities: Vec<CommunityId>,
    pub tags: Vec<TagId>,
}

impl Subscriptions {
    pub const MOST_COMMUNITIES: usize = 200;
    pub const MOST_TAGS: usize = 100;

    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.communities
            .iter()
            .copied()
            .map(Source::Community)
            .chain(self.tags.iter().copied().map(Source::Tag))
    }

    pub fn is_empty(&self) -> bool {
        self.communities.is_empty() && self.tags.is_empty()
    }
}
