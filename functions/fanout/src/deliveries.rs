use std::collections::HashMap;
use std::time::Duration;

use flockline_model::socket::ConnectionId;
use flockline_model::timeline::TimelineId;
use flockline_model::{Entry, FollowerShard, Job, Source, TweetId};
use flockline_store::{Result, Store, each, queues, timelines};
use itertools::Itertools;
use jiff::Timestamp;

use crate::Pace;
use crate::broadcast::{self, News};
use crate::retractions::Retractions;

/// Small, so that the first sockets are served while later timelines are still being written.
pub const SOCKETS_PER_JOB: usize = 25;
/// Merged deliveries must not make a job too long for SQS, or for one invocation of `push`.
const ENTRIES_PER_JOB: usize = 250;
/// Five such batches take a new table about 15 s, half the time after which a batch is done again job by job.
const MOST_UNPACED_TIMELINES: usize = 10_000;
const GROUPS_AT_ONCE: usize = 2;
/// For each socket, how long its push has the tables to itself before readers who are away are written.
const HEAD_START: Duration = Duration::from_millis(1);

/// What one source's subscribers are to get.
#[derive(Clone, Default)]
pub struct Parcel {
    pub entries: Vec<Entry>,
    /// Deleted tweets.
    pub retracted: Vec<TweetId>,
}

impl Parcel {
    pub fn job(&self, source: Source, shard: FollowerShard) -> Job {
        let Self { entries, retracted } = self.clone();
        Job::Deliver { source, shard, entries, retracted }
    }
}

/// Parcels on their way, by timeline.
#[derive(Default)]
pub struct Deliveries {
    entries: HashMap<TimelineId, Vec<Entry>>,
    retractions: Retractions,
}

impl Deliveries {
    pub fn add(&mut self, timelines: &[TimelineId], parcel: &Parcel) {
        for (timeline, entry) in timelines.iter().cartesian_product(&parcel.entries) {
            self.entries.entry(*timeline).or_default().push(*entry);
        }
        self.retractions.add(timelines, &parcel.retracted);
    }

    /// Only new timelines count: another tweet for one that is already here takes no further write.
    pub fn has_room_for(&self, timelines: &[TimelineId], parcel: &Parcel) -> bool {
        let appended =
            timelines.iter().filter(|id| !parcel.entries.is_empty() && !self.entries.contains_key(id));
        let logged =
            timelines.iter().filter(|id| !parcel.retracted.is_empty() && !self.retractions.reach(id));
        let new = appended.count() + logged.count();
        new == 0 || self.entries.len() + self.retractions.timelines() + new <= MOST_UNPACED_TIMELINES
    }

    pub fn oldest_since(&self, since: Timestamp) -> Option<Timestamp> {
        self.entries.values().flatten().map(|entry| entry.id.time()).filter(|time| *time >= since).min()
    }

    pub async fn write(mut self, store: &Store, pace: Pace) -> Result<()> {
        for entries in self.entries.values_mut() {
            entries.sort_unstable_by_key(|entry| (entry.id, entry.via));
            entries.dedup_by_key(|entry| entry.id);
        }
        let active = timelines::taking_deliveries(store, self.entries.keys().copied().collect()).await?;
        let crowd = matches!(pace, Pace::Bulk(_)) || active.watched.len() > SOCKETS_PER_JOB;
        // Those who are probably watching go first, and at full speed.
        let watched = each(
            GROUPS_AT_ONCE,
            active
                .watched
                .chunks(SOCKETS_PER_JOB)
                .map(|group| self.serve(store, group, Pace::Full, 0, crowd)),
        );
        let watched = watched.await;
        if !active.others.is_empty() && !active.watched.is_empty() {
            tokio::time::sleep(HEAD_START * active.watched.len() as u32).await;
        }
        let others = self.serve(store, &active.others, pace, active.watched.len(), crowd).await;
        let done = active.watched.len() + active.others.len();
        watched.and(others).and(self.retractions.write(store, pace, done).await)
    }

    async fn serve(
        &self,
        store: &Store,
        timelines: &[TimelineId],
        pace: Pace,
        done_before: usize,
        crowd: bool,
    ) -> Result<()> {
        let writes = timelines.iter().map(|id| async move {
            let arrivals = timelines::deliver(store, *id, &self.entries[id]).await?;
            match id.source() {
                None => Ok(arrivals),
                Some(source) => broadcast::to_all(store, source, News { arrivals, ..News::default() })
                    .await
                    .map(|()| Vec::new()),
            }
        });
        // Sockets are taken from the item that the append returned: one that opened a moment before is there.
        let watched: Vec<_> = pace
            .run(writes.collect(), done_before)
            .await?
            .into_iter()
            .flatten()
            .filter(|it| !it.sockets.is_empty())
            .collect();
        let longest = watched.iter().map(|arrival| arrival.entries.len()).max().unwrap_or_default();
        let jobs: Vec<_> = watched
            .chunks(sockets_per_job(longest, SOCKETS_PER_JOB))
            .map(|arrivals| Job::Arrived { arrivals: arrivals.to_vec(), crowd })
            .collect();
        queues::send(store, &jobs).await
    }
}

pub fn sockets_per_job(entries_each: usize, most: usize) -> usize {
    (ENTRIES_PER_JOB / entries_each.max(1)).clamp(1, most)
}

/// Has the sockets that are open on these timelines look afresh, after they have changed other than by a delivery.
pub async fn resync(store: &Store, subscribers: &[TimelineId]) -> Result<()> {
    resync_sockets(store, &timelines::sockets(store, subscribers).await?).await
}

pub async fn resync_sockets(store: &Store, sockets: &[ConnectionId]) -> Result<()> {
    let jobs = sockets.chunks(SOCKETS_PER_JOB).map(|sockets| Job::Resync { sockets: sockets.to_vec() });
    queues::send(store, &jobs.collect_vec()).await
}
