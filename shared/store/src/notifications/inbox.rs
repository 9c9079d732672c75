//! An account's notifications. An entry's key is what it says, so the same news cannot be entered twice.

use std::collections::{HashMap, HashSet};

use flockline_model::contacts::Destination;
use flockline_model::socket::Topic;
use flockline_model::{Job, Notification, NotificationKind, Stamp, UserId};
use itertools::Itertools;
use jiff::SignedDuration;
use serde::Deserialize;

use super::address_book;
use crate::Consistency::Strong;
use crate::dynamo::{Index, Item, Key, Table, Transaction, Write, number, string, string_set, text};
pub use crate::released::inbox::*;
use crate::sockets::listeners;
use crate::{Error, Result, Store, outbox};

const LIFETIME: SignedDuration = SignedDuration::from_hours(90 * 24);
const BY_ARRIVAL: Index = Index { table: Table::Inbox, name: "arrived", partition: "pk", sort: "arrived" };

/// What became of a notification that was offered to an inbox.
#[derive(Default)]
pub struct Receipt {
    /// The id that it has in the inbox, which for a repeat is the first one's.
    pub id: Stamp,
    pub is_new: bool,
    /// Where it has yet to be sent.
    pub due: Vec<Destination>,
}

#[derive(Deserialize)]
struct Row {
    arrived: Stamp,
    #[serde(default)]
    due: HashSet<String>,
}

#[derive(Deserialize)]
struct ReadMark {
    up_to: Stamp,
}

pub(super) fn partition(account: UserId) -> String {
    format!("inbox#{account}")
}

pub(super) fn key(account: UserId, Notification { id, kind, actor, tweet }: &Notification) -> Key {
    let tweet = tweet.map(|id| id.to_string()).unwrap_or_default();
    // The app may say the same thing twice.
    let own = if *kind == NotificationKind::App { format!("#{id}") } else { String::new() };
    Table::Inbox.key(partition(account), format!("{}#{actor}#{tweet}{own}", kind.name()))
}

/// Removes news that is about no tweet, so that it can be told again.
pub(crate) fn forget(account: UserId, kind: NotificationKind, actor: UserId) -> Write {
    Write::delete(key(account, &Notification { id: Stamp::MIN, kind, actor, tweet: None }))
}

fn notification_in(id: Stamp, key: &Key) -> Option<Notification> {
    let (kind, actor, tweet) = key.sk.split('#').next_tuple()?;
    let kind = NotificationKind::ALL.into_iter().find(|known| known.name() == kind)?;
    Some(Notification { id, kind, actor: actor.parse().ok()?, tweet: tweet.parse().ok() })
}

fn read_mark_key(account: UserId) -> Key {
    Table::Inbox.key(partition(account), "read")
}

/// Whether news from a crowd may be entered now. An environment enters one in two seconds, so the key stays cool.
pub fn take_room_for_crowd(store: &Store, account: UserId) -> bool {
    let has_room = store.settings.crowd_threshold.is_none() || store.crowds.notified.get(&account).is_none();
    has_room.then(|| store.crowds.notified.insert(account, ())).is_some()
}

fn row(notification: &Notification, due: &[Destination]) -> Item {
    let mut row = Item::from([
        ("arrived".into(), string(notification.id.sortable())),
        ("ttl".into(), number((notification.id.time() + LIFETIME).as_second())),
    ]);
    row.extend((!due.is_empty()).then(|| ("due".into(), string_set(due.iter().map(address_book::name)))));
    row
}

/// Enters the app's own notification, and has it sent wherever the account wants it.
pub async fn add_custom(
    store: &Store,
    account: UserId,
    notification: Notification,
    custom: &str,
) -> Result<()> {
    let topic = Topic::Inbox(account);
    let (address_book, listeners) =
        tokio::try_join!(address_book::get(store, account), listeners::of(store, &topic))?;
    let addresses = address_book.addresses_for(notification.kind, &store.settings.channels);
    let due = addresses.iter().map(|address| address.destination()).collect_vec();
    let mut row = row(&notification, &due);
    row.insert("custom".into(), string(custom));
    let mut jobs = due.into_iter().map(|to| Job::Send { account, notification, to }).collect_vec();
    jobs.extend((!listeners.is_empty()).then_some(Job::Notified { notification, listeners }));
    let transaction = Transaction::<()>::new().with(Write::put(key(account, &notification), row));
    outbox::commit(store, transaction, &jobs).await.map(drop)
}

/// What the app has put into those of them that are its own, by id. Read strongly.
pub async fn customs(
    store: &Store,
    account: UserId,
    notifications: &[Notification],
) -> Result<HashMap<Stamp, String>> {
    let own = notifications.iter().filter(|it| it.kind == NotificationKind::App);
    let rows = store.get_all(own.map(|it| key(account, it)).collect(), Strong).await?;
    rows.values().map(|row| Ok((text(row, "arrived")?.parse()?, text(row, "custom")?.to_owned()))).collect()
}

/// Enters a notification that is to be sent to `due`. A repeat learns what the first left undone.
pub async fn add(
    store: &Store,
    account: UserId,
    notification: &Notification,
    mut due: Vec<Destination>,
) -> Result<Receipt> {
    let insert = Write::put(key(account, notification), row(notification, &due))
        .when("attribute_not_exists(pk) OR #ttl <= :now")
        .bind(":now", number(store.now().as_second()));
    if insert.apply(store).await?.is_applied() {
        return Ok(Receipt { id: notification.id, is_new: true, due });
    }
    let Some(first) = store.get::<Row>(&key(account, notification), Strong).await? else {
        return Ok(Receipt::default());
    };
    due.retain(|destination| first.due.contains(&address_book::name(destination)));
    // What refused the insert may be the SDK's own first attempt.
    Ok(Receipt { id: first.arrived, is_new: first.arrived == notification.id, due })
}

/// Up to `limit` notifications with ids up to `at_most`, newest first.
pub async fn list(store: &Store, account: UserId, at_most: Stamp, limit: usize) -> Result<Vec<Notification>> {
    let rows = BY_ARRIVAL.newest(store, partition(account), at_most, limit).await?;
    let oldest = Stamp::first_at(store.now() - LIFETIME);
    let unreadable = || Error::Unreadable("an inbox entry's key is malformed".into());
    let kept = rows.iter().take_while(|(id, _)| *id >= oldest);
    kept.map(|(id, key)| notification_in(*id, key).ok_or_else(unreadable)).collect()
}

/// Notifications above this are unread. Read strongly.
pub async fn read_mark(store: &Store, account: UserId) -> Result<Stamp> {
    Ok(store.get(&read_mark_key(account), Strong).await?.map_or(Stamp::MIN, |mark: ReadMark| mark.up_to))
}

/// The mark only rises, and only to an entry that exists: what arrives later is always unread.
pub async fn mark_read(store: &Store, account: UserId, at_most: Stamp) -> Result<()> {
    let Some(newest) = list(store, account, at_most, 1).await?.pop() else { return Ok(()) };
    let raise = Write::update(read_mark_key(account), "SET #up_to = :id")
        .when("attribute_not_exists(pk) OR #up_to < :id");
    raise.bind(":id", string(newest.id.sortable())).apply(store).await.map(drop)
}
