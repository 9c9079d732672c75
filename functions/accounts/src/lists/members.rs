use flockline_api::{Acting, Answer, Body, Id, Paging, Params, Path, Result, Shape, UserJson};
use flockline_engine::lists::members;
use flockline_engine::use_case::{AddToList, ListRelations, RemoveFromList};
use flockline_model::{ListId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

type Query = Params<(Paging<100, 100>, Shape)>;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewListMember {
    #[schema(value_type = Id)]
    user_id: UserId,
}

#[derive(Serialize, ToSchema)]
pub struct ListMembership {
    is_member: bool,
}

/// Add an account to one's own list
#[utoipa::path(
    post, path = "/2/lists/{id}/members", tag = "lists", request_body = NewListMember,
    responses((status = OK, body = Answer<ListMembership>))
)]
pub async fn add_list_member(
    Acting(actor): Acting<AddToList>,
    Path(id): Path<ListId>,
    Body(NewListMember { user_id }): Body<NewListMember>,
) -> Result<Answer<ListMembership>> {
    members::add(&actor, id, user_id).await?;
    Ok(Answer::of(ListMembership { is_member: true }))
}

/// Take an account off one's own list
#[utoipa::path(
    delete, path = "/2/lists/{id}/members/{user_id}", tag = "lists",
    responses((status = OK, body = Answer<ListMembership>))
)]
pub async fn remove_list_member(
    Acting(actor): Acting<RemoveFromList>,
    Path((id, member)): Path<(ListId, UserId)>,
) -> Result<Answer<ListMembership>> {
    members::remove(&actor, id, member).await?;
    Ok(Answer::of(ListMembership { is_member: false }))
}

/// List a list's members
#[utoipa::path(
    get, path = "/2/lists/{id}/members", tag = "lists", params(Query),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn list_list_members(
    Acting(actor): Acting<ListRelations>,
    Path(id): Path<ListId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(members::list(&actor, id, paging.of(&shape)).await?))
}
