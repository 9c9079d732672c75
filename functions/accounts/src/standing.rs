//! Suspension and erasure. Either hides the account and all it wrote at once, and closes its sockets.

use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Problem, Result};
use flockline_model::UserId;
use flockline_store::{Error, Store, accounts};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::TRIES;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Suspension {
    suspended: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Erased {
    deleted: bool,
}

/// Suspend or restore an account
///
/// For moderators only.
#[utoipa::path(put, path = "/2/users/{id}/suspended", tag = "moderation", request_body = Suspension, responses((status = OK, body = Answer<Suspension>)))]
pub async fn suspend(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<Suspension>,
) -> Result<Answer<Suspension>> {
    caller.must_be_moderator()?;
    let gone = || Problem::not_found(format!("There is no account {id}."));
    let account = accounts::get_unerased(&store, id).await?.ok_or_else(gone)?;
    accounts::suspend(&store, &account, body.suspended).await?.map_err(|()| gone())?;
    Ok(Answer::of(body))
}

/// Erase the caller's account
///
/// It is hidden at once. Its tweets, follows, likes and contact details are then removed in the background.
#[utoipa::path(delete, path = "/2/users/me", tag = "users", responses((status = OK, body = Answer<Erased>)))]
pub async fn erase(State(store): State<Store>, caller: Caller) -> Result<Answer<Erased>> {
    for _ in 0..TRIES {
        let account = accounts::get_unerased(&store, caller.account()?).await?;
        let is_erased = match account {
            Some(account) => accounts::erase(&store, &account).await?.is_ok(),
            None => true,
        };
        if is_erased {
            return Ok(Answer::of(Erased { deleted: true }));
        }
    }
    Err(Error::contended("erasing an account").into())
}
