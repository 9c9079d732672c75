use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::likes;
use flockline_engine::use_case::{Like, Unlike};
use flockline_model::{TweetId, UserId};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::Reaction;

#[derive(Serialize, ToSchema)]
pub struct Liked {
    liked: bool,
}

/// Like a tweet
#[utoipa::path(post, path = "/2/users/{id}/likes", tag = "tweets", request_body = Reaction, responses((status = OK, body = Answer<Liked>)))]
pub async fn like(
    Acting(actor): Acting<Like>,
    Path(id): Path<UserId>,
    Body(body): Body<Reaction>,
) -> Result<Answer<Liked>> {
    match body.import {
        Some(import) => likes::import(actor.must_own(id)?, body.tweet_id, import.created_at).await?,
        None => likes::add(actor.must_own(id)?, body.tweet_id).await?,
    }
    Ok(Answer::of(Liked { liked: true }))
}

/// Undo a like
#[utoipa::path(delete, path = "/2/users/{id}/likes/{tweet_id}", tag = "tweets", responses((status = OK, body = Answer<Liked>)))]
pub async fn unlike(
    Acting(actor): Acting<Unlike>,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<Liked>> {
    likes::remove(actor.must_own(id)?, tweet).await?;
    Ok(Answer::of(Liked { liked: false }))
}
