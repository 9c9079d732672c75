//! Writes each tweet's id into the timelines that subscribe to its sources.

mod broadcast;
mod deliveries;
mod pace;
mod plan;
mod promotion;
mod retractions;
mod subscribers;
mod subscribing;
mod tags;
mod tidings;
mod unhiding;

use broadcast::News;
use deliveries::{Deliveries, Parcel};
use flockline_lambda::{Backlog, Environment, Error, Handler, Metrics};
use flockline_model::{FanoutJob, Queue};
use flockline_store::subscriptions::Subscription;
use flockline_store::{Result, Store, each};
use futures::FutureExt;
use jiff::SignedDuration;
use pace::Pace;
use plan::{Changes, Shard};

const JOBS_AT_ONCE: usize = 25;
/// When the queue is busy, a batch grows by this many jobs, so that more of a reader's tweets share a write.
const MOST_FROM_BACKLOG: usize = 90;
/// An older tweet is taken for an import, not for a late delivery. The queue's own age tells of such a delay.
const IMPORT_AGE: SignedDuration = SignedDuration::from_mins(15);

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let store = environment.store()?;
    // Bulk batches are never full, so only the fast queue's grow.
    let backlog = Backlog { store: store.clone(), queue: Queue::Fanout, most: MOST_FROM_BACKLOG };
    Ok(Handler::consumer((store, Metrics::new(environment)), Some(backlog), consume))
}

async fn consume((store, metrics): (Store, Metrics), jobs: Vec<FanoutJob>) -> Result<()> {
    let (mut changes, mut shards, mut other_work) = (Changes::default(), Vec::new(), Vec::new());
    for job in jobs {
        match job {
            FanoutJob::TweetChanged { tweet } => changes.tweets.push(tweet),
            FanoutJob::Tagged { tweet, mut tags, edit } => {
                if let Some(edit) = edit {
                    tags = tags::edited(&store, tweet, tags, edit).await?;
                }
                changes.tagged.extend(tags.into_iter().map(|tag| (tweet, tag)));
            }
            FanoutJob::SubscriptionChanged { subscriber, source } => {
                other_work.push(subscribing::changed(&store, Subscription { subscriber, source }).boxed());
            }
            FanoutJob::Deliver { source, shard, entries, retracted } => {
                shards.push(Shard { source, followers: shard, parcel: Parcel { entries, retracted } });
            }
            FanoutJob::FollowChanged { follower, followee } => {
                other_work.push(subscribing::follow_changed(&store, follower, followee).boxed());
            }
            FanoutJob::Unhidden { account } => {
                other_work.push(unhiding::announce(&store, account.into()).boxed())
            }
            FanoutJob::Broadcast { source, part, arrivals, retracted, edited } => {
                other_work.push(
                    broadcast::to_part(&store, source, part, News { arrivals, retracted, edited }).boxed(),
                );
            }
            FanoutJob::TweetEdited { tweet, .. } => other_work.push(tidings::of_edit(&store, tweet).boxed()),
            FanoutJob::Renamed { account } => other_work.push(tidings::of_rename(&store, account).boxed()),
            FanoutJob::Tell { source, shard, tidings } => {
                other_work.push(tidings::to_shard(&store, source, shard, tidings).boxed());
            }
            FanoutJob::Promote { source, followers } => {
                other_work.push(promotion::begin(&store, source, followers).boxed())
            }
            FanoutJob::Mark { source, shard } => {
                other_work.push(promotion::mark(&store, source, shard).boxed())
            }
        }
    }
    let (delivered, followed) =
        tokio::join!(deliver(&store, &changes, &shards, &metrics), each(JOBS_AT_ONCE, other_work));
    delivered.and(followed)
}

/// The whole batch's deliveries are gathered first, so that a reader's tweets go in one write.
async fn deliver(store: &Store, changes: &Changes, shards: &[Shard], metrics: &Metrics) -> Result<()> {
    let mut deliveries = Deliveries::default();
    plan::changed_tweets(store, changes, &mut deliveries).await?;
    plan::shards(store, shards, &mut deliveries).await?;
    let oldest = deliveries.oldest_since(store.now() - IMPORT_AGE);
    deliveries.write(store, if shards.is_empty() { Pace::Full } else { Pace::bulk() }).await?;
    if let Some(oldest) = oldest {
        metrics.record(&[(
            "DeliveryLag",
            "Milliseconds",
            store.now().duration_since(oldest).as_millis_f64(),
        )]);
    }
    Ok(())
}
