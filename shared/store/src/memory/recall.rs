use std::collections::HashMap;
use std::sync::Arc;

use flockline_model::{Fact, Facts, UserId};
use jiff::{SignedDuration, Timestamp};

use super::copies::{Copies, Held, Life, Record};
use super::journal;
use crate::Consistency::{self, Eventual};
use crate::cache::is_within;
use crate::dynamo::{Item, Key};
use crate::{Error, Result, Store, map};

/// It bounds the harm of a change that was made behind the functions' backs.
const GREATEST_AGE: SignedDuration = SignedDuration::from_hours(3);

/// One request's use of memory. It takes nothing from there until it has looked at the journal.
#[derive(Default)]
pub struct Recall {
    look: Look,
    /// Accounts' counts change too often to be journalled, so those who show them take only young copies.
    needs_account_counts: bool,
    doubted: Vec<Fact>,
    /// The accounts that it has taken, and when each was read.
    accounts: HashMap<UserId, Timestamp>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Look {
    #[default]
    Due,
    /// `None` if the look emptied the memory.
    Taken(Option<Life>),
}

impl Recall {
    /// These will be read from the tables, whatever the operator has traded for scale.
    pub fn doubt(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.doubted.extend(facts);
    }

    /// From now on, accounts come with true counts. Any of `wanted` that lack them are taken out of `facts` again.
    pub fn need_account_counts(&mut self, store: &Store, wanted: &[Fact], facts: &mut Facts) {
        self.needs_account_counts = true;
        for fact in wanted {
            if let Fact::Account(id) = fact
                && self
                    .accounts
                    .remove(id)
                    .is_some_and(|read_at| !is_within(store.settings.trail, read_at, store.now()))
            {
                facts.accounts.remove(id);
            }
        }
    }

    /// Has the next read look at the journal anew.
    pub fn look_again(&mut self) {
        self.look = Look::Due;
    }

    /// Adds to `facts` those of `wanted` that are remembered.
    pub(crate) async fn take(
        &mut self,
        store: &Store,
        wanted: &[Fact],
        consistency: Consistency,
        facts: &mut Facts,
    ) -> Result<()> {
        if self.is_due(store) {
            // A look costs as much as one item does, unless it serves later requests too.
            let worth = if store.settings.staleness.is_zero() { 2 } else { 1 };
            if self.held(store, &store.memory.copies.lock(), wanted).len() < worth {
                return Ok(());
            }
            match self.read_with(store, Vec::new(), consistency).await {
                Err(error @ Error::Stopped(_)) => return Err(error),
                Err(error) => self.give_up(store, &error),
                Ok(_) => {}
            }
        }
        let copies = store.memory.copies.lock();
        if copies.life().is_none_or(|life| self.look != Look::Taken(Some(life))) {
            return Ok(());
        }
        for held in self.held(store, &copies, wanted) {
            match &held.record {
                Record::Tweet(tweet) => _ = facts.tweets.insert(tweet.id, Some(tweet.clone())),
                Record::Community(it) => _ = facts.communities.insert(it.id, Some(it.clone())),
                Record::List(it) => _ = facts.lists.insert(it.id, Some(it.clone())),
                Record::Account(account) => {
                    self.accounts.insert(account.id, held.read_at);
                    facts.accounts.insert(account.id, Some(account.clone()));
                }
            }
        }
        Ok(())
    }

    /// Reads the items, and in the same batch the journal, if a look at that is due.
    pub(crate) async fn read_with(
        &mut self,
        store: &Store,
        mut keys: Vec<Key>,
        consistency: Consistency,
    ) -> Result<HashMap<Key, Item>> {
        if !self.is_due(store) || store.memory.copies.lock().is_empty() {
            return store.get_all(keys, consistency).await;
        }
        let shards = 0..usize::from(store.settings.journal_shards.get());
        let journal: Vec<_> = shards.map(|shard| journal::key(shard, store.memory.journal_copy)).collect();
        let is_traded = keys.is_empty() && !store.settings.staleness.is_zero();
        keys.extend_from_slice(&journal);

        let began = store.now();
        let mut items = store.get_all(keys, if is_traded { Eventual } else { consistency }).await?;
        let latest = journal.into_iter().map(|key| (items.remove(&key), key)).collect();
        match learn(store, latest).await {
            Ok(life) => (self.look, *store.memory.looked_at.lock()) = (Look::Taken(life), began),
            Err(error) => self.give_up(store, &error),
        }
        Ok(items)
    }

    /// An operator may let one look serve for a second or two.
    fn is_due(&mut self, store: &Store) -> bool {
        let looked_at = *store.memory.looked_at.lock();
        if self.look == Look::Due
            && is_within(store.settings.staleness, looked_at, store.now())
            && let Some(life) = store.memory.copies.lock().life()
        {
            self.look = Look::Taken(Some(life));
        }
        self.look == Look::Due
    }

    fn give_up(&mut self, store: &Store, error: &Error) {
        tracing::warn!(%error, "the journal cannot be read, so the cache is emptied");
        store.memory.copies.lock().empty();
        self.look = Look::Taken(None);
    }

    fn held(&self, store: &Store, copies: &Copies, wanted: &[Fact]) -> Vec<Arc<Held>> {
        let (trail, now) = (store.settings.trail, store.now());
        let greatest_age = |record: &Record| match record {
            // Where counts may trail, a tweet's are not journalled either.
            Record::Tweet(_) if !trail.is_zero() => trail,
            Record::Account(_) if self.needs_account_counts => trail,
            _ => GREATEST_AGE,
        };
        let held = wanted.iter().filter(|fact| !self.doubted.contains(fact)).filter_map(|it| copies.get(*it));
        held.filter(|held| is_within(greatest_age(&held.record), held.read_at, now)).collect()
    }
}

/// `latest` has each shard's item, and its key.
async fn learn(store: &Store, latest: Vec<(Option<Item>, Key)>) -> Result<Option<Life>> {
    let stretches = latest.into_iter().enumerate().map(|(shard, (item, key))| async move {
        let (stretch, place) = (journal::stretch_in(item)?, store.memory.copies.lock().place(shard));
        match place {
            Some(place) => Ok((shard, journal::reaching_back(store, &key, stretch, place).await?)),
            None => {
                let unsettled_since = store.memory.copies.lock().unsettled_since(store.now());
                Ok((shard, journal::reaching_back_to(store, &key, stretch, unsettled_since).await?))
            }
        }
    });
    let stretches = map(usize::MAX, stretches).await?;
    let mut copies = store.memory.copies.lock();
    stretches.iter().for_each(|(shard, stretch)| copies.learn(*shard, stretch, store.now()));
    Ok(copies.life())
}
