//! Watches every write to DynamoDB, so as to answer eventually consistent reads from the recent past.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use flockline::Call;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::dice::Dice;
use crate::faults::Outcome;
use crate::invariants;

/// The furthest that a read can be behind.
pub const LAG: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Replica {
    /// Whoever holds this has the tables to themselves.
    turn: Arc<tokio::sync::Mutex<()>>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Oldest first.
    overwritten: VecDeque<Overwritten>,
    /// Every item that has been written and not deleted. `None` if an update has left it to be read.
    items: HashMap<Place, Option<Value>>,
    broken_invariant: Option<anyhow::Error>,
}

/// A table, a partition key and a sort key.
type Place = [String; 3];

struct Overwritten {
    at: Instant,
    place: Place,
    item: Option<Value>,
}

enum Write {
    Put(Value),
    Update(Value),
    Delete(Value),
}

impl Replica {
    /// `request` is the call's body.
    pub async fn send(&self, call: Call, request: &Value) -> Outcome {
        let turn = Arc::clone(&self.turn).lock_owned().await;
        let writes = writes(call.operation(), request);
        if writes.is_empty() {
            return call.send().await;
        }
        // A write that has begun lands, and is recorded, even if its function dies meanwhile.
        let state = Arc::clone(&self.state);
        let write = tokio::spawn(async move {
            let (_turn, mut before) = (turn, Vec::new());
            for (table, write) in &writes {
                before.push(current(&state, &call, table, write.item()).await);
            }
            let reply = call.send().await?;
            if reply.status.is_success() {
                let updated =
                    (call.operation() == "UpdateItem").then(|| all_new(&call, &reply.body)).flatten();
                let mut state = state.lock();
                for ((table, write), old) in writes.into_iter().zip(before) {
                    state.record(&table, write, old, updated.clone());
                }
            }
            Ok(reply)
        });
        write.await.unwrap()
    }

    /// For an item that was deleted behind the functions' backs.
    pub fn forget(&self, table: &str, pk: &str, sk: &str) {
        self.state.lock().items.remove(&[table, pk, sk].map(String::from));
    }

    /// Makes the answer to a read stale, if it may be.
    pub fn rewind(&self, operation: &str, request: &Value, answer: &mut Value, dice: &Dice) {
        Past { overwritten: &self.state.lock().overwritten, dice }.rewind(operation, request, answer);
    }

    /// The oldest version of an item that a replica may still have.
    pub fn stalest(&self, table: &str, item: Value) -> Value {
        let (state, place) = (self.state.lock(), place(table, &item));
        let mut versions = state.overwritten.iter().filter(|it| it.place == place && it.at.elapsed() < LAG);
        versions.find_map(|version| version.item.clone()).unwrap_or(item)
    }

    pub fn catch_up(&self) {
        self.state.lock().overwritten.clear();
    }

    pub fn check_invariants(&self) -> anyhow::Result<()> {
        self.state.lock().broken_invariant.take().map_or(Ok(()), Err)
    }
}

impl State {
    fn record(&mut self, table: &str, write: Write, old: Option<Value>, updated: Option<Value>) {
        let place = place(table, write.item());
        let new = match write {
            Write::Put(item) => Some(Some(item)),
            Write::Update(_) => Some(updated),
            Write::Delete(_) => None,
        };
        if let Some(Some(item)) = &new
            && let Err(broken) = invariants::check(old.as_ref(), item)
        {
            self.broken_invariant.get_or_insert(broken);
        }
        match new {
            Some(item) => self.items.insert(place.clone(), item),
            None => self.items.remove(&place),
        };
        while self.overwritten.pop_front_if(|oldest| oldest.at.elapsed() > LAG).is_some() {}
        self.overwritten.push_back(Overwritten { at: Instant::now(), place, item: old });
    }
}

impl Write {
    /// Its key, at least.
    fn item(&self) -> &Value {
        let (Self::Put(item) | Self::Update(item) | Self::Delete(item)) = self;
        item
    }
}

fn place(table: &str, item: &Value) -> Place {
    [table, item["pk"]["S"].as_str().unwrap(), item["sk"]["S"].as_str().unwrap_or_default()].map(String::from)
}

fn has_key(item: &Value, key: &Value) -> bool {
    item["pk"] == key["pk"] && item["sk"] == key["sk"]
}

/// Each with its table.
fn writes(operation: &str, request: &Value) -> Vec<(String, Write)> {
    let write = |kind: &str, table: &str, body: &Value| {
        let write = match kind.trim_end_matches("Item").trim_end_matches("Request") {
            "Put" => Write::Put(body["Item"].clone()),
            "Update" => Write::Update(body["Key"].clone()),
            "Delete" => Write::Delete(body["Key"].clone()),
            _ => return None,
        };
        Some((body["TableName"].as_str().unwrap_or(table).to_owned(), write))
    };
    let all = |table: &str, list: &Value| -> Vec<_> {
        let wrapped = list.as_array().unwrap().iter().flat_map(|it| it.as_object().unwrap());
        wrapped.filter_map(|(kind, body)| write(kind, table, body)).collect()
    };
    match operation {
        "TransactWriteItems" => all("", &request["TransactItems"]),
        "BatchWriteItem" => request["RequestItems"]
            .as_object()
            .unwrap()
            .iter()
            .flat_map(|(table, list)| all(table, list))
            .collect(),
        single => Vec::from_iter(write(single, "", request)),
    }
}

async fn current(state: &Mutex<State>, beside: &Call, table: &str, item: &Value) -> Option<Value> {
    if let Some(known) = state.lock().items.get(&place(table, item))? {
        return Some(known.clone());
    }
    let key = ["pk", "sk"].into_iter().filter_map(|name| Some((name, item.get(name)?.clone())));
    let get = json!({"TableName": table, "Key": Value::from_iter(key)}).to_string();
    let reply = beside.another("GetItem", get.into()).unwrap().send().await.unwrap();
    serde_json::from_slice::<Value>(&reply.body).unwrap().get_mut("Item").map(Value::take)
}

fn all_new(update: &Call, answer: &[u8]) -> Option<Value> {
    let mut answer = serde_json::from_slice::<Value>(answer).ok()?;
    let is_whole = str::from_utf8(update.body()).ok()?.contains(r#""ReturnValues":"ALL_NEW""#);
    answer.get_mut("Attributes").filter(|_| is_whole).map(Value::take)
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
                    let old = self.item(table, row, Some(row))?;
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
        let place = place(table, key);
        let mut versions = self.overwritten.iter().filter(|it| it.place == place);
        match versions.find(|it| it.at.elapsed() < behind) {
            Some(version) => {
                self.dice.count("fault: stale read");
                version.item.clone()
            }
            None => current.cloned(),
        }
    }
}
