use axum::extract::State;
use axum::http::StatusCode;
use flockline_api::{Answer, Body, Caller, Result, Shape, UserJson};
use flockline_model::{Account, Facts, Profile, UserId};
use flockline_store::accounts::{self, Taken};
use flockline_store::{Error, Store};

use crate::TRIES;
use crate::profile::{ProfileChanges, username_taken};

/// Create the caller's account
///
/// If it exists, it is returned unchanged. A missing username is generated.
#[utoipa::path(
    post, path = "/2/users", tag = "users", request_body = ProfileChanges,
    responses((status = CREATED, body = Answer<UserJson>), (status = OK, body = Answer<UserJson>))
)]
pub async fn create_account(
    State(store): State<Store>,
    caller: Caller,
    Body(changes): Body<ProfileChanges>,
) -> Result<(StatusCode, Answer<UserJson>)> {
    let answer = |status, account: &Account| {
        (status, Answer::of(UserJson::new(account, &Facts::default(), &Shape::default())))
    };
    let mut existing = caller.viewer.id;
    for _ in 0..TRIES {
        let id = UserId::mint(store.now());
        let profile =
            changes.applied_to(Profile { username: generated_username(id), ..Profile::default() })?;
        if let Some(id) = existing
            && let Some(account) = accounts::get(&store, id).await?
        {
            return Ok(answer(StatusCode::OK, &account));
        }
        let account = Account { id, subject: caller.subject.clone(), profile, ..Account::default() };
        match accounts::create(&store, &account).await? {
            Ok(()) => return Ok(answer(StatusCode::CREATED, &account)),
            Err(Taken::Subject) => {
                existing = accounts::owner_of(&store, &caller.subject).await?.map(|owner| owner.id)
            }
            Err(Taken::Username) if changes.username.is_some() => {
                return Err(username_taken(&account.profile.username));
            }
            Err(Taken::Username | Taken::Id) => {}
        }
    }
    Err(Error::contended("creating an account").into())
}

fn generated_username(id: UserId) -> String {
    format!("user{:011}", id.get() % 10_u64.pow(11))
}
