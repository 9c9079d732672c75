//! Exact counters over calls and messages that repeat.
//!
//! Whatever is counted (a tweet, a follow, a like) has a `counted` flag. When the flag and the truth differ, one
//! transaction flips the flag and moves the counters, so a repeat finds nothing to do. Requests never take
//! part: a hot counter can delay its own count, but cannot fail a like.

mod audit;
mod countable;
mod counter;
mod estimate;

use std::collections::{BTreeMap, BTreeSet};

pub use audit::{Audit, Audited};
use countable::Countable;
pub use counter::Counter;
pub use estimate::excess;
use flockline_model::{TallyJob, Tweet, TweetId, UserId};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Key, Transaction, Write, boolean, number};
pub use crate::released::tally::*;
use crate::{Result, Store, retweets, tweets};

/// Each job touches up to four items, and a transaction takes a hundred.
const JOBS_PER_TRANSACTION: usize = 25;

/// What the jobs pointed at. A repeat is told too, since its first try may have died after counting.
#[derive(Default)]
pub struct Recounted {
    /// The tweets that they count towards.
    pub engaged: BTreeSet<TweetId>,
    pub tombstones: Vec<Tweet>,
}

/// All that one transaction does to one item, which it may touch only once.
#[derive(Default)]
struct Adjustment {
    flag: Option<(bool, &'static str)>,
    counters: BTreeMap<Counter, i64>,
    gains_retweet: bool,
}

struct Adjustments(BTreeMap<Key, Adjustment>);

/// Makes the counters agree with what the jobs point at.
pub async fn recount(store: &Store, jobs: &[TallyJob]) -> Result<Recounted> {
    let mut recounted = Recounted::default();
    for jobs in jobs.chunks(JOBS_PER_TRANSACTION) {
        for Countable { counters, tweet, .. } in recount_together(store, jobs).await? {
            recounted.engaged.extend(counters.iter().filter_map(|counter| tweets::id_in(&counter.key())));
            recounted.tombstones.extend(tweet.filter(|tweet| tweet.deleted));
        }
    }
    Ok(recounted)
}

/// Recounts a few retweets of `original`, by accounts up to `at_most`. Returns the same bound for the rest.
pub async fn recount_retweets(store: &Store, original: TweetId, at_most: UserId) -> Result<Option<UserId>> {
    let retweets = retweets::of(store, original, at_most, JOBS_PER_TRANSACTION).await?;
    let jobs: Vec<_> = retweets.iter().map(|entry| TallyJob::TweetChanged { tweet: entry.id }).collect();
    recount(store, &jobs).await?;
    Ok(retweets.get(JOBS_PER_TRANSACTION - 1).map(|last| last.author.previous()))
}

async fn recount_together(store: &Store, jobs: &[TallyJob]) -> Result<Vec<Countable>> {
    let (mut patience, mut was_refused) = (Patience::new("counting"), false);
    loop {
        let facts = countable::load(store, jobs).await?;
        let mut adjustments = Adjustments::towards(&facts);
        // One account's export can hold a reply without its parent. That is too rare to look for at the first try.
        if was_refused {
            let present = store.get_all(adjustments.0.keys().cloned().collect(), Strong).await?;
            // A fact that has gone must refuse the transaction, or its counters would move without its flag.
            adjustments.0.retain(|key, adjustment| adjustment.flag.is_some() || present.contains_key(key));
        }
        match adjustments.commit_if_any(store).await? {
            Ok(()) => return Ok(facts),
            Err(()) => patience.pause().await?,
        }
        was_refused = true;
    }
}

impl Adjustments {
    fn towards(facts: &[Countable]) -> Self {
        let mut adjustments = BTreeMap::<Key, Adjustment>::new();
        for fact in facts.iter().filter(|fact| fact.counted != fact.holds) {
            adjustments.entry(fact.key.clone()).or_default().flag = Some((fact.holds, fact.still));
            for counter in &fact.counters {
                let adjustment = adjustments.entry(counter.key()).or_default();
                *adjustment.counters.entry(*counter).or_default() += if fact.holds { 1 } else { -1 };
                adjustment.gains_retweet |= fact.holds && matches!(counter, Counter::Retweets(_));
            }
        }
        Self(adjustments)
    }

    /// The inner error means that a fact changed meanwhile.
    async fn commit_if_any(self, store: &Store) -> Result<Result<(), ()>> {
        if self.0.is_empty() {
            return Ok(Ok(()));
        }
        let writes = self.0.into_iter().map(|(key, adjustment)| adjustment.write(key));
        writes
            .fold(Transaction::new(), |transaction, write| transaction.unless((), write))
            .commit(store)
            .await
    }
}

impl Adjustment {
    fn write(self, key: Key) -> Write {
        let write = Write::update(key, self.expression());
        let mut write = match self.flag {
            None => write.when("attribute_exists(pk)"),
            Some((true, still)) => {
                write.when("attribute_not_exists(#counted)").and_when(still).bind(":true", boolean(true))
            }
            Some((false, still)) => write.when("attribute_exists(#counted)").and_when(still),
        };
        // A delete that overtakes this write will already have looked for the retweets to take off.
        if self.gains_retweet {
            write = write.and_when("attribute_not_exists(#deleted)");
        }
        let changes = self.counters.into_iter();
        changes.fold(write, |write, (counter, by)| write.bind(format!(":{}", counter.name()), number(by)))
    }

    fn expression(&self) -> String {
        let flag = |raised| self.flag.filter(|(counted, _)| *counted == raised);
        let seals = self.counters.keys().map(|counter| audit::seal(*counter));
        let clauses = [
            ("SET", flag(true).map(|_| "#counted = :true".to_owned()).unwrap_or_default()),
            ("ADD", self.counters.keys().map(|counter| format!("#{0} :{0}", counter.name())).join(", ")),
            ("REMOVE", seals.chain(flag(false).map(|_| "#counted".to_owned())).join(", ")),
        ];
        let clauses = clauses.iter().filter(|(_, list)| !list.is_empty());
        clauses.map(|(verb, list)| format!("{verb} {list}")).join(" ")
    }
}
