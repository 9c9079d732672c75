use flockline_api::{Acting, Answer, FromQuery, Params, Path, Problem, RawQuery, Result};
use flockline_engine::trends::{self, Trend};
use flockline_engine::use_case::ReadTrends;
use serde::Serialize;
use utoipa::ToSchema;

const WORLDWIDE: &str = "1";

pub struct Wanted {
    lang: Option<String>,
    limit: usize,
}

impl FromQuery for Wanted {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let lang = query.parameter("lang", "Only those of one language, such as `ja`.").text();
        let limit = query.parameter("max_trends", "There may be fewer.").count(20, 50)?;
        query.parameter("trend.fields", "Both always come.").any_of(&["trend_name", "tweet_count"])?;
        Ok(Self { lang, limit })
    }
}

#[derive(Serialize, ToSchema)]
#[schema(as = Trend)]
pub struct TrendJson {
    /// A hashtag with its sign, or a phrase. It is text, never markup.
    trend_name: String,
    /// An estimate, for the last four hours.
    tweet_count: u64,
}

/// List the hashtags and phrases that are rising, steepest first
#[utoipa::path(
    get, path = "/2/trends/by/woeid/{woeid}", tag = "trends", params(Params<Wanted>),
    responses((status = OK, body = Answer<Vec<TrendJson>>))
)]
pub async fn list_trends(
    Acting(actor): Acting<ReadTrends>,
    Path(place): Path<String>,
    Params(Wanted { lang, limit }): Params<Wanted>,
) -> Result<Answer<Vec<TrendJson>>> {
    if place != WORLDWIDE {
        return Err(Problem::not_found(
            "There are trends only for the whole world, which is 1. Use `lang` for less.",
        ));
    }
    let json = |Trend { name, tweet_count, .. }| TrendJson { trend_name: name, tweet_count };
    Ok(Answer::list(trends::list(&actor, lang.as_deref(), limit).await?.into_iter().map(json).collect())
        .paged(None))
}
