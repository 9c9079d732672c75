use flockline_api::{
    Answer, Bounds, FromQuery, Page, Paging, Params, Problem, RawQuery, Reader, Result, Shape, TweetJson,
};
use flockline_model::TweetId;
use flockline_text::Query;
use jiff::SignedDuration;

use crate::matches;

const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
const LONGEST_QUERY: usize = 512;

type RecentPaging = Paging<10, 100>;

pub struct Search {
    text: String,
    query: Query,
}

impl FromQuery for Search {
    fn from_query(raw: &mut RawQuery) -> Result<Self> {
        let text: String = raw.required("query")?;
        let query = Query::parse(&text, LONGEST_QUERY)
            .map_err(|error| Problem::invalid_parameter("query", &text, error))?;
        Ok(Self { text, query })
    }
}

/// Search the last seven days, newest first
#[utoipa::path(
    get, path = "/2/tweets/search/recent", tag = "search",
    params(("query" = String, Query, max_length = 512), RecentPaging, Bounds, Shape),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn search_recent(
    mut reader: Reader,
    Params((search, paging, bounds, shape)): Params<(Search, RecentPaging, Bounds, Shape)>,
) -> Result<Answer<Vec<TweetJson>>> {
    let scope = format!("search {}", search.text);
    let window = paging.window(&scope, bounds.0)?.at_least(TweetId::first_at(reader.store.now() - RECENT));
    let mut matches = matches::open(&reader.store, &search.query, window).await?;
    Page::fill(&mut matches, paging.limit, &mut reader).await?.answer(&scope, &shape, &mut reader).await
}
