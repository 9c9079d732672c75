//! The directory in which people are found by name. Its rows are in the Accounts table, and change in the same
//! transaction as their account.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `people#level#` and a word's first letter | the word, a space, and the account's id | a [`Card`] |
//!
//! A **level** is a range of followers, so the best known are found without reading the rest. An edge of the
//! [`graph`] holds a card too, so those whom someone follows are found in one query.

use std::collections::BTreeMap;

use flockline_model::{Account, Edge, Profile, Standing, UserId};
use flockline_text::name_words;
use serde::Serialize;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Item, Key, Query, Table, Transaction, Write, count, from_item, number, string, text};
use crate::{Result, Store, accounts, graph};

/// The fewest followers in each. Stored keys depend on them.
const LEVELS: [u64; 7] = [0, 1, 8, 64, 512, 8192, 262_144];
pub const TOP_LEVEL: usize = LEVELS.len() - 1;
const LONGEST_PLACE: usize = 100;
/// For `SET`, with [`Card::bind`].
pub(crate) const SET_CARD: &str = "#names = :names, #followers = :followers";

/// Enough of an account to match it and to rank it roughly.
#[derive(Clone)]
pub struct Card {
    pub id: UserId,
    /// The username, a space, and the name.
    pub names: String,
    pub followers: u64,
}

impl Card {
    pub fn of(account: &Account) -> Self {
        Self { id: account.id, names: names_of(&account.profile), followers: account.counts.followers }
    }

    fn in_row(id: UserId, row: &Item) -> Option<Self> {
        Some(Self { id, names: text(row, "names").ok()?.to_owned(), followers: count(row, "followers") })
    }

    pub fn words(&self) -> Vec<String> {
        let (username, name) = self.names.split_once(' ').unwrap_or_default();
        name_words(username, name)
    }

    pub(crate) fn bind(&self, write: Write) -> Write {
        write.bind(":names", string(&self.names)).bind(":followers", number(self.followers))
    }
}

pub(crate) fn names_of(profile: &Profile) -> String {
    format!("{} {}", profile.username, profile.name)
}

fn partition(level: usize, word: &str) -> String {
    format!("people#{level}#{}", String::from_iter(word.chars().next()))
}

/// The part of an account that its rows follow from.
#[derive(Default, Serialize)]
pub(crate) struct Listing {
    #[serde(flatten)]
    pub profile: Profile,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_with: Option<u64>,
}

impl Listing {
    pub fn of(account: &Account) -> Self {
        Self { profile: account.profile.clone(), listed_with: account.listed_with }
    }

    fn rows(&self, id: UserId) -> BTreeMap<Key, Item> {
        let Some(followers) = self.listed_with else { return BTreeMap::new() };
        let level = LEVELS.partition_point(|fewest| *fewest <= followers) - 1;
        let row = Item::from([
            ("names".into(), string(names_of(&self.profile))),
            ("followers".into(), number(followers)),
        ]);
        let key = |word: &str| Table::Accounts.key(partition(level, word), format!("{word} {id}"));
        name_words(&self.profile.username, &self.profile.name)
            .iter()
            .map(|word| (key(word), row.clone()))
            .collect()
    }

    /// What turns its rows into those of `new`.
    pub fn changes_to(&self, new: &Self, id: UserId) -> Vec<Write> {
        let (mut old, mut writes) = (self.rows(id), Vec::new());
        for (key, row) in new.rows(id) {
            if old.remove(&key).as_ref() != Some(&row) {
                writes.push(Write::put(key, row));
            }
        }
        writes.into_iter().chain(old.into_keys().map(Write::delete)).collect()
    }

    /// Refused if the account has been edited, listed anew or erased meanwhile.
    pub fn replace_by(&self, new: &Self, id: UserId) -> Result<Write> {
        Ok(Write::replace(accounts::key(id), self, new)?
            .and_when("#standing <> :erased")
            .bind(":erased", string("erased")))
    }
}

/// Enters an account that is not in the directory, or whose followers have doubled or fallen to a quarter.
pub async fn relist_if_due(store: &Store, account: &Account) -> Result<()> {
    let followers = account.counts.followers;
    let is_due = |listed: u64| followers >= (2 * listed).max(1) || 4 * (followers + 1) <= listed;
    if account.standing == Standing::Erased || !account.listed_with.is_none_or(is_due) {
        return Ok(());
    }
    let (old, new) = (Listing::of(account), Listing { listed_with: Some(followers), ..Listing::of(account) });
    let transaction = Transaction::new().unless((), old.replace_by(&new, account.id)?.unjournalled());
    transaction.with_all(old.changes_to(&new, account.id)).commit(store).await.map(drop)
}

/// A row of the directory.
pub struct Listed {
    pub word: String,
    pub card: Card,
    /// Where to go on from.
    pub place: String,
}

/// Up to `limit` rows of one level whose word begins with `start`, in order of word. Fewer means that there are
/// no more. `after` is the place of an earlier one.
pub async fn starting_with(
    store: &Store,
    level: usize,
    start: &str,
    after: Option<&str>,
    limit: usize,
) -> Result<Vec<Listed>> {
    let (lowest, highest) =
        (after.map_or(start.into(), |place| format!("{place} ")), format!("{start}{}", char::MAX));
    // It comes from a token, and DynamoDB would refuse such a range.
    if lowest > highest || lowest.len() > LONGEST_PLACE {
        return Ok(Vec::new());
    }
    let query =
        Query::partition(Table::Accounts, partition(level, start), Eventual).between(lowest..=highest);
    let listed = |row: &Item| {
        let place = text(row, "sk").ok()?;
        let (word, id) = place.rsplit_once(' ')?;
        Some(Listed { word: word.into(), card: Card::in_row(id.parse().ok()?, row)?, place: place.into() })
    };
    Ok(query.ascending().take(store, limit).await?.iter().filter_map(listed).collect())
}

/// Every edge of an account. A follow has a card, unless it is of the first release.
pub async fn known_to(store: &Store, account: UserId) -> Result<Vec<(UserId, Edge, Option<Card>)>> {
    let known = |row: Item| {
        let other = text(&row, "sk")?.parse()?;
        let card = Card::in_row(other, &row);
        Ok((other, from_item(row)?, card))
    };
    Query::partition(Table::Graph, account, Eventual).all(store).await?.into_iter().map(known).collect()
}

/// One edge and its card, read strongly.
pub async fn edge_with_card(store: &Store, from: UserId, to: UserId) -> Result<(Edge, Option<Card>)> {
    let row = store.get_item(&graph::edge_key(from, to), Strong).await?.unwrap_or_default();
    let card = Card::in_row(to, &row);
    Ok((from_item(row)?, card))
}

/// Puts the card into a follower's edge, if they still follow.
pub async fn hand_card(store: &Store, follower: UserId, card: &Card) -> Result<()> {
    let update = Write::update(graph::edge_key(follower, card.id), format!("SET {SET_CARD}"));
    card.bind(update.when("attribute_exists(#following)")).apply(store).await.map(drop)
}
