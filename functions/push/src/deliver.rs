//! Turns a batch of jobs into events. Sockets are served side by side, each in the order of its own tasks.

use flockline_engine::read::Reader;
use flockline_engine::sockets;
use flockline_model::socket::{Connection, ConnectionId};
use flockline_model::timeline::TimelineId;
use flockline_model::{Fact, Job, PushJob, UserId};
use flockline_store::sockets::connections;
use flockline_store::{Result, Store, each, map, queues, timelines};
use itertools::Itertools;

use crate::audience::{Audience, Interest};
use crate::outlet::Stop;
use crate::stream::{self, Pushed};
use crate::task::Task;
use crate::{Push, session};

const SOCKETS_AT_ONCE: usize = 64;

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
    let changed = tasks.values().flatten().filter_map(Task::changed_tweet).unique().collect();
    let (open, mut audience) = tokio::try_join!(
        connections::get_all(&push.store, tasks.keys().collect()),
        Audience::about(&push.store, &tweets, changed, foreseen)
    )?;
    audience.meet(&open.values().map(|it| interest(it.holder.account, &tasks[&it.id])).collect_vec()).await?;

    let closed = tasks.iter().filter(|(id, _)| !open.contains_key(id));
    let strays =
        closed.filter_map(|(id, tasks)| Some((id, tasks.iter().find_map(|it| it.arrival()?.subscriber())?)));
    // A head outlives a connection that expired unnoticed, and would otherwise name it for good.
    let strays: Vec<_> = strays.map(|(id, timeline)| disown(&push.store, timeline, id)).collect();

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
            // The job does not say which subscription it is for.
            let [pushed] = &mut pushed.as_mut().ok()?[..] else { return None };
            (!pushed.resync && !has_waited(&connection.id)).then_some((pushed, connection))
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
        let record = async {
            for pushed in sent? {
                stream::record(push, &mut connection, pushed).await?;
            }
            Ok(())
        };
        let outcome = record.await;
        session::conclude(push, &connection, outcome).await
    });
    each(SOCKETS_AT_ONCE, recording).await.and(each(SOCKETS_AT_ONCE, strays).await)
}

fn interest(viewer: UserId, tasks: &[Task]) -> Interest {
    let (matched, others): (Vec<_>, _) = tasks.iter().partition(|task| matches!(task, Task::Matched { .. }));
    let tweets = |tasks: Vec<&Task>| tasks.into_iter().flat_map(Task::tweets).collect();
    Interest { viewer, matched: tweets(matched), others: tweets(others) }
}

async fn disown(store: &Store, timeline: TimelineId, socket: &ConnectionId) -> Result<()> {
    timelines::set_socket(store, timeline, socket, false).await.map(drop)
}

async fn send(
    push: &Push,
    connection: &Connection,
    tasks: &[Task<'_>],
    reader: &mut Reader,
) -> Result<Vec<Pushed>, Stop> {
    if connections::has_expired(&push.store, connection) {
        return Err(Stop::Overdue);
    }
    // Notifications are other people's doing, and must not let them use up the holder's allowance.
    let asked_for = tasks.iter().filter(|task| !matches!(task, Task::Notified { .. })).count();
    sockets::pay_for_pushes(&push.store, connection, asked_for).await?;
    if connection.may_mute_words && tasks.iter().any(|task| !task.tweets().is_empty()) {
        reader.heed_muted_words().await?;
    }
    let arrivals: Vec<_> = tasks.iter().filter_map(Task::arrival).collect();
    let mut all_pushed = Vec::new();
    for streaming in connection.streams().collect_vec() {
        let mut pushed = stream::push_arrivals(push, connection, &streaming, &arrivals, reader).await?;
        for task in tasks {
            match task {
                Task::Resync => pushed.resync = true,
                Task::Record(sent) => pushed.sent.extend(*sent),
                task if let Some(event) = task.event_in(&streaming, reader).await? => {
                    push.outlet.send(&connection.id, &event).await?
                }
                _ => {}
            }
        }
        all_pushed.push(pushed);
    }
    for task in tasks {
        if let Some(event) = task.event(connection, reader).await? {
            push.outlet.send(&connection.id, &event).await?;
        }
    }
    Ok(all_pushed)
}
