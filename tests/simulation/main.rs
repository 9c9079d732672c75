//! The fault simulation: seeded histories, played against the real handlers while every kind of call fails,
//! and compared with a model. `docs/reference/simulation.md` says how to run more of them.

#![expect(clippy::unwrap_used, reason = "the helpers fail a test by panicking, as the tests do")]

mod claims;
mod client;
mod compare;
mod dice;
mod faults;
mod history;
mod invariants;
mod listener;
mod mirror;
mod objections;
mod people;
mod process;
mod promises;
mod pump;
mod queues;
mod replica;
mod run;
mod sandbox;
mod sources;
mod trace;
mod world;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::dice::Tally;
use crate::faults::Sabotage;
use crate::process::{Order, simulate};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SEEDS: Range<u64> = 1..3;

#[test]
fn the_promises_hold_under_faults() {
    for seed in SEEDS {
        simulate(&Order { seed, calms: 2, sabotage: None }).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_seed_gives_the_same_calls_in_the_same_order() {
    let calls = |seed| {
        simulate(&Order { seed, calms: 1, sabotage: None }).unwrap_or_else(|error| panic!("{error}")).calls
    };
    let [first, again] = [3, 3].map(calls);
    assert_eq!(first == again, flockline_entropy::IS_COMPLETE);
}

/// A change to the functions changes which calls the faults strike, so no one seed can be relied on.
fn assert_caught(sabotage: Sabotage, symptoms: &[&str]) {
    let failure = (SEEDS.start..20)
        .find_map(|seed| simulate(&Order { seed, calms: 2, sabotage: Some(sabotage) }).err());
    let failure = failure.unwrap_or_else(|| panic!("{sabotage:?} was switched off, and nothing noticed"));
    let verdict = failure.lines().last().unwrap();
    assert!(symptoms.iter().any(|symptom| verdict.contains(symptom)), "{failure}");
    println!("{verdict}");
}

#[test]
fn it_fails_without_the_outbox_sweep() {
    assert_caught(Sabotage::OutboxSweep, &["differs from the model"]);
}

#[test]
fn it_fails_without_the_folds_version_check() {
    assert_caught(Sabotage::FoldVersionCheck, &["went back"]);
}

#[test]
fn it_fails_without_the_retry_of_unprocessed_keys() {
    let symptoms = ["differs from the model", "answers", "looked up", "despite", "skips", "twice"];
    assert_caught(Sabotage::RetryOfUnprocessedKeys, &symptoms);
}

#[test]
fn it_fails_if_a_cache_ignores_the_journal() {
    assert_caught(Sabotage::LookAtTheJournal, &["differs from the model", "despite"]);
}

#[test]
fn it_fails_if_a_cache_is_refilled_from_a_stale_replica() {
    assert_caught(Sabotage::StrongRefill, &["differs from the model", "despite"]);
}

#[test]
#[ignore = "it runs for as long as it is told to"]
fn soak() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let next = AtomicU64::new(setting("FIRST_SEED", 0));
    let last = setting("FIRST_SEED", 0).saturating_add(setting("SEEDS", u64::MAX));
    let (cpu_seconds, end) = (Mutex::new(0.0), Instant::now() + Duration::from_mins(setting("MINUTES", 30)));
    let (total, failed) = (Mutex::new(Tally::new()), Mutex::new(Vec::new()));
    let operations =
        || total.lock().iter().filter(|(what, _)| what.starts_with("step")).map(|it| it.1).sum::<u64>();

    let work = || {
        while Instant::now() < end
            && operations() < setting("OPERATIONS", u64::MAX)
            && let seed = next.fetch_add(1, Ordering::Relaxed)
            && seed < last
        {
            // One history in eight is long.
            match simulate(&Order { seed, calms: if seed % 8 == 0 { 8 } else { 3 }, sabotage: None }) {
                Ok(report) => {
                    *cpu_seconds.lock() += report.cpu_seconds;
                    let counts = report.tally.into_iter().chain([("seeds".into(), 1)]);
                    counts.for_each(|(what, count)| *total.lock().entry(what).or_default() += count);
                }
                Err(error) => {
                    println!("{error}\n");
                    failed.lock().push(seed);
                }
            }
        }
    };
    thread::scope(|scope| (0..setting("AT_ONCE", 2)).for_each(|_| _ = scope.spawn(work)));

    total.lock().iter().for_each(|(what, count)| println!("{count:>12} {what}"));
    let rate = operations() as f64 / *cpu_seconds.lock();
    println!("{:>12} operations, {rate:.0} for each second of CPU time", operations());
    assert_eq!(*failed.lock(), [0; 0], "these seeds failed");
}
