//! Finds the live searches that tweets might match, by their terms, without walking the others.

use flockline_model::socket::{Listener, Topic};
use flockline_model::{Job, TweetId};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, queues};
use itertools::Itertools;

use crate::agree::Indexed;

const LISTENERS_PER_JOB: usize = 50;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    PostedOrDeleted,
    Edited(u32),
}

impl Change {
    fn job(self, tweet: TweetId, listeners: Vec<Listener>) -> Job {
        match self {
            Self::PostedOrDeleted => Job::Matched { tweet, listeners },
            Self::Edited(edit) => Job::Rematched { tweet, edit, listeners },
        }
    }
}

/// What the tweets share is looked up once.
pub async fn announce(store: &Store, changes: &[(TweetId, Change)], indexed: &Indexed) -> Result<()> {
    let topics_of = |tweet: &TweetId| {
        let own = indexed.get(tweet).into_iter();
        own.flat_map(|listed| listed.digests.iter().cloned().map(Topic::Term).chain([Topic::Firehose]))
    };
    let topics = changes.iter().flat_map(|(tweet, _)| topics_of(tweet)).unique().collect_vec();
    let heard = listeners::of_each(store, &topics).await?;
    let mut jobs = Vec::new();
    for (tweet, change) in changes.iter().unique() {
        let listeners =
            topics_of(tweet).filter_map(|topic| heard.get(&topic)).flatten().unique().cloned().collect_vec();
        jobs.extend(
            listeners.chunks(LISTENERS_PER_JOB).map(|listeners| change.job(*tweet, listeners.to_vec())),
        );
    }
    queues::send(store, &jobs).await
}
