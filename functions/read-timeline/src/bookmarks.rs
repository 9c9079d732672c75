use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, TweetJson};
use flockline_engine::bookmarks;
use flockline_engine::use_case::ListBookmarks;
use flockline_model::UserId;

type Query = Params<(Paging<100, 100>, Shape)>;

/// List the caller's bookmarks, latest first
#[utoipa::path(
    get, path = "/2/users/{id}/bookmarks", tag = "tweets", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn list_bookmarks(
    Acting(actor): Acting<ListBookmarks>,
    Path(id): Path<UserId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(shape.page(bookmarks::list(actor.must_own(id)?, paging.of(&shape)).await?))
}
