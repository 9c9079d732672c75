//! The fault simulation: seeded histories, played against the real handlers while every kind of call fails,
//! and compared with a model. `docs/simulation.md` says how to run more of them.

#![expect(clippy::unwrap_used, reason = "the helpers fail a test by panicking, as the tests do")]

mod compare;
mod dice;
mod faults;
mod history;
mod invariants;
mod mirror;
mod people;
mod promises;
mod pump;
mod replica;
mod run;
mod world;

use std::future::ready;
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use futures::{StreamExt, stream};

use crate::dice::Tally;
use crate::faults::Sabotage;
use crate::run::simulate;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SEEDS: [u64; 2] = [1, 3];
const CROWDED_SEED: u64 = 7;

#[tokio::test]
async fn the_promises_hold_under_faults() {
    let runs = SEEDS.into_iter().chain([CROWDED_SEED]).map(|seed| simulate(seed, None));
    try_join_all(runs).await.unwrap_or_else(|error| panic!("{error}"));
}

/// Which calls a fault strikes depends on timing too, so several runs may be needed. The seeds are those that
/// pass above.
async fn assert_caught(sabotage: Sabotage, symptoms: &[&str]) {
    for seed in SEEDS.into_iter().cycle().take(20) {
        if let Err(error) = simulate(seed, Some(sabotage)).await {
            let error = error.to_string();
            let verdict = error.lines().last().unwrap();
            assert!(symptoms.iter().any(|symptom| verdict.contains(symptom)), "{error}");
            return println!("{verdict}");
        }
    }
    panic!("{sabotage:?} was switched off, and nothing noticed");
}

#[tokio::test]
async fn it_fails_without_the_outbox_sweep() {
    assert_caught(Sabotage::OutboxSweep, &["differs from the model"]).await;
}

#[tokio::test]
async fn it_fails_without_the_folds_version_check() {
    assert_caught(Sabotage::FoldVersionCheck, &["went back"]).await;
}

#[tokio::test]
async fn it_fails_without_the_retry_of_unprocessed_keys() {
    let symptoms = ["differs from the model", "answers", "looked up", "despite", "skips", "twice"];
    assert_caught(Sabotage::RetryOfUnprocessedKeys, &symptoms).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "it runs for as long as it is told to"]
async fn soak() {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let (first, count) = (setting("FIRST_SEED", 0), setting("SEEDS", u64::MAX));
    let end = Instant::now() + Duration::from_mins(setting("MINUTES", 30));
    let seeds = (first..first.saturating_add(count)).take_while(|_| Instant::now() < end);
    let runs =
        stream::iter(seeds).map(|seed| simulate(seed, None)).buffer_unordered(setting("AT_ONCE", 4) as usize);

    let (mut total, mut failures) = (Tally::new(), 0);
    runs.for_each(|outcome| {
        let tally = outcome.unwrap_or_else(|error| {
            println!("{error}\n");
            failures += 1;
            Tally::new()
        });
        tally
            .into_iter()
            .chain([("seeds".into(), 1)])
            .for_each(|(what, count)| *total.entry(what).or_default() += count);
        ready(())
    })
    .await;
    total.iter().for_each(|(what, count)| println!("{count:>12} {what}"));
    assert_eq!(failures, 0, "seeds failed");
}
