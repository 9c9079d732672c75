use flockline_model::upload::Holder;
use flockline_model::{Account, MediaKind, TweetId, UploadId, UserId};
use flockline_store::accounts::{self, EditRefused};
use flockline_store::{Error, Store, tweets};

use super::profile::ProfileChanges;
use crate::read::ShownAccount;
use crate::use_case::EditProfile;
use crate::{Actor, Refusal, Result, TRIES, uploads};

pub async fn edit(actor: &Actor<EditProfile>, changes: ProfileChanges) -> Result<ShownAccount> {
    let (store, shows_subject) = (&actor.store, actor.identity.is_service);
    for _ in 0..TRIES {
        let account = accounts::get_unerased(store, actor.account()?).await?.ok_or(Refusal::AccountGone)?;
        let profile = changes.applied_to(account.profile.clone(), &store.settings)?;
        if let Some(tweet) = profile.pinned.filter(|_| changes.pinned.is_some()) {
            must_be_pinnable(store, account.id, tweet).await?;
        }
        if let Some(picture) = profile.picture.filter(|new| account.profile.picture != Some(*new)) {
            hold_picture(store, account.id, picture).await?;
        }
        match accounts::edit(store, &account, &profile).await? {
            Ok(()) => {
                return Ok(ShownAccount {
                    shows_subject,
                    ..as_its_owner_sees_it(store, Account { profile, ..account }).await?
                });
            }
            Err(EditRefused::UsernameTaken) => return Err(Refusal::UsernameTaken(profile.username)),
            Err(EditRefused::EditedMeanwhile) => {}
        }
    }
    Err(Error::contended("editing a profile").into())
}

pub(super) async fn as_its_owner_sees_it(store: &Store, mut account: Account) -> Result<ShownAccount> {
    flockline_store::uploads::link(store, Vec::new(), vec![&mut account]).await?;
    Ok(account.into())
}

async fn hold_picture(store: &Store, account: UserId, picture: UploadId) -> Result<()> {
    if uploads::media_of(store, account, &[picture], &[]).await?.iter().any(|it| it.kind == MediaKind::Video)
    {
        return Err(uploads::Fault::NoPicture.into());
    }
    uploads::hold(store, account, &[picture], Holder::Profile).await
}

async fn must_be_pinnable(store: &Store, account: UserId, id: TweetId) -> Result<()> {
    let tweet = tweets::get(store, id).await?.filter(|it| !it.deleted).ok_or(Refusal::NoSuchTweet(id))?;
    if tweet.author == account && tweet.retweet_of.is_none() {
        Ok(())
    } else {
        Err(Refusal::NotEntitledToPin)
    }
}
