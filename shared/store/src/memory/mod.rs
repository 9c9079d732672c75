//! Each execution environment remembers the tweets, accounts, communities and lists that it has read. The [`journal`] keeps its
//! [`copies`] true, and a [`Recall`] decides for one request what may be taken from them.

mod copies;
pub(crate) mod journal;
mod recall;

use flockline_model::{Fact, Settings};
use jiff::Timestamp;
use parking_lot::Mutex;
pub use recall::Recall;

pub(crate) use self::copies::Record;
use self::copies::{Copies, Moment};
use crate::{Consistency, Store};

pub(crate) struct Memory {
    copies: Mutex<Copies>,
    /// Which copy of the journal this environment reads. Each has its own positions.
    journal_copy: usize,
    /// When the last look at the journal began.
    looked_at: Mutex<Timestamp>,
}

impl Memory {
    pub fn new(settings: &Settings) -> Self {
        let shards = usize::from(settings.journal_shards.get());
        Self {
            copies: Copies::new(settings.cache_bytes, shards).into(),
            journal_copy: rand::random_range(0..shards),
            looked_at: Timestamp::UNIX_EPOCH.into(),
        }
    }
}

/// A read from the tables whose records are to be remembered. Begin it before the call.
pub(crate) struct Reading<'a> {
    store: &'a Store,
    began: Moment,
}

impl<'a> Reading<'a> {
    pub fn begin(store: &'a Store) -> Self {
        Self { store, began: store.memory.copies.lock().moment(store.now()) }
    }

    /// Whether only a strong read of it could be kept.
    pub fn must_be_strong(&self, fact: Fact) -> bool {
        fact.is_record() && self.store.memory.copies.lock().is_unsettled(fact, self.store.now())
    }

    pub fn keep(&self, consistency: Consistency, record: Record) {
        if self.store.settings.cache_bytes > 0 {
            self.store.memory.copies.lock().keep(record, consistency, self.began, self.store.now());
        }
    }
}
