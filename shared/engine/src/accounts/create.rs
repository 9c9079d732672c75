use flockline_model::{Account, Profile, UserId};
use flockline_store::Error;
use flockline_store::accounts::{self, Taken};

use super::edit::as_its_owner_sees_it;
use super::profile::ProfileChanges;
use crate::budget::later;
use crate::read::ShownAccount;
use crate::uploads::Fault;
use crate::use_case::CreateAccount;
use crate::{Actor, Refusal, Result, TRIES};

pub struct SignUp {
    pub account: ShownAccount,
    /// False if the subject had this account already, in which case nothing has changed.
    pub is_new: bool,
}

/// A missing username is generated.
pub async fn create(actor: &Actor<CreateAccount>, changes: ProfileChanges) -> Result<SignUp> {
    let (store, subject, mut existing) = (&actor.store, &actor.identity.subject, actor.account);
    for _ in 0..TRIES {
        let id = UserId::mint(store.now());
        let profile = changes.applied_to(
            Profile { username: generated_username(id), ..Profile::default() },
            &store.settings,
        )?;
        if profile.pinned.is_some() {
            return Err(Refusal::NotEntitledToPin);
        }
        if let Some(id) = existing
            && let Some(account) = accounts::get(store, id).await?
        {
            return Ok(SignUp { account: as_its_owner_sees_it(store, account).await?, is_new: false });
        }
        // One who has no account has no uploads.
        if let Some(picture) = profile.picture {
            return Err(Fault::Unknown(picture).into());
        }
        let account = Account { id, subject: subject.clone(), profile, ..Account::default() };
        match accounts::create(store, &account).await? {
            Ok(()) => {
                actor.pay_for(later::account).await;
                return Ok(SignUp { account: account.into(), is_new: true });
            }
            Err(Taken::Subject) => existing = accounts::owner_of(store, subject).await?.map(|owner| owner.id),
            Err(Taken::Username) if changes.username.is_some() => {
                return Err(Refusal::UsernameTaken(account.profile.username));
            }
            Err(Taken::Username | Taken::Id) => {}
        }
    }
    Err(Error::contended("creating an account").into())
}

fn generated_username(id: UserId) -> String {
    format!("user{:011}", id.get() % 10_u64.pow(11))
}
