use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, TweetJson};
use flockline_engine::threads;
use flockline_engine::use_case::ReadThread;
use flockline_model::TweetId;

type Query = Params<(Paging<100, 100>, Shape)>;

/// Read the thread around a tweet
///
/// `data` holds the replies below it, depth first and oldest first among siblings. The first page also has
/// `meta.ancestor_ids`, with those tweets under `includes`.
#[utoipa::path(
    get, path = "/2/tweets/{id}/thread", tag = "tweets", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_thread(
    Acting(actor): Acting<ReadThread>,
    Path(id): Path<TweetId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(shape.thread(threads::read(&actor, id, paging.of(&shape)).await?))
}
