use flockline_api::{Acting, Answer, Body, Id, Path, Problem, Result};
use flockline_engine::AccountName;
use flockline_engine::communities::members::{self, Wish};
use flockline_engine::use_case::SetMembers;
use flockline_model::community::Membership;
use flockline_model::{CommunityId, UserId};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"members": [{"subject": "ada", "role": "admin"}, {"subject": "ben"}]}))]
pub struct MemberChanges {
    #[schema(max_items = 100)]
    members: Vec<MemberChange>,
}

/// It takes one of `user_id` and `subject`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MemberChange {
    #[schema(value_type = Option<Id>)]
    user_id: Option<UserId>,
    subject: Option<String>,
    /// `outsider` takes the account out. With none, a member keeps their role.
    #[schema(value_type = Option<String>, pattern = "^(member|moderator|admin|outsider|banned)$")]
    role: Option<Membership>,
}

/// Either the first two, or why this one change was refused.
#[skip_serializing_none]
#[derive(Default, Serialize, ToSchema)]
pub struct MemberOutcome {
    #[schema(value_type = Option<Id>)]
    user_id: Option<UserId>,
    #[schema(value_type = Option<String>)]
    role: Option<Membership>,
    error: Option<String>,
}

impl MemberChange {
    fn into_wish(self) -> Result<(AccountName, Wish), &'static str> {
        let name = match (self.user_id, self.subject) {
            (Some(id), None) => AccountName::Id(id),
            (None, Some(subject)) => AccountName::Subject(subject),
            _ => return Err("each member takes one of `user_id` and `subject`"),
        };
        let wish = match self.role {
            None => Wish::Belong,
            Some(Membership::Outsider) => Wish::Leave,
            Some(Membership::Banned) => Wish::Ban,
            Some(Membership::Pending) => return Err("only an account itself can ask to join"),
            Some(role) => Wish::Hold(role),
        };
        Ok((name, wish))
    }
}

/// Add, change and remove up to 100 members, as a service
///
/// Those who are not named stay as they are. The answer has an outcome for each, in the same order. It is safe to repeat.
#[utoipa::path(
    put, path = "/2/communities/{id}/members", tag = "communities", request_body = MemberChanges,
    responses((status = OK, body = Answer<Vec<MemberOutcome>>))
)]
pub async fn set_community_members(
    Acting(actor): Acting<SetMembers>,
    Path(id): Path<CommunityId>,
    Body(changes): Body<MemberChanges>,
) -> Result<Answer<Vec<MemberOutcome>>> {
    let wishes = changes.members.into_iter().map(MemberChange::into_wish).collect::<Result<_, _>>();
    let wishes = wishes.map_err(|fault| Problem::invalid(format!("The body is not valid: {fault}.")))?;
    let outcomes = members::set_all(&actor, id, wishes).await?.into_iter().map(|outcome| match outcome {
        Ok((account, role)) => MemberOutcome { user_id: Some(account), role: Some(role), error: None },
        Err(refusal) => MemberOutcome { error: Some(refusal.to_string()), ..MemberOutcome::default() },
    });
    Ok(Answer::list(outcomes.collect()))
}
