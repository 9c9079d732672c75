use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::threads;
use flockline_engine::use_case::HideReply;
use flockline_model::TweetId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    hidden: bool,
}

/// Hide a reply in one's own conversation, or show it again
///
/// It leaves the thread and the latest replies. It can still be looked up, and its author is not told.
#[utoipa::path(put, path = "/2/tweets/{id}/hidden", tag = "tweets", request_body = Hidden, responses((status = OK, body = Answer<Hidden>)))]
pub async fn hide_reply(
    Acting(actor): Acting<HideReply>,
    Path(id): Path<TweetId>,
    Body(body): Body<Hidden>,
) -> Result<Answer<Hidden>> {
    threads::hide_reply(&actor, id, body.hidden).await?;
    Ok(Answer::of(body))
}
