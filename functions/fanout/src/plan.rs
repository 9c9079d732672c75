//! Who gets a tweet, and whether now or by way of the bulk queue.

use flockline_model::timeline::TimelineId::{self, Feed, Home};
use flockline_model::{Account, Entry, FollowerShard, Job, TweetId};
use flockline_store::{Result, Store, accounts, celebrities, graph, map, queues, tweets};
use itertools::Itertools;

use crate::{Deliveries, JOBS_AT_ONCE};

/// An audience up to this size is served at once. A larger one is queued in shards of about this size.
pub const SHARD_SIZE: usize = 250;

pub async fn new_tweets(store: &Store, ids: Vec<TweetId>, deliveries: &mut Deliveries) -> Result<()> {
    let live = tweets::get_all(store, ids).await?.into_iter().filter(|tweet| !tweet.deleted);
    let by_author = live.map(|tweet| Entry::from(&tweet)).into_group_map_by(|entry| entry.author);
    let authors = accounts::get_all(store, by_author.keys().copied().collect()).await?;
    let audiences = authors.iter().map(|author| async {
        let entries = &by_author[&author.id];
        Ok((audience(store, author, entries).await?, entries))
    });
    for (timelines, entries) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(timelines, entries);
    }
    Ok(())
}

/// The timelines to write now. Followers who are too many for that have been queued.
async fn audience(store: &Store, author: &Account, entries: &[Entry]) -> Result<Vec<TimelineId>> {
    // Follows start most promotions. This one is for a threshold that has been lowered.
    celebrities::promote_if_due(store, author).await?;
    let mut timelines = vec![Home(author.id)];
    timelines.extend(author.reach.has_feed().then_some(Feed(author.id)));
    if !author.reach.fans_out() {
        return Ok(timelines);
    }
    // The count may lag, so it only guides: the shards cover every follower whatever their number.
    let counted = author.counts.followers;
    if counted <= SHARD_SIZE as u64 {
        let followers = graph::followers(store, author.id, FollowerShard::WHOLE, SHARD_SIZE + 1).await?;
        if followers.len() <= SHARD_SIZE {
            timelines.extend(followers.into_iter().map(Home));
            return Ok(timelines);
        }
    }
    let shards = FollowerShard::split(counted.max(2 * SHARD_SIZE as u64), SHARD_SIZE as u64);
    let jobs: Vec<_> =
        shards.map(|shard| Job::Deliver { author: author.id, shard, entries: entries.to_vec() }).collect();
    queues::send(store, &jobs).await?;
    Ok(timelines)
}

pub async fn shards(store: &Store, jobs: &[Job], deliveries: &mut Deliveries) -> Result<()> {
    let audiences = jobs.iter().filter_map(|job| match job {
        Job::Deliver { author, shard, entries } => {
            Some(async move { Ok((graph::followers(store, *author, *shard, usize::MAX).await?, entries)) })
        }
        _ => None,
    });
    for (followers, entries) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(followers.into_iter().map(Home), entries);
    }
    Ok(())
}
