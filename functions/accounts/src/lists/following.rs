use flockline_api::{Acting, Answer, Body, Id, Paging, Params, Path, Result, Shape, UserJson};
use flockline_engine::lists::following;
use flockline_engine::use_case::{FollowList, ListRelations, PinList, UnfollowList, UnpinList};
use flockline_model::{ListId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

type Query = Params<(Paging<100, 100>, Shape)>;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetList {
    #[schema(value_type = Id)]
    list_id: ListId,
}

#[derive(Serialize, ToSchema)]
pub struct FollowingList {
    following: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Pinned {
    pinned: bool,
}

/// List who follows a list
#[utoipa::path(
    get, path = "/2/lists/{id}/followers", tag = "lists", params(Query),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn list_list_followers(
    Acting(actor): Acting<ListRelations>,
    Path(id): Path<ListId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(following::followers(&actor, id, paging.of(&shape)).await?))
}

/// Follow a list
///
/// It keeps the list at hand, and brings nothing to home.
#[utoipa::path(
    post, path = "/2/users/{id}/followed_lists", tag = "lists", request_body = TargetList,
    responses((status = OK, body = Answer<FollowingList>))
)]
pub async fn follow_list(
    Acting(actor): Acting<FollowList>,
    Path(id): Path<UserId>,
    Body(TargetList { list_id }): Body<TargetList>,
) -> Result<Answer<FollowingList>> {
    following::follow(actor.must_own(id)?, list_id).await?;
    Ok(Answer::of(FollowingList { following: true }))
}

/// Unfollow a list
#[utoipa::path(
    delete, path = "/2/users/{id}/followed_lists/{list_id}", tag = "lists",
    responses((status = OK, body = Answer<FollowingList>))
)]
pub async fn unfollow_list(
    Acting(actor): Acting<UnfollowList>,
    Path((id, list)): Path<(UserId, ListId)>,
) -> Result<Answer<FollowingList>> {
    following::unfollow(actor.must_own(id)?, list).await?;
    Ok(Answer::of(FollowingList { following: false }))
}

/// Pin a list that the caller owns or follows
#[utoipa::path(
    post, path = "/2/users/{id}/pinned_lists", tag = "lists", request_body = TargetList,
    responses((status = OK, body = Answer<Pinned>))
)]
pub async fn pin_list(
    Acting(actor): Acting<PinList>,
    Path(id): Path<UserId>,
    Body(TargetList { list_id }): Body<TargetList>,
) -> Result<Answer<Pinned>> {
    following::pin(actor.must_own(id)?, list_id).await?;
    Ok(Answer::of(Pinned { pinned: true }))
}

/// Unpin a list
#[utoipa::path(
    delete, path = "/2/users/{id}/pinned_lists/{list_id}", tag = "lists",
    responses((status = OK, body = Answer<Pinned>))
)]
pub async fn unpin_list(
    Acting(actor): Acting<UnpinList>,
    Path((id, list)): Path<(UserId, ListId)>,
) -> Result<Answer<Pinned>> {
    following::unpin(actor.must_own(id)?, list).await?;
    Ok(Answer::of(Pinned { pinned: false }))
}
