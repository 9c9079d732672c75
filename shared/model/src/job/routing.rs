//! Which queues a job goes to, and how it waits there.

use super::Job;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    Fanout,
    /// Large audiences wait here, so that small ones never wait behind them.
    BulkFanout,
    Ingest,
    Tally,
    Push,
    Erase,
    Notify,
    /// Whatever calls SNS or SES waits here, so that no inbox waits for them.
    Outgoing,
}

impl Job {
    /// For how long the counts of a crowded tweet or account go into the same parts.
    pub const ROUND_SECONDS: i32 = 2;

    pub fn queues(&self) -> &'static [Queue] {
        match self {
            Self::TweetChanged { .. } => &[Queue::Fanout, Queue::Ingest, Queue::Tally],
            Self::FollowChanged { .. } => &[Queue::Fanout, Queue::Tally],
            Self::TweetEdited { .. } => &[Queue::Fanout, Queue::Ingest],
            Self::Unhidden { .. }
            | Self::Renamed { .. }
            | Self::SubscriptionChanged { .. }
            | Self::Tagged { .. } => &[Queue::Fanout],
            Self::LikeChanged { .. }
            | Self::VoteChanged { .. }
            | Self::Gather { .. }
            | Self::Gathered { .. } => &[Queue::Tally],
            Self::Deliver { .. }
            | Self::Promote { .. }
            | Self::Mark { .. }
            | Self::Broadcast { .. }
            | Self::Tell { .. } => &[Queue::BulkFanout],
            Self::Reindex { .. } => &[Queue::Ingest],
            Self::Erase { .. }
            | Self::UncountRetweets { .. }
            | Self::ReindexRetweets { .. }
            | Self::ForgetVersions { .. }
            | Self::PurgeCommunity { .. }
            | Self::PurgeList { .. }
            | Self::Unlist { .. }
            | Self::ReviewUpload { .. }
            | Self::AcceptRequests { .. } => &[Queue::Erase],
            Self::Arrived { .. }
            | Self::Evict { .. }
            | Self::Pushed { .. }
            | Self::Retracted { .. }
            | Self::Resync { .. }
            | Self::Revised { .. }
            | Self::Matched { .. }
            | Self::Rematched { .. }
            | Self::Notified { .. } => &[Queue::Push],
            Self::Notify { .. }
            | Self::NotifyMentioned { .. }
            | Self::PollEnded { .. }
            | Self::NotifyVoters { .. }
            | Self::NotifyFans { .. } => &[Queue::Notify],
            Self::Send { .. }
            | Self::SendCode { .. }
            | Self::Unenrol { .. }
            | Self::Suppress { .. }
            | Self::Publish { .. } => &[Queue::Outgoing],
        }
    }

    /// Work that can wait steps aside for a moment.
    pub fn delay_seconds(&self) -> Option<i32> {
        match self {
            Self::Pushed { .. } => Some(1),
            Self::Gather { .. } => Some(Self::ROUND_SECONDS + 1),
            _ => None,
        }
    }

    /// The author or channel whose jobs should yield to the others' when they crowd a queue.
    pub fn tenant(&self) -> Option<String> {
        match self {
            Self::Deliver { source, .. }
            | Self::Mark { source, .. }
            | Self::Broadcast { source, .. }
            | Self::Tell { source, .. } => Some(source.to_string()),
            Self::NotifyFans { tweet, .. } => Some(tweet.author.to_string()),
            Self::NotifyVoters { tweet, .. } => Some(tweet.to_string()),
            Self::Send { to, .. } => Some(to.channel().name().into()),
            Self::Publish { .. } => Some("events".into()),
            _ => None,
        }
    }
}
