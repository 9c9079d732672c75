//! Tells a poll's author and voters that it has ended.

use flockline_model::{Job, Notification, NotificationKind, TweetId, UserId};
use flockline_store::{Result, Store, queues, tweets, votes};

use crate::deliver::{anyone, deliver};

const VOTERS_PER_JOB: usize = 50;

/// No job here queues another of its own kind and shard, so every chain ends.
pub async fn announce_end(store: &Store, id: TweetId, shard: Option<u8>) -> Result<()> {
    if shard.is_none() {
        let Some(tweet) = tweets::get(store, id).await?.filter(|it| !it.deleted) else { return Ok(()) };
        notify(store, id, &[tweet.author]).await?;
        let shards = (0..votes::SHARDS).filter(|_| tweet.crowded);
        queues::send(store, &Vec::from_iter(shards.map(|it| Job::PollEnded { tweet: id, part: Some(it) })))
            .await?;
    }
    votes::for_each_page(store, id, shard, |voters| async move {
        let job = |voters: &[UserId]| Job::NotifyVoters { tweet: id, accounts: voters.to_vec() };
        queues::send(store, &Vec::from_iter(voters.chunks(VOTERS_PER_JOB).map(job))).await
    })
    .await
}

pub async fn notify(store: &Store, tweet: TweetId, accounts: &[UserId]) -> Result<()> {
    let recipients = Vec::from_iter(accounts.iter().map(|account| (*account, NotificationKind::PollEnded)));
    deliver(anyone(store), Notification::NOBODY, Some(tweet), &recipients).await
}
