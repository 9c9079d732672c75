//! Rows that are exported, restored and erased as they are, whatever they hold.

use flockline_model::UserId;

use crate::dynamo::Table;
use crate::{bookmarks, claims, clicks, edits, impressions, notifications, user_lists};

/// The partitions that hold nothing but one account's own rows, each with a key of its own.
pub(crate) fn partitions(account: UserId) -> Vec<(Table, String)> {
    let claims = claims::partitions(account).map(|partition| (Table::Authored, partition));
    let inbox = notifications::partitions(account).map(|partition| (Table::Inbox, partition));
    let others = [
        (Table::Likes, clicks::partition(account)),
        (Table::Likes, impressions::partition(account)),
        (Table::Likes, bookmarks::partition(account)),
        (Table::Graph, user_lists::following::partition_of_pins(account)),
        (Table::Authored, edits::partition(account)),
    ];
    claims.into_iter().chain(inbox).chain(others).collect()
}
