use flockline_model::{Account, Fan, MutedWord, Stamp, Tweet, TweetId, UserId};
use serde::{Deserialize, Serialize};

/// One line of an export.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Record {
    Account(Account),
    Tweet(Tweet),
    Edge {
        from: UserId,
        to: UserId,
        following: Option<Stamp>,
        muting: Option<Stamp>,
        blocking: Option<Stamp>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        requested: Option<Stamp>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        without_retweets: bool,
    },
    Like {
        account: UserId,
        tweet: TweetId,
        at: Stamp,
    },
    /// A request to be notified of every tweet by `author`.
    Notifying {
        author: UserId,
        fan: Fan,
    },
    MutedWords {
        account: UserId,
        words: Vec<MutedWord>,
    },
    MutedConversation {
        account: UserId,
        root: TweetId,
    },
    /// A row of a report or of the moderators' log, in DynamoDB's own JSON.
    Moderation {
        item: serde_dynamo::Item,
    },
    /// A row that nothing else is derived from, in DynamoDB's own JSON.
    Row {
        account: UserId,
        item: serde_dynamo::Item,
    },
}
