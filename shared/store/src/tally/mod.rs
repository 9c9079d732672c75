//! Exact counters over calls and messages that repeat.
//!
//! Whatever is counted (a tweet, a follow, a like, a vote) has a `counted` flag. When the flag and the truth differ, one
//! transaction flips the flag and moves the counters, so a repeat finds nothing to do. Requests never take
//! part: a hot counter can delay its own count, but cannot fail a like.

mod adjustment;
mod audit;
mod countable;
mod counter;
mod estimate;
mod parts;

use std::collections::{BTreeMap, BTreeSet};

use adjustment::Adjustment;
pub use audit::{Audit, Audited};
use countable::{Countable, Pointer};
pub use counter::Counter;
pub use estimate::excess;
use flockline_model::{Counted, Fact, TallyJob, Tweet, TweetId, UserId};
pub use parts::note_crowds;

use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Key, Transaction, Write, boolean};
use crate::memory::journal::{self, Name};
pub use crate::released::tally::*;
use crate::{Result, Store, outbox, retweets, tweets};

/// Each fact touches up to five items, and a transaction takes a hundred, of which one may be the outbox's.
const FACTS_PER_TRANSACTION: usize = 19;

/// What the jobs pointed at. A repeat is told too, since its first try may have died after counting.
/// What is crowded is told of only once its counts have been gathered.
#[derive(Default)]
pub struct Recounted {
    /// The tweets that they count towards.
    pub engaged: BTreeSet<TweetId>,
    pub followed: BTreeSet<UserId>,
    pub tombstones: Vec<Tweet>,
}

#[derive(Default)]
struct Adjustments {
    items: BTreeMap<Key, Adjustment>,
    crowded: BTreeMap<Counted, Adjustment>,
}

/// Makes the counters agree with what the jobs point at.
pub async fn recount(store: &Store, jobs: &[TallyJob]) -> Result<Recounted> {
    let (mut pointers, mut gathered) = (Vec::new(), Vec::new());
    for job in jobs {
        match *job {
            TallyJob::TweetChanged { tweet } => pointers.push(Pointer::Tweet { tweet }),
            TallyJob::FollowChanged { follower, followee } => {
                pointers.push(Pointer::Follow { follower, followee })
            }
            TallyJob::LikeChanged { account, tweet } => pointers.push(Pointer::Like { account, tweet }),
            TallyJob::VoteChanged { account, tweet } => pointers.push(Pointer::Vote { account, tweet }),
            TallyJob::Gather { of, round, part } => parts::gather(store, of, round, part).await?,
            TallyJob::Gathered { of } => gathered.push(of),
        }
    }
    let mut recounted = recount_facts(store, &pointers).await?;
    recounted.engaged.retain(|id| !parts::is_crowded(store, Counted::Tweet(*id)));
    recounted.followed.retain(|id| !parts::is_crowded(store, Counted::Account(*id)));
    let mut moved = BTreeSet::new();
    for counted in gathered {
        match counted {
            Counted::Tweet(id) => moved.insert(id),
            Counted::Account(id) => recounted.followed.insert(id),
        };
    }
    announce(store, &moved).await?;
    recounted.engaged.extend(moved);
    Ok(recounted)
}

/// Recounts a few retweets of `original`, by accounts up to `at_most`. Returns the same bound for the rest.
pub async fn recount_retweets(store: &Store, original: TweetId, at_most: UserId) -> Result<Option<UserId>> {
    let retweets = retweets::of(store, original, at_most, FACTS_PER_TRANSACTION).await?;
    let pointers: Vec<_> = retweets.iter().map(|entry| Pointer::Tweet { tweet: entry.id }).collect();
    recount_facts(store, &pointers).await?;
    Ok(retweets.get(FACTS_PER_TRANSACTION - 1).map(|last| last.author.previous()))
}

/// Adds a reply of the first release to its root's count. One whose counting is still queued is left for another run.
pub async fn back_fill(store: &Store, tweet: &Tweet) -> Result<()> {
    let Some(root) = tweet.distant_root().filter(|_| !tweet.counts_in_root && !tweet.deleted) else {
        return Ok(());
    };
    let mark = Write::update(tweets::key(tweet.id), "SET #counts_in_root = :true")
        .when("attribute_exists(#counted) AND attribute_not_exists(#deleted) AND attribute_not_exists(#counts_in_root)")
        .bind(":true", boolean(true))
        .unjournalled();
    let count = Adjustment { counters: [(Counter::DeepReplies(root), 1)].into(), ..Adjustment::default() };
    if Transaction::new()
        .unless((), mark)
        .unless((), count.write(tweets::key(root)))
        .commit(store)
        .await?
        .is_ok()
    {
        announce(store, &[root].into()).await?;
    }
    Ok(())
}

async fn recount_facts(store: &Store, pointers: &[Pointer]) -> Result<Recounted> {
    let mut recounted = Recounted::default();
    for pointers in pointers.chunks(FACTS_PER_TRANSACTION) {
        for Countable { counters, tweet, .. } in recount_together(store, pointers).await? {
            for counter in counters {
                match (counter, counter.owner()) {
                    (_, Counted::Tweet(id)) => _ = recounted.engaged.insert(id),
                    (Counter::Followers(id), _) => _ = recounted.followed.insert(id),
                    _ => {}
                }
            }
            recounted.tombstones.extend(tweet.filter(|tweet| tweet.deleted));
        }
    }
    announce(store, &recounted.engaged).await?;
    Ok(recounted)
}

/// Tells the journal that these tweets' counts have moved, unless counts may trail.
async fn announce(store: &Store, tweets: &BTreeSet<TweetId>) -> Result<()> {
    let tweets = tweets.iter().filter(|_| store.settings.trail.is_zero());
    journal::note(store, tweets.filter_map(|id| Name::of(Fact::Tweet(*id))).collect()).await
}

async fn recount_together(store: &Store, pointers: &[Pointer]) -> Result<Vec<Countable>> {
    let (mut patience, mut was_refused) = (Patience::new("counting"), false);
    loop {
        let facts = countable::load(store, pointers).await?;
        let mut adjustments = Adjustments::towards(&facts, |counted| parts::is_crowded(store, counted));
        // One account's export can hold a reply without its parent. That is too rare to look for at the first try.
        if was_refused {
            let present = store.get_all(adjustments.items.keys().cloned().collect(), Strong).await?;
            // A fact that has gone must refuse the transaction, or its counters would move without its flag.
            adjustments
                .items
                .retain(|key, adjustment| adjustment.flag.is_some() || present.contains_key(key));
        }
        match adjustments.commit_if_any(store).await? {
            Ok(()) => return Ok(facts),
            Err(()) => patience.pause().await?,
        }
        was_refused = true;
    }
}

impl Adjustments {
    fn towards(facts: &[Countable], is_crowded: impl Fn(Counted) -> bool) -> Self {
        let mut all = Self::default();
        for fact in facts.iter().filter(|fact| fact.counted != fact.holds) {
            all.items.entry(fact.key.clone()).or_default().flag = Some((fact.holds, fact.still));
            for counter in &fact.counters {
                let adjustment = match is_crowded(counter.owner()) {
                    true => all.crowded.entry(counter.owner()).or_default(),
                    false => all.items.entry(counter.key()).or_default(),
                };
                *adjustment.counters.entry(*counter).or_default() += if fact.holds { 1 } else { -1 };
                adjustment.gains_retweet |= fact.holds && matches!(counter, Counter::Retweets(_));
            }
        }
        all
    }

    /// The inner error means that a fact changed meanwhile.
    async fn commit_if_any(self, store: &Store) -> Result<Result<(), ()>> {
        if self.items.is_empty() {
            return Ok(Ok(()));
        }
        let writes = self.items.into_iter().map(|(key, adjustment)| adjustment.write(key));
        let transaction = writes.fold(Transaction::new(), |transaction, write| transaction.unless((), write));
        let (parts, jobs): (Vec<_>, Vec<_>) =
            self.crowded.into_iter().map(|(of, adjustment)| parts::add(store, of, adjustment)).unzip();
        match jobs.is_empty() {
            true => transaction.commit(store).await,
            false => outbox::commit(store, transaction.with_all(parts), &jobs).await,
        }
    }
}
