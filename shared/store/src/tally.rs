//! Exact counters over calls and messages that repeat.
//!
//! Whatever is counted (a tweet, a follow, a like) has a `counted` flag. When the flag and the truth differ, one
//! transaction flips the flag and moves the counters, so a repeat finds nothing to do. Requests never take
//! part: a hot counter can delay its own count, but cannot fail a like.

use std::collections::{BTreeMap, BTreeSet};

use flockline_model::{Edge, TallyJob, Tweet, TweetId};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Item, Key, Transaction, Write, boolean, from_item, number};
pub use crate::released::tally::*;
use crate::{Result, Store, accounts, graph, likes, tweets};

/// Each job touches up to four items, and a transaction takes a hundred.
const JOBS_PER_TRANSACTION: usize = 25;

/// A fact, and its flag.
struct Countable {
    key: Key,
    counted: bool,
    holds: bool,
    /// A condition on its item that is true as long as `holds` is right.
    still: &'static str,
    counters: Vec<(Key, &'static str)>,
}

/// All that one transaction does to one item, which it may touch only once.
#[derive(Default)]
struct Adjustment {
    flag: Option<(bool, &'static str)>,
    counters: BTreeMap<&'static str, i64>,
}

/// Makes the counters agree with what the jobs point at, and returns the tweets that those count towards.
/// A repeat returns them too, since its first try may have died after counting.
pub async fn recount(store: &Store, jobs: &[TallyJob]) -> Result<Vec<TweetId>> {
    let mut engaged = BTreeSet::new();
    for jobs in jobs.chunks(JOBS_PER_TRANSACTION) {
        let (mut patience, mut was_refused) = (Patience::new("counting"), false);
        loop {
            let facts = countables(store, jobs).await?;
            engaged
                .extend(facts.iter().flat_map(|it| &it.counters).filter_map(|(key, _)| tweets::id_in(key)));
            match adjustments(store, facts, was_refused).await?.commit_if_any(store).await? {
                Ok(()) => break,
                Err(()) => patience.pause().await?,
            }
            was_refused = true;
        }
    }
    Ok(engaged.into_iter().collect())
}

struct Adjustments(BTreeMap<Key, Adjustment>);

async fn countables(store: &Store, jobs: &[TallyJob]) -> Result<Vec<Countable>> {
    let mut items = store.get_all(jobs.iter().map(key_of).collect(), Strong).await?;
    jobs.iter().filter_map(|job| Some(countable(job, items.remove(&key_of(job))?))).collect()
}

async fn adjustments(store: &Store, facts: Vec<Countable>, check_targets: bool) -> Result<Adjustments> {
    let mut adjustments = BTreeMap::<Key, Adjustment>::new();
    for Countable { key, holds, still, counters, .. } in facts.into_iter().filter(|it| it.counted != it.holds)
    {
        adjustments.entry(key).or_default().flag = Some((holds, still));
        for (key, counter) in counters {
            *adjustments.entry(key).or_default().counters.entry(counter).or_default() +=
                if holds { 1 } else { -1 };
        }
    }
    // One account's export can hold a reply without its parent. That is too rare to look for at the first try.
    if check_targets {
        let present = store.get_all(adjustments.keys().cloned().collect(), Strong).await?;
        adjustments.retain(|key, _| present.contains_key(key));
    }
    Ok(Adjustments(adjustments))
}

fn key_of(job: &TallyJob) -> Key {
    match *job {
        TallyJob::TweetChanged { tweet } => tweets::key(tweet),
        TallyJob::FollowChanged { follower, followee } => graph::edge_key(follower, followee),
        TallyJob::LikeChanged { account, tweet } => likes::key(account, tweet),
    }
}

fn countable(job: &TallyJob, item: Item) -> Result<Countable> {
    let key = key_of(job);
    Ok(match *job {
        TallyJob::FollowChanged { follower, followee } => {
            let edge: Edge = from_item(item)?;
            let holds = edge.follows();
            let still =
                if holds { "attribute_exists(#following)" } else { "attribute_not_exists(#following)" };
            let counters =
                vec![(accounts::key(follower), "following"), (accounts::key(followee), "followers")];
            Countable { key, counted: edge.counted, holds, still, counters }
        }
        TallyJob::LikeChanged { account, tweet } => {
            let like: likes::Like = from_item(item)?;
            let holds = like.liked.is_some();
            let still = if holds { "attribute_exists(#liked)" } else { "attribute_not_exists(#liked)" };
            let counters = vec![(accounts::key(account), "likes"), (tweets::key(tweet), "likes")];
            Countable { key, counted: like.counted, holds, still, counters }
        }
        TallyJob::TweetChanged { .. } => {
            let tweet: Tweet = from_item(item)?;
            let holds = !tweet.deleted;
            let still = if holds { "attribute_not_exists(#deleted)" } else { "attribute_exists(#deleted)" };
            let links =
                [(tweet.reply_to, "replies"), (tweet.quote_of, "quotes"), (tweet.retweet_of, "retweets")];
            let linked =
                links.into_iter().filter_map(|(other, counter)| Some((tweets::key(other?.id), counter)));
            let counters = linked.chain([(accounts::key(tweet.author), "tweets")]).collect();
            Countable { key, counted: tweet.counted, holds, still, counters }
        }
    })
}

impl Adjustments {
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
        let additions = self.counters.keys().map(|counter| format!("#{counter} :{counter}")).join(", ");
        let add = if additions.is_empty() { additions } else { format!("ADD {additions}") };
        let write = match self.flag {
            None => Write::update(key, add).when("attribute_exists(pk)"),
            Some((true, still)) => Write::update(key, format!("SET #counted = :true {add}"))
                .when(format!("attribute_not_exists(#counted) AND {still}"))
                .bind(":true", boolean(true)),
            Some((false, still)) => Write::update(key, format!("REMOVE #counted {add}"))
                .when(format!("attribute_exists(#counted) AND {still}")),
        };
        self.counters
            .into_iter()
            .fold(write, |write, (counter, change)| write.bind(format!(":{counter}"), number(change)))
    }
}
