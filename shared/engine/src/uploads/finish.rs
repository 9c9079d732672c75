//! Nothing that was sent is ever served. A [`Cleaner`] makes new files of it, under other keys.

use bytes::Bytes;
use flockline_model::upload::{Upload, Uploaded};
use flockline_model::{Media, MediaKind, UploadId};
pub use flockline_store::bucket::File;
use flockline_store::bucket::{Object, Part};
use flockline_store::{map, uploads};

use super::{Fault, ShownUpload, send};
use crate::use_case::{BeginUpload, FinishUpload};
use crate::{Actor, Result};

const SEGMENTS_AT_ONCE: usize = 16;

/// Its error says why the file is refused. Only one function has the code for it.
pub type Cleaner = fn(Bytes) -> Result<Cleaned, String>;

pub struct Cleaned {
    pub kind: MediaKind,
    pub file: File,
    /// `None` for a film.
    pub picture: Option<Picture>,
}

pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub preview: File,
    pub blurhash: String,
}

pub async fn upload_at_once(actor: &Actor<BeginUpload>, bytes: Bytes, clean: Cleaner) -> Result<ShownUpload> {
    let upload = send::create(actor, bytes.len() as u64).await?;
    store_cleaned(actor, upload, bytes, clean).await
}

/// Finishing again gives the same answer.
pub async fn finish(actor: &Actor<FinishUpload>, id: UploadId, clean: Cleaner) -> Result<ShownUpload> {
    let upload = actor.own_upload(id).await?;
    let outcome = match &upload {
        Upload { media: Some(_), .. } => Ok(actor.show_upload(upload.clone())),
        Upload { fault: Some(fault), .. } => Err(Fault::Unfit(fault.clone()).into()),
        _ => match what_was_sent(actor, &upload).await {
            Ok(bytes) => store_cleaned(actor, upload.clone(), bytes, clean).await,
            // Another request may have finished it meanwhile, and removed them.
            Err(refusal) => {
                return Some(actor.own_upload(id).await?)
                    .filter(|it| it.media.is_some())
                    .map(|it| actor.show_upload(it))
                    .ok_or(refusal);
            }
        },
    };
    if let Ok(_) | Err(crate::Refusal::Invalid(_)) = outcome {
        uploads::remove_incoming(&actor.store, actor.account()?, &upload).await?;
    }
    outcome
}

async fn what_was_sent(actor: &Actor<FinishUpload>, upload: &Upload) -> Result<Bytes> {
    let (owner, bucket) = (actor.account()?, actor.bucket()?);
    let declared = upload.size;
    let parts = match upload.segments.values().sum() {
        _ if upload.segments.is_empty() => vec![Part::Whole],
        sent if sent != declared => return Err(Fault::WrongTotal { declared, sent }.into()),
        _ => upload.segment_numbers().into_iter().map(Part::Segment).collect(),
    };
    let fetch = |(place, part)| async move {
        Ok((place, bucket.get(Object { owner, upload: upload.id, part }).await?))
    };
    let mut pieces: Vec<(usize, Option<File>)> =
        map(SEGMENTS_AT_ONCE, parts.into_iter().enumerate().map(fetch)).await?;
    pieces.sort_by_key(|(place, _)| *place);
    let bytes = Vec::from_iter(pieces.into_iter().filter_map(|(_, file)| Some(file?.bytes))).concat();
    let sent = bytes.len() as u64;
    if sent == declared { Ok(bytes.into()) } else { Err(Fault::WrongTotal { declared, sent }.into()) }
}

async fn store_cleaned<U>(
    actor: &Actor<U>,
    upload: Upload,
    bytes: Bytes,
    clean: Cleaner,
) -> Result<ShownUpload> {
    let (store, owner, bucket, id) = (&actor.store, actor.account()?, actor.bucket()?, upload.id);
    // On a thread of its own, which also keeps a decoder's panic from the request.
    let cleaned = tokio::task::spawn_blocking(move || clean(bytes)).await;
    let Cleaned { kind, file, picture } = match cleaned.unwrap_or_else(|_| Err("it cannot be decoded".into()))
    {
        Ok(cleaned) => cleaned,
        Err(fault) => {
            uploads::fail(store, owner, id, &fault).await?;
            return Err(Fault::Unfit(fault).into());
        }
    };
    actor.spend_bytes((file.bytes.len() as u64).saturating_sub(upload.size)).await?;
    let (width, height) = picture.as_ref().map(|it| (it.width, it.height)).unzip();
    let (preview, blurhash) = picture.map(|it| (it.preview, it.blurhash)).unzip();
    let uploaded = Uploaded { id, blurhash, ..Uploaded::default() };
    let media = Media { kind, url: String::new(), width, height, alt_text: None, upload: Some(uploaded) };
    let content_type = file.content_type.clone();
    let files = [(Part::Media, file)].into_iter().chain(preview.map(|file| (Part::Preview, file)));
    map(2, files.map(|(part, file)| bucket.put(Object { owner, upload: id, part }, file))).await?;
    if !uploads::finish(store, owner, id, &media, &content_type).await? {
        uploads::remove_bytes(store, owner, &upload).await?;
        return Err(Fault::Unknown(id).into());
    }
    Ok(actor.show_upload(Upload { media: Some(media), content_type: Some(content_type), ..upload }))
}
