//! Answers a client's frames. A subscription is confirmed only once nothing can pass it by.

use flockline_engine::read::Reader;
use flockline_model::socket::{Channel, Connection, HomeStream, Subscription, Topic};
use flockline_model::timeline::{MissedDeletions, Progress, TimelineId, Watermark};
use flockline_store::Store;
use flockline_store::sockets::connections::{self, MOST_SUBSCRIPTIONS};
use flockline_store::sockets::listeners::{self, Presence};
use flockline_store::timelines::deletions;

use crate::frame::{ChannelName, Event, Request, Subscribe};
use crate::outlet::Stop;
use crate::{Push, backlog, live_search, replay, session};

const LONGEST_ID: usize = 64;
const MISPLACED_ID: &str =
    "`list_id` goes with the channel `list`, `community_id` with `community`, and neither with another.";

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
            backlog::reattach(push, connection).await?;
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
        Request::Subscribe(request) => subscribe(push, connection, request).await,
    }
}

async fn subscribe(push: &Push, connection: &mut Connection, request: Subscribe) -> Result<(), Unanswered> {
    let Subscribe { id, channel, query, list_id, community_id, sync_token, viewer } = request;
    refuse_if(!(1..=LONGEST_ID).contains(&id.len()), format!("`id` must be 1 to {LONGEST_ID} bytes long."))?;
    let streamed = match (channel, list_id, community_id) {
        (ChannelName::Home, None, None) => Some(Channel::Home),
        (ChannelName::List, Some(list), None) => Some(Channel::List(list)),
        (ChannelName::Community, None, Some(community)) => Some(Channel::Community(community)),
        (ChannelName::Notifications | ChannelName::Firehose | ChannelName::Search, None, None) => None,
        _ => return Err(Unanswered::Invalid(MISPLACED_ID.into())),
    };
    // A client sends a frame again until it is answered, and the first may have got any part of the way.
    let earlier = connection.subscriptions.get(&Subscription::key(&id)).cloned();
    let differs = |earlier: &Subscription| {
        asked_for(&earlier.channel) != (channel, query.as_deref())
            || earlier.viewer != viewer
            || streamed.as_ref().is_some_and(|it| *it != earlier.channel)
    };
    refuse_if(earlier.as_ref().is_some_and(differs), "This `id` is in use.")?;
    let is_full = earlier.is_none() && connection.subscriptions.len() >= MOST_SUBSCRIPTIONS;
    refuse_if(is_full, format!("A socket may have {MOST_SUBSCRIPTIONS} subscriptions."))?;
    refuse_if(
        query.is_some() != (channel == ChannelName::Search),
        "`query` goes with the channel `search`, and no other.",
    )?;
    if let Some(channel) = streamed {
        let subscription = Subscription { id, channel, topics: Vec::new(), viewer, stream: None };
        return subscribe_to_timeline(push, connection, subscription, sync_token).await;
    }
    refuse_if(sync_token.is_some(), "Only `home`, `list` and `community` take a `sync_token`.")?;

    let (channel, topics) = match channel {
        _ if let Some(earlier) = earlier => (earlier.channel, earlier.topics),
        ChannelName::Notifications => (Channel::Notifications, vec![Topic::Inbox(connection.holder.account)]),
        ChannelName::Firehose => {
            refuse_if(!connection.holder.is_moderator, "The firehose is for moderators.")?;
            (Channel::Firehose, vec![Topic::Firehose])
        }
        _ => live_search::plan(&push.store, query.unwrap_or_default())
            .await?
            .map_err(|error| Unanswered::Invalid(format!("`query` is not valid: {error}.")))?,
    };
    if channel != Channel::Notifications {
        Presence::Searches.join(&push.store).await?;
    }
    let subscription = Subscription { id, channel, topics, viewer, stream: None };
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
        Channel::List(_) => (ChannelName::List, None),
        Channel::Community(_) => (ChannelName::Community, None),
        Channel::Notifications => (ChannelName::Notifications, None),
        Channel::Firehose => (ChannelName::Firehose, None),
        Channel::Search { query, .. } => (ChannelName::Search, Some(query)),
    }
}

async fn subscribe_to_timeline(
    push: &Push,
    connection: &mut Connection,
    subscription: Subscription,
    sync_token: Option<String>,
) -> Result<(), Unanswered> {
    let (store, holder, id) = (&push.store, connection.holder.account, subscription.id.as_str());
    let timeline = subscription.channel.timeline(holder).unwrap_or(TimelineId::Home(holder));
    let what = if timeline.reader().is_some() { "`home`" } else { "each list or community" };
    let is_taken =
        connection.streams().any(|other| other.timeline == timeline && other.subscription.id != id);
    refuse_if(is_taken, format!("A socket may have one subscription to {what}."))?;
    if let Some(unavailable) =
        Reader::strong(store, &connection.holder.viewer()).unavailable_timeline(timeline).await?
    {
        return Err(Unanswered::Invalid(format!(
            "{} is not available: {}.",
            unavailable.name, unavailable.reason
        )));
    }
    let is_returning = sync_token.is_some();
    let since = match sync_token {
        Some(token) => Watermark::decode(timeline, &token)
            .map_err(|_| Unanswered::Invalid("`sync_token` is not one of this timeline's.".into()))?,
        None if let Some(earlier) = connection.streaming(id) => earlier.stream.progress.watermark,
        None => backlog::ends(store, timeline, holder).await?,
    };
    let (sync_token, stream) =
        (since.encode(timeline)?, HomeStream { progress: Progress::new(since.clone()), feeds: Vec::new() });
    Presence::Homes.join(store).await?;
    if timeline.is_subscriber() {
        deletions::keep(store, timeline).await?;
    }
    record(store, connection, &subscription, Some(&stream)).await?;

    // The backlog is read before the answer goes, so that nothing posted after the answer comes twice.
    let backlog = backlog::listen(store, connection, id).await?;
    let missed = match connection.streaming(id).filter(|_| is_returning) {
        Some(streaming) => replay::missed(store, streaming, &since).await?,
        None => MissedDeletions::default(),
    };
    push.outlet.send(&connection.id, &Event::Subscribed { id, sync_token: Some(sync_token.clone()) }).await?;
    // Deletions go first, since the backlog's tweets move the token past them.
    replay::send(push, connection, (id, timeline), &sync_token, &missed.tweets).await?;
    Ok(backlog::catch_up(push, connection, id, backlog.with_gap_if(missed.gap)).await?)
}

async fn record(
    store: &Store,
    connection: &mut Connection,
    subscription: &Subscription,
    stream: Option<&HomeStream>,
) -> Result<(), Unanswered> {
    let key = Subscription::key(&subscription.id);
    if connection.subscriptions.contains_key(&key) {
        let Some(stream) = stream else { return Ok(()) };
        let restart = |it: &mut HomeStream| it.progress.clone_from(&stream.progress);
        return Ok(connections::update_stream(store, connection, &subscription.id, restart).await?);
    }
    let (home, other) = if subscription.channel == Channel::Home { (stream, None) } else { (None, stream) };
    let subscription =
        Subscription { stream: other.map(HomeStream::pack).transpose()?, ..subscription.clone() };
    if !connections::subscribe(store, &connection.id, &subscription, home).await? {
        store.charge(connections::cost_of_losing_a_race(connection)).await;
        return Err(Unanswered::Overtaken);
    }
    connection.subscriptions.insert(key, subscription);
    connection.home = home.map(HomeStream::pack).transpose()?.or(connection.home.take());
    Ok(())
}
