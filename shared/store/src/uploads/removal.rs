//! An upload is first condemned, so that nothing takes hold of it. Its bytes go next, and its row last.

use flockline_model::upload::{Hold, Holder, Upload};
use flockline_model::{UploadId, UserId};

use super::{get, key, rows_of};
use crate::bucket::{Object, Part};
use crate::concurrency::Patience;
use crate::dynamo::{Write, boolean, from_item, number};
use crate::{Result, Store, accounts, each, tweets};

const CALLS_AT_ONCE: usize = 16;
const UPLOADS_PER_STEP: usize = 16;

/// Removes an upload that is not wanted, and what was sent for one that is.
pub async fn review(store: &Store, owner: UserId, id: UploadId) -> Result<()> {
    let mut patience = Patience::new("reviewing an upload");
    loop {
        // A request that an erasure overtook may have stored bytes after the row had gone.
        let Some(upload) = get(store, owner, id).await? else {
            return remove_bytes(store, owner, &Upload { id, ..Upload::default() }).await;
        };
        if upload.is_wanted(&holds(store, owner, &upload).await?, store.now()) {
            return remove_incoming(store, owner, &upload).await;
        }
        if remove(store, owner, &upload).await? {
            return Ok(());
        }
        patience.pause().await?;
    }
}

async fn holds(store: &Store, owner: UserId, upload: &Upload) -> Result<Vec<Hold>> {
    let mut holds = Vec::new();
    for holder in &upload.holders {
        holds.push(match *holder {
            Holder::Tweet(id) => {
                match tweets::get(store, id).await?.filter(|it| it.uploads.contains(&upload.id)) {
                    Some(tweet) if tweet.deleted => Hold::Ended,
                    Some(_) => Hold::Kept,
                    None => Hold::Absent,
                }
            }
            Holder::Profile => {
                let picture = accounts::get(store, owner).await?.and_then(|account| account.profile.picture);
                if picture == Some(upload.id) { Hold::Kept } else { Hold::Absent }
            }
        });
    }
    Ok(holds)
}

/// False if it has gained a holder since it was read, or is gone.
async fn remove(store: &Store, owner: UserId, upload: &Upload) -> Result<bool> {
    let condemn =
        Write::update(key(owner, upload.id), "SET #condemned = :true").when("size(#holders) = :holders");
    let condemn = condemn.bind(":true", boolean(true)).bind(":holders", number(upload.holders.len() as u64));
    let Some(condemned) = condemn.apply(store).await?.item() else { return Ok(false) };
    remove_bytes(store, owner, &from_item(condemned)?).await?;
    Write::delete(key(owner, upload.id)).apply(store).await.map(|_| true)
}

pub async fn remove_bytes(store: &Store, owner: UserId, upload: &Upload) -> Result<()> {
    remove_parts(store, owner, upload.id, incoming(upload).chain([Part::Media, Part::Preview]).collect())
        .await
}

/// What was sent, which still has its metadata.
pub async fn remove_incoming(store: &Store, owner: UserId, upload: &Upload) -> Result<()> {
    remove_parts(store, owner, upload.id, incoming(upload).collect()).await
}

fn incoming(upload: &Upload) -> impl Iterator<Item = Part> {
    upload.segment_numbers().into_iter().map(Part::Segment).chain([Part::Whole])
}

async fn remove_parts(store: &Store, owner: UserId, upload: UploadId, parts: Vec<Part>) -> Result<()> {
    let Some(bucket) = &store.bucket else { return Ok(()) };
    each(CALLS_AT_ONCE, parts.into_iter().map(|part| bucket.delete(Object { owner, upload, part }))).await
}

/// Removes some of an erased account's uploads, whatever holds them. False if it had none left.
pub(crate) async fn erasure_step(store: &Store, owner: UserId) -> Result<bool> {
    let rows = rows_of(owner).take(store, UPLOADS_PER_STEP).await?;
    let uploads: Vec<Upload> = rows.into_iter().map(from_item).collect::<Result<_>>()?;
    each(CALLS_AT_ONCE, uploads.iter().map(|upload| async { remove(store, owner, upload).await.map(drop) }))
        .await?;
    Ok(!uploads.is_empty())
}
