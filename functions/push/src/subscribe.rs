//! Answers a client's frames. A subscription is confirmed only once nothing can pass it by.

use flockline_model::socket::{Channel, Connection, HomeStream, Subscription, Topic};
use flockline_model::timeline::{MissedDeletions, Progress, Watermark};
use flockline_store::Store;
use flockline_store::sockets::connections::{self, MOST_SUBSCRIPTIONS};
use flockline_store::sockets::listeners::{self, Presence};
use flockline_store::timelines::deletions;

use crate::frame::{ChannelName, Event, Request};
use crate::outlet::Stop;
use crate::{Push, home, live_search, replay, session};

const LONGEST_ID: usize = 64;

/// Why a frame did not get the answer that it asked for.
pub enum Unanswered {
    Invalid(String),
    /// It lost to another frame, which may have been a repeat of itself.
    Overtaken,
    Stopped(Stop),
}

impl<E: Into<Stop>> From<E> for Unanswered {
    fn from(error: E) -> Self {
        Self::Stopped(error.into())
    }
}

fn refuse_if(condition: bool, detail: impl Into<String>) -> Result<(), Unanswered> {
    if condition { Err(Unanswered::Invalid(detail.into())) } else { Ok(()) }
}

pub async fn answer(push: &Push, connection: &mut Connection, request: Request) -> Result<(), Unanswered> {
    match request {
        Request::Ping {} => {
            home::reattach(push, connection).await?;
            Ok(push.outlet.send(&connection.id, &Event::Pong).await?)
        }
        Request::Unsubscribe { id } => {
            if let Some(subscription) = connection.subscriptions.get(&Subscription::key(&id)) {
                session::stop_listening(&push.store, connection, subscription).await?;
                connections::unsubscribe(
                    &push.store,
                    &connection.id,
                    &id,
                    subscription.channel == Channel::Home,
                )
                .await?;
            }
            Ok(push.outlet.send(&connection.id, &Event::Unsubscribed { id: &id }).await?)
        }
        Request::Subscribe { id, channel, query, sync_token, viewer } => {
            subscribe(push, connection, id, channel, query, sync_token, viewer).await
        }
    }
}

async fn subscribe(
    push: &Push,
    connection: &mut Connection,
    id: String,
    channel: ChannelName,
    query: Option<String>,
    sync_token: Option<String>,
    viewer: bool,
) -> Result<(), Unanswered> {
    refuse_if(!(1..=LONGEST_ID).contains(&id.len()), format!("`id` must be 1 to {LONGEST_ID} bytes long."))?;
    // A client sends a frame again until it is answered, and the first may have got any part of the way.
    let earlier = connection.subscriptions.get(&Subscription::key(&id)).cloned();
    let differs = |earlier: &Subscription| {
        asked_for(&earlier.channel) != (channel, query.as_deref()) || earlier.viewer != viewer
    };
    refuse_if(earlier.as_ref().is_some_and(differs), "This `id` is in use.")?;
    let is_full = earlier.is_none() && connection.subscriptions.len() >= MOST_SUBSCRIPTIONS;
    refuse_if(is_full, format!("A socket may have {MOST_SUBSCRIPTIONS} subscriptions."))?;
    refuse_if(
        query.is_some() != (channel == ChannelName::Search),
        "`query` goes with the channel `search`, and no other.",
    )?;
    refuse_if(sync_token.is_some() && channel != ChannelName::Home, "Only `home` takes a `sync_token`.")?;
    let (channel, topics) = match channel {
        ChannelName::Home => return subscribe_to_home(push, connection, id, sync_token, viewer).await,
        _ if let Some(earlier) = earlier => (earlier.channel, earlier.topics),
        ChannelName::Notifications => (Channel::Notifications, vec![Topic::Inbox(connection.holder.account)]),
        ChannelName::Firehose => {
            refuse_if(!connection.holder.is_moderator, "The firehose is for moderators.")?;
            (Channel::Firehose, vec![Topic::Firehose])
        }
        ChannelName::Search => live_search::plan(&push.store, query.unwrap_or_default())
            .await?
            .map_err(|error| Unanswered::Invalid(format!("`query` is not valid: {error}.")))?,
    };
    if channel != Channel::Notifications {
        Presence::Searches.join(&push.store).await?;
    }
    let subscription = Subscription { id, channel, topics, viewer };
    record(&push.store, connection, &subscription, None).await?;
    listeners::add(&push.store, &subscription.topics, &session::listener(connection, &subscription.id))
        .await?;
    Ok(push
        .outlet
        .send(&connection.id, &Event::Subscribed { id: &subscription.id, sync_token: None })
        .await?)
}

fn asked_for(channel: &Channel) -> (ChannelName, Option<&str>) {
    match channel {
        Channel::Home => (ChannelName::Home, None),
        Channel::Notifications => (ChannelName::Notifications, None),
        Channel::Firehose => (ChannelName::Firehose, None),
        Channel::Search { query, .. } => (ChannelName::Search, Some(query)),
    }
}

async fn subscribe_to_home(
    push: &Push,
    connection: &mut Connection,
    id: String,
    sync_token: Option<String>,
    viewer: bool,
) -> Result<(), Unanswered> {
    let earlier = connection.subscribed_home().filter(|(it, _)| it.id == id).map(|(_, stream)| stream);
    refuse_if(
        earlier.is_none() && connection.home.is_some(),
        "A socket may have one subscription to `home`.",
    )?;
    let (store, account) = (&push.store, connection.holder.account);
    let is_returning = sync_token.is_some();
    let since = match sync_token {
        Some(token) => Watermark::decode(account, &token)
            .map_err(|_| Unanswered::Invalid("`sync_token` is not one of this timeline's.".into()))?,
        None if let Some(earlier) = earlier => earlier.progress.watermark,
        None => flockline_store::home::ends(store, account).await?,
    };
    let (sync_token, stream) =
        (since.encode(account)?, HomeStream { progress: Progress::new(since.clone()), feeds: Vec::new() });
    Presence::Homes.join(store).await?;
    deletions::keep(store, account).await?;
    record(
        store,
        connection,
        &Subscription { id: id.clone(), channel: Channel::Home, topics: Vec::new(), viewer },
        Some(&stream),
    )
    .await?;

    // The backlog is read before the answer goes, so that nothing posted after the answer comes twice.
    let backlog = home::listen(store, connection).await?;
    let missed = match is_returning {
        true => replay::missed(store, connection, &since).await?,
        false => MissedDeletions::default(),
    };
    push.outlet
        .send(&connection.id, &Event::Subscribed { id: &id, sync_token: Some(sync_token.clone()) })
        .await?;
    // Deletions go first, since the backlog's tweets move the token past them.
    replay::send(push, connection, &id, &sync_token, &missed.tweets).await?;
    Ok(home::catch_up(push, connection, backlog.with_gap_if(missed.gap)).await?)
}

async fn record(
    store: &Store,
    connection: &mut Connection,
    subscription: &Subscription,
    home: Option<&HomeStream>,
) -> Result<(), Unanswered> {
    if connection.subscriptions.contains_key(&Subscription::key(&subscription.id)) {
        let Some(home) = home else { return Ok(()) };
        return Ok(
            connections::update_home(store, connection, |it| it.progress.clone_from(&home.progress)).await?
        );
    }
    if !connections::subscribe(store, &connection.id, subscription, home).await? {
        store.charge(connections::cost_of_losing_a_race(connection)).await;
        return Err(Unanswered::Overtaken);
    }
    connection.subscriptions.insert(Subscription::key(&subscription.id), subscription.clone());
    connection.home = home.map(HomeStream::pack).transpose()?.or(connection.home.take());
    Ok(())
}
