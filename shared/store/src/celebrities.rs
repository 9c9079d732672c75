//! An author's way from ordinary to celebrity. The account's item holds `reach`, and while promoting, `marked`: the
//! shards that are done. Neither is journalled, since whoever acts on them reads them strongly.

use flockline_model::{Account, FollowerShard, Job, Reach, UserId};
use serde::Deserialize;

use crate::dynamo::{Transaction, Write, from_item, string, string_set};
pub use crate::released::celebrities::*;
use crate::{Result, Store, accounts, outbox};

#[derive(Deserialize)]
struct Progress {
    marked: Vec<String>,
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
        .unjournalled()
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
            .unjournalled()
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
