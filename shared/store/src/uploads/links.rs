use flockline_model::{Account, Tweet};

use crate::bucket::{Object, Part};
use crate::{Pending, Store};

/// Gives uploads their URLs, in copies that are about to be shown and will not be stored. The URLs soon expire, so a tweet
/// that becomes private need not tell its pictures.
pub fn link<'a>(
    store: &'a Store,
    mut tweets: Vec<&'a mut Tweet>,
    mut accounts: Vec<&'a mut Account>,
) -> Pending<'a, ()> {
    tweets.retain(|tweet| !tweet.uploads.is_empty());
    accounts.retain(|account| account.profile.picture.is_some());
    Box::pin(async move {
        let Some(bucket) = store.bucket.as_ref().filter(|_| !tweets.is_empty() || !accounts.is_empty())
        else {
            return Ok(());
        };
        let signer = bucket.signer().await?;
        let url = |owner, upload, part| {
            signer.url_to_read(Object { owner, upload, part }, store.settings.media_url_lifetime)
        };
        for Tweet { author, media, .. } in tweets {
            for media in media {
                let Some(upload) = &mut media.upload else { continue };
                media.url = url(*author, upload.id, Part::Media)?;
                upload.preview_url =
                    upload.blurhash.as_ref().map(|_| url(*author, upload.id, Part::Preview)).transpose()?;
            }
        }
        for Account { id, profile, .. } in accounts {
            if let Some(picture) = profile.picture {
                profile.profile_image_url = url(*id, picture, Part::Preview)?;
            }
        }
        Ok(())
    })
}
