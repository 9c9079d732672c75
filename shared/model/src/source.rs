//! A tweet is published to **sources**, and a timeline subscribes to them.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::timeline::TimelineId;
use crate::{CommunityId, InvalidId, UserId, Via};

/// In keys and jobs, an author is a bare id, and the others have a letter before theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum Source {
    Author(UserId),
    Community(CommunityId),
    Tag(TagId),
}

/// A hashtag, by the digest of its search term. Its postings are under the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct TagId(pub [u8; 6]);

impl Source {
    pub fn feed(self) -> TimelineId {
        match self {
            Self::Author(id) => TimelineId::Feed(id),
            Self::Community(id) => TimelineId::Community(id),
            Self::Tag(id) => TimelineId::Tag(id),
        }
    }

    pub fn author(self) -> Option<UserId> {
        if let Self::Author(id) = self { Some(id) } else { None }
    }

    /// How its tweets reach a timeline.
    pub fn via(self) -> Via {
        match self {
            Self::Author(_) => Via::Author,
            Self::Community(_) => Via::Community,
            Self::Tag(_) => Via::Tag,
        }
    }
}

impl From<UserId> for Source {
    fn from(author: UserId) -> Self {
        Self::Author(author)
    }
}

impl From<CommunityId> for Source {
    fn from(community: CommunityId) -> Self {
        Self::Community(community)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Author(id) => id.fmt(formatter),
            Self::Community(id) => write!(formatter, "c{id}"),
            Self::Tag(id) => write!(formatter, "t{id}"),
        }
    }
}

impl FromStr for Source {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        match text.split_at_checked(1) {
            Some(("c", id)) => id.parse().map(Self::Community),
            Some(("t", id)) => id.parse().map(Self::Tag),
            _ => text.parse().map(Self::Author),
        }
    }
}

impl fmt::Display for TagId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        URL_SAFE_NO_PAD.encode(self.0).fmt(formatter)
    }
}

impl FromStr for TagId {
    type Err = InvalidId;

    fn from_str(digest: &str) -> Result<Self, InvalidId> {
        URL_SAFE_NO_PAD.decode(digest).ok().and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or(InvalidId)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ListId;

    #[test]
    fn a_bare_id_keeps_its_meaning_and_every_name_comes_back() {
        let sources = [UserId::new(7).into(), CommunityId::new(7).into(), Source::Tag(TagId([255; 6]))];
        assert_eq!(sources.map(|it| it.to_string()), ["7", "c7", "t________"]);
        assert_eq!(sources.map(|it| it.to_string().parse()), sources.map(Ok));
        let timelines = [
            TimelineId::Home(UserId::new(7)),
            TimelineId::List(ListId::new(7)),
            sources[0].feed(),
            sources[2].feed(),
        ];
        assert_eq!(timelines.map(|it| it.to_string()), ["7", "l7", "feed#7", "feed#t________"]);
        assert_eq!(timelines.map(|it| it.to_string().parse()), timelines.map(Ok));
    }
}
