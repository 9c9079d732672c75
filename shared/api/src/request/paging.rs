//! Which part of a list a request asks for.

use flockline_engine::read::{Exclude, PageRequest};
use flockline_model::{TweetId, Window};
use jiff::Timestamp;
use utoipa::PartialSchema;
use utoipa::openapi::{KnownFormat, SchemaFormat};

use super::{FromQuery, RawQuery, Shape, describe};
use crate::{Id, Problem, Result};

pub struct Paging<const DEFAULT: usize, const MOST: usize> {
    pub limit: usize,
    pub token: Option<String>,
}

impl<const DEFAULT: usize, const MOST: usize> Paging<DEFAULT, MOST> {
    /// This page, with what `shape` needs.
    pub fn of(self, shape: &Shape) -> PageRequest {
        PageRequest { limit: self.limit, token: self.token, expansions: shape.expansions }
    }
}

impl<const DEFAULT: usize, const MOST: usize> FromQuery for Paging<DEFAULT, MOST> {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let limit = query.parameter("max_results", "A page may hold fewer.").count(DEFAULT, MOST)?;
        let token = query.parameter("pagination_token", "The last page's `meta.next_token`.").text();
        let alias = query.parameter("next_token", "Another name for `pagination_token`.").text();
        Ok(Self { limit, token: token.or(alias) })
    }
}

/// `since_id`, `until_id`, `start_time` and `end_time`. An id overrides the time on its side.
pub struct Bounds(pub Window);

impl FromQuery for Bounds {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let time = || describe::text().format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime)));
        let since = query.parameter("since_id", "Only tweets with a higher id.").optional(Id::schema);
        let until = query.parameter("until_id", "Only tweets with a lower id.").optional(Id::schema);
        let start: Option<Timestamp> =
            query.parameter("start_time", "Only tweets from this time on.").optional(time)?;
        let end = query.parameter("end_time", "Only tweets from before this time.").optional(time)?;
        if let (Some(start), Some(end)) = (start, end)
            && start > end
        {
            return Err(Problem::invalid_parameter(
                "start_time",
                &start.to_string(),
                "it is after `end_time`",
            ));
        }
        let oldest = since?.map(TweetId::next).or(start.map(TweetId::first_at));
        let newest = until?.or(end.map(TweetId::first_at)).map(TweetId::previous);
        Ok(Self(Window { oldest: oldest.unwrap_or(TweetId::MIN), newest: newest.unwrap_or(TweetId::MAX) }))
    }
}

/// The tweets to leave out: `exclude` and `categories`.
#[derive(Clone, Default)]
pub struct Excluded(pub Exclude);

impl FromQuery for Excluded {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let meaning = "Kinds of tweet to leave out. `replies` keeps an author's replies to themselves.";
        let kinds = query.parameter("exclude", meaning).any_of(&["replies", "retweets", "all_replies"])?;
        let names = || describe::text().pattern(Some("^[a-z0-9_-]{1,32}(,[a-z0-9_-]{1,32}){0,99}$"));
        let outside =
            query.parameter("categories", "Only tweets of these, separated by commas.").list(names)?;
        let [replies, retweets, all_replies] =
            ["replies", "retweets", "all_replies"].map(|it| kinds.contains(&it));
        Ok(Self(Exclude { replies, all_replies, retweets, outside }))
    }
}
