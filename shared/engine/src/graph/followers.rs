//! An account's say in who follows it.

use flockline_model::{Stamp, UserId};
use flockline_store::{Store, accounts, each, graph, requests};

use super::follow::has_room;
use crate::read::{Found, PageRequest, ShownAccount};
use crate::use_case::{ApproveFollower, ListRelations, RemoveFollower};
use crate::{Actor, Refusal, Result};

const REQUESTS_PER_STEP: usize = 50;
const APPROVALS_AT_ONCE: usize = 8;

/// Those who are waiting for the actor's approval, latest first.
pub async fn requests(actor: &Actor<ListRelations>, page: PageRequest) -> Result<Found<ShownAccount>> {
    let read = async |page: PageRequest| {
        let account = actor.account()?;
        let scope = format!("requests to {account}");
        let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
        let (ids, next_token) =
            page.cut(&scope, requests::newest(&actor.store, account, at_most, page.limit + 1).await?)?;
        Ok(actor.reader().list_accounts(&ids, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}

/// The requester has paid for what follows from it.
pub async fn approve(actor: &Actor<ApproveFollower>, requester: UserId) -> Result<()> {
    let store = &actor.store;
    let account = accounts::get_unerased(store, actor.account()?).await?.ok_or(Refusal::AccountGone)?;
    if !has_room(store, requester).await?
        && graph::edge(store, requester, account.id).await?.requested.is_some()
    {
        return Err(Refusal::RequesterIsFull(requester));
    }
    requests::approve(store, requester, &account)
        .await?
        .then_some(())
        .ok_or(Refusal::NoSuchRequest(requester))
}

/// It refuses a request too. The other account is told of neither, and may ask again.
pub async fn remove(actor: &Actor<RemoveFollower>, follower: UserId) -> Result<()> {
    Ok(graph::unfollow(&actor.store, follower, actor.account()?).await?)
}

/// Approves some of those who were waiting when the account was unlocked, from the id `at_most` down, and returns
/// where to go on from. The request of one who has no room for another follow is dropped.
pub async fn accept_waiting(
    store: &Store,
    id: UserId,
    at_most: UserId,
) -> flockline_store::Result<Option<UserId>> {
    let waiting = requests::waiting(store, id, at_most, REQUESTS_PER_STEP).await?;
    // It is read after them, so that it is as new as the newest of their locks.
    let Some(account) = &accounts::get_unerased(store, id).await? else { return Ok(None) };
    let approvals = waiting.iter().filter(|it| it.is_accepted_by(account)).map(|it| async move {
        match has_room(store, it.requester).await? {
            true => requests::accept(store, it, account).await,
            false => requests::remove(store, it.requester, id).await.map(drop),
        }
    });
    each(APPROVALS_AT_ONCE, approvals).await?;
    Ok(waiting.get(REQUESTS_PER_STEP - 1).map(|last| last.requester.previous()))
}
