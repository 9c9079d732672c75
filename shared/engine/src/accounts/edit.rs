use flockline_model::{Account, TweetId, UserId};
use flockline_store::accounts::{self, EditRefused};
use flockline_store::{Error, Store, tweets};

use super::profile::ProfileChanges;
use crate::read::ShownAccount;
use crate::use_case::EditProfile;
use crate::{Actor, Refusal, Result, TRIES};

pub async fn edit(actor: &Actor<EditProfile>, changes: ProfileChanges) -> Result<ShownAccount> {
    let (store, shows_subject) = (&actor.store, actor.identity.is_service);
    for _ in 0..TRIES {
        let account = accounts::get_unerased(store, actor.account()?).await?.ok_or(Refusal::AccountGone)?;
        let profile = changes.applied_to(account.profile.clone(), &store.settings)?;
        if let Some(tweet) = profile.pinned.filter(|_| changes.pinned.is_some()) {
            must_be_pinnable(store, account.id, tweet).await?;
        }
        match accounts::edit(store, &account, &profile).await? {
            Ok(()) => return Ok(ShownAccount { shows_subject, ..Account { profile, ..account }.into() }),
            Err(EditRefused::UsernameTaken) => return Err(Refusal::UsernameTaken(profile.username)),
            Err(EditRefused::EditedMeanwhile) => {}
        }
    }
    Err(Error::contended("editing a profile").into())
}

async fn must_be_pinnable(store: &Store, account: UserId, id: TweetId) -> Result<()> {
    let tweet = tweets::get(store, id).await?.filter(|it| !it.deleted).ok_or(Refusal::NoSuchTweet(id))?;
    if tweet.author == account && tweet.retweet_of.is_none() {
        Ok(())
    } else {
        Err(Refusal::NotEntitledToPin)
    }
}
