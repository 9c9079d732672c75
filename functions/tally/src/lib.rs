//! Keeps the counters on tweets and accounts, and notices when an account has become a celebrity.

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::Job;
use flockline_store::{Result, Store, accounts, celebrities, tally};

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::queue(environment.store()?, consume))
}

async fn consume(store: Store, jobs: Vec<Job>) -> Result<()> {
    tally::reconcile(&store, &jobs).await?;
    let followed = jobs.iter().filter_map(|job| match job {
        Job::FollowChanged { followee, .. } => Some(*followee),
        _ => None,
    });
    for account in accounts::get_all(&store, followed.collect()).await? {
        celebrities::promote_if_due(&store, &account).await?;
    }
    Ok(())
}
