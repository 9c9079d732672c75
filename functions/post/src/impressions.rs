use flockline_api::{Acting, Answer, Body, Id, Path, Result};
use flockline_engine::impressions;
use flockline_engine::use_case::NoteImpressions;
use flockline_model::{TweetId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Impressions {
    #[schema(value_type = Vec<Id>, max_items = 100)]
    tweet_ids: Vec<TweetId>,
}

#[derive(Serialize, ToSchema)]
pub struct Recorded {
    recorded: bool,
}

/// Record that the caller has seen some tweets
///
/// For two days they come last in the caller's ranked home.
#[utoipa::path(
    post, path = "/2/users/{id}/impressions", tag = "ranking", request_body = Impressions,
    responses((status = OK, body = Answer<Recorded>))
)]
pub async fn record_impressions(
    Acting(actor): Acting<NoteImpressions>,
    Path(id): Path<UserId>,
    Body(body): Body<Impressions>,
) -> Result<Answer<Recorded>> {
    impressions::record(actor.must_own(id)?, &body.tweet_ids).await?;
    Ok(Answer::of(Recorded { recorded: true }))
}
