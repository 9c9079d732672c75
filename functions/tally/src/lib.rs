//! Keeps the counters on tweets and accounts, and acts on what they reach: the charts, and celebrity.

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::Job;
use flockline_store::{Result, Store, accounts, celebrities, popular, tally, tweets};

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::queue(environment.store()?, consume))
}

async fn consume(store: Store, jobs: Vec<Job>) -> Result<()> {
    let engaged = tally::reconcile(&store, &jobs).await?;
    let followed = jobs.iter().filter_map(|job| match job {
        Job::FollowChanged { followee, .. } => Some(*followee),
        _ => None,
    });
    let followed = accounts::get_all(&store, followed.collect()).await?;
    for account in &followed {
        celebrities::promote_if_due(&store, account).await?;
    }
    popular::record(&store, &tweets::get_all(&store, engaged).await?, &followed).await
}
