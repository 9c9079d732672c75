//! Mutes and blocks.

use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Id, Path, Result};
use flockline_model::{Stamp, UserId};
use flockline_store::{Store, graph};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::follow::other_account;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetUser {
    #[schema(value_type = Id)]
    pub target_user_id: UserId,
}

#[derive(Serialize, ToSchema)]
pub struct Muting {
    muting: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Blocking {
    blocking: bool,
}

/// Mute an account
///
/// Its tweets leave the caller's home, mentions, searches and notifications.
#[utoipa::path(post, path = "/2/users/{id}/muting", tag = "graph", request_body = TargetUser, responses((status = OK, body = Answer<Muting>)))]
pub async fn mute(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<TargetUser>,
) -> Result<Answer<Muting>> {
    let own = caller.must_own(id)?;
    graph::mute(
        &store,
        own,
        other_account(&store, own, body.target_user_id, "mute").await?,
        Stamp::mint(store.now()),
    )
    .await?;
    Ok(Answer::of(Muting { muting: true }))
}

/// Unmute an account
#[utoipa::path(delete, path = "/2/users/{id}/muting/{target}", tag = "graph", responses((status = OK, body = Answer<Muting>)))]
pub async fn unmute(
    State(store): State<Store>,
    caller: Caller,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Muting>> {
    graph::unmute(&store, caller.must_own(id)?, target).await?;
    Ok(Answer::of(Muting { muting: false }))
}

/// Block an account
///
/// Neither sees the other's tweets anywhere, and follows between them end.
#[utoipa::path(post, path = "/2/users/{id}/blocking", tag = "graph", request_body = TargetUser, responses((status = OK, body = Answer<Blocking>)))]
pub async fn block(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<TargetUser>,
) -> Result<Answer<Blocking>> {
    let own = caller.must_own(id)?;
    graph::block(
        &store,
        own,
        other_account(&store, own, body.target_user_id, "block").await?,
        Stamp::mint(store.now()),
    )
    .await?;
    Ok(Answer::of(Blocking { blocking: true }))
}

/// Unblock an account
///
/// The follows that the block ended do not come back.
#[utoipa::path(delete, path = "/2/users/{id}/blocking/{target}", tag = "graph", responses((status = OK, body = Answer<Blocking>)))]
pub async fn unblock(
    State(store): State<Store>,
    caller: Caller,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Blocking>> {
    graph::unblock(&store, caller.must_own(id)?, target).await?;
    Ok(Answer::of(Blocking { blocking: false }))
}
