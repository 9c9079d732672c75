//! Keeps the counters on tweets and accounts, and acts on what they reach: the charts, and celebrity.

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::TallyJob;
use flockline_store::{Result, Store, accounts, celebrities, popular, tally, tweets};

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<TallyJob>) -> Result<()> {
    let engaged = tally::recount(&store, &jobs).await?;
    let followed = jobs.iter().filter_map(|job| match job {
        TallyJob::FollowChanged { followee, .. } => Some(*followee),
        TallyJob::TweetChanged { .. } | TallyJob::LikeChanged { .. } => None,
    });
    let followed = accounts::get_all(&store, followed.collect()).await?;
    for account in &followed {
        celebrities::promote_if_due(&store, account).await?;
    }
    popular::record(&store, &tweets::get_all(&store, engaged).await?, &followed).await
}
