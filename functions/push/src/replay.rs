//! The deletions that a client missed while it had no socket.

use flockline_engine::read::Reader;
use flockline_model::socket::{Connection, Streaming};
use flockline_model::timeline::{MissedDeletions, TimelineId, Watermark};
use flockline_model::{Source, TweetId};
use flockline_store::timelines::deletions;
use flockline_store::{Result, Store, home};
use itertools::Itertools;

use crate::outlet::Stop;
use crate::{Push, events};

/// The socket must be listening already: a deletion is logged before it is pushed, so it then comes one way or both.
pub async fn missed(
    store: &Store,
    Streaming { timeline, stream, .. }: Streaming,
    since: &Watermark,
) -> Result<MissedDeletions> {
    let ids = stream.feeds.into_iter().map(Source::feed).chain([timeline]).unique().collect_vec();
    let logs: Vec<_> = deletions::logs(store, &ids).await?.into_values().collect();
    if logs.iter().all(|log| log.deletions.is_empty()) {
        return Ok(MissedDeletions::default());
    }
    let timelines = home::timelines(store, timeline, None).await?;
    Ok(MissedDeletions::since(since, &timelines.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &logs))
}

/// Each event carries the token that the client came with, so a replay that is cut short is begun again.
pub async fn send(
    push: &Push,
    connection: &Connection,
    (id, timeline): (&str, TimelineId),
    sync_token: &str,
    tweets: &[TweetId],
) -> Result<(), Stop> {
    let mut reader = Reader::strong(&push.store, &connection.holder.viewer());
    reader.hydrate(tweets, Vec::new()).await?;
    for tweet in tweets {
        if let Some(event) =
            events::deletion(id, timeline.into(), *tweet, Some(sync_token.into()), &mut reader).await?
        {
            push.outlet.send(&connection.id, &event).await?;
        }
    }
    Ok(())
}
