use flockline_model::{Account, UserId};
use flockline_store::{Store, accounts};

use crate::{Invalid, Refusal, Result};

/// Refuses a `target` that is no account, or is the actor's `own`.
pub async fn must_be_other(
    store: &Store,
    own: UserId,
    target: UserId,
    action: &'static str,
) -> Result<Account> {
    if target == own {
        return Err(Invalid::Oneself { action }.into());
    }
    accounts::get_unerased(store, target).await?.ok_or(Refusal::NoSuchAccount(target))
}
