use std::fmt::Display;
use std::str::FromStr;

use flockline_engine::read::{self, PageRequest};
use flockline_model::{Entry, Window};
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::IntoParams;
use utoipa::openapi::path::{Parameter, ParameterIn};

use crate::describe::text;
use crate::{Bounds, Excluded, FromQuery, Ids, Paging, RawQuery, Result, Shape};

#[deprecated(note = "use `Excluded`")]
#[derive(Clone, Copy, Default)]
pub struct Exclude {
    pub replies: bool,
    pub retweets: bool,
}

impl Exclude {
    pub fn keeps(self, entry: &Entry) -> bool {
        read::Exclude { replies: self.replies, retweets: self.retweets, ..Default::default() }.keeps(entry)
    }
}

impl FromQuery for Exclude {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        Excluded::from_query(query)
            .map(|Excluded(read::Exclude { replies, retweets, .. })| Self { replies, retweets })
    }
}

impl<const DEFAULT: usize, const MOST: usize> Paging<DEFAULT, MOST> {
    #[deprecated(note = "use `PageRequest::cursor`")]
    pub fn cursor<T: DeserializeOwned>(&self, scope: &str) -> Result<Option<T>> {
        Ok(self.request().cursor(scope)?)
    }

    #[deprecated(note = "use `PageRequest::window`")]
    pub fn window(&self, scope: &str, window: Window) -> Result<Window> {
        Ok(self.request().window(scope, window)?)
    }

    #[deprecated(note = "use `PageRequest::cut`")]
    pub fn cut<Place: Serialize, T>(
        &self,
        scope: &str,
        rows: Vec<(Place, T)>,
    ) -> Result<(Vec<T>, Option<String>)> {
        Ok(self.request().cut(scope, rows)?)
    }

    fn request(&self) -> PageRequest {
        Self { limit: self.limit, token: self.token.clone() }.of(&Shape::default())
    }
}

impl RawQuery {
    #[deprecated(note = "use `parameter`")]
    pub fn take(&mut self, name: &str) -> Option<String> {
        self.parameter(name, "").text()
    }

    #[deprecated(note = "use `parameter`")]
    pub fn parse<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.parameter(name, "").optional(text)
    }

    #[deprecated(note = "use `parameter`")]
    pub fn required<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<T> {
        self.parameter(name, "").required(text)
    }

    #[deprecated(note = "use `parameter`")]
    pub fn lookup_list<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Vec<T>> {
        self.parameter(name, "").lookup_list(text)
    }

    #[deprecated(note = "use `parameter`")]
    pub fn choices(&mut self, name: &str, known: &[&'static str]) -> Result<Vec<&'static str>> {
        self.parameter(name, "").any_of(known)
    }
}

/// Each group could stand in `params(…)` by itself.
macro_rules! into_params {
    ($([$($generics:tt)*] $group:ty => $reader:ty;)*) => {$(
        impl<$($generics)*> IntoParams for $group {
            fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
                RawQuery::declared_by(<$reader>::from_query)
            }
        }
    )*};
}

into_params! {
    [const DEFAULT: usize, const MOST: usize] Paging<DEFAULT, MOST> => Self;
    [T] Ids<T> => Ids<String>;
    [] Bounds => Self;
    [] Exclude => Self;
    [] Shape => Self;
}
