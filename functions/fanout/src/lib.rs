//! Writes each tweet's id into its readers' home timelines.

mod broadcast;
mod deliveries;
mod follow;
mod pace;
mod plan;
mod promotion;
mod retractions;
mod tidings;
mod unhiding;

use broadcast::News;
use deliveries::{Deliveries, Parcel};
use flockline_lambda::{Backlog, Environment, Error, Handler, Metrics};
use flockline_model::{FanoutJob, Queue, TweetId};
use flockline_store::{Result, Store, each};
use futures::FutureExt;
use jiff::SignedDuration;
use pace::Pace;
use plan::Shard;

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
    let (mut tweets, mut shards, mut other_work) = (Vec::new(), Vec::new(), Vec::new());
    for job in jobs {
        match job {
            FanoutJob::TweetChanged { tweet } => tweets.push(tweet),
            FanoutJob::Deliver { author, shard, entries, retracted } => {
                shards.push(Shard { author, followers: shard, parcel: Parcel { entries, retracted } });
            }
            FanoutJob::FollowChanged { follower, followee } => {
                other_work.push(follow::reconcile(&store, follower, followee).boxed());
            }
            FanoutJob::Unhidden { account } => other_work.push(unhiding::announce(&store, account).boxed()),
            FanoutJob::Broadcast { author, part, arrivals, retracted, edited } => {
                other_work.push(
                    broadcast::to_part(&store, author, part, News { arrivals, retracted, edited }).boxed(),
                );
            }
            FanoutJob::TweetEdited { tweet, .. } => other_work.push(tidings::of_edit(&store, tweet).boxed()),
            FanoutJob::Renamed { account } => other_work.push(tidings::of_rename(&store, account).boxed()),
            FanoutJob::Tell { author, shard, tidings } => {
                other_work.push(tidings::to_shard(&store, author, shard, tidings).boxed());
            }
            FanoutJob::Promote { author, followers } => {
                other_work.push(promotion::begin(&store, author, followers).boxed())
            }
            FanoutJob::Mark { author, shard } => {
                other_work.push(promotion::mark(&store, author, shard).boxed())
            }
        }
    }
    let (delivered, followed) =
        tokio::join!(deliver(&store, tweets, &shards, &metrics), each(JOBS_AT_ONCE, other_work));
    delivered.and(followed)
}

/// The whole batch's deliveries are gathered first, so that a reader's tweets go in one write.
async fn deliver(store: &Store, tweets: Vec<TweetId>, shards: &[Shard], metrics: &Metrics) -> Result<()> {
    let mut deliveries = Deliveries::default();
    plan::changed_tweets(store, tweets, &mut deliveries).await?;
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
