//! Deleted tweets. Timelines keep their entries, so only sockets need telling: now, or when they come back.

use std::collections::{BTreeMap, BTreeSet};

use flockline_model::timeline::TimelineId;
use flockline_model::{Job, TweetId};
use flockline_store::timelines::deletions;
use flockline_store::{Result, Store, queues, timelines};
use itertools::Itertools;

use crate::Pace;
use crate::broadcast::{self, News};
use crate::deliveries::SOCKETS_PER_JOB;

#[derive(Default)]
pub struct Retractions(BTreeMap<TimelineId, BTreeSet<TweetId>>);

impl Retractions {
    pub fn add(&mut self, timelines: &[TimelineId], tweets: &[TweetId]) {
        for (timeline, tweet) in timelines.iter().cartesian_product(tweets) {
            self.0.entry(*timeline).or_default().insert(*tweet);
        }
    }

    pub fn timelines(&self) -> usize {
        self.0.len()
    }

    pub fn reach(&self, timeline: &TimelineId) -> bool {
        self.0.contains_key(timeline)
    }

    /// In this order, a socket that opens meanwhile finds a deletion in the log, or is found here.
    pub async fn write(&self, store: &Store, pace: Pace, done_before: usize) -> Result<()> {
        let logged = self.log(store, pace, done_before).await;
        logged.and(self.tell_sockets(store).await)
    }

    async fn log(&self, store: &Store, pace: Pace, done_before: usize) -> Result<()> {
        let logs = deletions::logs(store, &self.0.keys().copied().collect_vec()).await?;
        let writes = self.0.iter().filter_map(|(id, tweets)| {
            let new = match (logs.get(id), id.source()) {
                (Some(log), _) => tweets.iter().copied().filter(|tweet| !log.names(*tweet)).collect_vec(),
                (None, Some(_)) => tweets.iter().copied().collect(),
                (None, None) => Vec::new(),
            };
            (!new.is_empty()).then_some(async move { deletions::note(store, *id, &new).await })
        });
        pace.run(writes.collect(), done_before).await.map(drop)
    }

    async fn tell_sockets(&self, store: &Store) -> Result<()> {
        let mut audiences = BTreeMap::<_, Vec<_>>::new();
        for (timeline, tweets) in &self.0 {
            if let Some(source) = timeline.source() {
                let news = News { retracted: tweets.iter().copied().collect(), ..News::default() };
                broadcast::to_all(store, source, news).await?;
            } else {
                tweets.iter().for_each(|tweet| audiences.entry(*tweet).or_default().push(*timeline));
            }
        }
        for (tweet, homes) in audiences {
            let sockets = timelines::sockets(store, &homes).await?.into_iter().unique().collect_vec();
            let jobs = sockets
                .chunks(SOCKETS_PER_JOB)
                .map(|sockets| Job::Retracted { tweet, sockets: sockets.to_vec() });
            queues::send(store, &jobs.collect::<Vec<_>>()).await?;
        }
        Ok(())
    }
}
