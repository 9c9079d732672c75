use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, Render, Result, Shape, UserJson};
use flockline_engine::accounts::{self, SignUp};
use flockline_engine::use_case::CreateAccount;

use crate::profile::ProfileChanges;

/// Create the caller's account
///
/// If it exists, it is returned unchanged. A missing username is generated.
#[utoipa::path(
    post, path = "/2/users", tag = "users", request_body = ProfileChanges,
    responses((status = CREATED, body = Answer<UserJson>), (status = OK, body = Answer<UserJson>))
)]
pub async fn create_account(
    Acting(actor): Acting<CreateAccount>,
    Body(changes): Body<ProfileChanges>,
) -> Result<(StatusCode, Answer<UserJson>)> {
    let SignUp { account, is_new } = accounts::create(&actor, changes.into()).await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Answer::of(account.render(&Shape::default()))))
}
