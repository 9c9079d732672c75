use std::fmt::Display;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use utoipa::IntoParams;
use utoipa::openapi::path::{Parameter, ParameterIn};

use super::describe;
use super::parameter::RawQuery;
use crate::{Problem, Result};

/// A route's query parameters, as groups that routes share. The same type goes into its `params(…)`.
pub struct Params<T>(pub T);

pub trait FromQuery: Sized {
    /// The document is made by calling this on an empty query. So it must read all its parameters before it fails
    /// for want of one.
    fn from_query(query: &mut RawQuery) -> Result<Self>;
}

impl<T: FromQuery, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        RawQuery::read(parts.uri.query().unwrap_or_default(), T::from_query).map(Self)
    }
}

impl<T: FromQuery> IntoParams for Params<T> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        RawQuery::declared_by(T::from_query)
    }
}

/// The `ids` of a lookup.
pub struct Ids<T>(pub Vec<T>);

impl<T: FromStr<Err: Display>> FromQuery for Ids<T> {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let ids = || describe::text().pattern(Some("^[0-9]{1,19}(,[0-9]{1,19}){0,99}$"));
        query.parameter("ids", "Separated by commas.").lookup_list(ids).map(Self)
    }
}

macro_rules! from_query_for_tuple {
    ($($group:ident $place:tt),+) => {
        impl<$($group: FromQuery),+> FromQuery for ($($group,)+) {
            fn from_query(query: &mut RawQuery) -> Result<Self> {
                let groups = ($($group::from_query(query),)+);
                Ok(($(groups.$place?,)+))
            }
        }
    };
}

from_query_for_tuple!(A 0, B 1);
from_query_for_tuple!(A 0, B 1, C 2);
from_query_for_tuple!(A 0, B 1, C 2, D 3);
from_query_for_tuple!(A 0, B 1, C 2, D 3, E 4);
