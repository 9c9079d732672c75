//! Keeps the counters on tweets and accounts, and acts on what they reach: the charts, the directory, crowds and celebrity.

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{Job, TallyJob, Tweet};
use flockline_store::tally::Recounted;
use flockline_store::{Result, Store, accounts, celebrities, people, popular, queues, tally, tweets};

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::consumer(environment.store()?, None, consume))
}

async fn consume(store: Store, jobs: Vec<TallyJob>) -> Result<()> {
    let Recounted { engaged, followed, mut tombstones } = tally::recount(&store, &jobs).await?;
    let (engaged, followed) = tokio::try_join!(
        tweets::get_all(&store, Vec::from_iter(engaged)),
        accounts::get_all(&store, Vec::from_iter(followed))
    )?;
    // A crowded tweet's retweets may be counted after it has gone.
    tombstones.extend(engaged.iter().filter(|tweet| tweet.deleted && tweet.crowded).cloned());
    clear_up_after(&store, &tombstones).await?;
    for account in &followed {
        celebrities::promote_if_due(&store, account).await?;
        people::relist_if_due(&store, account).await?;
    }
    tally::note_crowds(&store, &engaged, &followed).await?;
    popular::record(&store, &engaged, &followed).await
}

/// A deleted tweet leaves the charts, its retweets stop counting, and its earlier versions and uploads go.
/// Those may be many, so `erase` sees to them.
async fn clear_up_after(store: &Store, tombstones: &[Tweet]) -> Result<()> {
    popular::forget_tweets(store, tombstones).await?;
    let retweeted = tombstones.iter().filter(|tweet| tweet.counts.retweets > 0);
    let mut jobs: Vec<_> =
        retweeted.map(|tweet| Job::UncountRetweets { tweet: tweet.id, rest: None }).collect();
    let edited = tombstones.iter().filter(|tweet| tweet.edits > 0);
    jobs.extend(edited.map(|tweet| Job::ForgetVersions { tweet: tweet.reference() }));
    for Tweet { author, uploads, .. } in tombstones {
        jobs.extend(uploads.iter().map(|upload| Job::ReviewUpload { account: *author, upload: *upload }));
    }
    queues::send(store, &jobs).await
}
