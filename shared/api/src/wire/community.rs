use flockline_engine::communities::ShownCommunity;
use flockline_engine::communities::members::ShownMember;
use flockline_model::CommunityId;
use flockline_model::community::{Access, JoinPolicy, Membership};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::{Id, UserJson, raw_json, wire_time};
use crate::{Render, Shape};

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
#[schema(as = Community)]
pub struct CommunityJson {
    #[schema(value_type = Id)]
    id: CommunityId,
    name: String,
    description: Option<String>,
    /// `public` or `members`.
    #[schema(value_type = Option<String>)]
    access: Option<Access>,
    /// `open`, `approval` or `invite`.
    #[schema(value_type = Option<String>)]
    join_policy: Option<JoinPolicy>,
    #[schema(format = DateTime)]
    created_at: Option<String>,
    member_count: Option<u64>,
    /// What the caller is: `admin`, `moderator`, `member`, `pending`, `outsider` or `banned`.
    #[schema(value_type = Option<String>)]
    membership: Option<Membership>,
    /// For services only.
    external_id: Option<String>,
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Member)]
pub struct MemberJson {
    #[serde(flatten)]
    user: UserJson,
    /// `admin`, `moderator`, `member`, `pending` or `banned`.
    #[schema(value_type = String)]
    role: Membership,
}

impl Render for ShownCommunity {
    type Json = CommunityJson;

    fn render(&self, shape: &Shape) -> CommunityJson {
        let (Self { community, members, membership }, fields) = (self, &shape.community);
        CommunityJson {
            id: community.id,
            name: community.name.clone(),
            description: fields.pick("description", || Some(community.description.clone())),
            access: fields.pick("access", || Some(community.access)),
            join_policy: fields.pick("join_policy", || Some(community.join_policy)),
            created_at: fields.pick("created_at", || Some(wire_time(community.id.time()))),
            member_count: *members,
            membership: *membership,
            external_id: fields.pick("external_id", || community.external_id.clone()),
            custom: fields.pick("custom", || raw_json(community.custom.as_ref()?)),
        }
    }
}

impl Render for ShownMember {
    type Json = MemberJson;

    fn render(&self, shape: &Shape) -> MemberJson {
        MemberJson { user: self.account.render(shape), role: self.membership }
    }
}
