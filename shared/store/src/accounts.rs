//! The Accounts table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | `account` | an [`Account`] |
//! | `subject#…` | `owner` | an [`Owner`] |
//! | `username#…`, in lower case | `owner` | `id` |

use std::collections::HashMap;

use flockline_model::timeline::TimelineId;
use flockline_model::{Account, Standing, UserId};
use serde::{Deserialize, Serialize};

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Key, Table, Transaction, Write, from_item, to_item};
use crate::{Result, Store, timelines};

/// Whom a subject or a username stands for. It repeats the standing, so that one read admits a caller.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Owner {
    pub id: UserId,
    #[serde(default)]
    pub standing: Standing,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Taken {
    Subject,
    Username,
    Id,
}

pub(crate) fn key(id: UserId) -> Key {
    Table::Accounts.key(id, "account")
}

fn subject_key(subject: &str) -> Key {
    Table::Accounts.key(format!("subject#{subject}"), "owner")
}

fn username_key(username: &str) -> Key {
    Table::Accounts.key(format!("username#{}", username.to_ascii_lowercase()), "owner")
}

/// Creates the account with an empty home timeline, since signing up counts as being seen.
pub async fn create(store: &Store, account: &Account) -> Result<Result<(), Taken>> {
    let owner = to_item(&Owner { id: account.id, standing: account.standing })?;
    Transaction::new()
        .unless(Taken::Subject, Write::insert(subject_key(&account.subject), owner.clone()))
        .unless(Taken::Username, Write::insert(username_key(&account.profile.username), owner))
        .unless(Taken::Id, Write::insert(key(account.id), to_item(account)?))
        .with_all(timelines::empty(store, TimelineId::Home(account.id))?)
        .commit(store)
        .await
}

/// Read strongly.
pub async fn get(store: &Store, id: UserId) -> Result<Option<Account>> {
    store.get(&key(id), Strong).await
}

/// Read strongly.
pub async fn get_all(store: &Store, ids: Vec<UserId>) -> Result<Vec<Account>> {
    store.get_all(ids.into_iter().map(key).collect(), Strong).await?.into_values().map(from_item).collect()
}

pub async fn owner_of(store: &Store, subject: &str) -> Result<Option<Owner>> {
    let key = subject_key(subject);
    match store.get(&key, Eventual).await? {
        None => store.get(&key, Strong).await,
        owner => Ok(owner),
    }
}

/// The accounts that hold these usernames, by lower-case name.
pub async fn ids_by_username(store: &Store, usernames: &[String]) -> Result<HashMap<String, UserId>> {
    let mut items = store.get_all(usernames.iter().map(|name| username_key(name)).collect(), Strong).await?;
    let found = usernames.iter().filter_map(|name| Some((name, items.remove(&username_key(name))?)));
    found.map(|(name, item)| Ok((name.to_ascii_lowercase(), from_item::<Owner>(item)?.id))).collect()
}
