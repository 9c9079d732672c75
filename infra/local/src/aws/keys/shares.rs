//! Splits a call's bill among its partition keys. DynamoDB gives it only by table.

use std::collections::{BTreeMap, HashMap};

use flockline_template::Table;
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use crate::aws::Reply;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Partition {
    table: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<String>,
    key: String,
}

/// By table.
pub struct Indexes(HashMap<String, Vec<Index>>);

struct Index {
    name: String,
    partition_key: String,
    sort_key: String,
}

impl Indexes {
    pub fn of(tables: &BTreeMap<String, Table>) -> Self {
        let keys = |table: &Table| {
            let indexes = table.global_secondary_indexes.iter().filter_map(|index| {
                let attributes = index.key_schema.iter().map(|key| key.attribute_name.clone());
                let (partition_key, sort_key) = attributes.collect_tuple()?;
                Some(Index { name: index.index_name.clone(), partition_key, sort_key })
            });
            indexes.collect()
        };
        Self(tables.iter().map(|(name, table)| (name.clone(), keys(table))).collect())
    }

    /// Those in which the write sets or removes the sort key. A delete does not say what its item had.
    fn changed_by<'a>(&'a self, table: &'a str, write: &'a Value) -> impl Iterator<Item = Partition> + 'a {
        let expression = write["UpdateExpression"].as_str().unwrap_or_default();
        let is_changed = move |attribute: &str| {
            let mut words = expression.split(|c: char| !c.is_alphanumeric() && !"#_".contains(c));
            write["Item"][attribute].is_object()
                || words.any(|word| word.strip_prefix('#') == Some(attribute))
        };
        let changed =
            self.0.get(table).into_iter().flatten().filter(move |index| is_changed(&index.sort_key));
        changed
            .map(move |index| Partition::new(table, Some(&index.name), &item_of(write)[&index.partition_key]))
    }
}

impl Partition {
    fn new(table: &str, index: Option<&str>, key: &Value) -> Self {
        let key = key["S"].as_str().unwrap_or_default().into();
        Self { table: table.into(), index: index.map(String::from), key }
    }
}

pub struct Billed {
    pub operation: String,
    pub request: Vec<u8>,
    pub reply: Reply,
}

/// One item's part in a call: what names it, and how many of the smallest charges it makes.
struct Part<'a> {
    request: &'a Value,
    weight: usize,
}

impl Billed {
    pub fn is_read(&self) -> bool {
        matches!(self.operation.as_str(), "GetItem" | "BatchGetItem" | "Query" | "Scan")
    }

    pub fn shares(&self, indexes: &Indexes) -> Vec<(Partition, f64)> {
        let [request, answer] = [&self.request[..], &self.reply.body]
            .map(|json| serde_json::from_slice(json).unwrap_or(Value::Null));
        let table = request["TableName"].as_str().unwrap_or_default();
        if self.operation == "Query" {
            let condition = request["KeyConditionExpression"].as_str().unwrap_or_default();
            let placeholder = condition.split(' ').find(|word| word.starts_with(':')).unwrap_or_default();
            let key = &request["ExpressionAttributeValues"][placeholder];
            return vec![(Partition::new(table, request["IndexName"].as_str(), key), self.reply.units())];
        }

        let (parts, mut shares) = (self.parts(&request, &answer), Vec::new());
        let evenly = self.reply.units() / parts.len() as f64;
        for (table, parts) in parts.into_iter().into_group_map() {
            let mut bills = answer["ConsumedCapacity"].as_array().into_iter().flatten();
            let billed =
                bills.find(|bill| bill["TableName"] == table).and_then(|it| it["CapacityUnits"].as_f64());
            let mut left = billed.unwrap_or(evenly * parts.len() as f64);
            let weight: usize = parts.iter().map(|part| part.weight).sum();
            if self.reply.status.is_success() && !self.is_read() {
                let least = weight as f64 * if self.operation == "TransactWriteItems" { 2.0 } else { 1.0 };
                let entries =
                    parts.iter().flat_map(|part| indexes.changed_by(table, part.request)).collect_vec();
                left = (left - entries.len() as f64).max(least.min(left));
                shares.extend(entries.into_iter().map(|partition| (partition, 1.0)));
            }
            shares.extend(parts.iter().map(|part| {
                let partition = Partition::new(table, None, &item_of(part.request)["pk"]);
                (partition, left * part.weight as f64 / weight as f64)
            }));
        }
        shares
    }

    /// Each with its table.
    fn parts<'a>(&self, request: &'a Value, answer: &Value) -> Vec<(&'a str, Part<'a>)> {
        let table = |write: &'a Value| write["TableName"].as_str().unwrap_or_default();
        let unwrapped = |list: &'a Value| {
            list.as_array().into_iter().flatten().filter_map(|it| it.as_object()?.values().next())
        };
        let batches = request["RequestItems"].as_object().into_iter().flatten();
        let small = |request| Part { request, weight: 1 };
        match self.operation.as_str() {
            "Scan" => Vec::new(),
            "TransactWriteItems" => {
                unwrapped(&request["TransactItems"]).map(|it| (table(it), small(it))).collect()
            }
            "BatchWriteItem" => {
                batches.flat_map(|(table, list)| unwrapped(list).map(|it| (&table[..], small(it)))).collect()
            }
            "BatchGetItem" => {
                let read = |(table, wanted): (&'a String, &'a Value)| {
                    let found = answer["Responses"][table].as_array().into_iter().flatten();
                    let large = found
                        .map(|item| (item, size(item).div_ceil(4096)))
                        .filter(|it| it.1 > 1)
                        .collect_vec();
                    wanted["Keys"].as_array().into_iter().flatten().map(move |key| {
                        let own =
                            large.iter().find(|(item, _)| item["pk"] == key["pk"] && item["sk"] == key["sk"]);
                        (&table[..], Part { request: key, weight: own.map_or(1, |(_, weight)| *weight) })
                    })
                };
                batches.flat_map(read).collect()
            }
            _ => vec![(table(request), small(request))],
        }
    }
}

/// Its key, at least.
fn item_of(request: &Value) -> &Value {
    request.get("Item").or(request.get("Key")).unwrap_or(request)
}

/// About as many bytes as DynamoDB counts.
fn size(value: &Value) -> usize {
    match value {
        Value::Object(fields) => match fields.get("B").and_then(Value::as_str) {
            Some(base64) => base64.len() * 3 / 4,
            None => fields.iter().map(|(name, value)| name.len() + size(value)).sum(),
        },
        Value::Array(values) => values.iter().map(size).sum(),
        other => other.as_str().map_or(1, str::len),
    }
}
