use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Id, Path, Problem, Result};
use flockline_model::{Fan, UserId};
use flockline_store::notifications::fans;
use flockline_store::{Store, graph};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::follow::other_account;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewNotifying {
    #[schema(value_type = Id)]
    target_user_id: UserId,
}

#[derive(Serialize, ToSchema)]
pub struct Notifying {
    notifying: bool,
}

/// Be notified of every tweet by a followed account
#[utoipa::path(
    post, path = "/2/users/{id}/notifying", tag = "notifications", request_body = NewNotifying,
    responses((status = OK, body = Answer<Notifying>))
)]
pub async fn start_notifying(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<NewNotifying>,
) -> Result<Answer<Notifying>> {
    let account = caller.must_own(id)?;
    let author = other_account(&store, account, body.target_user_id, "be notified of").await?;
    let follow = graph::edge(&store, account, author).await?.following;
    let follow = follow.ok_or_else(|| Problem::forbidden("You must follow this account first."))?;
    fans::add(&store, author, Fan { account, follow }).await?;
    Ok(Answer::of(Notifying { notifying: true }))
}

/// Stop being notified of an account's every tweet
#[utoipa::path(
    delete, path = "/2/users/{id}/notifying/{target}", tag = "notifications",
    responses((status = OK, body = Answer<Notifying>))
)]
pub async fn stop_notifying(
    State(store): State<Store>,
    caller: Caller,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Notifying>> {
    fans::remove(&store, target, caller.must_own(id)?).await?;
    Ok(Answer::of(Notifying { notifying: false }))
}
