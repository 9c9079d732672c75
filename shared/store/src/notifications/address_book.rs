//! An account's choices, contacts and devices share a partition, so that one query reads them all.

use flockline_model::UserId;
use flockline_model::contacts::{AddressBook, Choices, Destination};
use itertools::Itertools;

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table, Write, from_item, text, to_item};
use crate::{Result, Store};

const CHOICES: &str = "choices";

pub(super) fn partition(account: UserId) -> String {
    format!("book#{account}")
}

pub(super) fn name(destination: &Destination) -> String {
    match destination {
        Destination::Contact(medium) => format!("contact#{}", medium.channel().name()),
        Destination::Device(id) => format!("device#{id}"),
    }
}

pub(super) fn key(account: UserId, destination: &Destination) -> Key {
    Table::Inbox.key(partition(account), name(destination))
}

/// Read strongly.
pub async fn get(store: &Store, account: UserId) -> Result<AddressBook> {
    let mut address_book = AddressBook::default();
    for mut row in Query::partition(Table::Inbox, partition(account), Strong).all(store).await? {
        match text(&row, "sk")?.split('#').next() {
            Some("contact") => address_book.contacts.push(from_item(row)?),
            Some("device") => address_book.devices.push(from_item(row)?),
            Some(CHOICES) => {
                row.retain(|attribute, _| attribute != "pk" && attribute != "sk");
                address_book.choices = from_item(row)?;
            }
            _ => {}
        }
    }
    Ok(address_book)
}

/// Channels that `choices` leaves out stay as they are.
pub async fn choose(store: &Store, account: UserId, choices: &Choices) -> Result<()> {
    if choices.is_empty() {
        return Ok(());
    }
    let lists = to_item(choices)?;
    let assignments = lists.keys().map(|channel| format!("#{channel} = :{channel}")).join(", ");
    let update = Write::update(Table::Inbox.key(partition(account), CHOICES), format!("SET {assignments}"));
    let update =
        lists.into_iter().fold(update, |update, (name, kinds)| update.bind(format!(":{name}"), kinds));
    update.apply(store).await.map(drop)
}
