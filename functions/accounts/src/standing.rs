//! Suspension and erasure.

use flockline_api::{Acting, Answer, Body, Path, Result, Why};
use flockline_engine::use_case::{EraseAccount, Suspend};
use flockline_engine::{accounts, moderation};
use flockline_model::UserId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Suspension {
    suspended: bool,
    /// Why, for the log.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 1000)]
    note: Option<String>,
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
    Acting(actor): Acting<Suspend>,
    Path(id): Path<UserId>,
    Body(body): Body<Suspension>,
) -> Result<Answer<Suspension>> {
    moderation::suspend(&actor, id, body.suspended, body.note.clone()).await?;
    Ok(Answer::of(body))
}

/// Erase the caller's account
///
/// It is hidden at once. Its tweets, follows, likes and contact details are then removed in the background.
#[utoipa::path(delete, path = "/2/users/me", tag = "users", responses((status = OK, body = Answer<Erased>)))]
pub async fn erase(Acting(actor): Acting<EraseAccount>) -> Result<Answer<Erased>> {
    accounts::erase(&actor, actor.account()?, None).await?;
    Ok(Answer::of(Erased { deleted: true }))
}

/// Erase an account, suspended or not
///
/// For moderators and services. Anyone else may name only their own. Erasing twice succeeds.
#[utoipa::path(delete, path = "/2/users/{id}", tag = "moderation", params(Why), responses((status = OK, body = Answer<Erased>)))]
pub async fn erase_account(
    Acting(actor): Acting<EraseAccount>,
    Path(id): Path<UserId>,
    Why { note }: Why,
) -> Result<Answer<Erased>> {
    accounts::erase(&actor, id, note).await?;
    Ok(Answer::of(Erased { deleted: true }))
}
