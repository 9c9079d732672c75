//! Mutes and blocks.

use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::graph;
use flockline_engine::use_case::{Block, Mute, Unblock, Unmute};
use flockline_model::UserId;
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::TargetUser;

#[derive(Serialize, ToSchema)]
pub struct Muting {
    pub muting: bool,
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
    Acting(actor): Acting<Mute>,
    Path(id): Path<UserId>,
    Body(body): Body<TargetUser>,
) -> Result<Answer<Muting>> {
    graph::mute(actor.must_own(id)?, body.resolve(&actor).await?).await?;
    Ok(Answer::of(Muting { muting: true }))
}

/// Unmute an account
#[utoipa::path(delete, path = "/2/users/{id}/muting/{target}", tag = "graph", responses((status = OK, body = Answer<Muting>)))]
pub async fn unmute(
    Acting(actor): Acting<Unmute>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Muting>> {
    graph::unmute(actor.must_own(id)?, target).await?;
    Ok(Answer::of(Muting { muting: false }))
}

/// Block an account
///
/// Neither sees the other's tweets anywhere, and follows between them end.
#[utoipa::path(post, path = "/2/users/{id}/blocking", tag = "graph", request_body = TargetUser, responses((status = OK, body = Answer<Blocking>)))]
pub async fn block(
    Acting(actor): Acting<Block>,
    Path(id): Path<UserId>,
    Body(body): Body<TargetUser>,
) -> Result<Answer<Blocking>> {
    graph::block(actor.must_own(id)?, body.resolve(&actor).await?).await?;
    Ok(Answer::of(Blocking { blocking: true }))
}

/// Unblock an account
///
/// The follows that the block ended do not come back.
#[utoipa::path(delete, path = "/2/users/{id}/blocking/{target}", tag = "graph", responses((status = OK, body = Answer<Blocking>)))]
pub async fn unblock(
    Acting(actor): Acting<Unblock>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Blocking>> {
    graph::unblock(actor.must_own(id)?, target).await?;
    Ok(Answer::of(Blocking { blocking: false }))
}
