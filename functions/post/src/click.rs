use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::clicks;
use flockline_engine::use_case::Click;
use flockline_model::UserId;
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::TargetTweet;

#[derive(Serialize, ToSchema)]
pub struct Clicked {
    clicked: bool,
}

/// Record that the caller opened a tweet
///
/// Only the caller's own Discover and ranked home use it.
#[utoipa::path(post, path = "/2/users/{id}/clicks", tag = "search", request_body = TargetTweet, responses((status = OK, body = Answer<Clicked>)))]
pub async fn click(
    Acting(actor): Acting<Click>,
    Path(id): Path<UserId>,
    Body(body): Body<TargetTweet>,
) -> Result<Answer<Clicked>> {
    clicks::record(actor.must_own(id)?, body.tweet_id).await?;
    Ok(Answer::of(Clicked { clicked: true }))
}
