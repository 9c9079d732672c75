mod consumers;
mod message;
mod routing;

pub use consumers::*;
pub use routing::Queue;
use serde::{Deserialize, Serialize};

use crate::contacts::{AddressId, Destination, Medium, Platform};
use crate::socket::{Arrival, ConnectionId, Listener};
use crate::timeline::{Epoch, Position, TimelineId};
use crate::{
    CommunityId, Entry, Event, Fan, FollowerShard, ListId, Notification, Source, Stamp, TagId, TweetId,
    TweetRef, UploadId, UserId,
};

/// What has counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    Tweet(TweetId),
    Account(UserId),
}

/// What an account's followers are to learn, other than by a delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tidings {
    Edit(TweetId),
    NewNames,
}

/// Work for a consumer. A job says what to look at: the consumer reads the truth and makes its own data
/// agree, so jobs may repeat and arrive in any order. Only an [`Event`] says what happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "job", rename_all = "snake_case")]
pub enum Job {
    TweetChanged {
        tweet: TweetId,
    },
    /// `edit` is the number of the new version.
    TweetEdited {
        tweet: TweetRef,
        edit: u32,
    },
    /// Its followers' edges hold its names.
    Renamed {
        account: UserId,
    },
    /// One shard of many followers.
    Tell {
        #[serde(rename = "author")]
        source: Source,
        shard: FollowerShard,
        tidings: Tidings,
    },
    FollowChanged {
        follower: UserId,
        followee: UserId,
    },
    /// Any but a follow.
    SubscriptionChanged {
        subscriber: TimelineId,
        source: Source,
    },
    /// A tweet with these followed hashtags has been indexed: when it was posted or deleted, or after that edit.
    Tagged {
        tweet: TweetId,
        tags: Vec<TagId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        edit: Option<u32>,
    },
    /// Removes some of what a deleted community left behind.
    PurgeCommunity {
        community: CommunityId,
    },
    PurgeList {
        list: ListId,
    },
    /// A block has ended the member's place on every list of the owner's.
    Unlist {
        owner: UserId,
        member: UserId,
        at: Stamp,
    },
    /// The account has ended a mute or a block, so its polls may have passed over tweets that now show.
    Unhidden {
        account: UserId,
    },
    LikeChanged {
        account: UserId,
        tweet: TweetId,
    },
    VoteChanged {
        account: UserId,
        tweet: TweetId,
    },
    /// Some counts wait to be added to a crowded tweet or account, in this part of this round.
    Gather {
        of: Counted,
        round: i64,
        part: u8,
    },
    /// A crowded tweet's or account's counters have moved.
    Gathered {
        of: Counted,
    },
    /// Tells one part of the sockets on a source's feed what has been added to it, deleted or edited.
    Broadcast {
        #[serde(rename = "author")]
        source: Source,
        part: u8,
        arrivals: Vec<Arrival>,
        retracted: Vec<TweetId>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        edited: Option<TweetId>,
    },
    /// One shard of a large fanout.
    Deliver {
        #[serde(rename = "author")]
        source: Source,
        shard: FollowerShard,
        entries: Vec<Entry>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        retracted: Vec<TweetId>,
    },
    /// Builds the feed of a source that has grown large, and queues a `Mark` for every shard.
    Promote {
        #[serde(rename = "author")]
        source: Source,
        followers: u64,
    },
    /// Tells one shard of subscribers to merge the source's feed when they read.
    Mark {
        #[serde(rename = "author")]
        source: Source,
        shard: FollowerShard,
    },
    /// Indexes a tweet again, without handing it to live searches.
    Reindex {
        tweet: TweetId,
    },
    /// Removes some of what an erased account left behind.
    Erase {
        account: UserId,
    },
    /// Takes a deleted tweet's retweets off their authors' counts, from the highest account id down.
    UncountRetweets {
        tweet: TweetId,
        /// The highest account that an earlier shift has left.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rest: Option<UserId>,
    },
    /// Has an edited tweet's retweets indexed under its new words, in the same order.
    ReindexRetweets {
        tweet: TweetId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rest: Option<UserId>,
    },
    /// Removes a deleted tweet's earlier versions.
    ForgetVersions {
        tweet: TweetRef,
    },
    /// Removes an upload's bytes, if nothing holds them any more.
    ReviewUpload {
        account: UserId,
        upload: UploadId,
    },
    /// Approves those who were waiting when the account was unlocked, from the highest id down.
    AcceptRequests {
        account: UserId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rest: Option<UserId>,
    },
    /// Closes the sockets of an account that has been suspended or erased.
    Evict {
        account: UserId,
    },
    /// Deliveries to timelines that have a socket open.
    Arrived {
        arrivals: Vec<Arrival>,
        /// Set for part of a large audience, the rest of which may still be waiting.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        crowd: bool,
    },
    /// Positions that have gone down these sockets, and have yet to be recorded.
    Pushed {
        sockets: Vec<(ConnectionId, Vec<(Epoch, Position)>)>,
    },
    /// A tweet that may be in these sockets' homes has been deleted.
    Retracted {
        tweet: TweetId,
        sockets: Vec<ConnectionId>,
    },
    /// The same for an edit.
    Revised {
        tweet: TweetId,
        sockets: Vec<ConnectionId>,
    },
    /// These sockets' homes have changed other than by a delivery.
    Resync {
        sockets: Vec<ConnectionId>,
    },
    /// A new or deleted tweet has a term that these live searches are listed under.
    Matched {
        tweet: TweetId,
        listeners: Vec<Listener>,
    },
    /// The same for a term that an edited tweet has, or had.
    Rematched {
        tweet: TweetId,
        edit: u32,
        listeners: Vec<Listener>,
    },
    Notified {
        notification: Notification,
        listeners: Vec<Listener>,
    },
    Notify {
        event: Event,
    },
    /// Those whom an edit has named anew.
    NotifyMentioned {
        tweet: TweetId,
        accounts: Vec<UserId>,
    },
    /// Some of those who hear of the author's every tweet.
    NotifyFans {
        tweet: TweetRef,
        fans: Vec<Fan>,
    },
    /// Tells one shard of a crowded poll's voters, or with none, its author and all its voters.
    PollEnded {
        tweet: TweetId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        part: Option<u8>,
    },
    NotifyVoters {
        tweet: TweetId,
        accounts: Vec<UserId>,
    },
    /// One email, text message or mobile push.
    Send {
        account: UserId,
        notification: Notification,
        to: Destination,
    },
    SendCode {
        account: UserId,
        medium: Medium,
    },
    /// Takes a removed device's token out of SNS. The row is gone, so the job is all that is left of it.
    Unenrol {
        platform: Platform,
        token: String,
    },
    /// Mail to this address has bounced or drawn a complaint. A rule in the template sends it.
    Suppress {
        account: UserId,
        address: AddressId,
    },
    /// For the topic of events.
    Publish {
        event: Event,
    },
}
