use axum::http::{HeaderMap, StatusCode};
use flockline_api::{Acting, Answer, Body, Render, Result, Shape, TweetJson};
use flockline_engine::tweets;
use flockline_engine::use_case::PostTweet;

use crate::new_tweet::NewTweet;

/// Post a tweet
#[utoipa::path(
    post, path = "/2/tweets", tag = "tweets", request_body = NewTweet,
    params(("Idempotency-Key" = Option<String>, Header, description = "The same key within 24 hours gives the same tweet.")),
    responses((status = CREATED, body = Answer<TweetJson>))
)]
pub async fn create_tweet(
    Acting(actor): Acting<PostTweet>,
    headers: HeaderMap,
    Body(body): Body<NewTweet>,
) -> Result<(StatusCode, Answer<TweetJson>)> {
    let key = headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
    let tweet = tweets::post(&actor, body.into_command(key)?).await?;
    Ok((StatusCode::CREATED, Answer::of(tweet.render(&Shape::default()))))
}
