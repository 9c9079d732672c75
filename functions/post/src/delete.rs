use flockline_api::{Acting, Answer, Path, Result, Why};
use flockline_engine::tweets;
use flockline_engine::use_case::DeleteTweet;
use flockline_model::TweetId;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Deleted {
    deleted: bool,
}

/// Delete one's own tweet, or as a moderator, anyone's
#[utoipa::path(delete, path = "/2/tweets/{id}", tag = "tweets", params(Why), responses((status = OK, body = Answer<Deleted>)))]
pub async fn delete_tweet(
    Acting(actor): Acting<DeleteTweet>,
    Path(id): Path<TweetId>,
    Why { note }: Why,
) -> Result<Answer<Deleted>> {
    tweets::delete(&actor, id, note).await?;
    Ok(Answer::of(Deleted { deleted: true }))
}
