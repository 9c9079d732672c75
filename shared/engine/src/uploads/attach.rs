//! What is done with an upload that has been finished.

use flockline_model::upload::{Holder, Upload};
use flockline_model::{Media, UploadId, UserId};
use flockline_store::{Store, uploads};

use super::Fault;
use crate::tweets::LONGEST_ALT_TEXT;
use crate::use_case::DescribeUpload;
use crate::{Actor, Result, check};

/// What is `None` stays as it is.
pub struct Description {
    pub alt_text: Option<String>,
    pub sensitive: Option<bool>,
}

/// A tweet copies this when the upload is attached to it.
pub async fn describe(
    actor: &Actor<DescribeUpload>,
    id: UploadId,
    description: Description,
) -> Result<Media> {
    let Description { alt_text, sensitive } = description;
    actor.own_upload(id).await?.media.ok_or(Fault::Unfinished(id))?;
    check::length("`alt_text`", alt_text.as_deref().unwrap_or_default(), LONGEST_ALT_TEXT)?;
    let media = uploads::describe(&actor.store, actor.account()?, id, alt_text.as_deref(), sensitive).await?;
    Ok(media.ok_or(Fault::Unknown(id))?)
}

/// Of the owner's uploads. Those that are `held` already may have expired.
pub(crate) async fn media_of(
    store: &Store,
    owner: UserId,
    ids: &[UploadId],
    held: &[UploadId],
) -> Result<Vec<Media>> {
    let mut media = Vec::new();
    for &id in ids {
        let is_usable = |it: &Upload| !it.condemned && (held.contains(&id) || store.now() < it.expires());
        let upload = uploads::get(store, owner, id).await?.filter(is_usable).ok_or(Fault::Unknown(id))?;
        media.push(upload.media.ok_or(upload.fault.map_or(Fault::Unfinished(id), Fault::Unfit))?);
    }
    Ok(media)
}

/// Before the holder is written.
pub(crate) async fn hold(store: &Store, owner: UserId, ids: &[UploadId], holder: Holder) -> Result<()> {
    for &id in ids {
        if !uploads::hold(store, owner, id, holder).await? {
            return Err(Fault::Unavailable(id).into());
        }
    }
    Ok(())
}
