//! Communities. A post goes to one by way of [`tweets`](crate::tweets), and its timeline is read as
//! [home](crate::timelines::home) is.

mod lookup;
pub mod members;
mod rules;

use flockline_model::community::{Access, Community, JoinPolicy, Membership};
use flockline_model::moderation::{Measure, Target};
use flockline_model::{CommunityId, Settings, Subscriptions};
use flockline_store::subscriptions::Refused;
use flockline_store::{Error, communities};
pub use lookup::{ShownCommunity, look_up, look_up_by_external_id, of_actor, search};
use serde_json::value::RawValue;

use crate::budget::later;
use crate::use_case::{ChangeCommunity, CreateCommunity};
use crate::{Actor, Refusal, Result, TRIES, check};

const LONGEST_NAME: usize = 50;
const LONGEST_DESCRIPTION: usize = 500;
const TOO_MANY: Refusal =
    Refusal::TooMany { what: "communities", most: Subscriptions::MOST_COMMUNITIES as u64 };

/// What is `None` stays as it is.
#[derive(Default)]
pub struct CommunityChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    pub access: Option<Access>,
    pub join_policy: Option<JoinPolicy>,
    pub custom: Option<Box<RawValue>>,
}

impl CommunityChanges {
    fn applied_to(&self, old: &Community, settings: &Settings) -> Result<Community> {
        let name = check::title("`name`", self.name.as_ref().unwrap_or(&old.name), LONGEST_NAME)?;
        let description = self.description.as_ref().unwrap_or(&old.description).clone();
        check::length("`description`", &description, LONGEST_DESCRIPTION)?;
        let custom =
            self.custom.as_deref().map(|it| check::new_custom(it, settings.max_custom_bytes)).transpose()?;
        Ok(Community {
            name,
            description,
            access: self.access.unwrap_or(old.access),
            join_policy: self.join_policy.unwrap_or(old.join_policy),
            custom: custom.unwrap_or_else(|| old.custom.clone()),
            ..old.clone()
        })
    }
}

/// The actor becomes its admin, unless it is a service that acts for no one. An `external_id` is for services, and with
/// the same one, name and access, a repeat gives the same community.
pub async fn create(
    actor: &Actor<CreateCommunity>,
    new: CommunityChanges,
    external_id: Option<String>,
) -> Result<ShownCommunity> {
    let store = &actor.store;
    if external_id.is_some() {
        actor.must_be_service("`external_id`")?;
    }
    let founder = if actor.is_service_in_person() { None } else { Some(actor.account()?) };
    let external_id = external_id.map(|id| check::key("`external_id`", &id)).transpose()?;
    let mut community =
        new.applied_to(&Community { external_id, ..Community::default() }, &store.settings)?;
    for _ in 0..TRIES {
        if let Some(external_id) = &community.external_id
            && let Some(id) = communities::by_external_id(store, external_id).await?
        {
            let same = communities::get(store, id)
                .await?
                .filter(|it| (&it.name, it.access) == (&community.name, community.access));
            return same.map(ShownCommunity::from).ok_or(Refusal::ClaimedByOtherCommunity(id));
        }
        community.id = CommunityId::mint(store.now());
        match communities::create(store, &community, founder).await? {
            Ok(()) => {
                actor.pay_for(later::collection).await;
                return Ok(community.into());
            }
            Err(Refused::Full) => return Err(TOO_MANY),
            Err(Refused::Changed) => {}
        }
    }
    Err(Error::contended("creating a community").into())
}

/// One that is for its members stays so, since they posted in that belief.
pub async fn edit(
    actor: &Actor<ChangeCommunity>,
    id: CommunityId,
    changes: CommunityChanges,
) -> Result<ShownCommunity> {
    for _ in 0..TRIES {
        let old = administered(actor, id).await?;
        let new = changes.applied_to(&old, &actor.store.settings)?;
        if (old.access, new.access) == (Access::Members, Access::Public) {
            return Err(Refusal::StaysMembersOnly);
        }
        if communities::edit(&actor.store, &old, &new).await?.is_ok() {
            return Ok(new.into());
        }
    }
    Err(Error::contended("editing a community").into())
}

/// By an admin, or by one of the site's moderators, whose `note` is logged.
pub async fn delete(actor: &Actor<ChangeCommunity>, id: CommunityId, note: Option<String>) -> Result<()> {
    communities::confirm(&actor.store, id).await?;
    for _ in 0..TRIES {
        let community = match actor.is_moderator_in_person() {
            true => communities::get(&actor.store, id).await?.ok_or(Refusal::NoSuchCommunity(id))?,
            false => administered(actor, id).await?,
        };
        let admin = community.admins.first().copied().unwrap_or_default();
        let store = match actor.is_moderator_in_person() {
            true => actor.store_for(
                Measure::Dissolve,
                Target { community: Some(id), ..admin.into() },
                note.clone(),
            )?,
            false => actor.store.clone(),
        };
        if communities::delete(&store, &community).await?.is_ok() {
            return Ok(());
        }
    }
    Err(Error::contended("deleting a community").into())
}

async fn administered<U>(actor: &Actor<U>, id: CommunityId) -> Result<Community> {
    let community = known(actor, id).await?;
    (power(actor, &community) == Some(Membership::Admin))
        .then_some(community)
        .ok_or(Refusal::NeedsOffice("an admin"))
}

/// Read strongly. One that is not listed does not exist for outsiders.
async fn known<U>(actor: &Actor<U>, id: CommunityId) -> Result<Community> {
    let community = communities::get(&actor.store, id).await?.ok_or(Refusal::NoSuchCommunity(id))?;
    let is_known = match actor.account {
        _ if community.is_listed()
            || power(actor, &community).is_some()
            || actor.is_moderator_in_person() =>
        {
            true
        }
        Some(account) => {
            communities::members::place(&actor.store, id, account).await?.membership >= Membership::Pending
        }
        None => false,
    };
    is_known.then_some(community).ok_or(Refusal::NoSuchCommunity(id))
}

/// The office whose powers the actor has, if any. The app's back end has an admin's.
fn power<U>(actor: &Actor<U>, community: &Community) -> Option<Membership> {
    if actor.is_service_in_person() { Some(Membership::Admin) } else { community.office_of(actor.account?) }
}
