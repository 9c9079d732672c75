//! How bytes come in: straight to the bucket, or through the API a segment at a time.

use bytes::Bytes;
use flockline_model::UploadId;
use flockline_model::upload::{LARGEST_FILM, Upload};
use flockline_store::bucket::{File, Object, Part};
use flockline_store::uploads;

use super::{Fault, ShownUpload};
use crate::budget::later;
use crate::use_case::{AppendToUpload, BeginUpload};
use crate::{Actor, Result};

const LAST_SEGMENT: u16 = 999;
/// S3 bills each call, so a small upload counts as this much.
const LEAST_COUNTED: u64 = 64 << 10;

/// Also gives the URL to which the bytes may be put.
pub async fn begin(actor: &Actor<BeginUpload>, size: u64) -> Result<(ShownUpload, String)> {
    let upload = create(actor, size).await?;
    let whole = Object { owner: actor.account()?, upload: upload.id, part: Part::Whole };
    Ok((actor.show_upload(upload), actor.bucket()?.signer().await?.url_to_write(whole, size)?))
}

pub(super) async fn create(actor: &Actor<BeginUpload>, size: u64) -> Result<Upload> {
    actor.bucket()?;
    if !(1..=LARGEST_FILM).contains(&size) {
        return Err(Fault::Size { size }.into());
    }
    actor.spend_bytes(size.max(LEAST_COUNTED)).await?;
    let upload = Upload { id: UploadId::mint(actor.store.now()), size, ..Upload::default() };
    uploads::create(&actor.store, actor.account()?, &upload).await?;
    actor.pay_for(later::upload).await;
    Ok(upload)
}

/// A segment that is sent again replaces the earlier one.
pub async fn append(
    actor: &Actor<AppendToUpload>,
    id: UploadId,
    index: u64,
    bytes: Bytes,
) -> Result<ShownUpload> {
    let index = u16::try_from(index)
        .ok()
        .filter(|index| *index <= LAST_SEGMENT)
        .ok_or(Fault::SegmentIndex(LAST_SEGMENT))?;
    let (owner, size, mut upload) = (actor.account()?, bytes.len() as u64, actor.own_upload(id).await?);
    let fits = |upload: &Upload| match upload.segments.values().sum() {
        sent if sent > upload.size => Err(Fault::WrongTotal { declared: upload.size, sent }),
        _ => Ok(()),
    };
    upload.segments.insert(index.to_string(), size);
    fits(&upload)?;
    // Noted first, so that a removal finds it, and so that segments which come at once see each other.
    let upload =
        uploads::note_segment(&actor.store, owner, id, (index, size)).await?.ok_or(Fault::Finished(id))?;
    fits(&upload)?;
    let segment = File { content_type: "application/octet-stream".into(), bytes };
    actor.bucket()?.put(Object { owner, upload: id, part: Part::Segment(index) }, segment).await?;
    Ok(actor.show_upload(upload))
}
