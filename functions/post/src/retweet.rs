use flockline_api::{Acting, Answer, Body, Id, Path, Result};
use flockline_engine::tweets;
use flockline_engine::use_case::{Retweet, Unretweet};
use flockline_model::{TweetId, UserId};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::Reaction;

#[derive(Serialize, ToSchema)]
pub struct Retweeted {
    retweeted: bool,
    /// The retweet's own id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    id: Option<TweetId>,
    /// The original's id.
    #[schema(value_type = Id)]
    rest_id: TweetId,
}

/// Retweet a tweet
#[utoipa::path(
    post, path = "/2/users/{id}/retweets", tag = "tweets", request_body = Reaction,
    responses((status = OK, body = Answer<Retweeted>))
)]
pub async fn retweet(
    Acting(actor): Acting<Retweet>,
    Path(id): Path<UserId>,
    Body(body): Body<Reaction>,
) -> Result<Answer<Retweeted>> {
    let retweet = match body.import {
        Some(import) => tweets::import_retweet(actor.must_own(id)?, body.tweet_id, import.created_at).await?,
        None => tweets::retweet(actor.must_own(id)?, body.tweet_id).await?,
    };
    Ok(Answer::of(Retweeted { retweeted: true, id: Some(retweet.id), rest_id: retweet.content_id() }))
}

/// Undo a retweet, given the original's id
#[utoipa::path(delete, path = "/2/users/{id}/retweets/{tweet_id}", tag = "tweets", responses((status = OK, body = Answer<Retweeted>)))]
pub async fn unretweet(
    Acting(actor): Acting<Unretweet>,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<Retweeted>> {
    let original = tweets::unretweet(actor.must_own(id)?, tweet).await?;
    Ok(Answer::of(Retweeted { retweeted: false, id: None, rest_id: original }))
}
