use flockline_api::{Acting, Answer, Body, Params, Render, Result, Shape, UserJson};
use flockline_engine::accounts;
use flockline_engine::use_case::EditProfile;

use crate::profile::ProfileChanges;

/// Edit the caller's profile
#[utoipa::path(
    patch, path = "/2/users/me", tag = "users", request_body = ProfileChanges, params(Params<Shape>),
    responses((status = OK, body = Answer<UserJson>))
)]
pub async fn edit_profile(
    Acting(actor): Acting<EditProfile>,
    Params(shape): Params<Shape>,
    Body(changes): Body<ProfileChanges>,
) -> Result<Answer<UserJson>> {
    Ok(Answer::of(accounts::edit(&actor, changes.into()).await?.render(&shape)))
}
