use flockline_store::{Error, accounts};

use crate::use_case::EraseAccount;
use crate::{Actor, Result, TRIES};

/// Hides the account and all it wrote at once, and closes its sockets. The rest is removed in the background.
pub async fn erase(actor: &Actor<EraseAccount>) -> Result<()> {
    for _ in 0..TRIES {
        let Some(account) = accounts::get_unerased(&actor.store, actor.account()?).await? else {
            return Ok(());
        };
        if accounts::erase(&actor.store, &account).await?.is_ok() {
            return Ok(());
        }
    }
    Err(Error::contended("erasing an account").into())
}
