//! Watches every write to DynamoDB, so as to answer eventually consistent reads from the recent past.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flockline::{Call, Reply};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::dice::Dice;
use crate::invariants;

/// The furthest that a read can be behind.
pub const LAG: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Replica {
    /// Oldest first. Whoever holds this has the tables to themselves.
    overwritten: Arc<Mutex<VecDeque<Overwritten>>>,
    broken_invariant: parking_lot::Mutex<Option<anyhow::Error>>,
}

struct Overwritten {
    at: Instant,
    table: String,
    key: Value,
    item: Option<Value>,
}

type Answered = Result<(Reply, Value), aws_sdk_dynamodb::error::ConnectorError>;

impl Replica {
    /// Sends `request` in place of the call's own. With `dice`, a read that may be stale is.
    pub async fn send(self: &Arc<Self>, mut call: Call, request: Value, dice: Option<&Dice>) -> Answered {
        call.set_body(request.to_string().into());
        let mut overwritten = Arc::clone(&self.overwritten).lock_owned().await;
        while overwritten.pop_front_if(|oldest| oldest.at.elapsed() > LAG).is_some() {}
        let keys = written_keys(call.operation(), &request);
        if keys.is_empty() {
            let (reply, mut answer) = exchange(&call).await?;
            if let Some(dice) = dice.filter(|_| reply.status.is_success()) {
                Past { overwritten: &overwritten, dice }.rewind(call.operation(), &request, &mut answer);
            }
            return Ok((reply, answer));
        }
        // A write that has begun lands, and is recorded, even if its function dies meanwhile.
        let this = Arc::clone(self);
        let write = tokio::spawn(async move {
            let before = items(&call, keys).await?;
            let (reply, answer) = exchange(&call).await?;
            if reply.status.is_success() {
                let written = request.get("Item").or(answer.get("Attributes"));
                if let Some(Err(broken)) =
                    written.map(|item| invariants::check(before[0].item.as_ref(), item))
                {
                    this.broken_invariant.lock().get_or_insert(broken);
                }
                overwritten.extend(before.into_iter().map(|it| Overwritten { at: Instant::now(), ..it }));
            }
            Ok((reply, answer))
        });
        write.await.unwrap()
    }

    pub async fn catch_up(&self) {
        self.overwritten.lock().await.clear();
    }

    pub fn check_invariants(&self) -> anyhow::Result<()> {
        self.broken_invariant.lock().take().map_or(Ok(()), Err)
    }
}

async fn exchange(call: &Call) -> Answered {
    let reply = call.send().await?;
    let answer = serde_json::from_slice(&reply.body).unwrap();
    Ok((reply, answer))
}

fn key_of(item: &Value) -> Value {
    json!({"pk": item["pk"], "sk": item["sk"]})
}

fn has_key(item: &Value, key: &Value) -> bool {
    item["pk"] == key["pk"] && item["sk"] == key["sk"]
}

/// Each with its table.
fn written_keys(operation: &str, request: &Value) -> Vec<(String, Value)> {
    let key = |write: &Value| key_of(write.get("Item").unwrap_or(&write["Key"]));
    let in_its_table = |write: &Value| (write["TableName"].as_str().unwrap().to_owned(), key(write));
    let unwrapped = |writes: &Value| -> Vec<Value> {
        writes.as_array().unwrap().iter().flat_map(|it| it.as_object().unwrap().values().cloned()).collect()
    };
    match operation {
        "PutItem" | "UpdateItem" | "DeleteItem" => vec![in_its_table(request)],
        "TransactWriteItems" => unwrapped(&request["TransactItems"]).iter().map(in_its_table).collect(),
        "BatchWriteItem" => (request["RequestItems"].as_object().unwrap().iter())
            .flat_map(|(table, writes)| {
                unwrapped(writes).into_iter().map(|write| (table.clone(), key(&write)))
            })
            .collect(),
        _ => Vec::new(),
    }
}

async fn items(
    beside: &Call,
    keys: Vec<(String, Value)>,
) -> Result<Vec<Overwritten>, aws_sdk_dynamodb::error::ConnectorError> {
    let mut items = Vec::new();
    for (table, key) in keys {
        let get =
            beside.another("GetItem", json!({"TableName": table, "Key": key}).to_string().into()).unwrap();
        let item = exchange(&get).await?.1.get_mut("Item").map(Value::take);
        items.push(Overwritten { at: Instant::now(), table, key, item });
    }
    Ok(items)
}

struct Past<'a> {
    overwritten: &'a VecDeque<Overwritten>,
    dice: &'a Dice,
}

impl Past<'_> {
    fn rewind(&self, operation: &str, request: &Value, answer: &mut Value) {
        let table = request["TableName"].as_str().unwrap_or_default();
        match operation {
            "GetItem" if request["ConsistentRead"] != true => {
                answer["Item"] = self.item(table, &request["Key"], answer.get("Item")).unwrap_or_default();
            }
            "BatchGetItem" => {
                let tables = request["RequestItems"].as_object().unwrap();
                for (table, wanted) in tables.iter().filter(|(_, wanted)| wanted["ConsistentRead"] != true) {
                    let found = answer["Responses"][table].as_array().cloned().unwrap_or_default();
                    let item = |key| self.item(table, key, found.iter().find(|item| has_key(item, key)));
                    answer["Responses"][table] =
                        wanted["Keys"].as_array().unwrap().iter().filter_map(item).collect();
                }
            }
            // A stale page lacks new rows and has old values, but rows that were just deleted do not come back.
            "Query" if request["ConsistentRead"] != true => {
                let rows = answer["Items"].as_array().unwrap().iter();
                let old = |row: &Value| {
                    let old = self.item(table, &key_of(row), Some(row))?;
                    Some(if request["IndexName"].is_string() { row.clone() } else { old })
                };
                answer["Items"] = rows.filter_map(old).collect();
            }
            _ => {}
        }
    }

    /// Every item may come from another replica, so each is behind by a time of its own.
    fn item(&self, table: &str, key: &Value, current: Option<&Value>) -> Option<Value> {
        let behind = Duration::from_millis(self.dice.within(0..LAG.as_millis() as usize) as u64);
        let mut versions = self.overwritten.iter().filter(|it| it.table == table && has_key(&it.key, key));
        match versions.find(|it| it.at.elapsed() < behind) {
            Some(version) => {
                self.dice.count("fault: stale read");
                version.item.clone()
            }
            None => current.cloned(),
        }
    }
}
