//! A source's crossing of the threshold. Tweets go both ways until every subscriber merges its feed.

use flockline_model::{FollowerShard, Job, Source};
use flockline_store::{Result, Store, celebrities, followers, marks, queues, timelines};

use crate::Pace;
use crate::deliveries::resync;

pub async fn begin(store: &Store, source: Source, subscribers: u64) -> Result<()> {
    timelines::rebuild(store, source.feed()).await?;
    let shards = FollowerShard::split(subscribers, store.settings.shard_size as u64);
    queues::send(store, &shards.map(|shard| Job::Mark { source, shard }).collect::<Vec<_>>()).await
}

pub async fn mark(store: &Store, source: Source, shard: FollowerShard) -> Result<()> {
    let subscribers = followers::subscribers(store, source, shard, usize::MAX).await?;
    let marks = subscribers.iter().map(|subscriber| marks::set(store, *subscriber, source, true));
    Pace::bulk().run(marks.collect(), 0).await?;
    resync(store, &subscribers).await?;
    celebrities::finish_shard(store, source, shard).await
}
