use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, UserJson};
use flockline_engine::graph::{self, Listing};
use flockline_engine::use_case::ListRelations;
use flockline_model::UserId;

type Query = Params<(Paging<100, 1000>, Shape)>;
type Users = Answer<Vec<UserJson>>;

/// List an account's followers, newest first
#[utoipa::path(get, path = "/2/users/{id}/followers", tag = "graph", params(Query), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_followers(
    acting: Acting<ListRelations>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(acting, id, Listing::Followers, query).await
}

/// List whom an account follows, newest first
#[utoipa::path(get, path = "/2/users/{id}/following", tag = "graph", params(Query), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_following(
    acting: Acting<ListRelations>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(acting, id, Listing::Following, query).await
}

/// List whom the caller mutes, newest first
#[utoipa::path(get, path = "/2/users/{id}/muting", tag = "graph", params(Query), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_muted(
    acting: Acting<ListRelations>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(acting, id, Listing::Muting, query).await
}

/// List whom the caller blocks, newest first
#[utoipa::path(get, path = "/2/users/{id}/blocking", tag = "graph", params(Query), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_blocked(
    acting: Acting<ListRelations>,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(acting, id, Listing::Blocking, query).await
}

async fn list(
    Acting(actor): Acting<ListRelations>,
    account: UserId,
    listing: Listing,
    Params((paging, shape)): Query,
) -> Result<Users> {
    Ok(shape.page(graph::list(&actor, account, listing, paging.of(&shape)).await?))
}
