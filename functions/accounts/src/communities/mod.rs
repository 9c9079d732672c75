//! Communities.

mod bulk;
mod lookup;
mod members;

use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, CommunityJson, Path, Render, Result, Routes, Shape, Why};
use flockline_engine::communities::{self, CommunityChanges};
use flockline_engine::use_case::{ChangeCommunity, CreateCommunity};
use flockline_model::CommunityId;
use flockline_model::community::{Access, JoinPolicy};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::lists::Gone;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_community, lookup::find_community))
        .routes(routes!(lookup::get_community, edit_community, delete_community))
        .routes(routes!(lookup::list_own_communities))
        .routes(routes!(
            members::add_community_member,
            members::list_community_members,
            bulk::set_community_members
        ))
        .routes(routes!(members::remove_community_member))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"name": "Chess club"}))]
struct NewCommunity {
    #[schema(min_length = 1, max_length = 50)]
    name: String,
    #[schema(max_length = 500)]
    description: Option<String>,
    /// Who sees its posts and members. `members` cannot be undone.
    #[schema(value_type = Option<String>, pattern = "^(public|members)$")]
    access: Option<Access>,
    #[schema(value_type = Option<String>, pattern = "^(open|approval|invite)$")]
    join_policy: Option<JoinPolicy>,
    /// The app's own object, up to `MaxCustomBytes`.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
    /// The app's own id for it. For services only.
    external_id: Option<String>,
}

/// What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct CommunityEdit {
    #[schema(min_length = 1, max_length = 50)]
    name: Option<String>,
    #[schema(max_length = 500)]
    description: Option<String>,
    /// Who sees its posts and members. `members` cannot be undone.
    #[schema(value_type = Option<String>, pattern = "^(public|members)$")]
    access: Option<Access>,
    #[schema(value_type = Option<String>, pattern = "^(open|approval|invite)$")]
    join_policy: Option<JoinPolicy>,
    /// The app's own object, up to `MaxCustomBytes`.
    #[schema(value_type = Option<Object>)]
    custom: Option<Box<RawValue>>,
}

/// Create a community
///
/// It is public and open unless the body says otherwise. The caller becomes its admin, unless it is a service that acts
/// for no one. With the same `external_id`, `name` and `access`, a repeat gives the same community.
#[utoipa::path(
    post, path = "/2/communities", tag = "communities", request_body = NewCommunity,
    responses((status = CREATED, body = Answer<CommunityJson>))
)]
async fn create_community(
    Acting(actor): Acting<CreateCommunity>,
    Body(NewCommunity { name, description, access, join_policy, custom, external_id }): Body<NewCommunity>,
) -> Result<(StatusCode, Answer<CommunityJson>)> {
    let new = CommunityChanges { name: Some(name), description, access, join_policy, custom };
    let community = communities::create(&actor, new, external_id).await?;
    Ok((StatusCode::CREATED, Answer::of(community.render(&Shape::default()))))
}

/// Change a community, as its admin or a service
#[utoipa::path(
    patch, path = "/2/communities/{id}", tag = "communities", request_body = CommunityEdit,
    responses((status = OK, body = Answer<CommunityJson>))
)]
async fn edit_community(
    Acting(actor): Acting<ChangeCommunity>,
    Path(id): Path<CommunityId>,
    Body(CommunityEdit { name, description, access, join_policy, custom }): Body<CommunityEdit>,
) -> Result<Answer<CommunityJson>> {
    let community =
        communities::edit(&actor, id, CommunityChanges { name, description, access, join_policy, custom })
            .await?;
    Ok(Answer::of(community.render(&Shape::of_changed_community())))
}

/// Delete a community, as its admin, a service or a moderator of the site
///
/// Its posts are hidden at once, and removed in the background.
#[utoipa::path(
    delete, path = "/2/communities/{id}", tag = "communities", params(Why),
    responses((status = OK, body = Answer<Gone>))
)]
async fn delete_community(
    Acting(actor): Acting<ChangeCommunity>,
    Path(id): Path<CommunityId>,
    Why { note }: Why,
) -> Result<Answer<Gone>> {
    communities::delete(&actor, id, note).await?;
    Ok(Answer::of(Gone { deleted: true }))
}
