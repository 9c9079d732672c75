//! Where a community is found by the start of any word of its name.

use std::collections::BTreeMap;

use flockline_model::CommunityId;
use flockline_model::community::Community;
use flockline_text::name_words;

use crate::Consistency::Eventual;
use crate::dynamo::{Item, Key, Query, Table, Write, string, text};
use crate::{Result, Store};

const LONGEST_PLACE: usize = 100;

pub struct Listed {
    pub id: CommunityId,
    /// The word that it is listed under here, and all its words.
    pub word: String,
    pub words: Vec<String>,
    /// Where to go on from.
    pub place: String,
}

fn words_of(name: &str) -> Vec<String> {
    name_words("", name).into_iter().filter(|word| !word.is_empty()).collect()
}

fn partition(word: &str) -> String {
    format!("communities#{}", String::from_iter(word.chars().next()))
}

fn rows(community: Option<&Community>) -> BTreeMap<Key, &String> {
    let Some(Community { id, name, .. }) = community.filter(|it| it.is_listed()) else {
        return BTreeMap::new();
    };
    words_of(name)
        .iter()
        .map(|word| (Table::Accounts.key(partition(word), format!("{word} {id}")), name))
        .collect()
}

/// What turns the rows of one into those of the other.
pub(super) fn changes(old: Option<&Community>, new: Option<&Community>) -> Vec<Write> {
    let (mut old, mut writes) = (rows(old), Vec::new());
    for (key, name) in rows(new) {
        if old.remove(&key) != Some(name) {
            writes.push(Write::put(key, Item::from([("name".into(), string(name))])));
        }
    }
    writes.into_iter().chain(old.into_keys().map(Write::delete)).collect()
}

/// Up to `limit` rows whose word begins with `start`, in order of word, from the place `from` on.
pub async fn starting_with(
    store: &Store,
    start: &str,
    from: Option<&str>,
    limit: usize,
) -> Result<Vec<Listed>> {
    let (lowest, highest) = (from.unwrap_or(start).max(start).to_owned(), format!("{start}{}", char::MAX));
    // It comes from a token, and DynamoDB would refuse such a range.
    if lowest > highest || lowest.len() > LONGEST_PLACE {
        return Ok(Vec::new());
    }
    let query = Query::partition(Table::Accounts, partition(start), Eventual).between(lowest..=highest);
    let listed = |row: &Item| {
        let (place, name) = (text(row, "sk").ok()?, text(row, "name").ok()?);
        let (word, id) = place.rsplit_once(' ')?;
        Some(Listed { id: id.parse().ok()?, word: word.into(), words: words_of(name), place: place.into() })
    };
    Ok(query.ascending().take(store, limit).await?.iter().filter_map(listed).collect())
}
