//! Phones and tablets. A token belongs to the account that registered it last, so that whoever signs in on a
//! device does not get the previous user's notifications.

use std::fmt::Display;

use flockline_model::UserId;
use flockline_model::contacts::{Destination, Device, DeviceId};
use serde::{Deserialize, Serialize};

use super::address_book;
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Key, Table, Transaction, Write, string, to_item};
use crate::{Result, Store};

#[derive(Serialize, Deserialize)]
struct Owner {
    account: UserId,
}

fn key(account: UserId, id: &DeviceId) -> Key {
    address_book::key(account, &Destination::Device(id.clone()))
}

fn owner_key(id: impl Display) -> Key {
    Table::Inbox.key(format!("device#{id}"), "owner")
}

pub async fn register(store: &Store, account: UserId, device: &Device) -> Result<()> {
    let (id, mut patience) = (device.id(), Patience::new("registering a device"));
    loop {
        let previous = store.get(&owner_key(&id), Strong).await?.map_or(account, |it: Owner| it.account);
        let take = Write::put(owner_key(&id), to_item(&Owner { account })?)
            .when("attribute_not_exists(pk) OR #account = :previous")
            .bind(":previous", string(previous));
        let transaction = Transaction::new()
            .unless((), take)
            .with(Write::put(key(account, &id), to_item(device)?))
            .with_all((previous != account).then(|| Write::delete(key(previous, &id))));
        if transaction.commit(store).await?.is_ok() {
            return Ok(());
        }
        patience.pause().await?;
    }
}

pub(super) async fn claim_if_free(store: &Store, account: UserId, id: &str) -> Result<bool> {
    let claim = Write::put(owner_key(id), to_item(&Owner { account })?)
        .when("attribute_not_exists(pk) OR #account = :account");
    Ok(claim.bind(":account", string(account)).apply(store).await?.is_applied())
}

/// Changes nothing if the device is not the account's.
pub async fn remove(store: &Store, account: UserId, id: &DeviceId) -> Result<()> {
    remove_by(store, id, Write::delete(key(account, id)).when("attribute_exists(pk)")).await
}

/// Removes a device that its platform has refused, unless it has been registered again since it was read.
pub async fn retire(store: &Store, account: UserId, device: &Device) -> Result<()> {
    let id = device.id();
    remove_by(store, &id, if_unchanged(Write::delete(key(account, &id)), device)).await
}

pub async fn remember_endpoint(
    store: &Store,
    account: UserId,
    device: &Device,
    endpoint: &str,
) -> Result<()> {
    let remember = Write::update(key(account, &device.id()), "SET #endpoint = :endpoint");
    if_unchanged(remember.bind(":endpoint", string(endpoint)), device).apply(store).await.map(drop)
}

async fn remove_by(store: &Store, id: &DeviceId, removal: Write) -> Result<()> {
    Transaction::new().unless((), removal).with(Write::delete(owner_key(id))).commit(store).await.map(drop)
}

fn if_unchanged(write: Write, device: &Device) -> Write {
    write.when("#registered = :registered").bind(":registered", string(device.registered))
}
