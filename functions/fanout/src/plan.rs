//! Who gets a tweet, and whether now or by way of the bulk queue.

use std::collections::HashMap;

use flockline_model::timeline::TimelineId::{self, Feed, Home};
use flockline_model::{Account, Entry, FollowerShard, Job, Standing, TweetId, UserId};
use flockline_store::sockets::listeners::Presence;
use flockline_store::{Result, Store, accounts, celebrities, followers, map, queues, tweets};

use crate::JOBS_AT_ONCE;
use crate::deliveries::{Deliveries, Parcel};

pub async fn changed_tweets(store: &Store, ids: Vec<TweetId>, deliveries: &mut Deliveries) -> Result<()> {
    let tweets = tweets::get_all(store, ids).await?;
    let retracting = tweets.iter().any(|tweet| tweet.deleted) && Presence::Homes.is_present(store).await?;
    let mut parcels = HashMap::<UserId, Parcel>::new();
    for tweet in &tweets {
        match tweet.deleted {
            false => parcels.entry(tweet.author).or_default().entries.push(Entry::from(tweet)),
            true if retracting => parcels.entry(tweet.author).or_default().retracted.push(tweet.id),
            true => {}
        }
    }
    let mut authors = accounts::get_all(store, parcels.keys().copied().collect()).await?;
    // No one is shown an erased author's tweets or deletions, and those would crowd all others out of the logs.
    authors.retain(|author| author.standing != Standing::Erased);
    let posts = authors.iter().map(|author| async {
        Ok(Outgoing { audience: audience(store, author).await?, parcel: &parcels[&author.id], author })
    });
    let queued = route(map(JOBS_AT_ONCE, posts).await?, deliveries);
    queues::send(store, &queued).await
}

struct Outgoing<'a> {
    author: &'a Account,
    parcel: &'a Parcel,
    audience: Audience,
}

/// Adds to `deliveries` what is to be written now, and gives jobs for the rest.
fn route(mut posts: Vec<Outgoing>, deliveries: &mut Deliveries) -> Vec<Job> {
    // Should the batch have no room for all, it is the largest that wait.
    posts.sort_by_key(|post| post.author.counts.followers);
    let mut queued = Vec::new();
    for Outgoing { author, parcel, audience } in posts {
        deliveries.add(&own_timelines(author), parcel);
        match audience {
            Audience::Few(homes) if deliveries.has_room_for(&homes, parcel) => deliveries.add(&homes, parcel),
            Audience::Few(_) => queued.push(parcel.job(author.id, FollowerShard::WHOLE)),
            Audience::Many(shards) => {
                queued.extend(shards.into_iter().map(|shard| parcel.job(author.id, shard)))
            }
        }
    }
    queued
}

fn own_timelines(author: &Account) -> Vec<TimelineId> {
    [Home(author.id)].into_iter().chain(author.reach.has_feed().then_some(Feed(author.id))).collect()
}

enum Audience {
    Few(Vec<TimelineId>),
    /// More than can be served at once.
    Many(Vec<FollowerShard>),
}

async fn audience(store: &Store, author: &Account) -> Result<Audience> {
    // Follows start most promotions. This one is for a threshold that has been lowered.
    celebrities::promote_if_due(store, author).await?;
    if !author.reach.fans_out() {
        return Ok(Audience::Few(Vec::new()));
    }
    // The count may lag, so it only guides: the shards cover every follower whatever their number.
    let counted = author.counts.followers;
    let most = store.settings.shard_size;
    if counted <= most as u64 {
        let homes = followers::homes(store, author.id, FollowerShard::WHOLE, most + 1).await?;
        if homes.len() <= most {
            return Ok(Audience::Few(homes));
        }
    }
    Ok(Audience::Many(FollowerShard::split(counted.max(2 * most as u64), most as u64).collect()))
}

/// One part of a large fanout, from the bulk queue.
pub struct Shard {
    pub author: UserId,
    pub followers: FollowerShard,
    pub parcel: Parcel,
}

pub async fn shards(store: &Store, shards: &[Shard], deliveries: &mut Deliveries) -> Result<()> {
    let audiences = shards.iter().map(|shard| async move {
        Ok((followers::homes(store, shard.author, shard.followers, usize::MAX).await?, &shard.parcel))
    });
    for (homes, parcel) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(&homes, parcel);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    /// Which of these audiences are queued. The first author's id is 100,000.
    fn queued(parcel: &Parcel, audiences: &[Range<u64>]) -> Vec<Job> {
        let account = |(audience, id): (&Range<u64>, u64)| {
            let mut account = Account { id: UserId::new(id), ..Account::default() };
            account.counts.followers = audience.end - audience.start;
            account
        };
        let authors: Vec<_> = audiences.iter().zip(100_000..).map(account).collect();
        let posts = authors.iter().zip(audiences).map(|(author, audience)| {
            let homes = audience.clone().map(UserId::new).map(Home).collect();
            Outgoing { author, parcel, audience: Audience::Few(homes) }
        });
        route(posts.collect(), &mut Deliveries::default())
    }

    fn tweet() -> Parcel {
        let entry = Entry::plain(TweetId::new(1), UserId::new(1));
        Parcel { entries: vec![entry], ..Parcel::default() }
    }

    #[test]
    fn the_largest_audience_is_queued_whole_when_a_batch_has_no_room_for_all() {
        let largest = tweet().job(UserId::new(100_000), FollowerShard::WHOLE);
        assert_eq!(queued(&tweet(), &[0..6000, 6000..11_000, 11_000..11_010]), [largest]);
    }

    #[test]
    fn shared_readers_take_no_room() {
        assert_eq!(queued(&tweet(), &[0..6000, 0..7000, 1000..9000]), []);
    }

    #[test]
    fn deletes_take_room_as_tweets_do() {
        let delete = Parcel { retracted: vec![TweetId::new(1)], ..Parcel::default() };
        let largest = delete.job(UserId::new(100_000), FollowerShard::WHOLE);
        assert_eq!(queued(&delete, &[0..6000, 6000..11_000, 6000..10_000]), [largest]);
    }
}
