use axum::Json;
use flockline_api::{Acting, Bounds, FromQuery, Params, RawQuery, Result, wire_time};
use flockline_engine::search::{self, Bucket, Volume};
use flockline_engine::use_case::CountRecent;
use flockline_text::Query;
use jiff::SignedDuration;
use serde::Serialize;
use utoipa::ToSchema;

use crate::tweets::read_query;

type Counting = Params<(Counted, Bounds)>;

pub struct Counted {
    text: String,
    query: Query,
    step: SignedDuration,
    token: Option<String>,
}

impl FromQuery for Counted {
    fn from_query(raw: &mut RawQuery) -> Result<Self> {
        let sought = read_query(raw, 512);
        let steps = [("minute", 1), ("hour", 60), ("day", 24 * 60)];
        let minutes =
            raw.parameter("granularity", "The length of a bucket: an hour, unless given.").one_of(&steps);
        let token = raw.parameter("pagination_token", "The last answer's `meta.next_token`.").text();
        let alias = raw.parameter("next_token", "Another name for `pagination_token`.").text();
        raw.parameter("search_count.fields", "All always come.").any_of(&[
            "start",
            "end",
            "tweet_count",
            "post_count",
        ])?;
        let (text, query) = sought?;
        Ok(Self {
            text,
            query,
            step: SignedDuration::from_mins(minutes?.unwrap_or(60)),
            token: token.or(alias),
        })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Counts {
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    data: Vec<Count>,
    meta: CountsMeta,
}

#[derive(Serialize, ToSchema)]
struct Count {
    #[schema(format = DateTime)]
    start: String,
    #[schema(format = DateTime)]
    end: String,
    tweet_count: usize,
    post_count: usize,
}

#[derive(Serialize, ToSchema)]
struct CountsMeta {
    /// In this answer's buckets.
    total_tweet_count: usize,
    total_post_count: usize,
    /// Present if earlier tweets are left to count.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_token: Option<String>,
}

impl From<Volume> for Counts {
    fn from(Volume { buckets, next_token }: Volume) -> Self {
        let total = buckets.iter().map(|bucket| bucket.tweets).sum();
        let count = |Bucket { start, end, tweets }| Count {
            start: wire_time(start),
            end: wire_time(end),
            tweet_count: tweets,
            post_count: tweets,
        };
        let meta = CountsMeta { total_tweet_count: total, total_post_count: total, next_token };
        Self { data: buckets.into_iter().map(count).collect(), meta }
    }
}

/// Count the public tweets that match a query, over the last seven days
///
/// One request reads up to 1,000 tweets, newest first.
#[utoipa::path(get, path = "/2/tweets/counts/recent", tag = "trends", params(Counting), responses((status = OK, body = Counts)))]
pub async fn count_recent(
    Acting(actor): Acting<CountRecent>,
    Params((Counted { text, query, step, token }, Bounds(window))): Counting,
) -> Result<Json<Counts>> {
    Ok(Json(search::count_recent(&actor, (&text, query), window, step, token).await?.into()))
}
