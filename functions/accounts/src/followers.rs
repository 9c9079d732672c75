//! An account's say in who follows it.

use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, UserJson};
use flockline_engine::graph::followers;
use flockline_engine::use_case::{ApproveFollower, ListRelations, RemoveFollower};
use flockline_model::UserId;
use serde::Serialize;
use utoipa::ToSchema;

type Query = Params<(Paging<100, 1000>, Shape)>;

#[derive(Serialize, ToSchema)]
pub struct FollowedBy {
    followed_by: bool,
}

/// List who is waiting to follow the caller, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/follow_requests", tag = "graph", params(Query),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn list_follow_requests(
    Acting(actor): Acting<ListRelations>,
    Path(id): Path<UserId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(followers::requests(actor.must_own(id)?, paging.of(&shape)).await?))
}

/// Approve a request to follow
#[utoipa::path(put, path = "/2/users/{id}/followers/{target}", tag = "graph", responses((status = OK, body = Answer<FollowedBy>)))]
pub async fn approve_follower(
    Acting(actor): Acting<ApproveFollower>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<FollowedBy>> {
    followers::approve(actor.must_own(id)?, target).await?;
    Ok(Answer::of(FollowedBy { followed_by: true }))
}

/// Refuse a request to follow, or remove a follower
///
/// The other account is not told.
#[utoipa::path(delete, path = "/2/users/{id}/followers/{target}", tag = "graph", responses((status = OK, body = Answer<FollowedBy>)))]
pub async fn remove_follower(
    Acting(actor): Acting<RemoveFollower>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<FollowedBy>> {
    followers::remove(actor.must_own(id)?, target).await?;
    Ok(Answer::of(FollowedBy { followed_by: false }))
}
