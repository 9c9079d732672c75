use flockline_api::{Acting, Answer, FromQuery, Paging, Params, Path, RawQuery, Result, Shape, TweetJson};
use flockline_engine::threads;
use flockline_engine::use_case::ReadThread;
use flockline_model::TweetId;
use utoipa::PartialSchema;

type Query = Params<(WithHidden, Paging<100, 100>, Shape)>;

pub struct WithHidden(bool);

impl FromQuery for WithHidden {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let parameter =
            query.parameter("include_hidden", "Also the replies that the first tweet's author has hidden.");
        Ok(Self(parameter.optional(bool::schema)?.unwrap_or(false)))
    }
}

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
    Params((WithHidden(with_hidden), paging, shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(shape.thread(threads::read(&actor, id, with_hidden, paging.of(&shape)).await?))
}
