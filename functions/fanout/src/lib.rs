//! Writes each tweet's id into its readers' home timelines.

mod deliveries;
mod follow;
mod pace;
mod plan;
mod promotion;

use deliveries::Deliveries;
use flockline_lambda::{Backlog, Environment, Error, Handler, Metrics};
use flockline_model::{Job, Queue};
use flockline_store::{Result, Store, each};
use jiff::SignedDuration;
use pace::Pace;

const JOBS_AT_ONCE: usize = 25;
/// When the queue is busy, a batch grows by this many jobs, so that more of a reader's tweets share a write.
const MOST_FROM_BACKLOG: usize = 90;
/// An older tweet is taken for an import, not for a late delivery. The queue's own age tells of such a delay.
const IMPORT_AGE: SignedDuration = SignedDuration::from_mins(15);

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    let store = environment.store()?;
    // Bulk batches are never full, so only the fast queue's grow.
    let backlog = Backlog { store: store.clone(), queue: Queue::Fanout, most: MOST_FROM_BACKLOG };
    Ok(Handler::queue_with_backlog((store, Metrics::new(environment)), Some(backlog), consume))
}

async fn consume((store, metrics): (Store, Metrics), jobs: Vec<Job>) -> Result<()> {
    let graph_work = each(JOBS_AT_ONCE, jobs.iter().map(|job| follow_the_graph(&store, job)));
    let (delivered, followed) = tokio::join!(deliver(&store, &jobs, &metrics), graph_work);
    delivered.and(followed)
}

/// The whole batch's deliveries are gathered first, so that a reader's tweets go in one write.
async fn deliver(store: &Store, jobs: &[Job], metrics: &Metrics) -> Result<()> {
    let mut deliveries = Deliveries::default();
    plan::changed_tweets(store, jobs.iter().filter_map(Job::changed_tweet).collect(), &mut deliveries)
        .await?;
    plan::shards(store, jobs, &mut deliveries).await?;
    let is_bulk = jobs.iter().any(|job| matches!(job, Job::Deliver { .. }));
    let oldest = deliveries.oldest_since(store.now() - IMPORT_AGE);
    deliveries.write(store, if is_bulk { Pace::bulk() } else { Pace::Full }).await?;
    if let Some(oldest) = oldest {
        metrics.record(&[(
            "DeliveryLag",
            "Milliseconds",
            store.now().duration_since(oldest).as_millis_f64(),
        )]);
    }
    Ok(())
}

async fn follow_the_graph(store: &Store, job: &Job) -> Result<()> {
    match *job {
        Job::FollowChanged { follower, followee } => follow::reconcile(store, follower, followee).await,
        Job::Promote { author, followers } => promotion::begin(store, author, followers).await,
        Job::Mark { author, shard } => promotion::mark(store, author, shard).await,
        _ => Ok(()),
    }
}
