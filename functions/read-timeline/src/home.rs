//! The timelines that have sync tokens.

use flockline_api::{
    Acting, Answer, Bounds, Excluded, FromQuery, Paging, Params, Path, RawQuery, Result, Shape, TweetJson,
};
use flockline_engine::timelines::{TimelineRequest, home};
use flockline_engine::use_case::ReadHome;
use flockline_model::timeline::TimelineId;
use flockline_model::{CommunityId, ListId, UserId};

type Query = Params<(SyncToken, Paging<100, 100>, Bounds, Excluded, Shape)>;

type Tweets = Answer<Vec<TweetJson>>;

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
pub async fn get_home(acting: Acting<ReadHome>, Path(id): Path<UserId>, query: Query) -> Result<Tweets> {
    acting.0.must_own(id)?;
    read(acting, TimelineId::Home(id), query).await
}

/// Read a list's timeline, newest first
#[utoipa::path(get, path = "/2/lists/{id}/tweets", tag = "lists", params(Query), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn get_list_tweets(
    acting: Acting<ReadHome>,
    Path(id): Path<ListId>,
    query: Query,
) -> Result<Tweets> {
    read(acting, TimelineId::List(id), query).await
}

/// Read a community's timeline, newest first
#[utoipa::path(
    get, path = "/2/communities/{id}/tweets", tag = "communities", params(Query),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn get_community_tweets(
    acting: Acting<ReadHome>,
    Path(id): Path<CommunityId>,
    query: Query,
) -> Result<Tweets> {
    read(acting, TimelineId::Community(id), query).await
}

async fn read(
    Acting(actor): Acting<ReadHome>,
    id: TimelineId,
    Params((SyncToken(since), paging, Bounds(window), Excluded(exclude), shape)): Query,
) -> Result<Tweets> {
    let request = TimelineRequest { page: paging.of(&shape), window, exclude };
    Ok(shape.home(match since {
        None => home::page(&actor, id, request).await?,
        Some(sync_token) => home::poll(&actor, id, sync_token, request).await?,
    }))
}
