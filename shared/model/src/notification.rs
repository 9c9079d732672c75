use serde::{Deserialize, Serialize};

use crate::visibility::{Surface, Viewer, judge, judge_account, judge_activity};
use crate::{Facts, Stamp, Tweet, TweetId, UserId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notification {
    pub id: Stamp,
    pub kind: NotificationKind,
    /// [`NOBODY`](Self::NOBODY), if it has none.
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
    /// The app's own.
    App,
    FollowRequest,
    FollowAccepted,
    /// The recipient's own poll, or one that they voted in. It has no actor.
    PollEnded,
}

impl NotificationKind {
    pub const ALL: [Self; 11] = [
        Self::Mention,
        Self::Reply,
        Self::Quote,
        Self::Retweet,
        Self::Like,
        Self::Follow,
        Self::Tweet,
        Self::App,
        Self::FollowRequest,
        Self::FollowAccepted,
        Self::PollEnded,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mention => "mention",
            Self::Reply => "reply",
            Self::Quote => "quote",
            Self::Retweet => "retweet",
            Self::Like => "like",
            Self::Follow => "follow",
            Self::Tweet => "tweet",
            Self::App => "app",
            Self::FollowRequest => "follow_request",
            Self::FollowAccepted => "follow_accepted",
            Self::PollEnded => "poll_ended",
        }
    }

    /// Whether those of this kind about one tweet, or about none, are told as one.
    pub fn is_grouped(self) -> bool {
        matches!(self, Self::Like | Self::Retweet | Self::Follow | Self::FollowRequest)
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
    pub const NOBODY: UserId = UserId::MIN;

    pub fn named_actor(&self) -> Option<UserId> {
        Some(self.actor).filter(|actor| *actor != Self::NOBODY)
    }

    /// The tweet whose newest text decides whether it shows, so that no copy in memory will do.
    pub fn editable_tweet(&self) -> Option<TweetId> {
        self.tweet.filter(|_| self.kind == NotificationKind::Mention)
    }

    /// `facts` must hold the actor's account and edge, and the hydrated tweet.
    pub fn is_visible(&self, viewer: &Viewer, facts: &Facts) -> bool {
        let is_edited_out = |tweet: &Tweet| {
            self.kind == NotificationKind::Mention && tweet.mentioned().all(|it| Some(it) != viewer.id)
        };
        // A protected account's likes and retweets are as private as its tweets.
        let is_activity = matches!(self.kind, NotificationKind::Like | NotificationKind::Retweet);
        let judge_actor = if is_activity { judge_activity } else { judge_account };
        self.named_actor().is_none_or(|actor| judge_actor(Surface::Unsolicited, viewer, actor, facts).is_ok())
            && self.tweet.is_none_or(|id| {
                judge(Surface::Unsolicited, viewer, id, facts).is_ok()
                    && !facts.tweet(id).is_some_and(is_edited_out)
            })
    }
}
