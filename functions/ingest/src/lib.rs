//! Makes the search index agree with the tweets: postings for those that exist, none for those deleted.

use flockline_lambda::{Environment, Error, Handler};
use flockline_model::{Job, Tweet};
use flockline_store::{Result, Store, each, index, tweets};
use flockline_text::Document;

const TWEETS_AT_ONCE: usize = 10;

pub fn handler(environment: &Environment) -> Result<Handler, Error> {
    Ok(Handler::queue(environment.store()?, consume))
}

async fn consume(store: Store, jobs: Vec<Job>) -> Result<()> {
    let changed = tweets::get_all(&store, jobs.iter().filter_map(Job::changed_tweet).collect()).await?;
    let (mut deleted, live): (Vec<_>, Vec<_>) = changed.into_iter().partition(|tweet| tweet.deleted);
    add(&store, &live).await?;

    // A delete that overtook these writes has already looked for their postings and found none.
    let indexed = tweets::get_all(&store, live.iter().map(|tweet| tweet.id).collect()).await?;
    deleted.extend(indexed.into_iter().filter(|tweet| tweet.deleted));
    each(TWEETS_AT_ONCE, deleted.iter().map(|tweet| index::remove(&store, tweet.id))).await
}

async fn add(store: &Store, live: &[Tweet]) -> Result<()> {
    let originals =
        tweets::get_all(store, live.iter().filter_map(|tweet| Some(tweet.retweet_of?.id)).collect()).await?;
    let writes = live.iter().map(|tweet| {
        let original =
            originals.iter().find(|original| tweet.retweet_of.is_some_and(|it| it.id == original.id));
        index::add(store, tweet.into(), Document::new(tweet, original).terms().into_iter().collect())
    });
    each(TWEETS_AT_ONCE, writes).await
}
