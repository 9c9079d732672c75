//! The app's own formulas, in the Accounts table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `rankings` | `ranking#name` | a [`Ranking`] |

use flockline_model::{Clock, Settings};
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::cache::FreshCache;
use crate::dynamo::{Key, Query, Table, Write, from_item, to_item};
use crate::{Result, Store};

const PARTITION: &str = "rankings";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ranking {
    pub name: String,
    /// The formula's text.
    pub score: String,
}

/// Every first page reads one, so where things may trail, these do.
pub(crate) struct Caches(FreshCache<String, Ranking>);

impl Caches {
    pub fn new(settings: &Settings, clock: &Clock) -> Self {
        Self(FreshCache::new(100, settings.trail, clock))
    }
}

fn key(name: &str) -> Key {
    Table::Accounts.key(PARTITION, format!("ranking#{name}"))
}

pub async fn get(store: &Store, name: &str) -> Result<Option<Ranking>> {
    if let Some(ranking) = store.rankings.0.get(&name.to_owned()) {
        return Ok(Some(ranking));
    }
    let ranking: Option<Ranking> = store.get(&key(name), Strong).await?;
    Ok(ranking.inspect(|ranking| store.rankings.0.insert(name.into(), ranking.clone())))
}

/// In order of name.
pub async fn all(store: &Store) -> Result<Vec<Ranking>> {
    let rows = Query::partition(Table::Accounts, PARTITION, Strong).ascending().all(store).await?;
    rows.into_iter().map(from_item).collect()
}

pub async fn put(store: &Store, ranking: &Ranking) -> Result<()> {
    Write::put(key(&ranking.name), to_item(ranking)?).apply(store).await.map(drop)
}

/// Leaves alone one of that name.
pub(crate) async fn restore(store: &Store, ranking: &Ranking) -> Result<()> {
    Write::insert(key(&ranking.name), to_item(ranking)?).apply(store).await.map(drop)
}

pub async fn delete(store: &Store, name: &str) -> Result<()> {
    Write::delete(key(name)).apply(store).await.map(drop)
}
