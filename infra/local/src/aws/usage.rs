//! What a function would be billed for, read off the services' answers.

use std::ops::{Add, Sub};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::reply::Reply;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Usage {
    pub invocations: u64,
    /// Calls to any service.
    pub requests: u64,
    /// Those of them that went to SQS.
    pub queue_requests: u64,
    pub read_units: f64,
    pub write_units: f64,
    /// In the function's own code and the SDK, not in the emulators.
    pub cpu_ms: f64,
}

impl Usage {
    pub(super) fn record(&mut self, operation: &str, reply: &Reply) {
        self.requests += 1;
        self.queue_requests += u64::from(operation.contains("Message"));
        let units = reply.units();
        match operation {
            "GetItem" | "BatchGetItem" | "TransactGetItems" | "Query" | "Scan" => self.read_units += units,
            _ => self.write_units += units,
        }
    }
}

impl Reply {
    /// The capacity units that DynamoDB bills for the call.
    pub fn units(&self) -> f64 {
        if self.status.is_success() { consumed(&self.body) } else { refused(&self.body) }.unwrap_or_default()
    }
}

macro_rules! field_by_field {
    ($operator:ident, $method:ident) => {
        impl $operator for Usage {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self {
                    invocations: self.invocations.$method(other.invocations),
                    requests: self.requests.$method(other.requests),
                    queue_requests: self.queue_requests.$method(other.queue_requests),
                    read_units: self.read_units.$method(other.read_units),
                    write_units: self.write_units.$method(other.write_units),
                    cpu_ms: self.cpu_ms.$method(other.cpu_ms),
                }
            }
        }
    };
}

field_by_field!(Add, add);
field_by_field!(Sub, sub);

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
