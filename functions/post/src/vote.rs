use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::polls;
use flockline_engine::use_case::Vote;
use flockline_model::TweetId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    #[schema(minimum = 1, maximum = 4)]
    position: u8,
}

#[derive(Serialize, ToSchema)]
pub struct Voted {
    voted: bool,
    position: u8,
}

/// Vote in a tweet's poll
///
/// An account votes once, and only it can see what it chose.
#[utoipa::path(post, path = "/2/tweets/{id}/votes", tag = "tweets", request_body = Choice, responses((status = OK, body = Answer<Voted>)))]
pub async fn vote(
    Acting(actor): Acting<Vote>,
    Path(id): Path<TweetId>,
    Body(Choice { position }): Body<Choice>,
) -> Result<Answer<Voted>> {
    polls::vote(&actor, id, position).await?;
    Ok(Answer::of(Voted { voted: true, position }))
}
