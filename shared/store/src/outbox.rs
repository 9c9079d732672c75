//! The outbox, which makes "acknowledged" mean "delivered".
//!
//! A write commits its rows and its jobs in one transaction. The jobs are then sent and their row removed;
//! whatever a crash or an outage leaves behind, [`sweep`] sends again.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | shard, 0 to 15 | random | `jobs` (as message bodies), `at` |

use std::pin::pin;
use std::time::Duration;

use flockline_model::Job;
use futures::TryStreamExt;
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, from_item, to_item};
use crate::{Result, Store, map, queues};

const SHARDS: u8 = 16;
const ROWS_PER_PAGE: usize = 100;
/// Past this the caller is answered and the sending is left to the sweep: the write itself has succeeded.
const SENDING_TIME: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
struct Row {
    jobs: Vec<String>,
    at: Timestamp,
}

fn row(store: &Store, jobs: &[Job]) -> Result<(Key, Write)> {
    // A random sort key lets DynamoDB split a busy partition, which a rising one would not.
    let key = Table::Outbox.key(rand::random_range(0..SHARDS), format!("{:032x}", rand::random::<u128>()));
    let row = Row { jobs: jobs.iter().map(Job::to_message).collect::<Result<_, _>>()?, at: store.now() };
    Ok((key.clone(), Write::put(key, to_item(&row)?)))
}

/// Leaves the jobs for the next sweep.
pub async fn defer(store: &Store, jobs: &[Job]) -> Result<()> {
    row(store, jobs)?.1.apply(store).await.map(drop)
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
    let (key, put) = row(store, jobs)?;
    let outcome = transaction.with(put).commit(store).await?;
    if outcome.is_ok() {
        send_or_leave(store, key, jobs).await;
    }
    Ok(outcome)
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

/// Sends every row's jobs and removes the row. A row that its writer is still sending is merely sent twice.
pub async fn sweep(store: &Store) -> Result<usize> {
    Ok(map(SHARDS.into(), (0..SHARDS).map(|shard| sweep_shard(store, shard))).await?.into_iter().sum())
}

async fn sweep_shard(store: &Store, shard: u8) -> Result<usize> {
    let mut pages = pin!(Query::partition(Table::Outbox, shard, Strong).pages(store, ROWS_PER_PAGE));
    let mut swept = 0;
    while let Some(rows) = pages.try_next().await? {
        let (mut keys, mut jobs) = (Vec::new(), Vec::new());
        for item in rows {
            let key = Key::of(Table::Outbox, &item)?;
            match jobs_in(item) {
                Ok(row) => {
                    keys.push(key);
                    jobs.extend(row);
                }
                // It may be from a later release. It stays, and must not hold up the rows behind it.
                Err(error) => tracing::error!(%error, key.pk, key.sk, "an outbox row is unreadable"),
            }
        }
        swept += keys.len();
        queues::send(store, &jobs).await?;
        store.delete_all(Table::Outbox, keys).await?;
    }
    Ok(swept)
}

fn jobs_in(item: Item) -> Result<Vec<Job>> {
    from_item::<Row>(item)?.jobs.iter().map(|message| Ok(Job::from_message(message)?)).collect()
}
