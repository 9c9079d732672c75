//! The chances that a run takes, and a count of how they fell.

use std::collections::BTreeMap;
use std::ops::Range;

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

pub type Tally = BTreeMap<String, u64>;

pub struct Dice {
    random: Mutex<StdRng>,
    tally: Mutex<Tally>,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { random: StdRng::seed_from_u64(seed).into(), tally: Mutex::default() }
    }

    pub fn chance(&self, probability: f64) -> bool {
        self.random.lock().random_bool(probability)
    }

    /// As [`Dice::chance`], and counts the fault if it strikes.
    pub fn strikes(&self, fault: &str, probability: f64) -> bool {
        let strikes = self.chance(probability);
        if strikes {
            self.count(&format!("fault: {fault}"));
        }
        strikes
    }

    pub fn within(&self, range: Range<usize>) -> usize {
        self.random.lock().random_range(range)
    }

    pub fn shuffle<T>(&self, items: &mut [T]) {
        items.shuffle(&mut *self.random.lock());
    }

    pub fn count(&self, what: &str) {
        *self.tally.lock().entry(what.to_owned()).or_default() += 1;
    }

    pub fn tally(&self) -> Tally {
        self.tally.lock().clone()
    }
}
