//! Uploads on their way out and in. A line of an export is short, so their bytes go in pieces.

use std::pin::pin;

use base64::prelude::*;
use flockline_model::upload::Upload;
use flockline_model::{UploadId, UserId};
use futures::TryStreamExt;
use serde::{Deserialize, Serialize};

use super::{Record, Skipped};
use crate::bucket::{File, Object, Part};
use crate::dynamo::from_item;
use crate::{Result, Store, accounts, uploads};

const PIECE_BYTES: usize = 600 * 1024;
const ROWS_PER_PAGE: usize = 100;

#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub upload: UploadId,
    pub is_preview: bool,
    pub content_type: String,
    /// Where it begins in its file, and how long that is.
    offset: usize,
    of: usize,
    base64: String,
}

impl Piece {
    pub fn bytes(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(&self.base64).ok()
    }

    pub fn is_first(&self) -> bool {
        self.offset == 0
    }
}

fn part(is_preview: bool) -> Part {
    if is_preview { Part::Preview } else { Part::Media }
}

/// Those that have been attached to anything.
pub(super) async fn export<E: From<crate::Error>>(
    store: &Store,
    account: UserId,
    write: &mut impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    let Some(bucket) = &store.bucket else { return Ok(()) };
    let mut pages = pin!(uploads::rows_of(account).pages(store, ROWS_PER_PAGE));
    while let Some(rows) = pages.try_next().await? {
        let all: Vec<Upload> = rows.into_iter().map(from_item).collect::<Result<_>>()?;
        for upload in all.into_iter().filter(|it| !it.holders.is_empty() && !it.condemned) {
            for is_preview in [false, true] {
                let object = Object { owner: account, upload: upload.id, part: part(is_preview) };
                let Some(File { content_type, bytes }) = bucket.get(object).await? else { continue };
                for (number, piece) in bytes.chunks(PIECE_BYTES).enumerate() {
                    write(Record::Piece(Piece {
                        upload: upload.id,
                        is_preview,
                        content_type: content_type.clone(),
                        offset: number * PIECE_BYTES,
                        of: bytes.len(),
                        base64: BASE64_STANDARD.encode(piece),
                    }))?;
                }
            }
            write(Record::Upload { account, upload: Upload { segments: Default::default(), ..upload } })?;
        }
    }
    Ok(())
}

/// Takes an export's pieces and uploads in their order. It holds the bytes of one upload at a time.
#[derive(Default)]
pub struct Reassembly {
    /// Each with its first piece.
    files: Vec<(Piece, Vec<u8>)>,
}

impl Reassembly {
    pub fn add(&mut self, piece: Piece) -> Result<(), Skipped> {
        self.files.retain(|(first, _)| first.upload == piece.upload);
        let bytes = piece.bytes().ok_or(Skipped::Damaged)?;
        match self.files.last_mut() {
            _ if piece.is_first() => self.files.push((piece, bytes)),
            Some((_, so_far)) if so_far.len() == piece.offset => so_far.extend(bytes),
            _ => return Err(Skipped::Damaged),
        }
        Ok(())
    }

    /// The tweets must be in, or the review that follows would find that nothing holds it.
    pub async fn restore(
        &mut self,
        store: &Store,
        owner: UserId,
        upload: &Upload,
    ) -> Result<Result<(), Skipped>> {
        let files = std::mem::take(&mut self.files);
        let Some(bucket) = &store.bucket else { return Ok(Err(Skipped::NoBucket)) };
        if files.is_empty()
            || files.iter().any(|(first, bytes)| (first.upload, first.of) != (upload.id, bytes.len()))
        {
            return Ok(Err(Skipped::Damaged));
        }
        if accounts::get_unerased(store, owner).await?.is_none() {
            return Ok(Err(Skipped::Dangling("account")));
        }
        if uploads::get(store, owner, upload.id).await?.is_none() {
            uploads::create(store, owner, upload).await?;
        }
        for (Piece { is_preview, content_type, .. }, bytes) in files {
            let object = Object { owner, upload: upload.id, part: part(is_preview) };
            bucket.put(object, File { content_type, bytes: bytes.into() }).await?;
        }
        Ok(Ok(()))
    }
}
