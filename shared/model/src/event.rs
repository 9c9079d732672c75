use serde::{Deserialize, Serialize};

use crate::moderation::Target;
use crate::{Stamp, TweetId, UserId};

/// Something that an account did. Unlike the state that it changed, it stays true when it is undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub id: Stamp,
    pub actor: UserId,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Replies, quotes and retweets too.
    Tweet(TweetId),
    Edit(TweetId),
    Delete(TweetId),
    Like(TweetId),
    Unlike(TweetId),
    Follow(UserId),
    Unfollow(UserId),
    AskToFollow(UserId),
    /// The actor has let this account follow.
    Approve(UserId),
    Report(Stamp, Target),
}

impl Action {
    pub fn notifies(self) -> bool {
        matches!(
            self,
            Self::Tweet(_) | Self::Like(_) | Self::Follow(_) | Self::AskToFollow(_) | Self::Approve(_)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Live,
    /// It happened elsewhere and is no news, so it makes no [`Event`].
    Imported,
}
