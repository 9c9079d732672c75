use flockline_api::{
    Acting, Answer, Bounds, FromQuery, Paging, Params, Problem, RawQuery, Result, Shape, TweetJson, describe,
};
use flockline_engine::search::{self, Order, Search};
use flockline_engine::use_case::{SearchAll, SearchRecent};
use flockline_text::Query;

type Recent = Params<(Sought<512>, Paging<10, 100>, Bounds, Shape)>;
type All = Params<(Sought<1024>, Paging<10, 500>, Bounds, Shape)>;
type Tweets = Answer<Vec<TweetJson>>;

/// Search the last seven days
#[utoipa::path(
    get, path = "/2/tweets/search/recent", tag = "search", params(Recent),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn search_recent(
    Acting(actor): Acting<SearchRecent>,
    Params((Sought(sought), paging, Bounds(window), shape)): Recent,
) -> Result<Tweets> {
    Ok(shape.timeline(search::recent(&actor, sought, window, paging.of(&shape)).await?))
}

/// Search all tweets, however old
#[utoipa::path(
    get, path = "/2/tweets/search/all", tag = "search", params(All),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn search_all(
    Acting(actor): Acting<SearchAll>,
    Params((Sought(sought), paging, Bounds(window), shape)): All,
) -> Result<Tweets> {
    Ok(shape.timeline(search::all(&actor, sought, window, paging.of(&shape)).await?))
}

pub struct Sought<const LONGEST: usize>(Search);

impl<const LONGEST: usize> FromQuery for Sought<LONGEST> {
    fn from_query(raw: &mut RawQuery) -> Result<Self> {
        let sought = read_query(raw, LONGEST);
        let orders = [("recency", Order::Recency), ("relevancy", Order::Relevancy)];
        let order = raw.parameter("sort_order", "Newest first, unless `relevancy`.").one_of(&orders);
        let (text, query) = sought?;
        Ok(Self(Search { text, query, order: order?.unwrap_or_default() }))
    }
}

/// As it was written, and parsed.
pub fn read_query(raw: &mut RawQuery, longest: usize) -> Result<(String, Query)> {
    let bounded = || describe::text().min_length(Some(1)).max_length(Some(longest));
    let text: String = raw.parameter("query", "In the search language.").required(bounded)?;
    let query =
        Query::parse(&text, longest).map_err(|error| Problem::invalid_parameter("query", &text, error))?;
    Ok((text, query))
}
