use flockline_model::{Account, Fan, Stamp, Tweet, TweetId, UserId};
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
    /// A row that nothing else is derived from, in DynamoDB's own JSON.
    Row {
        account: UserId,
        item: serde_dynamo::Item,
    },
}
