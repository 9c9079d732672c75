//! What a job asks of each socket that it names, and the event that comes of it.

use flockline_engine::read::Reader;
use flockline_model::socket::{Arrival, Channel, Connection, ConnectionId, Streaming, Subscription};
use flockline_model::timeline::{Epoch, Position};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, Notification, PushJob, Tweet, TweetId};
use flockline_store::{Result, edits};

use crate::frame::Event;
use crate::{events, live_search};

/// One job's share for one socket.
pub enum Task<'a> {
    Arrived(&'a Arrival),
    Retracted(TweetId),
    Revised(TweetId),
    Resync,
    Record(&'a [(Epoch, Position)]),
    Matched { tweet: TweetId, subscription: &'a str },
    Rematched { tweet: TweetId, edit: u32, subscription: &'a str },
    Notified { notification: &'a Notification, subscription: &'a str },
}

impl<'a> Task<'a> {
    pub fn all_in(job: &'a PushJob) -> Vec<(&'a ConnectionId, Self)> {
        match job {
            PushJob::Arrived { arrivals, .. } => {
                arrivals.iter().flat_map(|it| it.sockets.iter().map(|id| (id, Self::Arrived(it)))).collect()
            }
            PushJob::Retracted { tweet, sockets } => {
                sockets.iter().map(|id| (id, Self::Retracted(*tweet))).collect()
            }
            PushJob::Revised { tweet, sockets } => {
                sockets.iter().map(|id| (id, Self::Revised(*tweet))).collect()
            }
            PushJob::Rematched { tweet, edit, listeners } => listeners
                .iter()
                .map(|it| {
                    (
                        &it.connection,
                        Self::Rematched { tweet: *tweet, edit: *edit, subscription: &it.subscription },
                    )
                })
                .collect(),
            PushJob::Pushed { sockets } => {
                sockets.iter().map(|(id, sent)| (id, Self::Record(sent))).collect()
            }
            PushJob::Resync { sockets } => sockets.iter().map(|id| (id, Self::Resync)).collect(),
            PushJob::Matched { tweet, listeners } => listeners
                .iter()
                .map(|it| (&it.connection, Self::Matched { tweet: *tweet, subscription: &it.subscription }))
                .collect(),
            PushJob::Notified { notification, listeners } => listeners
                .iter()
                .map(|it| (&it.connection, Self::Notified { notification, subscription: &it.subscription }))
                .collect(),
            PushJob::Evict { .. } => Vec::new(),
        }
    }

    pub fn arrival(&self) -> Option<&'a Arrival> {
        if let Self::Arrived(arrival) = self { Some(arrival) } else { None }
    }

    pub fn tweets(&self) -> Vec<TweetId> {
        match self {
            Self::Arrived(arrival) => arrival.entries.iter().map(|entry| entry.id).collect(),
            Self::Retracted(tweet)
            | Self::Revised(tweet)
            | Self::Matched { tweet, .. }
            | Self::Rematched { tweet, .. } => vec![*tweet],
            Self::Notified { notification, .. } => notification.tweet.into_iter().collect(),
            Self::Resync | Self::Record(_) => Vec::new(),
        }
    }

    /// A tweet that it may be the first to know has changed.
    pub fn changed_tweet(&self) -> Option<TweetId> {
        match *self {
            Self::Revised(tweet) | Self::Matched { tweet, .. } | Self::Rematched { tweet, .. } => Some(tweet),
            Self::Notified { notification, .. } => notification.editable_tweet(),
            _ => None,
        }
    }

    /// For a subscription to a timeline. Arrivals have theirs by way of [`stream`](crate::stream).
    pub async fn event_in<'s>(
        &self,
        streaming: &'s Streaming,
        reader: &mut Reader,
    ) -> Result<Option<Event<'s>>> {
        let (Streaming { subscription, timeline, stream }, surface) = (streaming, streaming.timeline.into());
        match *self {
            Self::Retracted(tweet) => {
                events::deletion(
                    &subscription.id,
                    surface,
                    tweet,
                    Some(stream.progress.watermark.encode(*timeline)?),
                    reader,
                )
                .await
            }
            Self::Revised(id) if let Some(entry) = reader.facts.tweet(id).map(Entry::from) => {
                match reader.visible(surface, &[entry]).await?.is_empty() {
                    true => Ok(None),
                    false => events::edit(subscription, id, reader).await,
                }
            }
            _ => Ok(None),
        }
    }

    /// For the subscription that it names, if it names one.
    pub async fn event<'c>(
        &self,
        connection: &'c Connection,
        reader: &mut Reader,
    ) -> Result<Option<Event<'c>>> {
        let holder = connection.holder.account;
        let named = |key: &str| connection.subscriptions.get(key);
        match *self {
            Self::Matched { tweet, subscription } if let Some(it) = named(subscription) => {
                searched(it, tweet, None, reader).await
            }
            Self::Rematched { tweet, edit, subscription } if let Some(it) = named(subscription) => {
                searched(it, tweet, edit.checked_sub(1), reader).await
            }
            Self::Notified { notification, subscription } if let Some(it) = named(subscription) => {
                events::notification(it, *notification, holder, reader).await
            }
            _ => Ok(None),
        }
    }
}

/// After an edit, a search that matched the version `before` is told of the edit, and one that matches only now
/// gets the tweet.
async fn searched<'c>(
    subscription: &'c Subscription,
    id: TweetId,
    before: Option<u32>,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    let surface =
        if subscription.channel == Channel::Firehose { Surface::Public } else { Surface::Unsolicited };
    if before.is_none() && reader.facts.tweet(id).is_some_and(|tweet| tweet.deleted) {
        return events::deletion(&subscription.id, surface, id, None, reader).await;
    }
    reader.hydrate_listed(&[id], &[]).await?;
    let Some(tweet) = reader.facts.tweet(id).filter(|_| reader.judge(surface, id).is_ok()) else {
        return Ok(None);
    };
    let earlier = match before {
        Some(before) => edits::versions(&reader.store, tweet.reference(), before, 1).await?,
        None => Vec::new(),
    };
    let matches = |version: &Tweet| live_search::matches(&subscription.channel, version, &reader.facts);
    match (earlier.into_iter().any(|it| matches(&Tweet { counts: tweet.counts, ..it })), matches(tweet)) {
        (true, _) => events::edit(subscription, id, reader).await,
        (false, true) => events::tweet(subscription, id, None, reader).await,
        (false, false) => Ok(None),
    }
}
