use std::str::FromStr;

use flockline_api::{Acting, Answer, FromQuery, Paging, Params, RawQuery, Result, Shape, UserJson, describe};
use flockline_engine::search;
use flockline_engine::use_case::SearchAccounts;
use flockline_text::NameQuery;

const LONGEST_QUERY: usize = 100;

type Query = Params<(Typed, Paging<100, 1000>, Shape)>;

pub struct Typed(pub NameQuery);

impl FromStr for Typed {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if typed.chars().count() > LONGEST_QUERY {
            return Err(format!("it has more than {LONGEST_QUERY} characters"));
        }
        NameQuery::parse(typed)
            .map(Self)
            .ok_or_else(|| "it has no letter, digit or emoji to search for".into())
    }
}

impl FromQuery for Typed {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let schema = || describe::text().min_length(Some(1)).max_length(Some(LONGEST_QUERY));
        query.parameter("query", "The starts of words in a name.").required(schema)
    }
}

/// Find people by name
///
/// Those whom the caller follows come first, and then those with the most followers.
#[utoipa::path(
    get, path = "/2/users/search", tag = "search", params(Query),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn search_users(
    Acting(actor): Acting<SearchAccounts>,
    Params((Typed(query), paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(search::people(&actor, &query, paging.of(&shape)).await?))
}
