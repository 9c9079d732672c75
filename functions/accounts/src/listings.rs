use flockline_api::{Answer, Paging, Params, Path, Reader, Result, Shape, UserJson};
use flockline_model::{Stamp, UserId};
use flockline_store::graph::{self, Listing};

type UserPaging = Paging<100, 1000>;
type Users = Answer<Vec<UserJson>>;

/// List an account's followers, newest first
#[utoipa::path(get, path = "/2/users/{id}/followers", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_followers(
    reader: Reader,
    Path(id): Path<UserId>,
    Params(params): Params<(UserPaging, Shape)>,
) -> Result<Users> {
    list(reader, id, Listing::Followers, params).await
}

/// List whom an account follows, newest first
#[utoipa::path(get, path = "/2/users/{id}/following", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_following(
    reader: Reader,
    Path(id): Path<UserId>,
    Params(params): Params<(UserPaging, Shape)>,
) -> Result<Users> {
    list(reader, id, Listing::Following, params).await
}

async fn list(
    mut reader: Reader,
    account: UserId,
    listing: Listing,
    (paging, shape): (UserPaging, Shape),
) -> Result<Users> {
    let scope = format!("{} of {account}", listing.name());
    let at_most = paging.cursor(&scope)?.unwrap_or(Stamp::MAX);
    if let Some(refusal) = reader.refusal_for_account(account).await? {
        return Ok(refusal);
    }
    let rows = graph::list(&reader.store, account, listing, at_most, paging.limit + 1).await?;
    let (ids, next_token) = paging.cut(&scope, rows)?;
    Ok(reader.list_users(&ids, &shape).await?.paged(next_token))
}
