use std::str::FromStr;

use axum::extract::State;
use flockline_api::{
    Answer, Caller, FromQuery, Ids, Params, Path, Problem, RawQuery, Reader, Result, Shape, UserJson, check,
};
use flockline_model::{UserId, is_valid_username};
use flockline_store::{Store, accounts};

use crate::profile::USERNAME_RULE;

/// Look up the caller
#[utoipa::path(get, path = "/2/users/me", tag = "users", params(Shape), responses((status = OK, body = Answer<UserJson>)))]
pub async fn get_me(
    State(store): State<Store>,
    caller: Caller,
    Params(shape): Params<Shape>,
) -> Result<Answer<UserJson>> {
    // Strongly, so that callers see their own edits.
    let (id, mut reader) = (caller.account()?, Reader::strong(&store, &caller.viewer));
    Ok(reader.look_up_users(by_id(&[id]), "id", &shape).await?.single())
}

/// Look up a user
#[utoipa::path(get, path = "/2/users/{id}", tag = "users", params(Shape), responses((status = OK, body = Answer<UserJson>)))]
pub async fn get_user(
    mut reader: Reader,
    Path(id): Path<UserId>,
    Params(shape): Params<Shape>,
) -> Result<Answer<UserJson>> {
    Ok(reader.look_up_users(by_id(&[id]), "id", &shape).await?.single())
}

/// Look up to 100 users
#[utoipa::path(get, path = "/2/users", tag = "users", params(Ids<UserId>, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn get_users(
    mut reader: Reader,
    Params((Ids(ids), shape)): Params<(Ids<UserId>, Shape)>,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(reader.look_up_users(by_id(&ids), "ids", &shape).await?)
}

/// Look up a user by username
#[utoipa::path(get, path = "/2/users/by/username/{username}", tag = "users", params(Shape), responses((status = OK, body = Answer<UserJson>)))]
pub async fn get_user_by_username(
    mut reader: Reader,
    Path(name): Path<String>,
    Params(shape): Params<Shape>,
) -> Result<Answer<UserJson>> {
    let name = name
        .parse()
        .map_err(|rule| Problem::invalid(format!("The username in the path is not valid: {rule}.")))?;
    let named = by_username(&reader.store, vec![name]).await?;
    Ok(reader.look_up_users(named, "username", &shape).await?.single())
}

/// Look up to 100 users by username
#[utoipa::path(
    get, path = "/2/users/by", tag = "users",
    params(("usernames" = String, Query, description = "Separated by commas."), Shape),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn get_users_by_username(
    mut reader: Reader,
    Params((Usernames(names), shape)): Params<(Usernames, Shape)>,
) -> Result<Answer<Vec<UserJson>>> {
    let named = by_username(&reader.store, names).await?;
    Ok(reader.look_up_users(named, "usernames", &shape).await?)
}

/// Look up a user by the subject of their tokens
///
/// For services only.
#[utoipa::path(get, path = "/2/users/by/subject/{subject}", tag = "users", params(Shape), responses((status = OK, body = Answer<UserJson>)))]
pub async fn get_user_by_subject(
    State(store): State<Store>,
    caller: Caller,
    Path(subject): Path<String>,
    Params(shape): Params<Shape>,
) -> Result<Answer<UserJson>> {
    caller.must_be_service("Looking up a subject")?;
    let subject = check::subject(&subject)?;
    let id = accounts::owner_of(&store, &subject).await?.map(|owner| owner.id);
    Ok(Reader::new(&store, &caller.viewer)
        .look_up_users(vec![(subject, id)], "subject", &shape)
        .await?
        .single())
}

pub fn by_id(ids: &[UserId]) -> Vec<(String, Option<UserId>)> {
    ids.iter().map(|id| (id.to_string(), Some(*id))).collect()
}

async fn by_username(store: &Store, names: Vec<Username>) -> Result<Vec<(String, Option<UserId>)>> {
    let names: Vec<_> = names.into_iter().map(|name| name.0).collect();
    let ids = accounts::ids_by_username(store, &names).await?;
    Ok(names.iter().map(|name| (name.clone(), ids.get(&name.to_ascii_lowercase()).copied())).collect())
}

struct Username(String);

impl FromStr for Username {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        is_valid_username(name).then(|| Self(name.into())).ok_or(USERNAME_RULE)
    }
}

pub struct Usernames(Vec<Username>);

impl FromQuery for Usernames {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        query.lookup_list("usernames").map(Self)
    }
}
