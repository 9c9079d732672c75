//! Writes each tweet's id into its readers' home timelines.

mod deliveries;
mod follow;
mod pace;
mod plan;
mod promotion;

use deliveries::Deliveries;
use flockline_lambda::{Environment, Error, Handler};
use flockline_model::Job;
use flockline_store::{Result, Store, each};
use pace::Pace;

const JOBS_AT_ONCE: usize = 10;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::queue(environment.store()?, consume))
}

async fn consume(store: Store, jobs: Vec<Job>) -> Result<()> {
    let graph_work = each(JOBS_AT_ONCE, jobs.iter().map(|job| follow_the_graph(&store, job)));
    tokio::try_join!(deliver(&store, &jobs), graph_work).map(drop)
}

/// The whole batch's deliveries are gathered first, so that a reader's tweets go in one write.
async fn deliver(store: &Store, jobs: &[Job]) -> Result<()> {
    let mut deliveries = Deliveries::default();
    plan::changed_tweets(store, jobs.iter().filter_map(Job::changed_tweet).collect(), &mut deliveries)
        .await?;
    plan::shards(store, jobs, &mut deliveries).await?;
    let is_bulk = jobs.iter().any(|job| matches!(job, Job::Deliver { .. }));
    deliveries.write(store, if is_bulk { Pace::bulk() } else { Pace::Full }).await
}

async fn follow_the_graph(store: &Store, job: &Job) -> Result<()> {
    match *job {
        Job::FollowChanged { follower, followee } => follow::reconcile(store, follower, followee).await,
        Job::Promote { author, followers } => promotion::begin(store, author, followers).await,
        Job::Mark { author, shard } => promotion::mark(store, author, shard).await,
        _ => Ok(()),
    }
}
