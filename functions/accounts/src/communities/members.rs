use flockline_api::{
    Acting, Answer, Body, FromQuery, Id, MemberJson, Paging, Params, Path, Problem, RawQuery, Result, Shape,
};
use flockline_engine::communities::members;
use flockline_engine::use_case::{JoinCommunity, LeaveCommunity, ListRelations};
use flockline_model::community::Membership;
use flockline_model::{CommunityId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

const FLAG: &[(&str, bool)] = &[("true", true), ("false", false)];

type Query = Params<(Which, Paging<100, 1000>, Shape)>;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Member,
    Moderator,
    Admin,
}

impl From<Role> for Membership {
    fn from(role: Role) -> Self {
        match role {
            Role::Member => Self::Member,
            Role::Moderator => Self::Moderator,
            Role::Admin => Self::Admin,
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({}))]
pub struct NewMember {
    /// The caller, if it is left out. Only admins, moderators and services may name another.
    #[schema(value_type = Option<Id>)]
    user_id: Option<UserId>,
    /// Only admins and services give or take an office.
    #[schema(value_type = Option<String>, pattern = "^(member|moderator|admin)$")]
    role: Option<Role>,
}

#[derive(Serialize, ToSchema)]
pub struct CommunityMembership {
    is_member: bool,
    /// Whether an admin or a moderator has yet to approve.
    pending: bool,
}

impl From<Membership> for CommunityMembership {
    fn from(membership: Membership) -> Self {
        Self { is_member: membership.is_member(), pending: membership == Membership::Pending }
    }
}

pub struct Which(Membership);

impl FromQuery for Which {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let pending = query.parameter("pending", "Lists those who are waiting to join.").one_of(FLAG);
        let banned = query.parameter("banned", "Lists those who are banned.").one_of(FLAG);
        match (pending?, banned?) {
            (Some(true), Some(true)) => {
                Err(Problem::invalid_parameter("banned", "true", "it cannot go with `pending`"))
            }
            (Some(true), _) => Ok(Self(Membership::Pending)),
            (_, Some(true)) => Ok(Self(Membership::Banned)),
            _ => Ok(Self(Membership::Member)),
        }
    }
}

pub struct Removal {
    ban: bool,
    note: Option<String>,
}

impl FromQuery for Removal {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let note = query.parameter("note", "A moderator's reason, for the log.").text();
        Ok(Self {
            ban: query
                .parameter("ban", "Keeps the account from joining again.")
                .one_of(FLAG)?
                .unwrap_or_default(),
            note,
        })
    }
}

/// Join a community or ask to, or add, approve or promote another account
#[utoipa::path(
    post, path = "/2/communities/{id}/members", tag = "communities", request_body = NewMember,
    responses((status = OK, body = Answer<CommunityMembership>))
)]
pub async fn add_community_member(
    Acting(actor): Acting<JoinCommunity>,
    Path(id): Path<CommunityId>,
    Body(NewMember { user_id, role }): Body<NewMember>,
) -> Result<Answer<CommunityMembership>> {
    Ok(Answer::of(members::add(&actor, id, user_id, role.map(Into::into)).await?.into()))
}

/// Leave a community, or refuse, remove or ban another account
///
/// Without `ban`, it lifts another's ban.
#[utoipa::path(
    delete, path = "/2/communities/{id}/members/{user_id}", tag = "communities", params(Params<Removal>),
    responses((status = OK, body = Answer<CommunityMembership>))
)]
pub async fn remove_community_member(
    Acting(actor): Acting<LeaveCommunity>,
    Path((id, account)): Path<(CommunityId, UserId)>,
    Params(Removal { ban, note }): Params<Removal>,
) -> Result<Answer<CommunityMembership>> {
    Ok(Answer::of(members::remove(&actor, id, account, ban, note).await?.into()))
}

/// List a community's members
///
/// Those who are waiting or banned are listed to its admins and moderators, and to services.
#[utoipa::path(
    get, path = "/2/communities/{id}/members", tag = "communities", params(Query),
    responses((status = OK, body = Answer<Vec<MemberJson>>))
)]
pub async fn list_community_members(
    Acting(actor): Acting<ListRelations>,
    Path(id): Path<CommunityId>,
    Params((Which(which), paging, shape)): Query,
) -> Result<Answer<Vec<MemberJson>>> {
    Ok(shape.page(members::list(&actor, id, which, paging.of(&shape)).await?))
}
