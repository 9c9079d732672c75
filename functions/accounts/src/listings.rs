use axum::extract::State;
use flockline_api::{Answer, Caller, Paging, Params, Path, Reader, Result, Shape, UserJson};
use flockline_model::{Stamp, UserId};
use flockline_store::Store;
use flockline_store::graph::{self, Listing};

type UserPaging = Paging<100, 1000>;
type Query = Params<(UserPaging, Shape)>;
type Users = Answer<Vec<UserJson>>;

/// List an account's followers, newest first
#[utoipa::path(get, path = "/2/users/{id}/followers", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_followers(reader: Reader, Path(id): Path<UserId>, query: Query) -> Result<Users> {
    list(reader, id, Listing::Followers, query).await
}

/// List whom an account follows, newest first
#[utoipa::path(get, path = "/2/users/{id}/following", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_following(reader: Reader, Path(id): Path<UserId>, query: Query) -> Result<Users> {
    list(reader, id, Listing::Following, query).await
}

/// List whom the caller mutes, newest first
#[utoipa::path(get, path = "/2/users/{id}/muting", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_muted(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(Reader::new(&store, &caller.viewer), caller.must_own(id)?, Listing::Muting, query).await
}

/// List whom the caller blocks, newest first
#[utoipa::path(get, path = "/2/users/{id}/blocking", tag = "graph", params(UserPaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_blocked(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    query: Query,
) -> Result<Users> {
    list(Reader::new(&store, &caller.viewer), caller.must_own(id)?, Listing::Blocking, query).await
}

async fn list(
    mut reader: Reader,
    account: UserId,
    listing: Listing,
    Params((paging, shape)): Query,
) -> Result<Users> {
    let scope = format!("{} of {account}", listing.name());
    let at_most = paging.cursor(&scope)?.unwrap_or(Stamp::MAX);
    if let Some(refusal) = reader.refusal_for_account(account).await? {
        return Ok(refusal);
    }
    let rows = graph::list(&reader.store, account, listing, at_most, paging.limit + 1).await?;
    let (ids, next_token) = paging.cut(&scope, rows)?;
    let users = match listing {
        Listing::Followers | Listing::Following => reader.list_users(&ids, &shape).await?,
        // These lists exist to undo what hides their members, so a block does not keep anyone off them.
        Listing::Muting | Listing::Blocking => {
            reader.look_up_users(crate::lookup::by_id(&ids), "id", &shape).await?
        }
    };
    Ok(users.paged(next_token))
}
