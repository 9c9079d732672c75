use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{CommunityId, InvalidId, ListId, Source, TagId, UserId};

/// The first two kinds are **subscribers**, which lapse if no one reads them. The others are each one source's
/// **feed**, which its subscribers merge once they are many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub enum TimelineId {
    Home(UserId),
    List(ListId),
    /// A celebrity's tweets, shared by all their followers.
    Feed(UserId),
    /// It is also read by itself, so a community of any size has one.
    Community(CommunityId),
    Tag(TagId),
}

impl TimelineId {
    /// `None` for a subscriber.
    pub fn source(self) -> Option<Source> {
        match self {
            Self::Home(_) | Self::List(_) => None,
            Self::Feed(id) => Some(Source::Author(id)),
            Self::Community(id) => Some(Source::Community(id)),
            Self::Tag(id) => Some(Source::Tag(id)),
        }
    }

    pub fn is_subscriber(self) -> bool {
        self.source().is_none()
    }

    /// The account whose home it is, if it is one.
    pub fn reader(self) -> Option<UserId> {
        if let Self::Home(reader) = self { Some(reader) } else { None }
    }
}

/// An account's home.
impl From<UserId> for TimelineId {
    fn from(reader: UserId) -> Self {
        Self::Home(reader)
    }
}

/// It is in keys, jobs and the scopes of tokens.
impl fmt::Display for TimelineId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Home(id) => id.fmt(formatter),
            Self::List(id) => write!(formatter, "l{id}"),
            Self::Feed(id) => write!(formatter, "feed#{}", Source::Author(id)),
            Self::Community(id) => write!(formatter, "feed#{}", Source::Community(id)),
            Self::Tag(id) => write!(formatter, "feed#{}", Source::Tag(id)),
        }
    }
}

impl FromStr for TimelineId {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        match (text.strip_prefix("feed#"), text.strip_prefix('l')) {
            (Some(source), _) => source.parse().map(Source::feed),
            (None, Some(id)) => id.parse().map(Self::List),
            (None, None) => text.parse().map(Self::Home),
        }
    }
}
