//! Who gets a tweet, and whether now or by way of the bulk queue.

use std::collections::HashMap;

use flockline_model::{Entry, FollowerShard, Job, Source, Standing, TagId, Tweet, TweetId};
use flockline_store::sockets::listeners::Presence;
use flockline_store::sources::{self, Audience};
use flockline_store::{Result, Store, accounts, celebrities, followers, map, queues, tweets};
use itertools::Itertools;

use crate::JOBS_AT_ONCE;
use crate::deliveries::{Deliveries, Parcel};
use crate::subscribers::Subscribers;

/// Tweets that have been posted or deleted.
#[derive(Default)]
pub struct Changes {
    /// For their authors and communities.
    pub tweets: Vec<TweetId>,
    pub tagged: Vec<(TweetId, TagId)>,
}

impl Changes {
    fn sources_of(&self, tweet: &Tweet) -> impl Iterator<Item = Source> {
        let own = [
            tweet.reaches_followers().then_some(tweet.author.into()),
            tweet.community.map(Source::Community),
        ];
        let tags = self.tagged.iter().filter(|(id, _)| *id == tweet.id).map(|(_, tag)| Source::Tag(*tag));
        own.into_iter().flatten().filter(|_| self.tweets.contains(&tweet.id)).chain(tags).unique()
    }
}

pub async fn changed_tweets(store: &Store, changes: &Changes, deliveries: &mut Deliveries) -> Result<()> {
    let ids = changes.tagged.iter().map(|(id, _)| id).chain(&changes.tweets).copied().unique().collect();
    let mut tweets = tweets::get_all(store, ids).await?;
    let retracting = tweets.iter().any(|tweet| tweet.deleted) && Presence::Homes.is_present(store).await?;
    tweets.retain(|tweet| retracting || !tweet.deleted);
    let authors =
        accounts::get_all(store, tweets.iter().map(|tweet| tweet.author).unique().collect()).await?;
    // No one is shown an erased author's tweets or deletions, and those would crowd all others out of the logs.
    let authors: HashMap<_, _> =
        authors.iter().filter(|it| it.standing != Standing::Erased).map(|it| (it.id, it)).collect();

    let mut parcels = HashMap::<Source, Parcel>::new();
    for tweet in tweets.iter().filter(|tweet| authors.contains_key(&tweet.author)) {
        if changes.tweets.contains(&tweet.id) {
            deliveries.add(&[tweet.author.into()], &Parcel::default().with(tweet, tweet.author.into()));
        }
        for source in changes.sources_of(tweet) {
            let parcel = parcels.remove(&source).unwrap_or_default();
            parcels.insert(source, parcel.with(tweet, source));
        }
    }
    let authors = &authors;
    let posts = parcels.into_iter().map(|(source, parcel)| async move {
        let audience = match source.author().and_then(|id| authors.get(&id)) {
            Some(author) => Audience::from(*author),
            None => sources::audience(store, source).await?,
        };
        Outgoing::of(store, audience, parcel).await
    });
    let queued = route(map(JOBS_AT_ONCE, posts.collect_vec()).await?, deliveries);
    queues::send(store, &queued).await
}

impl Parcel {
    fn with(mut self, tweet: &Tweet, source: Source) -> Self {
        match tweet.deleted {
            true => self.retracted.push(tweet.id),
            false => self.entries.push(Entry { via: source.via(), ..tweet.into() }),
        }
        self
    }
}

/// A community's is also read by itself, so it has one whatever its size.
pub fn has_feed(Audience { source, reach, .. }: Audience) -> bool {
    reach.has_feed() || matches!(source, Source::Community(_))
}

struct Outgoing {
    audience: Audience,
    for_feed: Parcel,
    for_subscribers: Parcel,
    subscribers: Subscribers,
}

impl Outgoing {
    async fn of(store: &Store, audience: Audience, for_feed: Parcel) -> Result<Self> {
        // Subscriptions start most promotions. This one is for a threshold that has been lowered.
        celebrities::promote_if_due(store, audience).await?;
        let mut for_subscribers = for_feed.clone();
        for_subscribers.entries.retain(Entry::goes_to_subscribers);
        let is_empty = for_subscribers.entries.is_empty() && for_subscribers.retracted.is_empty();
        let subscribers = match audience.reach.fans_out() && !is_empty {
            true => {
                Subscribers::of(store, audience, |most| {
                    followers::homes(store, audience.source, FollowerShard::WHOLE, most)
                })
                .await?
            }
            false => Subscribers::Few(Vec::new()),
        };
        Ok(Self { audience, for_feed, for_subscribers, subscribers })
    }
}

/// Adds to `deliveries` what is to be written now, and gives jobs for the rest.
fn route(mut posts: Vec<Outgoing>, deliveries: &mut Deliveries) -> Vec<Job> {
    // Should the batch have no room for all, it is the largest that wait.
    posts.sort_by_key(|post| post.audience.subscribers);
    let mut queued = Vec::new();
    for Outgoing { audience, for_feed, for_subscribers: parcel, subscribers } in posts {
        deliveries.add(has_feed(audience).then(|| audience.source.feed()).as_slice(), &for_feed);
        match subscribers {
            Subscribers::Few(homes) if deliveries.has_room_for(&homes, &parcel) => {
                deliveries.add(&homes, &parcel)
            }
            Subscribers::Few(_) => queued.push(parcel.job(audience.source, FollowerShard::WHOLE)),
            Subscribers::Many(shards) => {
                queued.extend(shards.into_iter().map(|shard| parcel.job(audience.source, shard)))
            }
        }
    }
    queued
}

/// One part of a large fanout, from the bulk queue.
pub struct Shard {
    pub source: Source,
    pub followers: FollowerShard,
    pub parcel: Parcel,
}

pub async fn shards(store: &Store, shards: &[Shard], deliveries: &mut Deliveries) -> Result<()> {
    let audiences = shards.iter().map(|shard| async move {
        Ok((followers::homes(store, shard.source, shard.followers, usize::MAX).await?, &shard.parcel))
    });
    for (homes, parcel) in map(JOBS_AT_ONCE, audiences).await? {
        deliveries.add(&homes, parcel);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use flockline_model::{Reach, UserId};

    use flockline_model::timeline::TimelineId;

    use super::*;

    /// Which of these audiences are queued. The first author's id is 100,000.
    fn queued(parcel: &Parcel, audiences: &[Range<u64>]) -> Vec<Job> {
        let posts = audiences.iter().zip(100_000..).map(|(homes, id)| Outgoing {
            audience: Audience {
                source: UserId::new(id).into(),
                subscribers: homes.end - homes.start,
                reach: Reach::Ordinary,
            },
            for_feed: Parcel::default(),
            for_subscribers: parcel.clone(),
            subscribers: Subscribers::Few(homes.clone().map(UserId::new).map(TimelineId::Home).collect()),
        });
        route(posts.collect(), &mut Deliveries::default())
    }

    fn tweet() -> Parcel {
        let entry = Entry::plain(TweetId::new(1), UserId::new(1));
        Parcel { entries: vec![entry], ..Parcel::default() }
    }

    #[test]
    fn the_largest_audience_is_queued_whole_when_a_batch_has_no_room_for_all() {
        let largest = tweet().job(UserId::new(100_000).into(), FollowerShard::WHOLE);
        assert_eq!(queued(&tweet(), &[0..6000, 6000..11_000, 11_000..11_010]), [largest]);
    }

    #[test]
    fn shared_readers_take_no_room() {
        assert_eq!(queued(&tweet(), &[0..6000, 0..7000, 1000..9000]), []);
    }

    #[test]
    fn deletes_take_room_as_tweets_do() {
        let delete = Parcel { retracted: vec![TweetId::new(1)], ..Parcel::default() };
        let largest = delete.job(UserId::new(100_000).into(), FollowerShard::WHOLE);
        assert_eq!(queued(&delete, &[0..6000, 6000..11_000, 6000..10_000]), [largest]);
    }
}
