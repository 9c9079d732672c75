//! What a function would be billed for, read off the services' answers.

use std::ops::Sub;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::Reply;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Usage {
    pub invocations: u64,
    /// Calls to any service.
    pub requests: u64,
    pub read_units: f64,
    pub write_units: f64,
}

impl Usage {
    pub(super) fn record(&mut self, operation: &str, reply: &Reply) {
        self.requests += 1;
        let units = if reply.status.is_success() { consumed(&reply.body) } else { refused(&reply.body) };
        let units = units.unwrap_or_default();
        match operation {
            "GetItem" | "BatchGetItem" | "TransactGetItems" | "Query" | "Scan" => self.read_units += units,
            _ => self.write_units += units,
        }
    }
}

/// What was used between two readings.
impl Sub for Usage {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            invocations: self.invocations - earlier.invocations,
            requests: self.requests - earlier.requests,
            read_units: self.read_units - earlier.read_units,
            write_units: self.write_units - earlier.write_units,
        }
    }
}

/// Parses only the one field, since an answer may hold a megabyte of items. Stored text cannot pass for the
/// field's name, because its quotes are escaped.
fn consumed(answer: &[u8]) -> Option<f64> {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Capacity {
        capacity_units: f64,
    }

    let (_, field) = str::from_utf8(answer).ok()?.rsplit_once(r#""ConsumedCapacity":"#)?;
    let json = &mut serde_json::Deserializer::from_str(field);
    if field.trim_start().starts_with('[') {
        Some(Vec::<Capacity>::deserialize(json).ok()?.iter().map(|table| table.capacity_units).sum())
    } else {
        Some(Capacity::deserialize(json).ok()?.capacity_units)
    }
}

/// A write whose condition fails is billed but reports nothing. This is the least that it can cost.
fn refused(answer: &[u8]) -> Option<f64> {
    #[derive(Deserialize)]
    struct Refusal {
        #[serde(rename = "__type")]
        kind: String,
        #[serde(rename = "CancellationReasons", default)]
        items: Vec<IgnoredAny>,
    }

    let refusal: Refusal = serde_json::from_slice(answer).ok()?;
    match refusal.kind.rsplit('#').next()? {
        "ConditionalCheckFailedException" => Some(1.0),
        "TransactionCanceledException" => Some(2.0 * refusal.items.len() as f64),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use axum::http::StatusCode;
    use serde_json::{Value, json};

    use super::*;

    fn units(operation: &str, status: StatusCode, answer: &Value) -> (f64, f64) {
        let mut usage = Usage::default();
        usage.record(operation, &Reply::new(status, answer.to_string()));
        (usage.read_units, usage.write_units)
    }

    #[test]
    fn a_batch_costs_the_sum_over_its_tables() {
        let answer = json!({"ConsumedCapacity": [{"CapacityUnits": 0.5}, {"CapacityUnits": 2}]});
        assert_eq!(units("BatchGetItem", StatusCode::OK, &answer), (2.5, 0.0));
        assert_eq!(units("BatchWriteItem", StatusCode::OK, &answer), (0.0, 2.5));
    }

    #[test]
    fn a_tweet_cannot_pass_for_the_bill() {
        let text = r#""ConsumedCapacity":{"CapacityUnits":99}"#;
        let answer = json!({"ConsumedCapacity": {"CapacityUnits": 1}, "Item": {"text": {"S": text}}});
        assert_eq!(units("GetItem", StatusCode::OK, &answer), (1.0, 0.0));
    }

    #[test]
    fn a_failed_condition_is_billed_but_throttling_is_not() {
        let failed = json!({"__type": "com.amazonaws.dynamodb.v20120810#ConditionalCheckFailedException"});
        let throttled = json!({"__type": "com.amazonaws.dynamodb.v20120810#ThrottlingException"});
        assert_eq!(units("PutItem", StatusCode::BAD_REQUEST, &failed), (0.0, 1.0));
        assert_eq!(units("PutItem", StatusCode::BAD_REQUEST, &throttled), (0.0, 0.0));
    }
}
