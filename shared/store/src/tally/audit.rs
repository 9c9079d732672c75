//! Sets counters right while others write. It scans, so it is for the operator's commands.
//!
//! A counter should equal the number of facts whose flag is up. Some of those are in no list, such as an unfollow
//! whose job is late, so only a scan finds them all. But a scan is no snapshot, and a like and an unlike during it
//! would leave the counter looking untouched. So the counter is first given a **seal**, which any counting breaks,
//! and is set only if that is still whole.

use std::collections::BTreeMap;

use flockline_model::TweetId;
use futures::TryStreamExt;
use itertools::Itertools;

use super::countable::{Countable, Pointer, pointer_to};
use super::{Counter, parts, recount_facts};
use crate::dynamo::{Key, Table, Write, number};
use crate::{Result, Store, each};

const WRITES_AT_ONCE: usize = 8;

/// The attribute that holds a counter's seal, as expressions name it.
pub(super) fn seal(counter: Counter) -> String {
    format!("#{}_seal", counter.name())
}

pub struct Audit {
    store: Store,
    /// Random, so that two audits of one counter can tell their seals apart.
    stamp: u64,
    findings: BTreeMap<Counter, Finding>,
    referrers: Vec<TweetId>,
}

#[derive(Default)]
struct Finding {
    flags: u64,
    /// The facts whose flags may themselves be wrong.
    doubtful: Vec<Pointer>,
}

pub struct Audited {
    /// These moved meanwhile, and were left as they are.
    pub busy: Vec<Counter>,
    /// The replies and quotes that were counted. If the index lacks one, its counter only seemed wrong.
    pub referrers: Vec<TweetId>,
}

impl Audit {
    /// Seals the counters, and scans each table that holds their facts, once.
    pub async fn take(store: &Store, counters: &[Counter]) -> Result<Self> {
        let findings = counters.iter().map(|counter| (*counter, Finding::default())).collect();
        let mut audit = Self { store: store.clone(), stamp: rand::random(), findings, referrers: Vec::new() };
        each(WRITES_AT_ONCE, counters.iter().map(|counter| audit.place_seal(*counter))).await?;
        for table in counters.iter().map(|counter| counter.source()).unique() {
            audit.scan(store, table).await?;
        }
        Ok(audit)
    }

    /// Sets each counter to its flags, and then does any counting that was late or lost.
    pub async fn correct(self) -> Result<Audited> {
        let (mut busy, mut doubtful) = (Vec::new(), Vec::new());
        // Counting into a part breaks no seal until the part is gathered.
        let ungathered = parts::ungathered(&self.store).await?;
        for (counter, finding) in &self.findings {
            match !ungathered.contains(&parts::name(counter.owner()))
                && self.set(*counter, finding.flags).await?
            {
                true => doubtful.extend_from_slice(&finding.doubtful),
                false => busy.push(*counter),
            }
        }
        recount_facts(&self.store, &doubtful).await?;
        Ok(Audited { busy, referrers: self.referrers })
    }

    async fn place_seal(&self, counter: Counter) -> Result<()> {
        let place = Write::update(counter.key(), format!("SET {} = :stamp", seal(counter)));
        place
            .unjournalled()
            .when("attribute_exists(pk)")
            .bind(":stamp", number(self.stamp))
            .apply(&self.store)
            .await
            .map(drop)
    }

    async fn scan(&mut self, store: &Store, table: Table) -> Result<()> {
        let mut items = store.scan(table);
        while let Some(item) = items.try_next().await? {
            if let Some(pointer) = pointer_to(&Key::of(table, &item)?) {
                self.note(&Countable::new(&pointer, item)?, pointer);
            }
        }
        Ok(())
    }

    fn note(&mut self, fact: &Countable, pointer: Pointer) {
        for counter in &fact.counters {
            let Some(finding) = self.findings.get_mut(counter) else { continue };
            finding.flags += u64::from(fact.counted);
            if fact.counted != fact.holds || fact.rests_on().is_some() {
                finding.doubtful.push(pointer);
            }
            if fact.holds
                && matches!(counter, Counter::Replies(_) | Counter::Quotes(_) | Counter::DeepReplies(_))
            {
                self.referrers.extend(fact.tweet.as_ref().map(|tweet| tweet.id));
            }
        }
    }

    /// False if the seal is broken.
    async fn set(&self, counter: Counter, value: u64) -> Result<bool> {
        let (name, seal) = (counter.name(), seal(counter));
        let set = Write::update(counter.key(), format!("SET #{name} = :value REMOVE {seal}"))
            .when(format!("{seal} = :stamp"))
            .bind(":value", number(value))
            .bind(":stamp", number(self.stamp));
        Ok(set.apply(&self.store).await?.is_applied())
    }
}
