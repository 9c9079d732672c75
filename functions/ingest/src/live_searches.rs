//! Finds the live searches that a tweet might match, by its terms, without walking the others.

use flockline_model::socket::Topic;
use flockline_model::{Job, TweetId};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, queues};

const LISTENERS_PER_JOB: usize = 50;

/// `digests` name the tweet's terms. It may have been deleted.
pub async fn announce(store: &Store, tweet: TweetId, digests: Vec<String>) -> Result<()> {
    let topics: Vec<_> = digests.into_iter().map(Topic::Term).chain([Topic::Firehose]).collect();
    let listeners = listeners::of_any(store, &topics).await?;
    let jobs = listeners
        .chunks(LISTENERS_PER_JOB)
        .map(|listeners| Job::Matched { tweet, listeners: listeners.to_vec() });
    queues::send(store, &jobs.collect::<Vec<_>>()).await
}
