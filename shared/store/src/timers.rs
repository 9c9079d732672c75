//! Jobs that are due later than SQS can delay them. They are in `FeedsTable`, and `sweep` looks every minute.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `timers#shard` | when it is due | `job`, as a message body |

use std::pin::pin;

use flockline_model::{Job, Stamp};
use futures::TryStreamExt;
use jiff::Timestamp;

use crate::Consistency::Eventual;
use crate::dynamo::{Item, Key, Query, Table, Write, string, text};
use crate::{Result, Store, each, queues};

const SHARDS: u8 = 4;
const ROWS_AT_ONCE: usize = 500;

fn partition(shard: u8) -> String {
    format!("timers#{shard}")
}

/// To be committed with what it is about.
pub(crate) fn set(due: Timestamp, job: &Job) -> Result<Write> {
    let key = Table::Authored.key(partition(rand::random_range(0..SHARDS)), Stamp::mint(due).sortable());
    Ok(Write::put(key, Item::from([("job".into(), string(job.to_message()?))])))
}

/// Sends the jobs that are due, and only then removes them.
pub async fn fire(store: &Store) -> Result<()> {
    let shards = (0..SHARDS).map(|shard| async move {
        let due = Stamp::MIN.sortable()..=Stamp::first_at(store.now()).sortable();
        let query = Query::partition(Table::Authored, partition(shard), Eventual).between(due).ascending();
        let mut pages = pin!(query.pages(store, ROWS_AT_ONCE));
        while let Some(rows) = pages.try_next().await? {
            // One from a later release stays, and must not hold up the others.
            let read = |row| {
                Some((Key::of(Table::Authored, row).ok()?, Job::from_message(text(row, "job").ok()?).ok()?))
            };
            let (keys, jobs): (Vec<_>, Vec<_>) = rows.iter().filter_map(read).unzip();
            queues::send(store, &jobs).await?;
            store.delete_all(Table::Authored, keys).await?;
        }
        Ok(())
    });
    each(SHARDS.into(), shards).await
}
