use flockline_model::timeline::TimelineId;
use flockline_model::{List, ListId, Stamp, UserId};
use flockline_store::user_lists::members;
use flockline_store::{accounts, graph};

use super::own;
use crate::budget::later;
use crate::read::{Found, Name, PageRequest, ShownAccount};
use crate::use_case::{AddToList, ListRelations, RemoveFromList};
use crate::{Actor, Refusal, Result};

/// Listing a protected account needs no approval, and grants nothing.
pub async fn add(actor: &Actor<AddToList>, id: ListId, member: UserId) -> Result<()> {
    let (store, List { owner, .. }) = (&actor.store, own(actor, id).await?);
    accounts::get_unerased(store, member).await?.ok_or(Refusal::NoSuchAccount(member))?;
    let lists = members::lists_of(store, owner, member).await?;
    if lists.len() >= List::MOST_PER_MEMBER && !lists.contains(&(owner, id)) {
        return Err(Refusal::TooMany {
            what: "of your lists with the same member",
            most: List::MOST_PER_MEMBER as u64,
        });
    }
    let is_blocked =
        async || graph::edge(store, owner, member).await.map(|edge| edge.is_blocked_either_way());
    if !is_blocked().await? {
        let added = members::add(store, (owner, id), member, Stamp::mint(store.now())).await?;
        added.map_err(|members::Full| Refusal::TooMany {
            what: "members on one list",
            most: List::MOST_MEMBERS,
        })?;
        actor.pay_for(later::subscription).await;
        // A block that came meanwhile may have cleared the lists before this was on one.
        if !is_blocked().await? {
            return Ok(());
        }
    }
    members::remove(store, (owner, id), member).await?;
    Err(Refusal::BlockedFromAdding)
}

pub async fn remove(actor: &Actor<RemoveFromList>, id: ListId, member: UserId) -> Result<()> {
    Ok(members::remove(&actor.store, (own(actor, id).await?.owner, id), member).await?)
}

/// In an order that says nothing.
pub async fn list(
    actor: &Actor<ListRelations>,
    id: ListId,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("members of list {id}"), actor.reader());
        let start = page.cursor(&scope)?;
        if let Some(unavailable) = reader.unavailable_timeline(TimelineId::List(id)).await? {
            return Ok(unavailable.into());
        }
        let ids = members::of(&actor.store, id, start, page.limit + 1).await?;
        let (ids, next_token) = page.cut(&scope, ids.into_iter().map(|id| (id, id)).collect())?;
        // Its owner is told of those who cannot be shown too, or could not take them off.
        let accounts = match reader.facts.list(id).map(|list| list.owner) == actor.account {
            true => reader.look_up_accounts(Name::of_accounts(&ids), page.expansions).await?,
            false => reader.list_accounts(&ids, page.expansions).await?,
        };
        Ok(accounts.paged(next_token))
    };
    actor.fit(page, read).await
}
