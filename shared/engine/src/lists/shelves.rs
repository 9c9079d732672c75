//! The lists that an account has to do with.

use flockline_model::{ListId, UserId, token};
use flockline_store::Store;
use flockline_store::user_lists::members::{self, Owned};
use flockline_store::user_lists::{self, following};
use itertools::Itertools;

use super::{ShownList, show};
use crate::read::{Found, PageRequest};
use crate::use_case::ListLists;
use crate::{Actor, Result};

/// After trying this many, a request returns what it has with a `next_token`.
const MOST_CANDIDATES: usize = 1000;
const FEWEST_ROWS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub enum Shelf {
    Owned,
    Followed,
    /// Those that it is on.
    Memberships,
}

impl Shelf {
    /// Only memberships are in order of their owners.
    async fn rows(self, store: &Store, account: UserId, start: Owned, limit: usize) -> Result<Vec<Owned>> {
        let ids = match self {
            Self::Owned => user_lists::owned_by(store, account, start.1, limit).await?,
            Self::Followed => following::followed_by(store, account, start.1, limit).await?,
            Self::Memberships => return Ok(members::lists_with(store, account, Some(start), limit).await?),
        };
        Ok(ids.into_iter().map(|id| (account, id)).collect())
    }
}

/// It looks on for one more that may be seen, since neither a short page nor a token may tell of a private list.
pub async fn shelf(
    actor: &Actor<ListLists>,
    account: UserId,
    shelf: Shelf,
    page: PageRequest,
) -> Result<Found<ShownList>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("lists {} of {account}", shelf as u8), actor.reader());
        let mut rest = Some(page.cursor(&scope)?.unwrap_or((UserId::MAX, ListId::MAX)));
        if let Some(unavailable) = reader.unavailable_account(account).await? {
            return Ok(unavailable.into());
        }
        let (mut visible, mut tried) = (Vec::new(), 0);
        while let Some(start) = rest.filter(|_| visible.len() <= page.limit && tried < MOST_CANDIDATES) {
            let limit = (page.limit + 1 - visible.len()).max(tried).clamp(FEWEST_ROWS, MOST_CANDIDATES / 4);
            let rows = shelf.rows(&actor.store, account, start, limit).await?;
            reader.hydrate_lists(&rows.iter().map(|(_, id)| *id).collect_vec()).await?;
            rest = rows.get(limit - 1).map(|(owner, last)| (*owner, last.previous()));
            visible.extend(rows.into_iter().filter(|(_, id)| reader.judge_list(*id).is_ok()));
            tried += limit;
        }
        let next_token =
            visible.get(page.limit).copied().or(rest).map(|next| token::encode(&scope, &next)).transpose()?;
        let ids = visible.iter().take(page.limit).map(|(_, id)| *id).collect_vec();
        Ok(show(&ids, page.expansions, &mut reader).await?.paged(next_token))
    };
    actor.fit(page, read).await
}
