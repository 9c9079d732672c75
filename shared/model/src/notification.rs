use serde::{Deserialize, Serialize};

use crate::visibility::{Surface, Viewer, judge, judge_account};
use crate::{Facts, Stamp, TweetId, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notification {
    pub id: Stamp,
    pub kind: NotificationKind,
    pub actor: UserId,
    /// The actor's tweet; for a like or a retweet, the recipient's.
    pub tweet: Option<TweetId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotificationKind {
    Mention,
    Reply,
    Quote,
    Retweet,
    Like,
    Follow,
    /// A tweet by an account whose every tweet the recipient asked to hear of.
    Tweet,
}

impl NotificationKind {
    pub const ALL: [Self; 7] =
        [Self::Mention, Self::Reply, Self::Quote, Self::Retweet, Self::Like, Self::Follow, Self::Tweet];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mention => "mention",
            Self::Reply => "reply",
            Self::Quote => "quote",
            Self::Retweet => "retweet",
            Self::Like => "like",
            Self::Follow => "follow",
            Self::Tweet => "tweet",
        }
    }
}

/// A follower who has asked to hear of an author's every tweet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fan {
    pub account: UserId,
    /// When the follow began. The request lasts as long as that follow does.
    pub follow: Stamp,
}

impl Notification {
    /// `facts` must hold the actor's account and edge, and the hydrated tweet.
    pub fn is_visible(&self, viewer: &Viewer, facts: &Facts) -> bool {
        judge_account(Surface::Unsolicited, viewer, self.actor, facts).is_ok()
            && self.tweet.is_none_or(|tweet| judge(Surface::Unsolicited, viewer, tweet, facts).is_ok())
    }
}
