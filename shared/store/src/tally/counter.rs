use std::fmt;

use flockline_model::{Counted, Poll, TweetId, UserId};

use crate::dynamo::{Key, Table};
use crate::{accounts, tweets};

/// One number on an account or a tweet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counter {
    Followers(UserId),
    Following(UserId),
    TweetsBy(UserId),
    LikesBy(UserId),
    Likes(TweetId),
    Retweets(TweetId),
    Replies(TweetId),
    Quotes(TweetId),
    /// Replies to a root's replies, at any depth.
    DeepReplies(TweetId),
    /// For the option at this position, from 1.
    Votes(TweetId, u8),
}

impl Counter {
    pub fn of_account(id: UserId) -> [Self; 4] {
        [Self::Followers(id), Self::Following(id), Self::TweetsBy(id), Self::LikesBy(id)]
    }

    pub fn of_tweet(id: TweetId) -> [Self; 5] {
        [Self::Likes(id), Self::Retweets(id), Self::Replies(id), Self::Quotes(id), Self::DeepReplies(id)]
    }

    pub(super) fn all_of(counted: Counted) -> Vec<Self> {
        match counted {
            Counted::Tweet(id) => Self::of_tweet(id)
                .into_iter()
                .chain((1..=Poll::MOST_OPTIONS).map(|it| Self::Votes(id, it)))
                .collect(),
            Counted::Account(id) => Self::of_account(id).into(),
        }
    }

    pub(super) fn owner(self) -> Counted {
        match self {
            Self::Followers(id) | Self::Following(id) | Self::TweetsBy(id) | Self::LikesBy(id) => {
                Counted::Account(id)
            }
            Self::Likes(id)
            | Self::Retweets(id)
            | Self::Replies(id)
            | Self::Quotes(id)
            | Self::DeepReplies(id)
            | Self::Votes(id, _) => Counted::Tweet(id),
        }
    }

    pub(super) fn key(self) -> Key {
        key_of(self.owner())
    }

    /// Its attribute.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Followers(_) => "followers",
            Self::Following(_) => "following",
            Self::TweetsBy(_) => "tweets",
            Self::LikesBy(_) | Self::Likes(_) => "likes",
            Self::Retweets(_) => "retweets",
            Self::Replies(_) => "replies",
            Self::Quotes(_) => "quotes",
            Self::DeepReplies(_) => "deep_replies",
            Self::Votes(_, 1) => "votes_1",
            Self::Votes(_, 2) => "votes_2",
            Self::Votes(_, 3) => "votes_3",
            Self::Votes(..) => "votes_4",
        }
    }

    /// Where the facts are that it counts.
    pub(super) fn source(self) -> Table {
        match self {
            Self::Followers(_) | Self::Following(_) => Table::Graph,
            Self::LikesBy(_) | Self::Likes(_) | Self::Votes(..) => Table::Likes,
            Self::TweetsBy(_)
            | Self::Retweets(_)
            | Self::Replies(_)
            | Self::Quotes(_)
            | Self::DeepReplies(_) => Table::Tweets,
        }
    }
}

pub(super) fn key_of(counted: Counted) -> Key {
    match counted {
        Counted::Tweet(id) => tweets::key(id),
        Counted::Account(id) => accounts::key(id),
    }
}

impl fmt::Display for Counter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Key { table, pk: id, .. } = self.key();
        let owner = if table == Table::Tweets { "tweet" } else { "account" };
        write!(formatter, "the {} counter of {owner} {id}", self.name())
    }
}
