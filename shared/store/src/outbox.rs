//! The outbox, which makes "acknowledged" mean "delivered".
//!
//! A write commits its rows and its jobs in one transaction. The journal is then told what it changed, the jobs are
//! sent, and their row is removed. Whatever a crash or an outage leaves behind, [`sweep`] does again.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | random, or a [`Matter`] | random | `jobs` (as message bodies), `changes` (names for the journal), `at` |

use std::time::Duration;

use flockline_model::{Job, token};
use futures::TryStreamExt;
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, from_item, to_item};
use crate::memory::journal::{self, Name};
use crate::{Result, Store, queues};

const ROWS_AT_ONCE: usize = 1000;
/// Past this the caller is answered and the sending is left to the sweep: the write itself has succeeded.
const SENDING_TIME: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
struct Row {
    jobs: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Name>,
    at: Timestamp,
}

/// What a row is filed under. A repeat that finds nothing left to change can find the first try's row by it.
pub(crate) struct Matter(String);

impl Matter {
    pub fn named(name: &str) -> Self {
        Self(token::digest::<12>(name))
    }

    fn any() -> Self {
        Self(format!("{:016x}", rand::random::<u64>()))
    }
}

fn row(store: &Store, matter: Matter, jobs: &[Job], changes: Vec<Name>) -> Result<(Key, Write)> {
    let key = Table::Outbox.key(matter.0, format!("{:016x}", rand::random::<u64>()));
    let jobs = jobs.iter().map(Job::to_message).collect::<Result<_, _>>()?;
    Ok((key.clone(), Write::put(key, to_item(&Row { jobs, changes, at: store.now() })?)))
}

/// Leaves the jobs for the next sweep.
pub async fn defer(store: &Store, jobs: &[Job]) -> Result<()> {
    row(store, Matter::any(), jobs, Vec::new())?.1.apply(store).await.map(drop)
}

/// How many rows there are, and when the oldest was written.
pub async fn backlog(store: &Store) -> Result<Option<(u64, Timestamp)>> {
    let tally = async |so_far: Option<(u64, Timestamp)>, item| {
        let at = from_item::<Row>(item)?.at;
        Ok(Some(so_far.map_or((1, at), |(rows, oldest)| (rows + 1, oldest.min(at)))))
    };
    store.scan(Table::Outbox).try_fold(None, tally).await
}

pub(crate) async fn commit<Refusal>(
    store: &Store,
    transaction: Transaction<Refusal>,
    jobs: &[Job],
) -> Result<Result<(), Refusal>> {
    commit_under(store, Matter::any(), transaction, jobs).await
}

pub(crate) async fn commit_under<Refusal>(
    store: &Store,
    matter: Matter,
    transaction: Transaction<Refusal>,
    jobs: &[Job],
) -> Result<Result<(), Refusal>> {
    let changes = transaction.changes();
    let (key, put) = row(store, matter, jobs, changes.clone())?;
    let outcome = transaction
        .with(put)
        .with_all(store.riders.as_deref().unwrap_or_default().to_vec())
        .commit_unannounced(store)
        .await?;
    // What was refused may be a repeat, whose first try died at this point.
    journal::note(store, changes).await?;
    if outcome.is_ok() {
        send_or_leave(store, key, jobs).await;
    }
    Ok(outcome)
}

/// Tells the journal what any unfinished writes in this matter have changed.
pub(crate) async fn catch_up(store: &Store, matter: Matter) -> Result<()> {
    let rows = Query::partition(Table::Outbox, matter.0, Strong).all(store).await?;
    let rows = rows.into_iter().map(from_item::<Row>).collect::<Result<Vec<_>>>()?;
    journal::note(store, rows.into_iter().flat_map(|row| row.changes).collect()).await
}

fn send_or_leave<'a>(store: &'a Store, key: Key, jobs: &'a [Job]) -> BoxFuture<'a, ()> {
    Box::pin(async move {
        let send = async {
            queues::send(store, jobs).await?;
            Write::delete(key).apply(store).await
        };
        match tokio::time::timeout(SENDING_TIME, send).await {
            Ok(Ok(_)) => {}
            Ok(Err(error)) if error.is_transient() => tracing::warn!(%error, "jobs are left for the sweep"),
            Ok(Err(error)) => tracing::error!(%error, "jobs are left for the sweep"),
            Err(_) => tracing::warn!("jobs are left for the sweep: sending timed out"),
        }
    })
}

/// Does what every row says, and removes it. A row that its writer is still sending is merely sent twice.
pub async fn sweep(store: &Store) -> Result<usize> {
    let pages = store.scan(Table::Outbox).try_ready_chunks(ROWS_AT_ONCE).map_err(|error| error.1);
    pages.try_fold(0, async |swept, rows| Ok(swept + finish(store, rows).await?)).await
}

async fn finish(store: &Store, rows: Vec<Item>) -> Result<usize> {
    let (mut keys, mut jobs, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    for item in rows {
        let key = Key::of(Table::Outbox, &item)?;
        match work_in(item) {
            Ok((its_jobs, its_changes)) => {
                keys.push(key);
                jobs.extend(its_jobs);
                changes.extend(its_changes);
            }
            // It may be from a later release. It stays, and must not hold up the rows behind it.
            Err(error) => tracing::error!(%error, key.pk, key.sk, "an outbox row is unreadable"),
        }
    }
    journal::note(store, changes).await?;
    queues::send(store, &jobs).await?;
    let finished = keys.len();
    store.delete_all(Table::Outbox, keys).await.map(|()| finished)
}

fn work_in(item: Item) -> Result<(Vec<Job>, Vec<Name>)> {
    let Row { jobs, changes, .. } = from_item(item)?;
    Ok((jobs.iter().map(|message| Job::from_message(message)).collect::<Result<_, _>>()?, changes))
}
