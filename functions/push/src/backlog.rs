//! What a subscription to a timeline has missed, and how it comes to miss no more.

use flockline_engine::read::Reader;
use flockline_model::socket::{Connection, Streaming, Topic};
use flockline_model::timeline::{Arrivals, TimelineId, Watermark};
use flockline_model::{Job, Outlook, Source, UserId};
use flockline_store::Consistency::Strong;
use flockline_store::sockets::{connections, listeners};
use flockline_store::{Result, Store, home, marks, queues, timelines};
use itertools::Itertools;

use crate::frame::Event;
use crate::outlet::Stop;
use crate::{Push, events, session};

/// The rest of a longer backlog goes by way of the queue, so that no invocation runs long.
const BACKLOG_AT_ONCE: usize = 200;
/// This also ends the chain of invocations, which Lambda is told not to.
const LONGEST_BACKLOG: usize = 10 * BACKLOG_AT_ONCE;

#[derive(Default)]
pub struct Backlog {
    /// Their outlook is the holder's.
    arrivals: Arrivals,
    /// Set if the timeline has been rebuilt since the subscription's watermark.
    restart: Option<Watermark>,
}

impl Backlog {
    pub fn with_gap_if(mut self, is_incomplete: bool) -> Self {
        self.arrivals.gap |= is_incomplete;
        self
    }
}

/// A timeline that is begun afresh has forgotten its sockets, and no delivery will tell them so.
pub async fn reattach(push: &Push, connection: &mut Connection) -> Result<(), Stop> {
    for Streaming { subscription, timeline, .. } in connection.streams().collect_vec() {
        let is_attached = match timeline.is_subscriber() {
            true => timelines::sockets(&push.store, &[timeline]).await?.contains(&connection.id),
            false => timelines::head(&push.store, timeline, Strong).await?.is_some(),
        };
        if !is_attached {
            resync(push, connection, &subscription.id).await?;
        }
    }
    Ok(())
}

pub async fn resync(push: &Push, connection: &mut Connection, id: &str) -> Result<(), Stop> {
    let Some(Streaming { timeline, .. }) = connection.streaming(id) else { return Ok(()) };
    // Listening would rebuild one that has been deleted, or closed to the holder.
    if Reader::strong(&push.store, &connection.holder.viewer())
        .unavailable_timeline(timeline)
        .await?
        .is_some()
    {
        return Ok(());
    }
    let backlog = listen(&push.store, connection, id).await?;
    catch_up(push, connection, id, backlog).await
}

/// The watermark of a holder who has seen all that has been delivered so far.
pub async fn ends(store: &Store, timeline: TimelineId, holder: UserId) -> Result<Watermark> {
    let unhidden = outlook_apart(store, timeline, holder).await?.and_then(|outlook| outlook.unhidden);
    Ok(home::ends(store, timeline).await?.after(unhidden))
}

/// The holder's, unless the timeline is their home and so comes with it.
async fn outlook_apart(store: &Store, timeline: TimelineId, holder: UserId) -> Result<Option<Outlook>> {
    Ok(if timeline.reader().is_some() {
        None
    } else {
        Some(marks::get(store, holder, Strong).await?.outlook())
    })
}

async fn arrivals(
    store: &Store,
    timeline: TimelineId,
    holder: UserId,
    since: &Watermark,
) -> Result<Option<Arrivals>> {
    let mut arrivals = home::arrivals(store, timeline, since, Strong).await?;
    if let Some((arrivals, outlook)) = arrivals.as_mut().zip(outlook_apart(store, timeline, holder).await?) {
        (arrivals.unhidden_by_viewer, arrivals.outlook) = (outlook.unhidden, outlook);
    }
    Ok(arrivals)
}

/// Has deliveries to the timeline and its feeds name this socket, and then reads what came before they did.
pub async fn listen(store: &Store, connection: &mut Connection, id: &str) -> Result<Backlog> {
    let Some(Streaming { timeline, stream, .. }) = connection.streaming(id) else {
        return Ok(Backlog::default());
    };
    let (holder, listener) = (connection.holder.account, session::listener(connection, id));
    let attach = async || match timeline.is_subscriber() {
        true => timelines::set_socket(store, timeline, &listener.connection, true).await,
        false => Ok(true),
    };
    if !attach().await? {
        home::ends(store, timeline).await?;
        attach().await?;
    }

    let mut feeds = match timeline.source() {
        Some(own) => vec![own],
        None => marks::get(store, timeline, Strong).await?.merged(),
    };
    feeds.truncate(Watermark::MOST_FEEDS);
    let only_in = |these: &[Source], others: &[Source]| {
        these.iter().filter(|it| !others.contains(it)).copied().map(Topic::Feed).collect_vec()
    };
    listeners::add(store, &only_in(&feeds, &stream.feeds), &listener).await?;
    listeners::remove(store, &only_in(&stream.feeds, &feeds), &listener).await?;
    connections::update_stream(store, connection, id, |stream| stream.feeds.clone_from(&feeds)).await?;

    if let Some(arrivals) = arrivals(store, timeline, holder, &stream.progress.watermark).await? {
        return Ok(Backlog { arrivals, restart: None });
    }
    // The rebuild may replace the head that names the socket, so it is named again.
    let restart = ends(store, timeline, holder).await?;
    attach().await?;
    Ok(Backlog {
        arrivals: arrivals(store, timeline, holder, &restart).await?.unwrap_or_default(),
        restart: Some(restart),
    })
}

pub async fn catch_up(
    push: &Push,
    connection: &mut Connection,
    id: &str,
    Backlog { mut arrivals, restart }: Backlog,
) -> Result<(), Stop> {
    let Some(Streaming { subscription, timeline, stream }) = connection.streaming(id) else { return Ok(()) };
    arrivals.give_up_beyond(LONGEST_BACKLOG);
    let start = arrivals.watermark();
    if restart.is_some() || arrivals.gap || stream.progress.watermark.misses_arrivals_before(&start) {
        let sync_token = restart.unwrap_or(start).encode(timeline)?;
        push.outlet.send(&connection.id, &Event::Gap { id, sync_token }).await?;
    }

    let mut unsent = Vec::new();
    while unsent.len() < BACKLOG_AT_ONCE
        && let Some((epoch, position, entry)) = arrivals.next_placed()
    {
        unsent.extend((!stream.progress.has_sent(epoch, position)).then(|| (entry, arrivals.watermark())));
    }
    let mut reader = Reader::strong(&push.store, &connection.holder.viewer());
    reader.facts.subscriptions = Some(arrivals.outlook.subscriptions.clone());
    reader.heed_words_of(arrivals.outlook.muted_words).await?;
    let visible =
        reader.visible(timeline.into(), &unsent.iter().map(|(entry, _)| *entry).collect_vec()).await?;
    for (entry, watermark) in
        unsent.iter().filter(|(entry, _)| visible.contains(&entry.id)).unique_by(|(entry, _)| entry.id)
    {
        if let Some(event) =
            events::tweet(&subscription, entry.id, Some(watermark.encode(timeline)?), &mut reader).await?
        {
            push.outlet.send(&connection.id, &event).await?;
        }
    }

    let reached = arrivals.watermark();
    connections::update_stream(&push.store, connection, id, |stream| {
        stream.progress.catch_up(reached.clone())
    })
    .await?;
    if !arrivals.is_empty() {
        queues::send(&push.store, &[Job::Resync { sockets: vec![connection.id.clone()] }]).await?;
    }
    Ok(())
}
