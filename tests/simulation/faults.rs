//! Makes the emulators as unkind as AWS may be, between the SDK and the services.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use aws_sdk_dynamodb::error::ConnectorError;
use flockline::{Call, Reply};
use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::queues::Queues;
use crate::replica::Replica;
use crate::trace::Trace;

/// For what AWS counts as success: partial batches, short pages and stale reads.
const QUIRK_RATE: f64 = 0.15;

pub type Outcome = Result<Reply, ConnectorError>;

/// A safeguard of the functions' to be switched off from outside, which the simulation must then notice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sabotage {
    OutboxSweep,
    FoldVersionCheck,
    RetryOfUnprocessedKeys,
    LookAtTheJournal,
    StrongRefill,
}

pub struct Faults {
    pub dice: Dice,
    pub replica: Replica,
    pub queues: Queues,
    pub trace: Trace,
    failure_rate: f64,
    sabotage: Option<Sabotage>,
    are_on: AtomicBool,
}

impl Faults {
    pub fn new(seed: u64, failure_rate: f64, sabotage: Option<Sabotage>) -> Self {
        let (replica, queues, trace) = Default::default();
        Self { dice: Dice::new(seed), replica, queues, trace, failure_rate, sabotage, are_on: false.into() }
    }

    pub fn switch(&self, on: bool) {
        self.are_on.store(on, Ordering::SeqCst);
    }

    pub fn strikes(&self, fault: &str, probability: f64) -> bool {
        self.are_on.load(Ordering::SeqCst) && self.dice.strikes(fault, probability)
    }

    pub async fn intercept(self: Arc<Self>, mut call: Call) -> Outcome {
        self.dice.count("calls");
        self.trace.add(&call);
        // A frame for a socket is not a request to read or to change.
        let is_frame = call.operation().is_empty();
        let mut request = if is_frame { Value::Null } else { serde_json::from_slice(call.body()).unwrap() };
        let (operation, rate) = (call.operation().to_owned(), self.failure_rate);
        let is_fold = operation == "PutItem" && request["Item"]["sk"]["S"] == "body";
        match self.sabotage {
            Some(Sabotage::OutboxSweep) if call.function() == "sweep" => return Ok(success(&json!({}))),
            Some(Sabotage::FoldVersionCheck) if is_fold && call.function() == "fanout" => {
                request = json!({"TableName": request["TableName"], "Item": request["Item"]});
                call.set_body(request.to_string().into());
            }
            _ => {}
        }
        self.maybe_kill();
        if request["Key"]["sk"]["S"] == "latest" && self.strikes("journal write lost", 0.1) {
            kill();
        }
        let is_slow = self.strikes("slow call", if is_fold { 0.4 } else { rate });
        let longest = match (is_slow, is_fold) {
            (true, true) => 2500,
            (true, false) => 200,
            (false, _) => 12,
        };
        tokio::time::sleep(Duration::from_millis(self.dice.within(1..longest) as u64)).await;
        if let Some(refusal) = self.refusal(&operation, &request) {
            return Ok(refusal);
        }
        let reply = if is_frame {
            call.send().await?
        } else {
            self.send_with_quirks(call, &operation, request).await?
        };
        self.maybe_kill();
        if self.strikes("timeout after the call was applied", rate) {
            return Err(ConnectorError::timeout("the answer was lost".into()));
        }
        if self.strikes("5xx after the call was applied", rate / 4.0) {
            return Ok(error(StatusCode::INTERNAL_SERVER_ERROR, "InternalServerError"));
        }
        Ok(reply)
    }

    fn maybe_kill(&self) {
        if self.strikes("function killed", self.failure_rate / 10.0) {
            kill();
        }
    }

    fn refusal(&self, operation: &str, request: &Value) -> Option<Reply> {
        let rate = self.failure_rate;
        if self.strikes("throttling", rate / 4.0) {
            return Some(match operation {
                "" => error(StatusCode::TOO_MANY_REQUESTS, "LimitExceededException"),
                _ => error(StatusCode::BAD_REQUEST, "ThrottlingException"),
            });
        }
        if self.strikes("5xx", rate) {
            return Some(error(StatusCode::SERVICE_UNAVAILABLE, "ServiceUnavailable"));
        }
        match operation {
            "PutItem" | "UpdateItem" | "DeleteItem" if self.strikes("transaction conflict", rate) => {
                Some(error(StatusCode::BAD_REQUEST, "TransactionConflictException"))
            }
            "TransactWriteItems" if self.strikes("transaction conflict", 3.0 * rate) => {
                let mut reasons = vec![json!({"Code": "None"}); request["TransactItems"].as_array()?.len()];
                reasons[0]["Code"] =
                    ["TransactionConflict", "ThrottlingError"][self.dice.within(0..2)].into();
                self.dice.shuffle(&mut reasons);
                let answer =
                    json!({"__type": "TransactionCanceledException", "CancellationReasons": reasons});
                Some(Reply::new(StatusCode::BAD_REQUEST, answer.to_string()))
            }
            _ => None,
        }
    }

    async fn send_with_quirks(&self, mut call: Call, operation: &str, mut request: Value) -> Outcome {
        let (mut additions, mut is_changed) = (json!({}), false);
        match operation {
            "BatchGetItem" => {
                for (table, wanted) in request["RequestItems"].as_object_mut().unwrap() {
                    let Some(keys) = self.withhold("unprocessed keys", &mut wanted["Keys"]) else { continue };
                    is_changed = true;
                    if self.sabotage != Some(Sabotage::RetryOfUnprocessedKeys) {
                        additions["UnprocessedKeys"][table] = json!({"Keys": keys});
                    }
                }
            }
            "BatchWriteItem" => {
                for (table, writes) in request["RequestItems"].as_object_mut().unwrap() {
                    let Some(writes) = self.withhold("unprocessed items", writes) else { continue };
                    additions["UnprocessedItems"][table] = writes.into();
                    is_changed = true;
                }
            }
            "SendMessageBatch" | "DeleteMessageBatch" => {
                let (fault, entries) = ("failed entries of an SQS batch", &mut request["Entries"]);
                if self.strikes(fault, self.failure_rate) {
                    let failed = failures(entries.as_array().unwrap());
                    return Ok(success(&json!({"Successful": [], "Failed": failed})));
                }
                if let Some(withheld) = self.withhold(fault, entries) {
                    additions["Failed"] = failures(&withheld);
                }
            }
            "Query" if request["ExclusiveStartKey"].is_object() && self.strikes("empty page", QUIRK_RATE) => {
                return Ok(success(&json!({"Items": [], "LastEvaluatedKey": request["ExclusiveStartKey"]})));
            }
            "Query" if self.strikes("short page", QUIRK_RATE) => {
                let most = request["Limit"].as_u64().unwrap_or(u64::MAX);
                request["Limit"] = most.min(self.dice.within(1..5) as u64).into();
                is_changed = true;
            }
            _ => {}
        }

        let mut answer = if call.service() == "sqs" {
            self.queues.answer(operation, &request, self)
        } else {
            if is_changed {
                call.set_body(request.to_string().into());
            }
            let is_for_readers = matches!(call.function(), "read-timeline" | "search");
            let reply = self.replica.send(call, &request).await?;
            let are_on = self.are_on.load(Ordering::SeqCst);
            let may_lag = are_on && self.dice.chance(2.0 * QUIRK_RATE);
            let is_batch = (are_on || self.sabotage.is_some()) && operation == "BatchGetItem";
            if !reply.status.is_success() || !(may_lag || is_changed || is_batch) {
                return Ok(reply);
            }
            let mut answer = serde_json::from_slice(&reply.body).unwrap();
            if may_lag {
                self.replica.rewind(operation, &request, &mut answer, &self.dice);
            }
            if is_batch && is_for_readers {
                self.mislead_the_cache(&mut answer["Responses"]);
            }
            answer
        };
        let batches = answer.get_mut("Responses").and_then(Value::as_object_mut).into_iter().flatten();
        for items in batches.filter_map(|(_, items)| items.as_array_mut()) {
            if items.len() > 1 && self.strikes("shuffled batch", 0.5) {
                self.dice.shuffle(items);
            }
        }
        answer.as_object_mut().unwrap().append(additions.as_object_mut().unwrap());
        Ok(success(&answer))
    }

    fn mislead_the_cache(&self, found: &mut Value) {
        let mut items = |table: &str| found.get_mut(table).and_then(Value::as_array_mut).map(std::mem::take);
        match self.sabotage {
            Some(Sabotage::LookAtTheJournal) if let Some(items) = items("TimelinesTable") => {
                found["TimelinesTable"] = items.into_iter().filter(|it| it["sk"]["S"] != "latest").collect();
            }
            // No read lags further than a replica may, so only what is kept of one can break a promise.
            Some(Sabotage::StrongRefill) if let Some(items) = items("TweetsTable") => {
                found["TweetsTable"] =
                    items.into_iter().map(|it| self.replica.stalest("TweetsTable", it)).collect();
            }
            _ => {}
        }
    }

    /// Takes some of a batch's entries out of it, but never all.
    fn withhold(&self, fault: &str, entries: &mut Value) -> Option<Vec<Value>> {
        let entries = entries.as_array_mut()?;
        (entries.len() > 1 && self.strikes(fault, QUIRK_RATE)).then(|| {
            self.dice.shuffle(entries);
            entries.split_off(self.dice.within(1..entries.len()))
        })
    }
}

/// Unwinding ends the invocation where it stands, and only calls that are already under way still land.
fn kill() -> ! {
    std::panic::resume_unwind(Box::new("killed by the simulation"))
}

fn failures(entries: &[Value]) -> Value {
    entries
        .iter()
        .map(|entry| json!({"Id": entry["Id"], "SenderFault": false, "Code": "InternalError"}))
        .collect()
}

fn success(answer: &Value) -> Reply {
    Reply::new(StatusCode::OK, answer.to_string())
}

fn error(status: StatusCode, code: &str) -> Reply {
    Reply::new(status, json!({"__type": code, "message": "injected"}).to_string())
}
