use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use itertools::Itertools;
use utoipa::IntoParams;
use utoipa::openapi::Required;
use utoipa::openapi::path::{Parameter, ParameterIn};

use crate::{Problem, Result};

const MOST_IN_A_LOOKUP: usize = 100;

/// A route's query parameters, as groups that routes share. One that no group takes is refused, as X does.
pub struct Params<T>(pub T);

pub trait FromQuery: Sized {
    fn from_query(query: &mut RawQuery) -> Result<Self>;
}

pub struct RawQuery(BTreeMap<String, String>);

impl RawQuery {
    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    pub fn parse<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        self.take(name)
            .map(|value| value.parse().map_err(|error| Problem::invalid_parameter(name, &value, error)))
            .transpose()
    }

    pub fn required<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<T> {
        self.parse(name)?.ok_or_else(|| Problem::invalid_parameter(name, "", "it is required"))
    }

    /// The ids or names to look up, without repeats.
    pub fn lookup_list<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Vec<T>> {
        let list: String = self.required(name)?;
        if list.split(',').count() > MOST_IN_A_LOOKUP {
            return Err(Problem::invalid_parameter(
                name,
                &list,
                format!("it takes at most {MOST_IN_A_LOOKUP} values"),
            ));
        }
        let values = list.split(',').map(str::trim).unique();
        values
            .map(|value| value.parse().map_err(|error| Problem::invalid_parameter(name, value, error)))
            .collect()
    }

    /// A comma-separated choice among `known`.
    pub fn choices(&mut self, name: &str, known: &[&'static str]) -> Result<Vec<&'static str>> {
        let find = |choice: &str| {
            let unknown = || {
                Problem::invalid_parameter(
                    name,
                    choice,
                    format!("`{choice}` is not one of {}", known.join(", ")),
                )
            };
            known.iter().copied().find(|known| *known == choice).ok_or_else(unknown)
        };
        self.take(name)
            .unwrap_or_default()
            .split(',')
            .map(str::trim)
            .filter(|choice| !choice.is_empty())
            .map(find)
            .collect()
    }
}

impl<T: FromQuery, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let mut query = RawQuery(BTreeMap::new());
        for (name, value) in form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()) {
            if query.0.insert(name.to_string(), value.to_string()).is_some() {
                return Err(Problem::invalid_parameter(&name, &value, "it is given more than once"));
            }
        }
        let params = T::from_query(&mut query)?;
        match query.0.pop_first() {
            Some((name, value)) => {
                Err(Problem::invalid_parameter(&name, &value, "this route does not take it"))
            }
            None => Ok(Self(params)),
        }
    }
}

/// The `ids` of a lookup.
pub struct Ids<T>(pub Vec<T>);

impl<T: FromStr<Err: Display>> FromQuery for Ids<T> {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        query.lookup_list("ids").map(Self)
    }
}

impl<T> IntoParams for Ids<T> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let ids = describe::text().pattern(Some("^[0-9]{1,19}(,[0-9]{1,19}){0,99}$"));
        let mut parameter = describe::parameter("ids", "Separated by commas.", ids);
        parameter.required = Required::True;
        vec![parameter]
    }
}

macro_rules! from_query_for_tuple {
    ($($group:ident),+) => {
        impl<$($group: FromQuery),+> FromQuery for ($($group,)+) {
            fn from_query(query: &mut RawQuery) -> Result<Self> {
                Ok(($($group::from_query(query)?,)+))
            }
        }
    };
}

from_query_for_tuple!(A, B);
from_query_for_tuple!(A, B, C);
from_query_for_tuple!(A, B, C, D);
from_query_for_tuple!(A, B, C, D, E);

/// Query parameters as the OpenAPI document shows them.
pub mod describe {
    use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn, ParameterStyle};
    use utoipa::openapi::{ArrayBuilder, ObjectBuilder, RefOr, Schema, Type};

    pub fn parameter(name: &str, description: &str, schema: impl Into<RefOr<Schema>>) -> Parameter {
        let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
        parameter.description(Some(description)).schema(Some(schema)).build()
    }

    pub fn text() -> ObjectBuilder {
        ObjectBuilder::new().schema_type(Type::String)
    }

    pub fn choices(name: &str, description: &str, known: &[&str]) -> Parameter {
        let list = ArrayBuilder::new().items(text().enum_values(Some(known.iter().copied())));
        let mut parameter = parameter(name, description, list);
        (parameter.style, parameter.explode) = (Some(ParameterStyle::Form), Some(false));
        parameter
    }
}
