//! What one kind of work takes, over many samples of it.

use std::ops::Add;
use std::time::Instant;

use flockline::Usage;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::report::{percentile, rounded};
use crate::rig::Rig;

pub const HEADING: &str = "| Read units | Write units | Requests | Round trips | CPU, ms | p50, ms | p99, ms |\n\
    |---|--:|--:|--:|--:|--:|--:|--:|";
/// Counting round trips slows a sample down, so only this many are counted, and those are not timed.
const TRACED: usize = 11;
/// A write unit costs as much as this many read units.
const READS_PER_WRITE: f64 = 5.0;

#[derive(Default)]
pub struct Meter {
    used: Usage,
    /// What the usage is divided by. One sample may hold many, such as a tweet's deliveries.
    pub operations: usize,
    milliseconds: Vec<f64>,
    round_trips: Vec<f64>,
}

impl Meter {
    /// Nothing else may be running.
    pub async fn sample<T>(&mut self, rig: &Rig, operations: usize, work: impl Future<Output = T>) -> T {
        let (before, start) = (total_usage(rig), Instant::now());
        let answer = if self.round_trips.len() < TRACED.min(self.milliseconds.len() / 5) {
            let (answer, round_trips) = rig.count_round_trips(work).await;
            self.round_trips.push(round_trips);
            answer
        } else {
            let answer = work.await;
            self.milliseconds.push(start.elapsed().as_secs_f64() * 1000.0);
            answer
        };
        self.used = self.used + (total_usage(rig) - before);
        self.operations += operations;
        answer
    }

    pub fn each(&self, part: impl Fn(Usage) -> f64) -> f64 {
        part(self.used) / self.operations as f64
    }

    /// What DynamoDB bills, in write units.
    pub fn price(&self) -> f64 {
        self.each(|used| used.write_units + used.read_units / READS_PER_WRITE)
    }

    pub fn round_trips(&self) -> f64 {
        percentile(self.round_trips.iter().copied(), 50)
    }

    pub fn row(&self, name: &str) -> String {
        let [p50, p99] = [50, 99].map(|rank| percentile(self.milliseconds.iter().copied(), rank));
        let cells = [
            self.each(|used| used.read_units),
            self.each(|used| used.write_units),
            self.each(|used| used.requests as f64),
            self.round_trips(),
            self.each(|used| used.cpu_ms),
            p50,
            p99,
        ];
        format!("| {name} | {} |", cells.map(rounded).iter().join(" | "))
    }

    pub fn units(&self) -> Value {
        let each = |part: fn(Usage) -> f64| (self.each(part) * 1e4).round() / 1e4;
        json!({
            "invocations": each(|used| used.invocations as f64),
            "requests": each(|used| used.requests as f64),
            "queue_requests": each(|used| used.queue_requests as f64),
            "read_units": each(|used| used.read_units),
            "write_units": each(|used| used.write_units),
            "cpu_ms": each(|used| used.cpu_ms),
            "round_trips": self.round_trips(),
        })
    }
}

/// Less the sweep's, which runs by the clock.
fn total_usage(rig: &Rig) -> Usage {
    let functions = rig.stack.usage().into_iter().filter(|(name, _)| name != "sweep");
    functions.map(|(_, used)| used).fold(Usage::default(), Usage::add)
}
