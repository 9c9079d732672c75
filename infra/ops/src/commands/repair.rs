//! `rebuild` and `reindex`. Both are safe on a live stack, and safe to run again.

use anyhow::Result;
use flockline_model::Job;
use flockline_model::timeline::TimelineId;
use flockline_store::{Consistency, marks, queues, timelines, tweets};
use futures::TryStreamExt;

use crate::site::Site;

const REBUILDS_AT_ONCE: usize = 4;
const TWEETS_AT_ONCE: usize = 100;

pub async fn rebuild(site: &Site, account: Option<&str>) -> Result<()> {
    let rebuilds = site.accounts(account).await?.map_ok(|account| async move {
        if account.reach.has_feed() {
            timelines::refresh(&site.store, TimelineId::Feed(account.id)).await?;
        }
        let is_rebuilt = timelines::refresh(&site.store, TimelineId::Home(account.id)).await?;
        let home = timelines::load(&site.store, TimelineId::Home(account.id), Consistency::Strong).await?;
        let authors = home.iter().flat_map(|home| &home.entries).map(|placed| placed.entry.author).collect();
        marks::fill_in_ties(&site.store, account.id, authors).await?;
        Ok(is_rebuilt)
    });
    let count = async |(rebuilt, absent), done: bool| {
        anyhow::Ok((rebuilt + u64::from(done), absent + u64::from(!done)))
    };
    let (rebuilt, absent) = rebuilds.try_buffer_unordered(REBUILDS_AT_ONCE).try_fold((0, 0), count).await?;
    println!("{rebuilt} rebuilt; {absent} left for their absent readers' next visit");
    Ok(())
}

pub async fn reindex(site: &Site) -> Result<()> {
    let mut batches = tweets::all_ids(&site.store).try_chunks(TWEETS_AT_ONCE).map_err(|error| error.1);
    let mut queued = 0;
    while let Some(ids) = batches.try_next().await? {
        queues::send(
            &site.store,
            &ids.iter().map(|tweet| Job::Reindex { tweet: *tweet }).collect::<Vec<_>>(),
        )
        .await?;
        queued += ids.len();
    }
    println!("{queued} tweets are queued; `flockline status` shows ingest's progress");
    Ok(())
}
