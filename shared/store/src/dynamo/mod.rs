//! The few shapes of DynamoDB call that the tables use, each written once for the way AWS really answers:
//! any batch can be partial, any page short, and any write can conflict with a transaction.

mod batch;
mod fields;
mod query;
mod scan;
mod transaction;
mod write;

use std::collections::HashMap;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use flockline_model::{InvalidSetting, Variables};
pub(crate) use query::{Index, Page, Query};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use transaction::Transaction;
pub(crate) use write::Write;

use crate::{Error, Result};

pub(crate) type Item = HashMap<String, AttributeValue>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consistency {
    /// Half the price, and possibly a moment behind.
    Eventual,
    Strong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Table {
    Accounts,
    /// The template's `FeedsTable`.
    Authored,
    Graph,
    Inbox,
    Index,
    Likes,
    Limits,
    Outbox,
    Sockets,
    Timelines,
    Tweets,
}

impl Table {
    pub fn names(variables: Variables) -> Result<HashMap<Self, String>, InvalidSetting> {
        let tables = [
            (Self::Accounts, "ACCOUNTS_TABLE"),
            (Self::Authored, "FEEDS_TABLE"),
            (Self::Graph, "GRAPH_TABLE"),
            (Self::Inbox, "INBOX_TABLE"),
            (Self::Index, "INDEX_TABLE"),
            (Self::Likes, "LIKES_TABLE"),
            (Self::Limits, "LIMITS_TABLE"),
            (Self::Outbox, "OUTBOX_TABLE"),
            (Self::Sockets, "SOCKETS_TABLE"),
            (Self::Timelines, "TIMELINES_TABLE"),
            (Self::Tweets, "TWEETS_TABLE"),
        ];
        tables.into_iter().map(|(table, variable)| Ok((table, variables.required(variable)?))).collect()
    }

    pub fn key(self, pk: impl ToString, sk: impl ToString) -> Key {
        Key { table: self, pk: pk.to_string(), sk: sk.to_string() }
    }
}

/// Every table has the same key: a string `pk` and a string `sk`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub table: Table,
    pub pk: String,
    pub sk: String,
}

impl Key {
    pub fn of(table: Table, item: &Item) -> Result<Self> {
        Ok(table.key(text(item, "pk")?, text(item, "sk")?))
    }

    fn attributes(&self) -> Item {
        Item::from([("pk".into(), string(&self.pk)), ("sk".into(), string(&self.sk))])
    }
}

pub(crate) fn string(value: impl ToString) -> AttributeValue {
    AttributeValue::S(value.to_string())
}

pub(crate) fn number(value: impl Into<i128>) -> AttributeValue {
    AttributeValue::N(value.into().to_string())
}

pub(crate) fn binary(value: Vec<u8>) -> AttributeValue {
    AttributeValue::B(Blob::new(value))
}

pub(crate) fn boolean(value: bool) -> AttributeValue {
    AttributeValue::Bool(value)
}

pub(crate) fn list(values: impl IntoIterator<Item = AttributeValue>) -> AttributeValue {
    AttributeValue::L(values.into_iter().collect())
}

pub(crate) fn binary_set(values: impl IntoIterator<Item = Vec<u8>>) -> AttributeValue {
    AttributeValue::Bs(values.into_iter().map(Blob::new).collect())
}

pub(crate) fn map(item: Item) -> AttributeValue {
    AttributeValue::M(item)
}

pub(crate) fn string_set(values: impl IntoIterator<Item = impl ToString>) -> AttributeValue {
    AttributeValue::Ss(values.into_iter().map(|value| value.to_string()).collect())
}

pub(crate) fn string_list(values: &[String]) -> AttributeValue {
    list(values.iter().map(string))
}

pub(crate) fn text<'a>(item: &'a Item, attribute: &str) -> Result<&'a str> {
    let value = item.get(attribute).and_then(|value| value.as_s().ok());
    value.map(String::as_str).ok_or_else(|| Error::Unreadable(format!("an item lacks `{attribute}`")))
}

/// Empty if it is absent.
pub(crate) fn bytes<'a>(item: &'a Item, attribute: &str) -> &'a [u8] {
    item.get(attribute).and_then(|value| value.as_b().ok()).map_or(&[], AsRef::as_ref)
}

/// Zero if it is absent.
pub(crate) fn count(item: &Item, attribute: &str) -> u64 {
    item.get(attribute).and_then(|value| value.as_n().ok()?.parse().ok()).unwrap_or(0)
}

pub(crate) fn to_item(value: &impl Serialize) -> Result<Item> {
    Ok(serde_dynamo::to_item(value)?)
}

pub(crate) fn from_item<T: DeserializeOwned>(item: Item) -> Result<T> {
    // `serde_dynamo::from_item` would build the map twice more.
    Ok(serde_dynamo::from_attribute_value(AttributeValue::M(item))?)
}

/// Declares every `#name` in the expressions as the attribute `name`, so that no reserved word gets in the way.
fn attribute_names<'a>(expressions: impl IntoIterator<Item = &'a str>) -> Option<HashMap<String, String>> {
    let names = expressions.into_iter().flat_map(|expression| expression.split('#').skip(1));
    let names = names.filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next());
    Some(names.map(|name| (format!("#{name}"), name.to_owned())).collect::<HashMap<_, _>>())
        .filter(|all| !all.is_empty())
}
