use flockline_model::{Stamp, UserId};
use flockline_store::followers;
use flockline_store::graph::{self, Listing};

use crate::read::{Found, Name, PageRequest, ShownAccount};
use crate::use_case::ListRelations;
use crate::{Actor, Result};

/// Newest first. Mutes and blocks are listed to their owner alone.
pub async fn list(
    actor: &Actor<ListRelations>,
    account: UserId,
    listing: Listing,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    let is_private = matches!(listing, Listing::Muting | Listing::Blocking);
    if is_private {
        actor.must_own(account)?;
    }
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("{} of {account}", listing.name()), actor.reader());
        let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
        if let Some(unavailable) = reader.unavailable_account(account).await? {
            return Ok(unavailable.into());
        }
        let is_crowded = reader.facts.account(account).is_some_and(|account| account.crowded);
        let rows = match listing {
            Listing::Followers => {
                followers::newest(&actor.store, account, is_crowded, at_most, page.limit + 1).await
            }
            _ => graph::list(&actor.store, account, listing, at_most, page.limit + 1).await,
        }?;
        let (ids, next_token) = page.cut(&scope, rows)?;
        // Private lists exist to undo what hides their members, so a block does not keep anyone off them.
        let accounts = match is_private {
            true => reader.look_up_accounts(Name::of_accounts(&ids), page.expansions).await?,
            false => reader.list_accounts(&ids, page.expansions).await?,
        };
        Ok(accounts.paged(next_token))
    };
    actor.fit(page, read).await
}
