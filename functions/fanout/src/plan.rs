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
    let audiences = authors.iter().map(|author| async move { Ok((author, audience(store, author).await?)) });
    let mut audiences = map(JOBS_AT_ONCE, audiences).await?;
    // Should the batch have no room for all, it is the largest that wait.
    audiences.sort_by_key(|(author, _)| author.counts.followers);
    let mut queued = Vec::new();
    for (author, audience) in audiences {
        let parcel = &parcels[&author.id];
        deliveries.add(&own_timelines(author), parcel);
        match audience {
            Audience::Few(homes) if deliveries.has_room_for(&homes) => deliveries.add(&homes, parcel),
            Audience::Few(_) => queued.push(parcel.job(author.id, FollowerShard::WHOLE)),
            Audience::Many(about) => queued.extend(
                FollowerShard::split(about, SHARD_SIZE as u64).map(|shard| parcel.job(author.id, shard)),
            ),
        }
    }
    queues::send(store, &queued).await
}

fn own_timelines(author: &Account) -> Vec<TimelineId> {
    [Home(author.id)].into_iter().chain(author.reach.has_feed().then_some(Feed(author.id))).collect()
}

enum Audience {
    Few(Vec<TimelineId>),
    Many(u64),
}

async fn audience(store: &Store, author: &Account) -> Result<Audience> {
    // Follows start most promotions. This one is for a threshold that has been lowered.
    celebrities::promote_if_due(store, author).await?;
    if !author.reach.fans_out() {
        return Ok(Audience::Few(Vec::new()));
    }
    // The count may lag, so it only guides: the shards cover every follower whatever their number.
    let counted = author.counts.followers;
    if counted <= SHARD_SIZE as u64 {
        let followers = graph::followers(store, author.id, FollowerShard::WHOLE, SHARD_SIZE + 1).await?;
        if followers.len() <= SHARD_SIZE {
            return Ok(Audience::Few(followers.into_iter().map(Home).collect()));
        }
    }
    Ok(Audience::Many(counted.max(2 * SHARD_SIZE as u64)))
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
