use axum::extract::State;
use flockline_api::{Answer, Caller, Path, Problem, Result};
use flockline_model::TweetId;
use flockline_store::{Store, tweets};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Deleted {
    deleted: bool,
}

/// Delete one's own tweet, or as a moderator, anyone's
#[utoipa::path(delete, path = "/2/tweets/{id}", tag = "tweets", responses((status = OK, body = Answer<Deleted>)))]
pub async fn delete_tweet(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<TweetId>,
) -> Result<Answer<Deleted>> {
    let tweet = tweets::get(&store, id)
        .await?
        .ok_or_else(|| Problem::not_found(format!("There is no tweet {id}.")))?;
    if !caller.is_moderator && tweet.author != caller.account()? {
        return Err(Problem::forbidden("Only its author or a moderator can delete a tweet."));
    }
    tweets::delete(&store, &tweet).await?;
    Ok(Answer::of(Deleted { deleted: true }))
}
