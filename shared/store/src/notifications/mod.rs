//! The Inbox table: all that notifying an account takes. Every row can be found from the account's id.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `inbox#account` | `kind#actor#tweet` | `arrived`; `due`: the destinations that it has yet to be sent to |
//! | `inbox#account` | `app#actor#tweet#id` | the same, and `custom` |
//! | `inbox#account` | `read` | `up_to` |
//! | `book#account` | `choices` | a list of kinds for each channel |
//! | `book#account` | `contact#medium` | a [`Contact`](flockline_model::contacts::Contact), and its code's state |
//! | `book#account` | `device#id` | a [`Device`](flockline_model::contacts::Device) |
//! | `book#account` | `roster` | `version`, which every registration of a device raises |
//! | `device#id` | `owner` | `account` |
//! | `fans#author` | the fan's id | a [`Fan`](flockline_model::Fan) |
//! | `idols#fan` | the author's id | nothing more: it leads from a fan to their requests |
//!
//! A sparse index lists an inbox by `arrived`.

pub mod address_book;
mod claim;
pub mod contacts;
pub mod devices;
pub mod fans;
pub mod inbox;
pub mod suppressions;

pub use claim::Claim;
use flockline_model::UserId;

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table};
pub use crate::released::notifications::*;
use crate::{Result, Store};

const ROWS_PER_PAGE: usize = 400;

pub(crate) fn partitions(account: UserId) -> [String; 2] {
    [inbox::partition(account), address_book::partition(account)]
}

/// A device in an export stays with whoever has registered it here since.
pub(crate) async fn may_restore(store: &Store, account: UserId, row: &Key) -> Result<bool> {
    match row.sk.strip_prefix("device#").filter(|_| row.pk == address_book::partition(account)) {
        Some(device) => devices::claim_if_free(store, account, device).await,
        None => Ok(true),
    }
}

/// Removes the account's contacts, devices, choices, inbox and requests to hear of every tweet, by it and of it.
/// If it is cut short, calling it again goes on with what is left.
pub async fn erase(store: &Store, account: UserId) -> Result<()> {
    for device in address_book::get(store, account).await?.devices {
        devices::remove(store, account, &device.id()).await?;
    }
    clear(store, address_book::partition(account), |_| Ok(None)).await?;
    fans::erase(store, account).await?;
    clear(store, inbox::partition(account), |_| Ok(None)).await
}

/// Empties a partition. A row's `twin` in another partition goes first, since only the row leads to it.
async fn clear(store: &Store, partition: String, twin: impl Fn(&Key) -> Result<Option<Key>>) -> Result<()> {
    let query = Query::partition(Table::Inbox, partition, Strong);
    loop {
        let rows = query.take(store, ROWS_PER_PAGE).await?;
        if rows.is_empty() {
            return Ok(());
        }
        let keys: Vec<_> = rows.iter().map(|row| Key::of(Table::Inbox, row)).collect::<Result<_>>()?;
        let twins = keys.iter().filter_map(|key| twin(key).transpose()).collect::<Result<_>>()?;
        store.delete_all(Table::Inbox, twins).await?;
        store.delete_all(Table::Inbox, keys).await?;
    }
}
