use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, TweetJson};
use flockline_engine::tweets;
use flockline_engine::use_case::ReadHistory;
use flockline_model::TweetId;

type Query = Params<(Paging<100, 100>, Shape)>;

/// List a tweet's versions, newest first
#[utoipa::path(
    get, path = "/2/tweets/{id}/history", tag = "tweets", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_history(
    Acting(actor): Acting<ReadHistory>,
    Path(id): Path<TweetId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(shape.page(tweets::history(&actor, id, paging.of(&shape)).await?))
}
