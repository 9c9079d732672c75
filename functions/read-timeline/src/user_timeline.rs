use flockline_api::{Acting, Answer, Bounds, Excluded, Paging, Params, Path, Result, Shape, TweetJson};
use flockline_engine::timelines::{TimelineRequest, user};
use flockline_engine::use_case::ReadUserTimeline;
use flockline_model::UserId;

type Query = Params<(Paging<10, 100>, Bounds, Excluded, Shape)>;

/// List an account's tweets, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/tweets", tag = "timelines", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_user_timeline(
    Acting(actor): Acting<ReadUserTimeline>,
    Path(id): Path<UserId>,
    Params((paging, Bounds(window), Excluded(exclude), shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    let request = TimelineRequest { page: paging.of(&shape), window, exclude };
    Ok(shape.timeline(user::read(&actor, id, request).await?))
}
