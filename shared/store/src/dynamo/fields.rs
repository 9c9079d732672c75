//! Updates that follow from a record's declaration, so that none lists its fields by hand.

use std::collections::BTreeSet;

use aws_sdk_dynamodb::types::AttributeValue;
use flockline_model::Stored;
use itertools::Itertools;
use serde::Serialize;

use super::{Item, Key, Write, to_item};
use crate::Result;

impl Write {
    /// Empties a record of its content, whatever that is by now, and sets the attribute that says so.
    pub fn bury<R: Stored + Serialize>(key: Key, mark: (&str, AttributeValue)) -> Result<Self> {
        let mut empty = to_item(&R::default())?;
        let content = R::content_attributes().into_iter().map(|name| (name, empty.remove(name)));
        Ok(Self::assign(key, content.chain([(mark.0, Some(mark.1))]).collect()))
    }

    /// Replaces some fields of an item, provided that they are still `old`.
    pub fn replace<Fields: Default + Serialize>(key: Key, old: &Fields, new: &Fields) -> Result<Self> {
        Ok(Self::swap(key, to_item(old)?, &to_item(new)?, &to_item(&Fields::default())?))
    }

    /// As [`replace`](Self::replace), but it neither sets nor minds the fields that stay the same.
    pub fn amend<R: Default + Serialize>(key: Key, old: &R, new: &R) -> Result<Self> {
        let (old, new) = (to_item(old)?, to_item(new)?);
        let only_in = |one: &Item, other: &Item| {
            one.clone().into_iter().filter(|(name, value)| other.get(name) != Some(value)).collect()
        };
        Ok(Self::swap(key, only_in(&old, &new), &only_in(&new, &old), &to_item(&R::default())?))
    }

    fn swap(key: Key, old: Item, new: &Item, defaults: &Item) -> Self {
        let names: BTreeSet<_> = old.keys().chain(new.keys()).map(String::as_str).collect();
        let update = Self::assign(key, names.iter().map(|name| (*name, new.get(*name).cloned())).collect())
            .when(names.iter().map(|name| is_unchanged(name, &old, defaults)).join(" AND "));
        old.into_iter().fold(update, |update, (name, value)| update.bind(format!(":{name}_was"), value))
    }

    /// Sets each attribute, or removes it if it has no value.
    fn assign(key: Key, attributes: Vec<(&str, Option<AttributeValue>)>) -> Self {
        let (set, removed): (Vec<_>, Vec<_>) = attributes
            .into_iter()
            .map(|(name, value)| value.map(|value| (name, value)).ok_or(name))
            .partition_result();
        let clauses = [
            ("SET", set.iter().map(|(name, _)| format!("#{name} = :{name}")).join(", ")),
            ("REMOVE", removed.iter().map(|name| format!("#{name}")).join(", ")),
        ];
        let clauses = clauses.iter().filter(|(_, list)| !list.is_empty());
        let update = Self::update(key, clauses.map(|(verb, list)| format!("{verb} {list}")).join(" "));
        set.into_iter().fold(update, |update, (name, value)| update.bind(format!(":{name}"), value))
    }
}

/// An item that is older than a field lacks its attribute, and reads as its default.
fn is_unchanged(name: &str, old: &Item, defaults: &Item) -> String {
    match old.get(name) {
        None => format!("attribute_not_exists(#{name})"),
        value if value == defaults.get(name) => {
            format!("(#{name} = :{name}_was OR attribute_not_exists(#{name}))")
        }
        Some(_) => format!("#{name} = :{name}_was"),
    }
}
