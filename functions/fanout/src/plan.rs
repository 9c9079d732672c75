//! Who gets a tweet, and whether now or by way of the bulk queue.

use std::collections::HashMap;

use flockline_model::timeline::TimelineId::{self, Feed, Home};
use flockline_model::{Account, Entry, FollowerShard, Job, TweetId, UserId};
use flockline_store::sockets::listeners::Crowd;
use flockline_store::{Result, Store, accounts, celebrities, graph, map, queues, tweets};

use crate::JOBS_AT_ONCE;
use crate::deliveries::{Deliveries, Parcel};

/// An audience up to this size is served at once. A larger one is queued in shards of about this size.
pub const SHARD_SIZE: usize = 250;

pub async fn changed_tweets(store: &Store, ids: Vec<TweetId>, deliveries: &mut Deliveries) -> Result<()> {
    let tweets = tweets::get_all(store, ids).await?;
    let retracting = tweets.iter().any(|tweet| tweet.deleted) && Crowd::Homes.is_present(store).await?;
    let mut parcels = HashMap::<UserId, Parcel>::new();
    for tweet in &tweets {
        match tweet.deleted {
            false => parcels.entry(tweet.author).or_default().entries.push(Entry::from(tweet)),
            true if retracting => parcels.entry(tweet.author).or_default().retracted.push(tweet.id),
            true => {}
        }
    }
    let authors = accounts::get_all(store, parcels.keys().copied().collect()).await?;
    let audiences = authors.iter().map(|author| async {
        let parcel = &parcels[&author.id];
        Ok((audience(store, author, parcel).await?, parcel))
    });
    for (timelines, parcel) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(&timelines, parcel);
    }
    Ok(())
}

/// The timelines to write now. Followers who are too many for that have been queued.
async fn audience(store: &Store, author: &Account, parcel: &Parcel) -> Result<Vec<TimelineId>> {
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
    let job = |shard| {
        let Parcel { entries, retracted } = parcel.clone();
        Job::Deliver { author: author.id, shard, entries, retracted }
    };
    let jobs: Vec<_> =
        FollowerShard::split(counted.max(2 * SHARD_SIZE as u64), SHARD_SIZE as u64).map(job).collect();
    queues::send(store, &jobs).await?;
    Ok(timelines)
}

pub async fn shards(store: &Store, jobs: &[Job], deliveries: &mut Deliveries) -> Result<()> {
    let audiences = jobs.iter().filter_map(|job| match job {
        Job::Deliver { author, shard, entries, retracted } => Some(async move {
            let parcel = Parcel { entries: entries.clone(), retracted: retracted.clone() };
            Ok((graph::followers(store, *author, *shard, usize::MAX).await?, parcel))
        }),
        _ => None,
    });
    for (followers, parcel) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(&followers.into_iter().map(Home).collect::<Vec<_>>(), &parcel);
    }
    Ok(())
}
