use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Params, Problem, Result, Shape, UserJson};
use flockline_model::{Account, Facts};
use flockline_store::accounts::{self, EditRefused};
use flockline_store::{Error, Store};

use crate::TRIES;
use crate::profile::{ProfileChanges, username_taken};

/// Edit the caller's profile
#[utoipa::path(
    patch, path = "/2/users/me", tag = "users", request_body = ProfileChanges, params(Shape),
    responses((status = OK, body = Answer<UserJson>))
)]
pub async fn edit_profile(
    State(store): State<Store>,
    caller: Caller,
    Params(shape): Params<Shape>,
    Body(changes): Body<ProfileChanges>,
) -> Result<Answer<UserJson>> {
    for _ in 0..TRIES {
        let account = accounts::get_unerased(&store, caller.account()?)
            .await?
            .ok_or_else(|| Problem::not_found("This account is gone."))?;
        let profile = changes.applied_to(account.profile.clone())?;
        match accounts::edit(&store, &account, &profile).await? {
            Ok(()) => {
                return Ok(Answer::of(UserJson::new(
                    &Account { profile, ..account },
                    &Facts::default(),
                    &shape,
                )));
            }
            Err(EditRefused::UsernameTaken) => return Err(username_taken(&profile.username)),
            Err(EditRefused::EditedMeanwhile) => {}
        }
    }
    Err(Error::contended("editing a profile").into())
}
