//! Which feeds a reader merges, and an author's way from ordinary to celebrity.
//!
//! | Table | `pk` | `sk` | Holds |
//! |---|---|---|---|
//! | Graph | `marks#reader` | `marks` | `authors`, a set, and `version`. It is durable: rebuilds leave it alone |
//! | Accounts | the account | | `reach`, and while promoting, `marked`: the shards that are done |

use flockline_model::{Account, FollowerShard, Job, Reach, UserId};
use serde::Deserialize;

use crate::dynamo::{Key, Table, Transaction, Write, from_item, number, string, string_set};
use crate::{Consistency, Result, Store, accounts, outbox};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// The authors whose feeds a reader merges, in order of id. One just unfollowed may still be among them.
    pub authors: Vec<UserId>,
    /// Rises with every write.
    pub version: u32,
}

#[derive(Deserialize)]
struct Progress {
    marked: Vec<String>,
}

pub(crate) fn marks_partition(reader: UserId) -> String {
    format!("marks#{reader}")
}

fn marks_key(reader: UserId) -> Key {
    Table::Graph.key(marks_partition(reader), "marks")
}

pub async fn marks(store: &Store, reader: UserId, consistency: Consistency) -> Result<Marks> {
    let mut marks: Marks = store.get(&marks_key(reader), consistency).await?.unwrap_or_default();
    marks.authors.sort_unstable();
    Ok(marks)
}

pub async fn set_mark(store: &Store, reader: UserId, author: UserId, marked: bool) -> Result<()> {
    let change = if marked {
        "ADD #version :one, #authors :author"
    } else {
        "ADD #version :one DELETE #authors :author"
    };
    Write::update(marks_key(reader), change)
        .bind(":author", string_set([author]))
        .bind(":one", number(1))
        .apply(store)
        .await
        .map(drop)
}

/// Starts the promotion of an ordinary author who has reached the threshold.
pub async fn promote_if_due(store: &Store, author: &Account) -> Result<()> {
    if author.reach == Reach::Ordinary && author.counts.followers >= store.settings.celebrity_threshold {
        promote(store, author).await?;
    }
    Ok(())
}

/// Starts a promotion, unless one has been started before.
pub async fn promote(store: &Store, author: &Account) -> Result<()> {
    let start = Write::update(accounts::key(author.id), "SET #reach = :promoting")
        .when("#reach = :ordinary")
        .bind(":promoting", string("promoting"))
        .bind(":ordinary", string("ordinary"));
    let job = Job::Promote { author: author.id, followers: author.counts.followers };
    outbox::commit(store, Transaction::new().unless((), start), &[job]).await.map(drop)
}

/// Records that a shard's followers are all marked. The last shard ends the promotion.
pub async fn finish_shard(store: &Store, author: UserId, shard: FollowerShard) -> Result<()> {
    let while_promoting = |change| {
        Write::update(accounts::key(author), change)
            .when("#reach = :promoting")
            .bind(":promoting", string("promoting"))
    };
    let record = while_promoting("ADD #marked :shard").bind(":shard", string_set([shard.index]));
    let Some(account) = record.apply(store).await?.item() else { return Ok(()) };
    if from_item::<Progress>(account)?.marked.len() == usize::from(shard.of) {
        let finish = while_promoting("SET #reach = :celebrity REMOVE #marked");
        finish.bind(":celebrity", string("celebrity")).apply(store).await?;
    }
    Ok(())
}
