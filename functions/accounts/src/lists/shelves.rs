//! The lists that an account has to do with.

use flockline_api::{Acting, Answer, ListJson, ListShape, Paging, Params, Path, Result};
use flockline_engine::lists::{self, Shelf, following};
use flockline_engine::use_case::{ListLists, LookUpLists};
use flockline_model::UserId;

type Query = Params<(Paging<100, 100>, ListShape)>;
type Lists = Answer<Vec<ListJson>>;

/// List an account's own lists, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/owned_lists", tag = "lists", params(Query),
    responses((status = OK, body = Answer<Vec<ListJson>>))
)]
pub async fn list_owned_lists(
    acting: Acting<ListLists>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Lists> {
    list(acting, id, Shelf::Owned, query).await
}

/// List the lists that an account follows
#[utoipa::path(
    get, path = "/2/users/{id}/followed_lists", tag = "lists", params(Query),
    responses((status = OK, body = Answer<Vec<ListJson>>))
)]
pub async fn list_followed_lists(
    acting: Acting<ListLists>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Lists> {
    list(acting, id, Shelf::Followed, query).await
}

/// List the lists that an account is on
#[utoipa::path(
    get, path = "/2/users/{id}/list_memberships", tag = "lists", params(Query),
    responses((status = OK, body = Answer<Vec<ListJson>>))
)]
pub async fn list_list_memberships(
    acting: Acting<ListLists>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Lists> {
    list(acting, id, Shelf::Memberships, query).await
}

/// List all the caller's pinned lists, in the order in which they were pinned
#[utoipa::path(
    get, path = "/2/users/{id}/pinned_lists", tag = "lists", params(Params<ListShape>),
    responses((status = OK, body = Answer<Vec<ListJson>>))
)]
pub async fn list_pinned_lists(
    Acting(actor): Acting<LookUpLists>,
    Path(id): Path<UserId>,
    Params(ListShape(shape)): Params<ListShape>,
) -> Result<Lists> {
    Ok(shape.page(following::pinned(actor.must_own(id)?, shape.expansions).await?))
}

async fn list(
    Acting(actor): Acting<ListLists>,
    account: UserId,
    shelf: Shelf,
    Params((paging, ListShape(shape))): Query,
) -> Result<Lists> {
    Ok(shape.page(lists::shelf(&actor, account, shelf, paging.of(&shape)).await?))
}
