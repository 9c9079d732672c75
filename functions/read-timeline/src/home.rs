use flockline_api::{
    Acting, Answer, Bounds, Excluded, FromQuery, Paging, Params, Path, RawQuery, Result, Shape, TweetJson,
};
use flockline_engine::timelines::{TimelineRequest, home};
use flockline_engine::use_case::ReadHome;
use flockline_model::UserId;

type Query = Params<(SyncToken, Paging<100, 100>, Bounds, Excluded, Shape)>;

pub struct SyncToken(Option<String>);

impl FromQuery for SyncToken {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let meaning = "An earlier `meta.sync_token`: returns what has been delivered since, whatever its id.";
        Ok(Self(query.parameter("sync_token", meaning).text()))
    }
}

/// Read one's own home timeline, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/timelines/reverse_chronological", tag = "timelines", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_home(
    Acting(actor): Acting<ReadHome>,
    Path(id): Path<UserId>,
    Params((SyncToken(since), paging, Bounds(window), Excluded(exclude), shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    let (actor, request) =
        (actor.must_own(id)?, TimelineRequest { page: paging.of(&shape), window, exclude });
    Ok(shape.home(match since {
        None => home::page(actor, request).await?,
        Some(sync_token) => home::poll(actor, sync_token, request).await?,
    }))
}
