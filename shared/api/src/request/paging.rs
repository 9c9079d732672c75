//! Which part of a list a request asks for.

use flockline_model::{Entry, EntryKind, TweetId, Window, token};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::openapi::path::{Parameter, ParameterIn};
use utoipa::openapi::{KnownFormat, ObjectBuilder, SchemaFormat, Type};
use utoipa::{IntoParams, PartialSchema};

use super::{FromQuery, RawQuery, describe};
use crate::{Id, Problem, Result};

pub struct Paging<const DEFAULT: usize, const MOST: usize> {
    pub limit: usize,
    pub token: Option<String>,
}

impl<const DEFAULT: usize, const MOST: usize> Paging<DEFAULT, MOST> {
    /// Where the last page ended. `scope` names the list, as it did when the token was made.
    pub fn cursor<T: DeserializeOwned>(&self, scope: &str) -> Result<Option<T>> {
        let foreign = |token| {
            Problem::invalid_parameter("pagination_token", token, "it is not a `next_token` of this list")
        };
        self.token.as_deref().map(|token| token::decode(scope, token).map_err(|_| foreign(token))).transpose()
    }

    /// What is left of `window` for this page.
    pub fn window(&self, scope: &str, window: Window) -> Result<Window> {
        Ok(window.at_most(self.cursor(scope)?.unwrap_or(TweetId::MAX)))
    }

    /// A page of `rows`, and if they hold one more, the token that starts with it.
    pub fn cut<Place: Serialize, T>(
        &self,
        scope: &str,
        rows: Vec<(Place, T)>,
    ) -> Result<(Vec<T>, Option<String>)> {
        let next_token = rows.get(self.limit).map(|(place, _)| token::encode(scope, place)).transpose()?;
        Ok((rows.into_iter().take(self.limit).map(|(_, row)| row).collect(), next_token))
    }
}

impl<const DEFAULT: usize, const MOST: usize> FromQuery for Paging<DEFAULT, MOST> {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let limit = query.take("max_results").map_or(Ok(DEFAULT), |value| {
            let fault = || {
                Problem::invalid_parameter(
                    "max_results",
                    &value,
                    format!("[{value}] is not between 1 and {MOST}"),
                )
            };
            value.parse().ok().filter(|limit| (1..=MOST).contains(limit)).ok_or_else(fault)
        })?;
        let (token, alias) = (query.take("pagination_token"), query.take("next_token"));
        Ok(Self { limit, token: token.or(alias) })
    }
}

impl<const DEFAULT: usize, const MOST: usize> IntoParams for Paging<DEFAULT, MOST> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let limit = ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(MOST));
        vec![
            describe::parameter("max_results", "A page may hold fewer.", limit.default(Some(DEFAULT.into()))),
            describe::parameter("pagination_token", "The last page's `meta.next_token`.", describe::text()),
            describe::parameter("next_token", "Another name for `pagination_token`.", describe::text()),
        ]
    }
}

/// `since_id`, `until_id`, `start_time` and `end_time`. An id overrides the time on its side.
pub struct Bounds(pub Window);

impl FromQuery for Bounds {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let (start, end) = (query.parse::<Timestamp>("start_time")?, query.parse::<Timestamp>("end_time")?);
        if let (Some(start), Some(end)) = (start, end)
            && start > end
        {
            return Err(Problem::invalid_parameter(
                "start_time",
                &start.to_string(),
                "it is after `end_time`",
            ));
        }
        let oldest = query.parse("since_id")?.map(TweetId::next).or(start.map(TweetId::first_at));
        let newest = query.parse("until_id")?.or(end.map(TweetId::first_at)).map(TweetId::previous);
        Ok(Self(Window { oldest: oldest.unwrap_or(TweetId::MIN), newest: newest.unwrap_or(TweetId::MAX) }))
    }
}

impl IntoParams for Bounds {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let time = || describe::text().format(Some(SchemaFormat::KnownFormat(KnownFormat::DateTime)));
        vec![
            describe::parameter("since_id", "Only tweets with a higher id.", Id::schema()),
            describe::parameter("until_id", "Only tweets with a lower id.", Id::schema()),
            describe::parameter("start_time", "Only tweets from this time on.", time()),
            describe::parameter("end_time", "Only tweets from before this time.", time()),
        ]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Exclude {
    pub replies: bool,
    pub retweets: bool,
}

impl Exclude {
    const KINDS: &[&str] = &["replies", "retweets"];

    /// As on X, an author's own thread stays when replies are excluded.
    pub fn keeps(self, entry: &Entry) -> bool {
        match entry.kind {
            EntryKind::Plain => true,
            EntryKind::ReplyTo(account) => !self.replies || account == entry.author,
            EntryKind::RetweetOf(_) => !self.retweets,
        }
    }
}

impl FromQuery for Exclude {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let kinds = query.choices("exclude", Self::KINDS)?;
        Ok(Self { replies: kinds.contains(&"replies"), retweets: kinds.contains(&"retweets") })
    }
}

impl IntoParams for Exclude {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        vec![describe::choices("exclude", "Kinds of tweet to leave out.", Self::KINDS)]
    }
}
