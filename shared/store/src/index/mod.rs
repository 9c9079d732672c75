//! The Index table: a list of postings for each term, in shards, so that no common word makes a hot partition.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | a term's hash, then the shard | tweet id | a packed entry, and `s`: the [`Signature`] of all its terms; [`PRIVATE`] |
//! | `ledger#tweet` | `ledger` | `lists`: the `pk` of each posting that may have been written; `former`: [`former_digests`]; `tags` |
//! | `layout` | `layout` | `shards`: the most that were ever in use |
//!
//! Keys hold hashes, so a term's length does not matter and no text outlives its tweet. A collision costs a
//! read and nothing else, since every candidate is checked against the query.

mod candidates;

use std::sync::{Arc, OnceLock};

pub use candidates::{Sweep, candidates, sweep};
use flockline_model::{Clock, Entry, Settings, Signature, TagId, Tweet, TweetId, token};
use flockline_text::Term;
use itertools::Itertools;
use jiff::SignedDuration;
use serde::Deserialize;

use crate::Consistency::{Eventual, Strong};
use crate::cache::FreshCache;
use crate::dynamo::{Key, Page, Table, Write, binary, boolean, from_item, number, string_set};
use crate::{Result, Store, lists};

/// Set on the postings of a tweet that was [tagged in private](Tweet::tagged_in_private).
pub(crate) const PRIVATE: &str = "p";
const DIGEST_BYTES: usize = 6;
const DIGEST_LENGTH: usize = (DIGEST_BYTES * 4).div_ceil(3);
/// A ledger outlives its tweet by longer than SQS keeps a message, since a repeat may yet write the postings again.
const LEDGER_AFTERLIFE: SignedDuration = SignedDuration::from_hours(15 * 24);
/// A ledger keeps the lists of earlier versions, since a slow job may yet write to them. But each edit pays for those
/// again, so past this many it risks a stray posting, which costs a search a read and nothing else.
const MOST_OUTDATED: usize = 64;

pub(crate) struct Caches {
    layout_recorded: OnceLock<()>,
    shards: FreshCache<(), u8>,
    /// The first page of each list lately read, if postings may trail. A trending term's would be a hot key.
    pub newest: FreshCache<String, Arc<Page>>,
}

impl Caches {
    pub fn new(settings: &Settings, clock: &Clock) -> Self {
        Self {
            layout_recorded: OnceLock::new(),
            shards: FreshCache::new(1, SignedDuration::from_secs(1).max(settings.trail), clock),
            newest: FreshCache::new(400, settings.trail, clock),
        }
    }
}

#[derive(Default, Deserialize)]
struct Ledger {
    #[serde(default)]
    lists: Vec<String>,
    #[serde(default)]
    former: Vec<String>,
    #[serde(default)]
    tags: Vec<TagId>,
}

impl Ledger {
    fn digests(self) -> Vec<String> {
        let digests = self.lists.iter().filter_map(|list| Some(list.get(..DIGEST_LENGTH)?.to_owned()));
        digests.chain(self.former).collect()
    }
}

#[derive(Deserialize)]
struct Layout {
    shards: u8,
}

fn ledger_key(tweet: TweetId) -> Key {
    Table::Index.key(format!("ledger#{tweet}"), "ledger")
}

fn layout_key() -> Key {
    Table::Index.key("layout", "layout")
}

/// A term's name in keys.
pub fn digest(term: &Term) -> String {
    token::digest::<DIGEST_BYTES>(term.as_str())
}

/// The names under which a live search that was opened before an upgrade may wait for these terms.
pub fn former_digests(terms: &[Term]) -> Vec<String> {
    terms.iter().filter_map(Term::former).map(|term| digest(&term)).unique().collect()
}

fn partition(term: &Term, shard: u8) -> String {
    format!("{}{shard}", digest(term))
}

pub(crate) fn shard_of(store: &Store, tweet: TweetId) -> u8 {
    (tweet.get() % u64::from(store.settings.search_shards.get())) as u8
}

pub(crate) fn partition_of(tag: TagId, shard: u8) -> String {
    format!("{tag}{shard}")
}

/// Writes the ledger first, so that no posting can exist that [`remove`] would not find.
pub async fn add(store: &Store, entry: Entry, terms: &[Term]) -> Result<()> {
    post(store, (entry, false), terms).await.map(drop)
}

/// As [`add`], and removes the tweet's other postings. Returns the digests of its terms and of the earlier ones.
pub async fn replace(store: &Store, tweet: &Tweet, terms: &[Term]) -> Result<Vec<String>> {
    let entry = Entry::from(tweet);
    let (lists, ledger) = post(store, (entry, tweet.tagged_in_private), terms).await?;
    let others = ledger.lists.iter().filter(|list| !lists.contains(list)).collect_vec();
    store
        .delete_all(
            Table::Index,
            others.iter().map(|list| Table::Index.key(list, entry.id.sortable())).collect(),
        )
        .await?;
    if others.len() > MOST_OUTDATED {
        let prune = Write::update(ledger_key(entry.id), "DELETE #lists :lists");
        prune.bind(":lists", string_set(others)).apply(store).await?;
    }
    Ok(ledger.digests())
}

/// Gives the lists that it has written to, and the ledger.
async fn post(
    store: &Store,
    (entry, is_private): (Entry, bool),
    terms: &[Term],
) -> Result<(Vec<String>, Ledger)> {
    record_layout(store).await?;
    let shard = shard_of(store, entry.id);
    let lists: Vec<_> = terms.iter().map(|term| partition(term, shard)).unique().collect();
    let tags = terms.iter().filter_map(Term::tag).map(|tag| tag.to_string()).unique().collect();
    let mut sets = vec![("lists", lists.clone()), ("former", former_digests(terms)), ("tags", tags)];
    sets.retain(|(_, members)| !members.is_empty());
    let additions = sets.iter().map(|(name, _)| format!("#{name} :{name}")).join(", ");
    let ledger = Write::update(ledger_key(entry.id), format!("ADD {additions}"));
    let ledger =
        sets.into_iter().fold(ledger, |it, (name, members)| it.bind(format!(":{name}"), string_set(members)));
    let ledger = ledger.apply(store).await?.item().unwrap_or_default();

    let hashes: Vec<_> = terms.iter().map(|term| token::hash(term.as_str())).collect();
    let mut posting = lists::row(&entry);
    posting.insert("s".into(), binary(Signature::pack(&hashes)));
    posting.extend(is_private.then(|| (PRIVATE.into(), boolean(true))));
    let postings = lists.iter().map(|list| (Table::Index.key(list, entry.id.sortable()), posting.clone()));
    store.put_all(Table::Index, postings.collect()).await?;
    Ok((lists, from_item(ledger)?))
}

/// Returns the digests of the terms that the tweet had.
pub async fn remove(store: &Store, tweet: TweetId) -> Result<Vec<String>> {
    Ok(withdraw(store, tweet).await?.0)
}

/// The same, and also the hashtags that any version of it had.
pub async fn withdraw(store: &Store, tweet: TweetId) -> Result<(Vec<String>, Vec<TagId>)> {
    let Some(mut ledger) = store.get::<Ledger>(&ledger_key(tweet), Strong).await? else {
        return Ok(Default::default());
    };
    let postings = ledger.lists.iter().map(|list| Table::Index.key(list, tweet.sortable()));
    store.delete_all(Table::Index, postings.collect()).await?;
    let expiry = number((store.now() + LEDGER_AFTERLIFE).as_second());
    Write::update(ledger_key(tweet), "SET #ttl = :expiry").bind(":expiry", expiry).apply(store).await?;
    let tags = std::mem::take(&mut ledger.tags);
    Ok((ledger.digests(), tags))
}

/// The digests of the terms under which the tweet really has a posting, read strongly.
pub async fn posted(store: &Store, tweet: TweetId) -> Result<Vec<String>> {
    let ledger = store.get::<Ledger>(&ledger_key(tweet), Strong).await?.unwrap_or_default();
    let postings = ledger.lists.iter().map(|list| Table::Index.key(list, tweet.sortable())).collect();
    let postings = store.get_all(postings, Strong).await?.into_keys();
    Ok(postings.filter_map(|key| Some(key.pk.get(..DIGEST_LENGTH)?.to_owned())).collect())
}

/// Lowering `SearchShards` leaves postings in the higher shards, so searches go on asking those.
pub(crate) async fn shards_ever(store: &Store) -> Result<u8> {
    if let Some(shards) = store.index.shards.get(&()) {
        return Ok(shards);
    }
    let recorded = store.get::<Layout>(&layout_key(), Eventual).await?.map_or(0, |layout| layout.shards);
    let shards = recorded.max(store.settings.search_shards.get());
    store.index.shards.insert((), shards);
    Ok(shards)
}

async fn record_layout(store: &Store) -> Result<()> {
    if store.index.layout_recorded.get().is_none() {
        let shards = store.settings.search_shards.get();
        if store.get::<Layout>(&layout_key(), Eventual).await?.is_none_or(|layout| layout.shards < shards) {
            let raise = Write::update(layout_key(), "SET #shards = :shards");
            let raise = raise
                .when("attribute_not_exists(#shards) OR #shards < :shards")
                .bind(":shards", number(shards));
            raise.apply(store).await?;
        }
        store.index.layout_recorded.get_or_init(|| ());
    }
    Ok(())
}
