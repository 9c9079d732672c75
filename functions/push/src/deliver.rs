//! Turns a batch of jobs into events. Sockets are served side by side, each in the order of its own tasks.

use flockline_api::{NotificationJson, Shape};
use flockline_engine::read::Reader;
use flockline_engine::sockets;
use flockline_model::socket::{Arrival, Connection, ConnectionId};
use flockline_model::timeline::{Epoch, Position};
use flockline_model::visibility::Surface;
use flockline_model::{Fact, Job, Notification, PushJob, TweetId, UserId};
use flockline_store::sockets::connections;
use flockline_store::{Result, Store, each, map, queues, timelines};
use itertools::Itertools;

use crate::audience::{Audience, Interest};
use crate::frame::Event;
use crate::outlet::Stop;
use crate::{Push, events, home, live_search, session};

const SOCKETS_AT_ONCE: usize = 64;

/// One job's share for one socket.
enum Task<'a> {
    Arrived(&'a Arrival),
    Retracted(TweetId),
    Resync,
    Record(&'a [(Epoch, Position)]),
    Matched { tweet: TweetId, subscription: &'a str },
    Notified { notification: &'a Notification, subscription: &'a str },
}

impl<'a> Task<'a> {
    fn all_in(job: &'a PushJob) -> Vec<(&'a ConnectionId, Self)> {
        match job {
            PushJob::Arrived { arrivals, .. } => {
                arrivals.iter().flat_map(|it| it.sockets.iter().map(|id| (id, Self::Arrived(it)))).collect()
            }
            PushJob::Retracted { tweet, sockets } => {
                sockets.iter().map(|id| (id, Self::Retracted(*tweet))).collect()
            }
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

    fn arrival(&self) -> Option<&'a Arrival> {
        if let Self::Arrived(arrival) = self { Some(arrival) } else { None }
    }

    fn tweets(&self) -> Vec<TweetId> {
        match self {
            Self::Arrived(arrival) => arrival.entries.iter().map(|entry| entry.id).collect(),
            Self::Retracted(tweet) | Self::Matched { tweet, .. } => vec![*tweet],
            Self::Notified { notification, .. } => notification.tweet.into_iter().collect(),
            Self::Resync | Self::Record(_) => Vec::new(),
        }
    }
}

pub async fn consume(push: Push, jobs: Vec<PushJob>) -> Result<()> {
    for job in &jobs {
        if let PushJob::Evict { account } = job {
            session::evict(&push, *account).await?;
        }
    }
    let tasks = jobs.iter().flat_map(Task::all_in).map(|(id, task)| (id.clone(), task)).into_group_map();
    let tweets_of = |tasks: &[Task]| tasks.iter().flat_map(Task::tweets).unique().collect::<Vec<_>>();
    let tweets: Vec<_> = tasks.values().flat_map(|tasks| tweets_of(tasks)).unique().collect();
    let arrived = tasks.values().flatten().filter_map(Task::arrival).flat_map(|it| &it.entries);
    let foreseen = arrived.flat_map(Fact::named_by).unique().collect();
    let matched = jobs
        .iter()
        .filter_map(|job| if let PushJob::Matched { tweet, .. } = job { Some(*tweet) } else { None });
    let (open, mut audience) = tokio::try_join!(
        connections::get_all(&push.store, tasks.keys().collect()),
        Audience::about(&push.store, &tweets, matched.collect(), foreseen)
    )?;
    audience.meet(&open.values().map(|it| interest(it.holder.account, &tasks[&it.id])).collect_vec()).await?;

    let closed = tasks.iter().filter(|(id, _)| !open.contains_key(id));
    let strays =
        closed.filter_map(|(id, tasks)| Some((id, tasks.iter().find_map(|it| it.arrival()?.reader)?)));
    // A head outlives a connection that expired unnoticed, and would otherwise name it for good.
    let strays: Vec<_> = strays.map(|(id, reader)| disown(&push.store, reader, id)).collect();

    let push = &push;
    let sending = open.into_values().map(|connection| {
        let tasks = &tasks[&connection.id];
        let mut reader = audience.reader(&connection.holder, &tweets_of(tasks));
        async move { Ok((send(push, &connection, tasks, &mut reader).await, connection)) }
    });
    // No socket's event waits behind another's bookkeeping, not even, for a large audience, in a later batch.
    let mut served = map(SOCKETS_AT_ONCE, sending).await?;
    if jobs.iter().any(|job| matches!(job, PushJob::Arrived { crowd: true, .. })) {
        // A record is put off only once, or under load it would go round the queue for good.
        let has_waited = |id: &ConnectionId| tasks[id].iter().any(|task| matches!(task, Task::Record(_)));
        let plain = served.iter_mut().filter_map(|(pushed, connection)| {
            Some((pushed.as_mut().ok().filter(|it| !it.resync && !has_waited(&connection.id))?, connection))
        });
        let sent =
            plain.map(|(pushed, connection)| (connection.id.clone(), std::mem::take(&mut pushed.sent)));
        let sent: Vec<_> = sent.filter(|(_, positions)| !positions.is_empty()).collect();
        let later: Vec<_> =
            sent.chunks(SOCKETS_AT_ONCE).map(|sockets| Job::Pushed { sockets: sockets.to_vec() }).collect();
        queues::send(&push.store, &later).await?;
    }
    let recording = served.into_iter().map(|(sent, mut connection)| async move {
        let push = &push.charging(connection.holder.account);
        let outcome = async { home::record(push, &mut connection, sent?).await }.await;
        session::conclude(push, &connection, outcome).await
    });
    each(SOCKETS_AT_ONCE, recording).await.and(each(SOCKETS_AT_ONCE, strays).await)
}

fn interest(viewer: UserId, tasks: &[Task]) -> Interest {
    let (matched, others): (Vec<_>, _) = tasks.iter().partition(|task| matches!(task, Task::Matched { .. }));
    let tweets = |tasks: Vec<&Task>| tasks.into_iter().flat_map(Task::tweets).collect();
    Interest { viewer, matched: tweets(matched), others: tweets(others) }
}

async fn disown(store: &Store, reader: UserId, socket: &ConnectionId) -> Result<()> {
    timelines::set_socket(store, reader, socket, false).await.map(drop)
}

async fn send(
    push: &Push,
    connection: &Connection,
    tasks: &[Task<'_>],
    reader: &mut Reader,
) -> Result<home::Pushed, Stop> {
    if connections::has_expired(&push.store, connection) {
        return Err(Stop::Overdue);
    }
    // Notifications are other people's doing, and must not let them use up the holder's allowance.
    let asked_for = tasks.iter().filter(|task| !matches!(task, Task::Notified { .. })).count();
    sockets::pay_for_pushes(&push.store, connection, asked_for).await?;
    let arrivals: Vec<_> = tasks.iter().filter_map(Task::arrival).collect();
    let mut pushed = home::push_arrivals(push, connection, &arrivals, reader).await?;
    pushed.resync |= tasks.iter().any(|task| matches!(task, Task::Resync));
    for task in tasks {
        if let Task::Record(sent) = task {
            pushed.sent.extend(*sent);
        }
        if let Some(event) = event_for(task, connection, reader).await? {
            push.outlet.send(&connection.id, &event).await?;
        }
    }
    Ok(pushed)
}

async fn event_for<'c>(
    task: &Task<'_>,
    connection: &'c Connection,
    reader: &mut Reader,
) -> Result<Option<Event<'c>>> {
    match *task {
        Task::Arrived(_) | Task::Resync | Task::Record(_) => Ok(None),
        Task::Retracted(tweet) => {
            let Some((home, stream)) = connection.subscribed_home() else {
                return Ok(None);
            };
            let sync_token = stream.progress.watermark.encode(connection.holder.account)?;
            events::deletion(&home.id, tweet, Some(sync_token), reader).await
        }
        Task::Matched { tweet, subscription } => {
            let Some(subscription) = connection.subscriptions.get(subscription) else { return Ok(None) };
            if reader.facts.tweet(tweet).is_some_and(|tweet| tweet.deleted) {
                return events::deletion(&subscription.id, tweet, None, reader).await;
            }
            match reader.judge(Surface::Unsolicited, tweet).is_ok()
                && live_search::matches(&subscription.channel, tweet, reader)
            {
                true => events::tweet(&subscription.id, tweet, None, reader).await,
                false => Ok(None),
            }
        }
        Task::Notified { notification, subscription } => {
            let Some(subscription) = connection.subscriptions.get(subscription) else { return Ok(None) };
            reader.load(Fact::about(notification.actor).into()).await?;
            if !notification.is_visible(&reader.viewer, &reader.facts) {
                return Ok(None);
            }
            let shape = Shape::full();
            let includes = shape.includes(&reader.related_to(&[*notification], shape.expansions).await?);
            Ok(Some(Event::Notification {
                id: &subscription.id,
                data: NotificationJson::new(notification, true),
                includes,
            }))
        }
    }
}
