use std::fmt::Display;

use flockline_model::moderation::{Case, Status, Target};
use flockline_model::{Stamp, UserId};

use super::Desk;
use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Query, Table, Write, string};

pub const PREFIX: &str = "moderation#";
pub const DESKS_AT_ONCE: usize = 16;

fn key(partition: impl Display, sk: impl ToString) -> Key {
    Table::Inbox.key(format!("{PREFIX}{partition}"), sk)
}

pub fn case(id: Stamp) -> Key {
    key(format_args!("case#{id}"), "case")
}

pub fn report(case: Stamp, id: Stamp) -> Key {
    key(format_args!("case#{case}"), format!("report#{}", id.sortable()))
}

pub fn evidence(case: Stamp, report: Stamp) -> Key {
    key(format_args!("case#{case}"), format!("evidence#{}", report.sortable()))
}

pub fn case_of(report: Stamp) -> Key {
    key(format_args!("report#{report}"), "case")
}

/// Those that deal with a target.
pub fn desks(target: Target) -> impl Iterator<Item = Desk> {
    [None].into_iter().chain(target.community.map(Some))
}

fn suffix(desk: Desk) -> String {
    desk.map(|community| format!("#{community}")).unwrap_or_default()
}

pub fn queued(desk: Desk, status: Status, case: Stamp) -> Key {
    key(format_args!("queue#{}{}", status.name(), suffix(desk)), case.sortable())
}

pub fn against(target: Target, number: u32) -> Key {
    key(
        format_args!("against#{}", target.account),
        format!("{}#{number:010}", target.tweet.unwrap_or_default()),
    )
}

pub fn by(reporter: UserId, case: Stamp) -> Key {
    key(format_args!("by#{reporter}"), case.sortable())
}

/// Its place at each desk that deals with it.
pub fn queues_of(case: &Case) -> impl Iterator<Item = Key> {
    desks(case.target).map(|desk| queued(desk, desk.and(case.staff_status).unwrap_or(case.status), case.id))
}

pub fn enqueue(case: &Case) -> impl Iterator<Item = Write> {
    queues_of(case).map(|key| Write::put(key, about(case.target, Item::new())))
}

pub fn logged(desk: Desk, id: Stamp) -> Key {
    key(format_args!("log{}", suffix(desk)), id.sortable())
}

pub fn removed_trend(name: &str) -> Key {
    key("trends", name.to_lowercase())
}

/// The whole partition that `key` lies in, read strongly.
pub fn around(key: Key) -> Query {
    Query::partition(key.table, key.pk, Strong)
}

/// Two keys of one partition, and all between them.
pub fn between(low: Key, high: Key) -> Query {
    let range = low.sk..=high.sk.clone();
    around(high).between(range)
}

/// Makes `item` a row of a case against the target.
pub fn about(target: Target, mut item: Item) -> Item {
    item.insert("about".into(), string(target.account));
    item
}
