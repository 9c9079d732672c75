use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::notifications::notifying;
use flockline_engine::use_case::{StartNotifying, StopNotifying};
use flockline_model::UserId;
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::TargetUser;

#[derive(Serialize, ToSchema)]
pub struct Notifying {
    notifying: bool,
}

/// Be notified of every tweet by a followed account
#[utoipa::path(
    post, path = "/2/users/{id}/notifying", tag = "notifications", request_body = TargetUser,
    responses((status = OK, body = Answer<Notifying>))
)]
pub async fn start_notifying(
    Acting(actor): Acting<StartNotifying>,
    Path(id): Path<UserId>,
    Body(body): Body<TargetUser>,
) -> Result<Answer<Notifying>> {
    notifying::start(actor.must_own(id)?, body.resolve(&actor).await?).await?;
    Ok(Answer::of(Notifying { notifying: true }))
}

/// Stop being notified of an account's every tweet
#[utoipa::path(
    delete, path = "/2/users/{id}/notifying/{target}", tag = "notifications",
    responses((status = OK, body = Answer<Notifying>))
)]
pub async fn stop_notifying(
    Acting(actor): Acting<StopNotifying>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Notifying>> {
    notifying::stop(actor.must_own(id)?, target).await?;
    Ok(Answer::of(Notifying { notifying: false }))
}
