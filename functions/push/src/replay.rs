//! The deletions that a client missed while it had no socket.

use flockline_engine::read::Reader;
use flockline_model::TweetId;
use flockline_model::socket::Connection;
use flockline_model::timeline::{MissedDeletions, TimelineId, Watermark};
use flockline_model::visibility::Surface;
use flockline_store::timelines::deletions;
use flockline_store::{Result, Store, home};

use crate::outlet::Stop;
use crate::{Push, events};

/// The socket must be listening already: a deletion is logged before it is pushed, so it then comes one way or both.
pub async fn missed(store: &Store, connection: &Connection, since: &Watermark) -> Result<MissedDeletions> {
    let account = connection.holder.account;
    let feeds = connection.home_stream().into_iter().flat_map(|home| home.feeds).map(TimelineId::Feed);
    let ids: Vec<_> = feeds.chain([TimelineId::Home(account)]).collect();
    let logs: Vec<_> = deletions::logs(store, &ids).await?.into_values().collect();
    if logs.iter().all(|log| log.deletions.is_empty()) {
        return Ok(MissedDeletions::default());
    }
    let timelines = home::timelines(store, account, None).await?;
    Ok(MissedDeletions::since(since, &timelines.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &logs))
}

/// Each event carries the token that the client came with, so a replay that is cut short is begun again.
pub async fn send(
    push: &Push,
    connection: &Connection,
    id: &str,
    sync_token: &str,
    tweets: &[TweetId],
) -> Result<(), Stop> {
    let mut reader = Reader::strong(&push.store, &connection.holder.viewer());
    reader.hydrate(tweets, Vec::new()).await?;
    for tweet in tweets {
        if let Some(event) =
            events::deletion(id, Surface::Home, *tweet, Some(sync_token.into()), &mut reader).await?
        {
            push.outlet.send(&connection.id, &event).await?;
        }
    }
    Ok(())
}
