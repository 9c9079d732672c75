//! An account's words are one item, which an environment keeps for as long as the marks name its version.

use std::sync::Arc;

use flockline_model::{Job, MutedWord, Tweet, UserId};
use flockline_text::{Keyword, Wording};
use jiff::Timestamp;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use serde::{Deserialize, Serialize};

use super::partition;
use crate::Consistency::{self, Eventual, Strong};
use crate::dynamo::{Key, Table, Transaction, Write, number, to_item};
use crate::sockets::connections;
use crate::{Pending, Result, Store, accounts, each, marks, outbox};

const CACHE_BYTES: u64 = 4 << 20;
/// About what a word takes in memory, and each byte of its phrase.
const WORD_BYTES: usize = 300;
const PHRASE_BYTES: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub struct ChangedMeanwhile;

#[derive(Default, Serialize, Deserialize)]
pub struct List {
    /// Oldest first. Some may have expired.
    pub words: Vec<MutedWord>,
    version: u32,
}

/// A list, ready for matching.
pub struct Filter {
    keywords: Vec<(MutedWord, Keyword)>,
    version: u32,
}

impl Filter {
    fn new(List { words, version }: List) -> Self {
        let parse = |word: MutedWord| Keyword::parse(&word.phrase).ok().map(|keyword| (word, keyword));
        Self { keywords: words.into_iter().filter_map(parse).collect(), version }
    }

    pub fn catches(&self, tweet: &Tweet, now: Timestamp) -> bool {
        let wording = Wording::of(tweet);
        self.keywords.iter().any(|(word, keyword)| word.holds_at(now) && keyword.is_in(&wording))
    }

    fn bytes(&self) -> usize {
        self.keywords.iter().map(|(word, _)| WORD_BYTES + PHRASE_BYTES * word.phrase.len()).sum()
    }
}

pub(crate) struct Caches(Cache<UserId, Arc<Filter>>);

impl Default for Caches {
    fn default() -> Self {
        let weigh =
            |_: &UserId, filter: &Arc<Filter>| filter.bytes().max(WORD_BYTES).try_into().unwrap_or(u32::MAX);
        Self(
            Cache::builder()
                .max_capacity(CACHE_BYTES)
                .weigher(weigh)
                .eviction_policy(EvictionPolicy::lru())
                .build(),
        )
    }
}

fn key(account: UserId) -> Key {
    Table::Graph.key(partition(account), "words")
}

async fn read(store: &Store, account: UserId, consistency: Consistency) -> Result<List> {
    Ok(store.get(&key(account), consistency).await?.unwrap_or_default())
}

/// Read strongly.
pub async fn list(store: &Store, account: UserId) -> Result<List> {
    read(store, account, Strong).await
}

/// That version, or a later one.
pub fn filter(store: &Store, account: UserId, version: u32) -> Pending<'_, Arc<Filter>> {
    Box::pin(async move {
        if let Some(kept) = store.muted_words.0.get(&account).filter(|kept| kept.version == version) {
            return Ok(kept);
        }
        let filter = Arc::new(Filter::new(match read(store, account, Eventual).await? {
            stale if stale.version < version => list(store, account).await?,
            list => list,
        }));
        store.muted_words.0.insert(account, Arc::clone(&filter));
        Ok(filter)
    })
}

/// Puts `words` in the place of `old`. If that lifts a mute, the account's clients are told of a gap.
pub async fn replace(
    store: &Store,
    account: UserId,
    old: &List,
    words: Vec<MutedWord>,
) -> Result<Result<(), ChangedMeanwhile>> {
    if old.words.is_empty() {
        expect(store, account).await?;
    }
    let is_lifted = |word: &MutedWord| word.holds_at(store.now()) && words.iter().all(|it| it.id != word.id);
    let jobs = old.words.iter().any(is_lifted).then_some(Job::Unhidden { account });
    let new = List { words, version: old.version + 1 };
    let put = Write::put(key(account), to_item(&new)?)
        .when("attribute_not_exists(pk) OR #version = :version")
        .bind(":version", number(old.version));
    let mark = marks::note_muted_words(account, (!new.words.is_empty()).then_some(new.version));
    outbox::commit(store, Transaction::new().unless(ChangedMeanwhile, put).with(mark), jobs.as_slice()).await
}

/// A socket that opens meanwhile is either listed here, or finds the account marked.
async fn expect(store: &Store, account: UserId) -> Result<()> {
    accounts::note_muting(store, account).await?;
    let open = connections::of_account(store, account).await?;
    each(connections::MOST_PER_ACCOUNT, open.iter().map(|id| connections::expect_muted_words(store, id)))
        .await
}
