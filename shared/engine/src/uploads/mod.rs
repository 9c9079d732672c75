//! An upload is **begun**, its bytes are sent, and it is **finished**: checked, cleaned and stored. Its owner can then
//! attach it to tweets or their profile for a day. Its bytes last as long as one of those holds it.

mod attach;
mod finish;
mod send;

use flockline_model::UploadId;
use flockline_model::upload::{LARGEST_FILM, Upload};
use flockline_store::bucket::Bucket;
use flockline_store::{limits, uploads};

pub use self::attach::{Description, describe};
pub(crate) use self::attach::{hold, media_of};
pub use self::finish::{Cleaned, Cleaner, File, Picture, finish, upload_at_once};
pub use self::send::{append, begin};
use crate::use_case::LookUpUpload;
use crate::{Actor, Refusal, Result};

/// An upload as its owner is told of it.
pub struct ShownUpload {
    pub upload: Upload,
    pub seconds_left: i64,
}

/// What is wrong with a request about an upload.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("Your media IDs are invalid: {0} is not an upload of yours, or it has expired.")]
    Unknown(UploadId),
    #[error("Your media IDs are invalid: upload {0} has not been finalized.")]
    Unfinished(UploadId),
    #[error("Upload {0} has been finalized, and takes no more bytes.")]
    Finished(UploadId),
    #[error("Upload {0} has been attached {most} times, or has just been removed.", most = Upload::MOST_HOLDERS)]
    Unavailable(UploadId),
    #[error("An upload has from 1 byte to {} MB, not {size} bytes.", LARGEST_FILM >> 20)]
    Size { size: u64 },
    #[error("`total_bytes` was {declared}, but {sent} bytes have been sent.")]
    WrongTotal { declared: u64, sent: u64 },
    #[error("`segment_index` must be from 0 to {0}.")]
    SegmentIndex(u16),
    #[error("The file is refused: {0}.")]
    Unfit(String),
    #[error("A profile's picture cannot be a film.")]
    NoPicture,
    #[error("`profile_image_media_id` must be an upload's id, or \"\" for none.")]
    PictureId,
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Invalid(fault.into())
    }
}

pub async fn look_up(actor: &Actor<LookUpUpload>, id: UploadId) -> Result<ShownUpload> {
    actor.own_upload(id).await.map(|upload| actor.show_upload(upload))
}

impl<U> Actor<U> {
    fn bucket(&self) -> Result<&Bucket> {
        self.store.bucket.as_ref().ok_or(Refusal::FeatureOff { feature: "Uploads", parameter: "Uploads" })
    }

    /// One that has not expired.
    async fn own_upload(&self, id: UploadId) -> Result<Upload> {
        self.bucket()?;
        let upload = uploads::get(&self.store, self.account()?, id).await?;
        Ok(upload.filter(|it| !it.condemned && self.store.now() < it.expires()).ok_or(Fault::Unknown(id))?)
    }

    fn show_upload(&self, upload: Upload) -> ShownUpload {
        ShownUpload { seconds_left: upload.expires().duration_since(self.store.now()).as_secs(), upload }
    }

    /// Counts bytes against the day's allowance. A service is trusted, and imports through these same use cases.
    async fn spend_bytes(&self, bytes: u64) -> Result<()> {
        if self.identity.is_service || bytes == 0 {
            return Ok(());
        }
        let (key, limit) = (format!("uploaded {}", self.account()?), self.store.settings.daily_upload_bytes);
        let taken = limits::take_for_today(&self.store, &key, bytes, limit).await?;
        taken.map_err(|until| Refusal::UploadsSpent { megabytes: limit >> 20, until })
    }
}
