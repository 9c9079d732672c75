//! A source's feed may have too many sockets to name them in its head, so they are listed apart.

use flockline_model::socket::{Arrival, ConnectionId, Listener, Topic};
use flockline_model::{Job, Source, TweetId};
use flockline_store::sockets::listeners;
use flockline_store::{Result, Store, queues};
use itertools::Itertools;

use crate::deliveries::{SOCKETS_PER_JOB, sockets_per_job};

/// What has been added to a feed, deleted or edited.
#[derive(Clone, Default)]
pub struct News {
    pub arrivals: Vec<Arrival>,
    pub retracted: Vec<TweetId>,
    pub edited: Option<TweetId>,
}

pub async fn to_all(store: &Store, source: Source, news: News) -> Result<()> {
    let mut jobs = news.jobs_for(listeners::of(store, &Topic::Feed(source)).await?);
    jobs.extend(listeners::parts_of_feeds(store).map(|part| {
        let News { arrivals, retracted, edited } = news.clone();
        Job::Broadcast { source, part, arrivals, retracted, edited }
    }));
    queues::send(store, &jobs).await
}

pub async fn to_part(store: &Store, source: Source, part: u8, news: News) -> Result<()> {
    queues::send(store, &news.jobs_for(listeners::of_feed(store, source, part).await?)).await
}

impl News {
    fn jobs_for(&self, listeners: Vec<Listener>) -> Vec<Job> {
        let sockets = listeners.into_iter().map(|listener| listener.connection).unique().collect_vec();
        let entries = self.arrivals.iter().map(|arrival| arrival.entries.len()).sum();
        let groups = sockets.chunks(sockets_per_job(entries, 4 * SOCKETS_PER_JOB)).filter(|_| entries > 0);
        let arrived = groups.map(|group| Job::Arrived {
            crowd: sockets.len() > SOCKETS_PER_JOB,
            arrivals: self
                .arrivals
                .iter()
                .map(|it| Arrival { sockets: group.to_vec(), ..it.clone() })
                .collect(),
        });
        let retracted = self.retracted.iter().cartesian_product(sockets.chunks(SOCKETS_PER_JOB));
        let retracted =
            retracted.map(|(tweet, group)| Job::Retracted { tweet: *tweet, sockets: group.to_vec() });
        arrived
            .chain(retracted)
            .chain(self.edited.into_iter().flat_map(|tweet| revisions(tweet, &sockets)))
            .collect()
    }
}

pub fn revisions(tweet: TweetId, sockets: &[ConnectionId]) -> Vec<Job> {
    sockets.chunks(SOCKETS_PER_JOB).map(|group| Job::Revised { tweet, sockets: group.to_vec() }).collect()
}
