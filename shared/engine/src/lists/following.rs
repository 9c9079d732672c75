//! Following a list and pinning it only keep it at hand. Neither brings its tweets to home.

use flockline_model::timeline::TimelineId;
use flockline_model::{ListId, UserId};
use flockline_store::Error;
use flockline_store::user_lists::following;

use super::{ShownList, show, visible};
use crate::budget::later;
use crate::read::{Expansions, Found, PageRequest, ShownAccount};
use crate::use_case::{FollowList, ListRelations, LookUpLists, PinList, UnfollowList, UnpinList};
use crate::{Actor, Refusal, Result, TRIES};

const MOST_PINS: usize = 20;

pub async fn follow(actor: &Actor<FollowList>, id: ListId) -> Result<()> {
    let account = actor.account()?;
    following::follow(&actor.store, account, visible(actor, id).await?.id).await?;
    actor.pay_for(later::list_follow).await;
    Ok(())
}

pub async fn unfollow(actor: &Actor<UnfollowList>, id: ListId) -> Result<()> {
    Ok(following::unfollow(&actor.store, actor.account()?, id).await?)
}

pub async fn followers(
    actor: &Actor<ListRelations>,
    id: ListId,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("followers of list {id}"), actor.reader());
        let at_most = page.cursor(&scope)?.unwrap_or(UserId::MAX);
        if let Some(unavailable) = reader.unavailable_timeline(TimelineId::List(id)).await? {
            return Ok(unavailable.into());
        }
        let ids = following::followers(&actor.store, id, at_most, page.limit + 1).await?;
        let (ids, next_token) = page.cut(&scope, ids.into_iter().map(|id| (id, id)).collect())?;
        Ok(reader.list_doers(&ids, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}

/// It must be the actor's own, or one that they follow.
pub async fn pin(actor: &Actor<PinList>, id: ListId) -> Result<()> {
    let account = actor.account()?;
    if visible(actor, id).await?.owner != account && !following::follows(&actor.store, account, id).await? {
        return Err(Refusal::NotFollowingList);
    }
    set_pin(actor, id, true).await
}

pub async fn unpin(actor: &Actor<UnpinList>, id: ListId) -> Result<()> {
    set_pin(actor, id, false).await
}

/// In the order in which they were pinned.
pub async fn pinned(actor: &Actor<LookUpLists>, expansions: Expansions) -> Result<Found<ShownList>> {
    let (mut ids, mut reader) = (following::pins(&actor.store, actor.account()?).await?, actor.reader());
    reader.hydrate_lists(&ids).await?;
    ids.retain(|id| reader.judge_list(*id).is_ok());
    show(&ids, expansions, &mut reader).await
}

async fn set_pin<U>(actor: &Actor<U>, id: ListId, is_pinned: bool) -> Result<()> {
    let (store, account, mut reader) = (&actor.store, actor.account()?, actor.reader());
    for _ in 0..TRIES {
        let old = following::pins(store, account).await?;
        if old.contains(&id) == is_pinned {
            return Ok(());
        }
        // Those that have been deleted or hidden make room.
        reader.hydrate_lists(&old).await?;
        let kept = old.iter().copied().filter(|other| *other != id && reader.judge_list(*other).is_ok());
        let new: Vec<_> = kept.chain(is_pinned.then_some(id)).collect();
        if new.len() > MOST_PINS {
            return Err(Refusal::TooMany { what: "pinned lists", most: MOST_PINS as u64 });
        }
        if following::replace_pins(store, account, &old, new).await? {
            return Ok(());
        }
    }
    Err(Error::contended("pinning a list").into())
}
