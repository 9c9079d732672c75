//! Joining and leaving, and what admins and moderators do about others.

use flockline_model::community::Membership;
use flockline_model::moderation::{Measure, Target};
use flockline_model::timeline::TimelineId;
use flockline_model::{CommunityId, Stamp, UserId};
use flockline_store::communities::members;
use flockline_store::subscriptions::Refused;
use flockline_store::{Error, accounts, graph, map};
use itertools::Itertools;

use super::rules::Petition;
pub use super::rules::Wish;
use super::{TOO_MANY, known, power};
use crate::budget::later;
use crate::read::{Found, Name, PageRequest, ShownAccount};
use crate::use_case::{JoinCommunity, LeaveCommunity, ListRelations, SetMembers};
use crate::{AccountName, Actor, Invalid, Refusal, Result};

pub const MOST_AT_ONCE: usize = 100;
const CHANGES_AT_ONCE: usize = 4;
/// A try is lost to another change to the same member, or to the community's staff.
const TRIES: usize = 8;

pub struct ShownMember {
    pub account: ShownAccount,
    pub membership: Membership,
}

/// Joins or asks to, or adds, approves or promotes `account`. Returns what they are then.
pub async fn add(
    actor: &Actor<JoinCommunity>,
    id: CommunityId,
    account: Option<UserId>,
    role: Option<Membership>,
) -> Result<Membership> {
    let account = account.map_or_else(|| actor.account(), Ok)?;
    grant(actor, id, account, role.map_or(Wish::Belong, Wish::Hold), None).await
}

/// Leaves, or refuses, removes, bans or unbans `account`. `note` is for the log.
pub async fn remove(
    actor: &Actor<LeaveCommunity>,
    id: CommunityId,
    account: UserId,
    ban: bool,
    note: Option<String>,
) -> Result<Membership> {
    grant(actor, id, account, if ban { Wish::Ban } else { Wish::Leave }, note).await
}

/// For the app's back end. Each wish has its own outcome, in the same order.
pub async fn set_all(
    actor: &Actor<SetMembers>,
    id: CommunityId,
    wishes: Vec<(AccountName, Wish)>,
) -> Result<Vec<Result<(UserId, Membership)>>> {
    if !actor.is_service_in_person() {
        return Err(Refusal::NeedsService("Setting members in bulk, without X-Act-As,"));
    }
    if wishes.len() > MOST_AT_ONCE {
        return Err(Invalid::TooManyMembers { count: wishes.len(), most: MOST_AT_ONCE }.into());
    }
    known(actor, id).await?;
    let set = |(place, (name, wish)): (usize, (AccountName, Wish))| async move {
        let outcome = async {
            let account = actor.naming().resolve(name).await?;
            Ok((account, grant(actor, id, account, wish, None).await?))
        };
        match outcome.await {
            Err(Refusal::Failed(error)) => Err(error),
            outcome => Ok((place, outcome)),
        }
    };
    // Offices go first, so that a successor is in place before the last admin leaves.
    let (staff, others): (Vec<_>, Vec<_>) = wishes
        .into_iter()
        .enumerate()
        .partition(|(_, (_, wish))| matches!(wish, Wish::Hold(role) if *role > Membership::Member));
    let staff = staff.into_iter().sorted_by_key(|(_, (_, wish))| *wish != Wish::Hold(Membership::Admin));
    let mut outcomes = map(1, staff.map(set).collect_vec()).await?;
    outcomes.extend(map(CHANGES_AT_ONCE, others.into_iter().map(set).collect_vec()).await?);
    Ok(outcomes.into_iter().sorted_by_key(|(place, _)| *place).map(|(_, outcome)| outcome).collect())
}

async fn grant<U>(
    actor: &Actor<U>,
    id: CommunityId,
    account: UserId,
    wish: Wish,
    note: Option<String>,
) -> Result<Membership> {
    let (store, is_own) = (&actor.store, actor.account == Some(account) && !actor.is_service_in_person());
    for _ in 0..TRIES {
        let (community, place) = (known(actor, id).await?, members::place(store, id, account).await?);
        let (now, power) = (place.membership, power(actor, &community));
        let to = Petition { account, now, wish, is_own, power }.decide(&community)?;
        if !is_own && to != now && to != Membership::Outsider {
            must_be_within_reach(actor, account, (now, to)).await?;
        }
        let measure = match to {
            Membership::Banned => Some(Measure::Ban),
            Membership::Outsider if now.is_member() && !is_own && !actor.is_service_in_person() => {
                Some(Measure::Remove)
            }
            _ => None,
        };
        let target = Target { community: Some(id), ..account.into() };
        let store = measure
            .map_or_else(|| Ok(store.clone()), |measure| actor.store_for(measure, target, note.clone()))?;
        match members::change(&store, &community, (account, place), (to, Stamp::mint(store.now()))).await? {
            Ok(()) => {
                if to > now && !now.is_member() {
                    actor.pay_for(later::subscription).await;
                }
                return Ok(to);
            }
            Err(Refused::Full) => return Err(TOO_MANY),
            Err(Refused::Changed) => {}
        }
    }
    Err(Error::contended("changing a membership").into())
}

/// No one is put into a community, unasked, across a block.
async fn must_be_within_reach<U>(
    actor: &Actor<U>,
    account: UserId,
    (now, to): (Membership, Membership),
) -> Result<()> {
    accounts::get_unerased(&actor.store, account).await?.ok_or(Refusal::NoSuchAccount(account))?;
    let is_unasked = now < Membership::Pending && to.is_member() && !actor.is_service_in_person();
    if is_unasked && graph::edge(&actor.store, actor.account()?, account).await?.is_blocked_either_way() {
        return Err(Refusal::BlockedFromAdding);
    }
    Ok(())
}

/// The members, in an order that says nothing. Those who are waiting or banned are listed to its staff alone.
pub async fn list(
    actor: &Actor<ListRelations>,
    id: CommunityId,
    which: Membership,
    page: PageRequest,
) -> Result<Found<ShownMember>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("members {} of community {id}", which as u8), actor.reader());
        let (start, unavailable) =
            (page.cursor(&scope)?, reader.unavailable_timeline(TimelineId::Community(id)).await?);
        let community = reader.facts.community(id).filter(|it| !it.deleted).cloned();
        let is_staff = community.as_ref().is_some_and(|community| power(actor, community).is_some());
        match unavailable {
            _ if is_staff => {}
            Some(unavailable) => return Ok(unavailable.into()),
            None if which.is_member() => {}
            None => return Err(Refusal::NeedsOffice("an admin or a moderator")),
        }
        let ids = members::list(&actor.store, id, which, start, page.limit + 1).await?;
        let (ids, next_token) = page.cut(&scope, ids.into_iter().map(|id| (id, id)).collect())?;
        // No block or lock puts a member beyond its staff.
        let found = match is_staff {
            true => reader.look_up_accounts(Name::of_accounts(&ids), page.expansions).await?,
            false => reader.list_doers(&ids, page.expansions).await?,
        };
        let office = |shown: &ShownAccount| community.as_ref()?.office_of(shown.account.id);
        let memberships = found.items.iter().map(|shown| office(shown).unwrap_or(which)).collect();
        Ok(found
            .zip(memberships, |account, membership| ShownMember { account, membership })
            .paged(next_token))
    };
    actor.fit(page, read).await
}
