//! Home on a socket. A delivery is pushed as it happens; whatever that misses, a poll from the socket's own
//! watermark finds. A position is recorded only after it has been sent, so a crash can repeat but not lose.

use flockline_engine::read::Reader;
use flockline_model::socket::{Arrival, Connection, Topic};
use flockline_model::timeline::{Arrivals, Epoch, Position, TimelineId, Watermark};
use flockline_model::visibility::Surface::Home;
use flockline_model::{Job, UserId};
use flockline_store::Consistency::Strong;
use flockline_store::sockets::{connections, listeners};
use flockline_store::{Result, Store, home, marks, queues, timelines};

use crate::events;
use crate::frame::Event;
use crate::outlet::Stop;
use crate::{Push, session};

/// The rest of a longer backlog goes by way of the queue, so that no invocation runs long.
const BACKLOG_AT_ONCE: usize = 200;
/// This also ends the chain of invocations, which Lambda is told not to.
const LONGEST_BACKLOG: usize = 10 * BACKLOG_AT_ONCE;

/// What is left to do for a socket's home once its events have gone out.
#[derive(Default)]
pub struct Pushed {
    pub sent: Vec<(Epoch, Position)>,
    pub resync: bool,
}

pub async fn push_arrivals(
    push: &Push,
    connection: &Connection,
    arrivals: &[&Arrival],
    reader: &mut Reader,
) -> Result<Pushed, Stop> {
    let Some((subscription, stream)) = connection.subscribed_home() else {
        return Ok(Pushed::default());
    };
    let mut placed: Vec<_> = arrivals
        .iter()
        .flat_map(|it| (it.start..).zip(&it.entries).map(|(position, entry)| (position, it.epoch, entry)))
        .collect();
    placed.sort_by_key(|(position, ..)| *position);

    let (mut progress, mut sent, mut resync) = (stream.progress, Vec::new(), false);
    for (position, epoch, entry) in placed {
        resync |= !progress.knows(epoch);
        if !progress.knows(epoch) || progress.has_sent(epoch, position) {
            continue;
        }
        progress.record(epoch, position);
        if reader.judge(Home, entry.id).is_ok() {
            let sync_token = progress.watermark.encode(connection.holder.account)?;
            if let Some(event) = events::tweet(subscription, entry.id, Some(sync_token), reader).await? {
                push.outlet.send(&connection.id, &event).await?;
            }
        }
        sent.push((epoch, position));
    }
    Ok(Pushed { sent, resync })
}

pub async fn record(
    push: &Push,
    connection: &mut Connection,
    Pushed { sent, resync }: Pushed,
) -> Result<(), Stop> {
    connections::update_home(&push.store, connection, |home| {
        sent.iter().for_each(|(epoch, position)| home.progress.record(*epoch, *position))
    })
    .await?;
    if resync || connection.home_stream().is_some_and(|home| home.progress.is_stuck()) {
        let backlog = listen(&push.store, connection).await?;
        catch_up(push, connection, backlog).await?;
    }
    Ok(())
}

/// A timeline that is begun afresh has forgotten its sockets, and no delivery will tell them so.
pub async fn reattach(push: &Push, connection: &mut Connection) -> Result<(), Stop> {
    let home = TimelineId::Home(connection.holder.account);
    if connection.home.is_none() || timelines::sockets(&push.store, &[home]).await?.contains(&connection.id) {
        return Ok(());
    }
    let backlog = listen(&push.store, connection).await?;
    catch_up(push, connection, backlog).await
}

pub struct Backlog {
    arrivals: Arrivals,
    /// Set if the timeline has been rebuilt since the socket's watermark.
    restart: Option<Watermark>,
}

impl Backlog {
    pub fn with_gap_if(mut self, is_incomplete: bool) -> Self {
        self.arrivals.gap |= is_incomplete;
        self
    }
}

/// Has deliveries to home and its feeds name this socket, and then reads what came before they did.
pub async fn listen(store: &Store, connection: &mut Connection) -> Result<Backlog> {
    let account = connection.holder.account;
    let Some((subscription, stream)) = connection.subscribed_home() else {
        return Ok(Backlog { arrivals: Arrivals::default(), restart: None });
    };
    let listener = session::listener(connection, &subscription.id);
    if !timelines::set_socket(store, account, &connection.id, true).await? {
        home::ends(store, account).await?;
        timelines::set_socket(store, account, &connection.id, true).await?;
    }
    let mut feeds = marks::get(store, account, Strong).await?.authors;
    feeds.truncate(Watermark::MOST_FEEDS);
    let only_in = |these: &[UserId], others: &[UserId]| {
        these.iter().filter(|it| !others.contains(it)).copied().map(Topic::Feed).collect::<Vec<_>>()
    };
    listeners::add(store, &only_in(&feeds, &stream.feeds), &listener).await?;
    listeners::remove(store, &only_in(&stream.feeds, &feeds), &listener).await?;
    connections::update_home(store, connection, |home| home.feeds.clone_from(&feeds)).await?;

    Ok(match home::arrivals(store, account, &stream.progress.watermark, Strong).await? {
        Some(arrivals) => Backlog { arrivals, restart: None },
        None => {
            // The rebuild may replace the head that names the socket, so it is named again.
            let restart = home::ends(store, account).await?;
            timelines::set_socket(store, account, &connection.id, true).await?;
            Backlog {
                arrivals: home::arrivals(store, account, &restart, Strong).await?.unwrap_or_default(),
                restart: Some(restart),
            }
        }
    })
}

pub async fn catch_up(
    push: &Push,
    connection: &mut Connection,
    Backlog { mut arrivals, restart }: Backlog,
) -> Result<(), Stop> {
    let Some((subscription, stream)) = connection.subscribed_home().map(|(it, stream)| (it.clone(), stream))
    else {
        return Ok(());
    };
    arrivals.give_up_beyond(LONGEST_BACKLOG);
    let (account, id, start) = (connection.holder.account, subscription.id.as_str(), arrivals.watermark());
    if restart.is_some() || arrivals.gap || stream.progress.watermark.misses_arrivals_before(&start) {
        push.outlet
            .send(&connection.id, &Event::Gap { id, sync_token: restart.unwrap_or(start).encode(account)? })
            .await?;
    }
    let mut unsent = Vec::new();
    while unsent.len() < BACKLOG_AT_ONCE
        && let Some((epoch, position, entry)) = arrivals.next_placed()
    {
        unsent.extend((!stream.progress.has_sent(epoch, position)).then(|| (entry, arrivals.watermark())));
    }
    let mut reader = Reader::strong(&push.store, &connection.holder.viewer());
    reader.heed_words_of(arrivals.muted_words).await?;
    let visible = reader.visible(Home, &unsent.iter().map(|(entry, _)| *entry).collect::<Vec<_>>()).await?;
    for (entry, watermark) in unsent.iter().filter(|(entry, _)| visible.contains(&entry.id)) {
        if let Some(event) =
            events::tweet(&subscription, entry.id, Some(watermark.encode(account)?), &mut reader).await?
        {
            push.outlet.send(&connection.id, &event).await?;
        }
    }
    let reached = arrivals.watermark();
    connections::update_home(&push.store, connection, |home| home.progress.catch_up(reached.clone())).await?;
    if !arrivals.is_empty() {
        queues::send(&push.store, &[Job::Resync { sockets: vec![connection.id.clone()] }]).await?;
    }
    Ok(())
}
