use flockline_model::moderation::Measure;
use flockline_model::{Standing, UserId};
use flockline_store::{Error, Store, accounts};

use crate::use_case::EraseAccount;
use crate::{Actor, Refusal, Result, TRIES};

/// Hides the account and all it wrote at once, and closes its sockets. The rest is removed in the background.
/// `note` is for the log, if it is a moderator's doing.
pub async fn erase(actor: &Actor<EraseAccount>, id: UserId, note: Option<String>) -> Result<()> {
    let identity = &actor.identity;
    let may_erase_any = (identity.is_moderator || identity.is_service) && !identity.is_delegated;
    if !may_erase_any && actor.account != Some(id) {
        return Err(Refusal::NotEntitledToErase);
    }
    begin_erasure(&actor.store_for_removal(Measure::Erase, id.into(), note)?, id).await
}

/// It goes from any standing to erased in one step, so a suspended account's tweets never show again.
pub(crate) async fn begin_erasure(store: &Store, id: UserId) -> Result<()> {
    for _ in 0..TRIES {
        let account = accounts::get(store, id).await?.ok_or(Refusal::NoSuchAccount(id))?;
        if account.standing == Standing::Erased {
            return Ok(accounts::confirm_erasure(store, id).await?);
        }
        if accounts::erase(store, &account).await?.is_ok() {
            return Ok(());
        }
    }
    Err(Error::contended("erasing an account").into())
}
