//! What each partition key has been billed, for finding the hot ones.

mod shares;

use std::collections::{BTreeMap, HashMap};

use flockline_template::Table;
use itertools::Itertools;
use serde::Serialize;
use tokio::sync::{mpsc, oneshot};

use self::shares::{Billed, Indexes, Partition};
use super::reply::Reply;
use crate::tasks::Tasks;

/// Beyond this, the quieter half is forgotten.
const MOST_KEPT: usize = 200_000;
const MOST_WAITING: usize = 1024;

/// A task of its own reads the calls, so that no function is charged the CPU time.
#[derive(Clone)]
pub struct KeyLedger(mpsc::Sender<Order>);

enum Order {
    Record(Billed),
    Report(usize, oneshot::Sender<Vec<KeyUsage>>),
    Clear,
}

#[derive(Serialize)]
pub struct KeyUsage {
    #[serde(flatten)]
    partition: Partition,
    #[serde(flatten)]
    units: Units,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Units {
    read_units: f64,
    write_units: f64,
}

impl Units {
    /// A partition takes three times as many read units as write units.
    fn load(self) -> f64 {
        self.read_units + 3.0 * self.write_units
    }
}

impl KeyLedger {
    pub fn open(tables: &BTreeMap<String, Table>, tasks: &Tasks) -> Self {
        let (orders, waiting) = mpsc::channel(MOST_WAITING);
        tasks.spawn_loop(keep(Indexes::of(tables), waiting));
        Self(orders)
    }

    pub(super) async fn record(&self, operation: &str, request: &[u8], reply: &Reply) {
        let reply = Reply::new(reply.status, reply.body.clone());
        let billed = Billed { operation: operation.into(), request: request.into(), reply };
        self.0.send(Order::Record(billed)).await.ok();
    }

    pub async fn busiest(&self, count: usize) -> Vec<KeyUsage> {
        let (answer, answered) = oneshot::channel();
        self.0.send(Order::Report(count, answer)).await.ok();
        answered.await.unwrap_or_default()
    }

    pub async fn clear(&self) {
        self.0.send(Order::Clear).await.ok();
    }
}

async fn keep(indexes: Indexes, mut orders: mpsc::Receiver<Order>) {
    let mut ledger = HashMap::<Partition, Units>::new();
    while let Some(order) = orders.recv().await {
        match order {
            Order::Record(billed) => {
                for (partition, share) in billed.shares(&indexes) {
                    let units = ledger.entry(partition).or_default();
                    *(if billed.is_read() { &mut units.read_units } else { &mut units.write_units }) += share;
                }
                if ledger.len() > MOST_KEPT {
                    ledger = busiest(&ledger, MOST_KEPT / 2).map(|it| (it.partition, it.units)).collect();
                }
            }
            Order::Report(count, answer) => {
                _ = answer.send(busiest(&ledger, count.min(ledger.len())).collect())
            }
            Order::Clear => ledger.clear(),
        }
    }
}

fn busiest(ledger: &HashMap<Partition, Units>, count: usize) -> impl Iterator<Item = KeyUsage> {
    let top = ledger.iter().k_smallest_by(count, |a, b| b.1.load().total_cmp(&a.1.load()).then(a.0.cmp(b.0)));
    top.map(|(partition, units)| KeyUsage { partition: partition.clone(), units: *units })
}
