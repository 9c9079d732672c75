//! Finds the live searches that tweets might match, by their terms, without walking the others.

use flockline_model::socket::Topic;
use flockline_model::{Job, TweetId};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, queues};
use itertools::Itertools;

const LISTENERS_PER_JOB: usize = 50;

/// Each tweet comes with the digests of its terms, and may have been deleted. What they share is looked up once.
pub async fn announce(store: &Store, tweets: Vec<(TweetId, Vec<String>)>) -> Result<()> {
    let topics_of =
        |digests: Vec<_>| digests.into_iter().map(Topic::Term).chain([Topic::Firehose]).collect_vec();
    let tweets = tweets.into_iter().map(|(tweet, digests)| (tweet, topics_of(digests))).collect_vec();
    let topics = tweets.iter().flat_map(|(_, topics)| topics).unique().cloned().collect_vec();
    let heard = listeners::of_each(store, &topics).await?;
    let mut jobs = Vec::new();
    for (tweet, topics) in tweets {
        let listeners =
            topics.iter().filter_map(|topic| heard.get(topic)).flatten().unique().cloned().collect_vec();
        let groups = listeners.chunks(LISTENERS_PER_JOB);
        jobs.extend(groups.map(|listeners| Job::Matched { tweet, listeners: listeners.to_vec() }));
    }
    queues::send(store, &jobs).await
}
