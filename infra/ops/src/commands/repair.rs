//! `rebuild` and `reindex`. Both are safe on a live stack, and safe to run again.

use std::pin::pin;

use anyhow::Result;
use flockline_model::Job;
use flockline_model::timeline::TimelineId;
use flockline_store::{
    Consistency, accounts, each, marks, people, queues, retweets, tally, timelines, tweets,
};
use futures::TryStreamExt;

use crate::site::Site;

const REBUILDS_AT_ONCE: usize = 4;
const BACK_FILLS_AT_ONCE: usize = 4;
const AT_ONCE: usize = 100;

pub async fn rebuild(site: &Site, account: Option<&str>) -> Result<()> {
    let rebuilds = site.accounts(account).await?.map_ok(|account| async move {
        if account.reach.has_feed() {
            timelines::refresh(&site.store, TimelineId::Feed(account.id)).await?;
        }
        let is_rebuilt = timelines::refresh(&site.store, TimelineId::Home(account.id)).await?;
        let home = timelines::load(&site.store, TimelineId::Home(account.id), Consistency::Strong).await?;
        let authors = home
            .iter()
            .flat_map(|home| &home.entries)
            .filter(|it| it.entry.via.is_author())
            .map(|it| it.entry.author)
            .collect();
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

/// It is also the back-fill for all that an earlier release did not keep.
pub async fn reindex(site: &Site) -> Result<()> {
    let store = &site.store;
    let mut batches = pin!(tweets::all(store).try_chunks(AT_ONCE).map_err(|error| error.1));
    let mut queued = 0;
    while let Some(tweets) = batches.try_next().await? {
        let back_fills = tweets.iter().map(async |tweet| {
            retweets::back_fill(store, tweet).await?;
            tally::back_fill(store, tweet).await
        });
        each(BACK_FILLS_AT_ONCE, back_fills).await?;
        queues::send(store, &Vec::from_iter(tweets.iter().map(|it| Job::Reindex { tweet: it.id }))).await?;
        queued += tweets.len();
    }
    let mut batches = pin!(accounts::all(store).try_chunks(AT_ONCE).map_err(|error| error.1));
    while let Some(accounts) = batches.try_next().await? {
        each(BACK_FILLS_AT_ONCE, accounts.iter().map(|account| people::relist_if_due(store, account)))
            .await?;
        let followed = accounts.iter().filter(|account| account.counts.followers > 0);
        queues::send(store, &Vec::from_iter(followed.map(|it| Job::Renamed { account: it.id }))).await?;
    }
    println!("{queued} tweets are queued; `flockline status` shows ingest's progress");
    Ok(())
}
