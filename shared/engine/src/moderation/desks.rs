//! The site's moderators deal with everything, and a community's admins and moderators with its own posts.

use flockline_model::Source;
use flockline_model::community::Membership;
use flockline_model::moderation::{Case, Target};
use flockline_store::Consistency::Strong;
use flockline_store::moderation::Desk;
use flockline_store::subscriptions;

use crate::{Actor, Refusal, Result};

/// Those at which one actor sits. There is at least one.
pub(super) struct Desks(pub Vec<Desk>);

impl Desks {
    pub async fn of<U>(actor: &Actor<U>) -> Result<Self> {
        if actor.is_moderator_in_person() {
            return Ok(Self(vec![None]));
        }
        let account = actor.account.ok_or(Refusal::NeedsModerator)?;
        let rows = subscriptions::all_rows(&actor.store, account.into(), Strong).await?;
        let offices = rows.into_iter().filter_map(|(source, row)| match source {
            Source::Community(id) if row.membership >= Some(Membership::Moderator) => Some(Some(id)),
            _ => None,
        });
        Some(Self(offices.collect())).filter(|desks| !desks.0.is_empty()).ok_or(Refusal::NeedsModerator)
    }

    pub fn are_the_sites(&self) -> bool {
        self.0.contains(&None)
    }

    pub fn see(&self, case: Case) -> Case {
        if self.are_the_sites() { case } else { case.as_staff_see_it() }
    }

    pub fn deal_with(&self, target: Target) -> bool {
        self.are_the_sites() || self.0.contains(&target.community)
    }
}
