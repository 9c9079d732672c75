use flockline_api::{
    Answer, Bounds, FromQuery, Page, Paging, Params, Problem, RawQuery, Reader, Result, Shape, TweetJson,
    describe,
};
use flockline_model::{TweetId, Window, token};
use flockline_store::accounts;
use flockline_text::Query;
use utoipa::IntoParams;
use utoipa::openapi::Required;
use utoipa::openapi::path::{Parameter, ParameterIn};

use crate::matches::Matches;
use crate::{WEEK, relevancy};

type Recent = (Search<512>, Paging<10, 100>, Bounds, Shape);
type All = (Search<1024>, Paging<10, 500>, Bounds, Shape);
type Tweets = Answer<Vec<TweetJson>>;

/// Search the last seven days
#[utoipa::path(
    get, path = "/2/tweets/search/recent", tag = "search", params(Search<512>, Paging<10, 100>, Bounds, Shape),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn search_recent(
    mut reader: Reader,
    Params((search, paging, bounds, shape)): Params<Recent>,
) -> Result<Tweets> {
    let window = bounds.0.at_least(TweetId::first_at(reader.store.now() - WEEK));
    search.answer(window, paging, &shape, &mut reader).await
}

/// Search all tweets, however old
#[utoipa::path(
    get, path = "/2/tweets/search/all", tag = "search", params(Search<1024>, Paging<10, 500>, Bounds, Shape),
    responses((status = OK, body = Answer<Vec<TweetJson>>))
)]
pub async fn search_all(
    mut reader: Reader,
    Params((search, paging, bounds, shape)): Params<All>,
) -> Result<Tweets> {
    search.answer(bounds.0, paging, &shape, &mut reader).await
}

pub struct Search<const LONGEST: usize> {
    text: String,
    query: Query,
    by_relevancy: bool,
}

impl<const LONGEST: usize> Search<LONGEST> {
    async fn answer<const MOST: usize>(
        self,
        window: Window,
        paging: Paging<10, MOST>,
        shape: &Shape,
        reader: &mut Reader,
    ) -> Result<Tweets> {
        let query =
            self.query.resolve(&accounts::ids_by_username(&reader.store, &self.query.usernames()).await?);
        if self.by_relevancy {
            let scope = format!("relevancy {}", self.text);
            let place = paging.cursor(&scope)?.unwrap_or(relevancy::Place::START);
            let (tweets, next) = place.page(&query, window, paging.limit, reader).await?;
            let next_token = next.map(|place| token::encode(&scope, &place)).transpose()?;
            return Ok(reader.present_page(&tweets, shape, next_token).await?);
        }
        let scope = format!("search {}", self.text);
        let mut matches = Matches::open(&query, paging.window(&scope, window)?, reader).await?;
        Page::fill(&mut matches, paging.limit, reader).await?.answer(&scope, shape, reader).await
    }
}

impl<const LONGEST: usize> FromQuery for Search<LONGEST> {
    fn from_query(raw: &mut RawQuery) -> Result<Self> {
        let text: String = raw.required("query")?;
        let query = Query::parse(&text, LONGEST)
            .map_err(|error| Problem::invalid_parameter("query", &text, error))?;
        let by_relevancy = match raw.take("sort_order").as_deref() {
            None | Some("recency") => false,
            Some("relevancy") => true,
            Some(other) => {
                return Err(Problem::invalid_parameter(
                    "sort_order",
                    other,
                    "it is `recency` or `relevancy`",
                ));
            }
        };
        Ok(Self { text, query, by_relevancy })
    }
}

impl<const LONGEST: usize> IntoParams for Search<LONGEST> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let text = describe::text().min_length(Some(1)).max_length(Some(LONGEST));
        let mut query = describe::parameter("query", "In the search language.", text);
        query.required = Required::True;
        let orders = describe::text().enum_values(Some(["recency", "relevancy"]));
        vec![query, describe::parameter("sort_order", "Newest first, unless `relevancy`.", orders)]
    }
}
