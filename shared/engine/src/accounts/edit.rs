use flockline_model::Account;
use flockline_store::Error;
use flockline_store::accounts::{self, EditRefused};

use super::profile::ProfileChanges;
use crate::read::ShownAccount;
use crate::use_case::EditProfile;
use crate::{Actor, Refusal, Result, TRIES};

pub async fn edit(actor: &Actor<EditProfile>, changes: ProfileChanges) -> Result<ShownAccount> {
    for _ in 0..TRIES {
        let account =
            accounts::get_unerased(&actor.store, actor.account()?).await?.ok_or(Refusal::AccountGone)?;
        let profile = changes.applied_to(account.profile.clone())?;
        match accounts::edit(&actor.store, &account, &profile).await? {
            Ok(()) => return Ok(Account { profile, ..account }.into()),
            Err(EditRefused::UsernameTaken) => return Err(Refusal::UsernameTaken(profile.username)),
            Err(EditRefused::EditedMeanwhile) => {}
        }
    }
    Err(Error::contended("editing a profile").into())
}
