//! Reports and the moderators' log. They are in the Inbox table, and every `pk` begins with `moderation#`.
//!
//! | The rest of `pk` | `sk` | Holds |
//! |---|---|---|
//! | `case#id` | `case` | a [`Case`](flockline_model::moderation::Case); `superseded`, once its target has a later one |
//! | the same | `report#id` | a [`Report`](flockline_model::moderation::Report) |
//! | the same | `evidence#id` | that report's [`Evidence`](flockline_model::moderation::Evidence), until it expires |
//! | `report#id` | `case` | `case` |
//! | `queue#status`, and for a community's, `queue#status#community` too | the case's id | nothing more |
//! | `against#account` | the tweet's id or 0, then the case's number among its target's | `case` |
//! | `by#reporter` | the case's id | `report` |
//! | `trends` | a removed trend's name, in lower case | `name` |
//! | `log`, and likewise `log#community` | its id | a [`LogEntry`](flockline_model::moderation::LogEntry) |
//!
//! Each row of a case names the reported account as `about`.

pub mod cases;
pub(crate) mod erasure;
mod keys;
pub mod log;
pub mod reports;
pub mod trends;

use std::future::ready;

use flockline_model::moderation::Status;
use flockline_model::{CommunityId, Stamp, UserId};
use futures::{Stream, TryStreamExt};

use crate::dynamo::{Item, Key, Table, text};
use crate::{Result, Store};

/// Whose queue or log it is: a community's, or with `None`, the whole site's.
pub type Desk = Option<CommunityId>;

/// Where a community's own queues and log are.
pub(crate) fn partitions_of(community: CommunityId) -> impl Iterator<Item = (Table, String)> {
    let queues = Status::ALL.map(|status| keys::queued(Some(community), status, Stamp::MIN));
    queues.into_iter().chain([keys::logged(Some(community), Stamp::MIN)]).map(|key| (key.table, key.pk))
}

/// By a scan, for the operator's export.
pub(crate) fn rows(store: &Store) -> impl Stream<Item = Result<Item>> + Send {
    store.scan(Table::Inbox).try_filter(|row| ready(key_of(row).is_some()))
}

/// `None` for a row that is not one of these.
pub(crate) fn key_of(row: &Item) -> Option<Key> {
    Key::of(Table::Inbox, row).ok().filter(|key| key.pk.starts_with(keys::PREFIX))
}

pub(crate) fn reported_in(row: &Item) -> Option<UserId> {
    text(row, "about").ok()?.parse().ok()
}
