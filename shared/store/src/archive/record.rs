use flockline_model::community::{Community, Membership};
use flockline_model::{Account, CommunityId, Fan, List, ListId, MutedWord, Stamp, Tweet, TweetId, UserId};
use serde::{Deserialize, Serialize};

/// One line of an export.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "they are streamed, never kept")]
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
    Vote {
        account: UserId,
        tweet: TweetId,
        position: u8,
    },
    /// It follows the pieces of its bytes.
    Upload {
        account: UserId,
        upload: flockline_model::upload::Upload,
    },
    Piece(super::Piece),
    /// A request to be notified of every tweet by `author`.
    Notifying {
        author: UserId,
        fan: Fan,
    },
    Community(Community),
    Membership {
        account: UserId,
        community: CommunityId,
        membership: Membership,
        since: Option<Stamp>,
    },
    FollowedHashtag {
        account: UserId,
        tag: String,
        since: Stamp,
    },
    List(List),
    Listed {
        list: ListId,
        account: UserId,
        since: Stamp,
    },
    FollowedList {
        account: UserId,
        list: ListId,
    },
    MutedWords {
        account: UserId,
        words: Vec<MutedWord>,
    },
    MutedConversation {
        account: UserId,
        root: TweetId,
    },
    Ranking(crate::rankings::Ranking),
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
