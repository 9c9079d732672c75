use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Reader, Result};
use flockline_model::UserId;
use flockline_store::{Store, clicks};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::{self, TargetTweet};

#[derive(Serialize, ToSchema)]
pub struct Clicked {
    clicked: bool,
}

/// Record that the caller opened a tweet
///
/// Only the caller's own Discover uses it.
#[utoipa::path(post, path = "/2/users/{id}/clicks", tag = "search", request_body = TargetTweet, responses((status = OK, body = Answer<Clicked>)))]
pub async fn click(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<TargetTweet>,
) -> Result<Answer<Clicked>> {
    let account = caller.must_own(id)?;
    let tweet = target::visible(&mut Reader::new(&store, &caller.viewer), body.tweet_id, "open").await?;
    clicks::record(&store, account, tweet.id).await?;
    Ok(Answer::of(Clicked { clicked: true }))
}
