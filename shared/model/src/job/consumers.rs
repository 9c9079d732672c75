//! The jobs that each consumer knows. It matches on its own type, so it can overlook none, and any other fails.

use super::{Counted, Job, Tidings};
use crate::contacts::{AddressId, Destination, Medium, Platform};
use crate::socket::{Arrival, ConnectionId, Listener};
use crate::timeline::{Epoch, Position, TimelineId};
use crate::{
    CommunityId, Entry, Event, Fan, FollowerShard, ListId, Notification, Source, Stamp, TagId, TweetId,
    TweetRef, UploadId, UserId,
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the job is not a {0}")]
pub struct ForeignJob(&'static str);

/// Declares enums that each hold some of [`Job`]'s variants.
macro_rules! job_types {
    ($($name:ident { $($variant:ident { $($field:ident: $type:ty),* },)* })*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum $name {
            $($variant { $($field: $type),* },)*
        }

        impl TryFrom<Job> for $name {
            type Error = ForeignJob;

            fn try_from(job: Job) -> Result<Self, ForeignJob> {
                match job {
                    $(Job::$variant { $($field),* } => Ok(Self::$variant { $($field),* }),)*
                    _ => Err(ForeignJob(stringify!($name))),
                }
            }
        }
    )*};
}

job_types! {
    FanoutJob {
        TweetChanged { tweet: TweetId },
        FollowChanged { follower: UserId, followee: UserId },
        SubscriptionChanged { subscriber: TimelineId, source: Source },
        Tagged { tweet: TweetId, tags: Vec<TagId>, edit: Option<u32> },
        Unhidden { account: UserId },
        Deliver { source: Source, shard: FollowerShard, entries: Vec<Entry>, retracted: Vec<TweetId> },
        Promote { source: Source, followers: u64 },
        Mark { source: Source, shard: FollowerShard },
        Broadcast { source: Source, part: u8, arrivals: Vec<Arrival>, retracted: Vec<TweetId>, edited: Option<TweetId> },
        TweetEdited { tweet: TweetRef, edit: u32 },
        Renamed { account: UserId },
        Tell { source: Source, shard: FollowerShard, tidings: Tidings },
    }
    IngestJob {
        TweetChanged { tweet: TweetId },
        TweetEdited { tweet: TweetRef, edit: u32 },
        Reindex { tweet: TweetId },
    }
    TallyJob {
        TweetChanged { tweet: TweetId },
        FollowChanged { follower: UserId, followee: UserId },
        LikeChanged { account: UserId, tweet: TweetId },
        VoteChanged { account: UserId, tweet: TweetId },
        Gather { of: Counted, round: i64, part: u8 },
        Gathered { of: Counted },
    }
    EraseJob {
        Erase { account: UserId },
        UncountRetweets { tweet: TweetId, rest: Option<UserId> },
        ReindexRetweets { tweet: TweetId, rest: Option<UserId> },
        ForgetVersions { tweet: TweetRef },
        ReviewUpload { account: UserId, upload: UploadId },
        PurgeCommunity { community: CommunityId },
        PurgeList { list: ListId },
        Unlist { owner: UserId, member: UserId, at: Stamp },
        AcceptRequests { account: UserId, rest: Option<UserId> },
    }
    PushJob {
        Evict { account: UserId },
        Arrived { arrivals: Vec<Arrival>, crowd: bool },
        Pushed { sockets: Vec<(ConnectionId, Vec<(Epoch, Position)>)> },
        Retracted { tweet: TweetId, sockets: Vec<ConnectionId> },
        Resync { sockets: Vec<ConnectionId> },
        Revised { tweet: TweetId, sockets: Vec<ConnectionId> },
        Matched { tweet: TweetId, listeners: Vec<Listener> },
        Rematched { tweet: TweetId, edit: u32, listeners: Vec<Listener> },
        Notified { notification: Notification, listeners: Vec<Listener> },
    }
    NotifyJob {
        Notify { event: Event },
        NotifyMentioned { tweet: TweetId, accounts: Vec<UserId> },
        NotifyFans { tweet: TweetRef, fans: Vec<Fan> },
        PollEnded { tweet: TweetId, part: Option<u8> },
        NotifyVoters { tweet: TweetId, accounts: Vec<UserId> },
        Send { account: UserId, notification: Notification, to: Destination },
        SendCode { account: UserId, medium: Medium },
        Unenrol { platform: Platform, token: String },
        Suppress { account: UserId, address: AddressId },
        Publish { event: Event },
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Queue;

    /// A job of every kind, by way of the list of variants in serde's error.
    fn all_jobs() -> Vec<Job> {
        let error = Job::from_message(r#"{"v":1,"job":""}"#).unwrap_err().to_string();
        let job = |name: &str| {
            let tweet = if ["notify_fans", "tweet_edited", "forget_versions"].contains(&name) {
                json!({"id": "1", "author": "1"})
            } else {
                Value::from("1")
            };
            let message = json!({
                "v": 1, "job": name, "tweet": tweet, "account": "1", "author": "1", "follower": "1", "followee": "1",
                "followers": 1, "shard": FollowerShard::WHOLE, "entries": [], "arrivals": [], "sockets": [],
                "listeners": [], "fans": [], "medium": "sms", "to": {"contact": "sms"},
                "of": {"tweet": "1"}, "round": 1, "part": 1, "retracted": [],
                "subscriber": "1", "source": "1", "tags": [], "community": "1", "list": "1", "owner": "1", "member": "1", "at": "1",
                "upload": "1", "edit": 1, "tidings": "new_names", "accounts": [],
                "platform": "fcm", "token": "a", "address": "a",
                "event": {"id": "1", "actor": "1", "action": {"like": "1"}},
                "notification": {"id": "1", "kind": "like", "actor": "1"},
            });
            Job::from_message(&message.to_string()).unwrap()
        };
        error.split('`').skip(3).step_by(2).map(job).collect()
    }

    #[test]
    fn every_job_is_known_to_the_consumer_of_each_of_its_queues() {
        let jobs = all_jobs();
        assert!(jobs.len() > 1);
        for job in jobs {
            for queue in job.queues() {
                let known = match queue {
                    Queue::Fanout | Queue::BulkFanout => FanoutJob::try_from(job.clone()).map(drop),
                    Queue::Ingest => IngestJob::try_from(job.clone()).map(drop),
                    Queue::Tally => TallyJob::try_from(job.clone()).map(drop),
                    Queue::Push => PushJob::try_from(job.clone()).map(drop),
                    Queue::Erase => EraseJob::try_from(job.clone()).map(drop),
                    Queue::Notify | Queue::Outgoing => NotifyJob::try_from(job.clone()).map(drop),
                };
                assert_eq!(known, Ok(()), "{job:?}");
            }
        }
    }
}
