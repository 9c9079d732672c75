//! A [source](sources)'s way from ordinary to celebrity. Its item holds `reach`, and while promoting, `marked`: the
//! shards that are done. Neither is journalled, since whoever acts on them reads them strongly.

use flockline_model::{FollowerShard, Job, Reach, Source};
use serde::Deserialize;

use crate::dynamo::{Transaction, Write, from_item, string, string_set};
pub use crate::released::celebrities::*;
use crate::sources::{self, Audience};
use crate::{Result, Store, outbox};

#[derive(Deserialize)]
struct Progress {
    marked: Vec<String>,
}

/// Starts the promotion of an ordinary source that has reached the threshold.
pub async fn promote_if_due(store: &Store, source: impl Into<Audience>) -> Result<()> {
    let source = source.into();
    if source.reach == Reach::Ordinary && source.subscribers >= store.settings.celebrity_threshold {
        promote(store, source).await?;
    }
    Ok(())
}

/// Starts a promotion, unless one has been started before.
pub async fn promote(store: &Store, source: impl Into<Audience>) -> Result<()> {
    let Audience { source, subscribers, .. } = source.into();
    let start = Write::update(sources::key(source), "SET #reach = :promoting")
        .unjournalled()
        .when("#reach = :ordinary")
        .bind(":promoting", string("promoting"))
        .bind(":ordinary", string("ordinary"));
    let job = Job::Promote { source, followers: subscribers };
    outbox::commit(store, Transaction::new().unless((), start), &[job]).await.map(drop)
}

/// Records that a shard's followers are all marked. The last shard ends the promotion.
pub async fn finish_shard(store: &Store, source: impl Into<Source>, shard: FollowerShard) -> Result<()> {
    let source = source.into();
    let while_promoting = |change| {
        Write::update(sources::key(source), change)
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
