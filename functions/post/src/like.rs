use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Path, Reader, Result};
use flockline_model::{TweetId, UserId};
use flockline_store::{Store, likes};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::{self, TargetTweet};

#[derive(Serialize, ToSchema)]
pub struct Liked {
    liked: bool,
}

/// Like a tweet
#[utoipa::path(post, path = "/2/users/{id}/likes", tag = "tweets", request_body = TargetTweet, responses((status = OK, body = Answer<Liked>)))]
pub async fn like(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<TargetTweet>,
) -> Result<Answer<Liked>> {
    let account = caller.must_own(id)?;
    let tweet = target::visible(&mut Reader::strong(&store, &caller.viewer), body.tweet_id, "like").await?;
    likes::like(&store, account, tweet.id).await?;
    Ok(Answer::of(Liked { liked: true }))
}

/// Undo a like
#[utoipa::path(delete, path = "/2/users/{id}/likes/{tweet_id}", tag = "tweets", responses((status = OK, body = Answer<Liked>)))]
pub async fn unlike(
    State(store): State<Store>,
    caller: Caller,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<Liked>> {
    likes::unlike(&store, caller.must_own(id)?, target::to_undo(&store, tweet).await?).await?;
    Ok(Answer::of(Liked { liked: false }))
}
