//! One query parameter. Reading it is also what declares it in the OpenAPI document.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use utoipa::openapi::{self, ObjectBuilder, RefOr, Required, Schema, Type};

use super::describe;
use crate::{Problem, Result};

const MOST_IN_A_LOOKUP: usize = 100;

/// The parameters of a request that have not been read yet.
#[derive(Default)]
pub struct RawQuery {
    values: BTreeMap<String, String>,
    asked: usize,
    /// Collects what is read, while the document is being made.
    declared: Option<Vec<openapi::path::Parameter>>,
}

impl RawQuery {
    pub fn parameter<'a>(&'a mut self, name: &'a str, description: &'a str) -> Parameter<'a> {
        Parameter { query: self, name, description }
    }

    /// Reads all of `text` by `read`. A parameter that is left over is refused, as X does.
    pub(crate) fn read<T>(text: &str, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        let mut query = Self::split(text)?;
        let group = read(&mut query)?;
        debug_assert_eq!(query.asked, Self::default().tried_by(read).asked, "the document lacks a parameter");
        match query.values.pop_first() {
            Some((name, value)) => {
                Err(Problem::invalid_parameter(&name, &value, "this route does not take it"))
            }
            None => Ok(group),
        }
    }

    /// The parameters that `read` asks for.
    pub(crate) fn declared_by<T>(read: fn(&mut Self) -> Result<T>) -> Vec<openapi::path::Parameter> {
        Self { declared: Some(Vec::new()), ..Self::default() }.tried_by(read).declared.unwrap_or_default()
    }

    /// `read` fails if any parameter is required, but only after asking for all.
    fn tried_by<T>(mut self, read: fn(&mut Self) -> Result<T>) -> Self {
        drop(read(&mut self));
        self
    }

    fn split(text: &str) -> Result<Self> {
        let mut query = Self::default();
        for (name, value) in form_urlencoded::parse(text.as_bytes()) {
            if query.values.insert(name.to_string(), value.to_string()).is_some() {
                return Err(Problem::invalid_parameter(&name, &value, "it is given more than once"));
            }
        }
        Ok(query)
    }
}

/// Made by [`RawQuery::parameter`]. A `schema` is called for the document alone.
pub struct Parameter<'a> {
    query: &'a mut RawQuery,
    name: &'a str,
    description: &'a str,
}

impl Parameter<'_> {
    pub fn text(mut self) -> Option<String> {
        self.value(|name, description| describe::parameter(name, description, describe::text()))
    }

    pub fn optional<T: FromStr<Err: Display>, S: Into<RefOr<Schema>>>(
        mut self,
        schema: impl FnOnce() -> S,
    ) -> Result<Option<T>> {
        let value = self.value(|name, description| describe::parameter(name, description, schema()));
        value.map(|value| self.parse(&value)).transpose()
    }

    pub fn required<T: FromStr<Err: Display>, S: Into<RefOr<Schema>>>(
        mut self,
        schema: impl FnOnce() -> S,
    ) -> Result<T> {
        let value = self.required_text(schema)?;
        self.parse(&value)
    }

    /// The ids or names to look up, separated by commas. Repeats are dropped.
    pub fn lookup_list<T: FromStr<Err: Display>, S: Into<RefOr<Schema>>>(
        mut self,
        schema: impl FnOnce() -> S,
    ) -> Result<Vec<T>> {
        let list = self.required_text(schema)?;
        self.split(&list)
    }

    /// The same, if it is given.
    pub fn list<T: FromStr<Err: Display>, S: Into<RefOr<Schema>>>(
        mut self,
        schema: impl FnOnce() -> S,
    ) -> Result<Vec<T>> {
        let list = self.value(|name, description| describe::parameter(name, description, schema()));
        list.map_or(Ok(Vec::new()), |list| self.split(&list))
    }

    fn split<T: FromStr<Err: Display>>(&self, list: &str) -> Result<Vec<T>> {
        if list.split(',').count() > MOST_IN_A_LOOKUP {
            return Err(self.invalid(list, format!("it takes at most {MOST_IN_A_LOOKUP} values")));
        }
        list.split(',').map(str::trim).unique().map(|value| self.parse(value)).collect()
    }

    /// A whole number from 1 to `most`.
    pub fn count(mut self, default: usize, most: usize) -> Result<usize> {
        let value = self.value(|name, description| {
            let number = ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(1)).maximum(Some(most));
            describe::parameter(name, description, number.default(Some(default.into())))
        });
        let Some(value) = value else { return Ok(default) };
        let count = value.parse().ok().filter(|count| (1..=most).contains(count));
        count.ok_or_else(|| self.invalid(&value, format!("[{value}] is not between 1 and {most}")))
    }

    /// False unless it is given.
    pub fn flag(self) -> Result<bool> {
        Ok(self.optional(|| ObjectBuilder::new().schema_type(Type::Boolean))?.unwrap_or(false))
    }

    pub fn one_of<T: Copy>(mut self, known: &[(&str, T)]) -> Result<Option<T>> {
        let names = || known.iter().map(|(name, _)| *name);
        let value = self.value(|name, description| {
            describe::parameter(name, description, describe::text().enum_values(Some(names())))
        });
        let Some(value) = value else { return Ok(None) };
        let unknown = || self.invalid(&value, format!("it is `{}`", names().join("` or `")));
        known.iter().find(|(name, _)| *name == value).map(|(_, choice)| Some(*choice)).ok_or_else(unknown)
    }

    /// Any number of `known`, separated by commas.
    pub fn any_of(mut self, known: &[&'static str]) -> Result<Vec<&'static str>> {
        let list =
            self.value(|name, description| describe::choices(name, description, known)).unwrap_or_default();
        let find = |choice: &str| {
            let unknown = || self.invalid(choice, format!("`{choice}` is not one of {}", known.join(", ")));
            known.iter().copied().find(|known| *known == choice).ok_or_else(unknown)
        };
        list.split(',').map(str::trim).filter(|choice| !choice.is_empty()).map(find).collect()
    }

    fn required_text<S: Into<RefOr<Schema>>>(&mut self, schema: impl FnOnce() -> S) -> Result<String> {
        let value = self.value(|name, description| {
            let mut parameter = describe::parameter(name, description, schema());
            parameter.required = Required::True;
            parameter
        });
        value.ok_or_else(|| self.invalid("", "it is required"))
    }

    fn value(&mut self, declare: impl FnOnce(&str, &str) -> openapi::path::Parameter) -> Option<String> {
        if let Some(declared) = &mut self.query.declared {
            declared.push(declare(self.name, self.description));
        }
        self.query.asked += 1;
        self.query.values.remove(self.name)
    }

    fn parse<T: FromStr<Err: Display>>(&self, value: &str) -> Result<T> {
        value.parse().map_err(|error| self.invalid(value, error))
    }

    fn invalid(&self, value: &str, fault: impl Display) -> Problem {
        Problem::invalid_parameter(self.name, value, fault)
    }
}
