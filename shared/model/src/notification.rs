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

impl Notification {
    /// `facts` must hold the actor's account and edge, and the hydrated tweet.
    pub fn is_visible(&self, viewer: &Viewer, facts: &Facts) -> bool {
        judge_account(Surface::Unsolicited, viewer, self.actor, facts).is_ok()
            && self.tweet.is_none_or(|tweet| judge(Surface::Unsolicited, viewer, tweet, facts).is_ok())
    }
}
