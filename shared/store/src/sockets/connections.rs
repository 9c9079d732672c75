use std::collections::HashMap;

use flockline_model::UserId;
use flockline_model::allowance::Cost;
use flockline_model::socket::{Channel, Connection, ConnectionId, HomeStream, Streaming, Subscription};
use serde::Deserialize;

use super::{LIFETIME, expiry};
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{
    Key, Table, Transaction, Write, boolean, from_item, map, number, string, string_set, to_item,
};
pub use crate::released::connections::*;
use crate::{Result, Store};

pub const MOST_PER_ACCOUNT: usize = 10;
pub const MOST_SUBSCRIPTIONS: usize = 20;

#[derive(Default, Deserialize)]
struct Roster {
    #[serde(default)]
    open: Vec<ConnectionId>,
}

#[derive(Debug)]
pub struct TooMany;

fn key(id: &ConnectionId) -> Key {
    Table::Sockets.key(format!("connection#{}", id.0), "connection")
}

fn roster_key(account: UserId) -> Key {
    Table::Sockets.key(format!("account#{account}"), "connections")
}

pub async fn open(store: &Store, connection: &Connection) -> Result<Result<(), TooMany>> {
    let mut item = to_item(connection)?;
    item.insert("ttl".into(), number(expiry(store)));
    let enrol = Write::update(roster_key(connection.holder.account), "ADD #open :id SET #ttl = :expiry")
        .when("attribute_not_exists(#open) OR size(#open) < :most")
        .bind(":id", string_set([&connection.id.0]))
        .bind(":expiry", number(expiry(store)))
        .bind(":most", number(MOST_PER_ACCOUNT as u64));
    Transaction::new().unless(TooMany, enrol).with(Write::put(key(&connection.id), item)).commit(store).await
}

pub async fn forget(store: &Store, account: UserId, id: &ConnectionId) -> Result<()> {
    let leave = Write::update(roster_key(account), "DELETE #open :id").when("attribute_exists(pk)");
    leave.bind(":id", string_set([&id.0])).apply(store).await?;
    Write::delete(key(id)).apply(store).await.map(drop)
}

/// Some may have closed without notice.
pub async fn of_account(store: &Store, account: UserId) -> Result<Vec<ConnectionId>> {
    Ok(store.get::<Roster>(&roster_key(account), Strong).await?.unwrap_or_default().open)
}

/// Read strongly, even if it has outlived any socket: its leavings may still need clearing.
pub async fn get(store: &Store, id: &ConnectionId) -> Result<Option<Connection>> {
    store.get(&key(id), Strong).await
}

/// Read strongly.
pub async fn get_all(store: &Store, ids: Vec<&ConnectionId>) -> Result<HashMap<ConnectionId, Connection>> {
    let items = store.get_all(ids.into_iter().map(key).collect(), Strong).await?;
    items.into_values().map(|item| from_item(item).map(|it: Connection| (it.id.clone(), it))).collect()
}

/// What [`get`] costs, for it is only then known whose socket it is.
pub fn cost_of_reading(connection: &Connection) -> Cost {
    Cost::reads(1.0) * kilobytes(connection).div_ceil(4)
}

/// A write that loses a race is billed for the whole item, and DynamoDB does not report that.
pub fn cost_of_losing_a_race(connection: &Connection) -> Cost {
    Cost::writes(1.0) * kilobytes(connection)
}

fn kilobytes(connection: &Connection) -> usize {
    serde_json::to_vec(connection).map_or(1, |json| json.len().div_ceil(1024))
}

pub fn has_expired(store: &Store, connection: &Connection) -> bool {
    store.now() > connection.opened + LIFETIME
}

/// False if the id is in use, the connection is full or gone, or `home` is given and it has one already.
pub async fn subscribe(
    store: &Store,
    id: &ConnectionId,
    subscription: &Subscription,
    home: Option<&HomeStream>,
) -> Result<bool> {
    let path = format!("#subscriptions.#{}", Subscription::key(&subscription.id));
    let (change, free) = (
        format!("SET {path} = :new"),
        format!("attribute_not_exists({path}) AND size(#subscriptions) < :most"),
    );
    let write = match home {
        None => Write::update(key(id), change).when(free),
        Some(home) => Write::update(key(id), format!("{change}, #home = :home"))
            .when(format!("{free} AND attribute_not_exists(#home)"))
            .bind(":home", string(home.pack()?)),
    };
    let write =
        write.bind(":new", map(to_item(subscription)?)).bind(":most", number(MOST_SUBSCRIPTIONS as u64));
    Ok(write.apply(store).await?.is_applied())
}

pub async fn unsubscribe(store: &Store, id: &ConnectionId, subscription: &str, is_home: bool) -> Result<()> {
    let change = format!(
        "REMOVE #subscriptions.#{}{}",
        Subscription::key(subscription),
        if is_home { ", #home" } else { "" }
    );
    Write::update(key(id), change).when("attribute_exists(pk)").apply(store).await.map(drop)
}

/// Has the holder's muted words looked for from now on.
pub async fn expect_muted_words(store: &Store, id: &ConnectionId) -> Result<()> {
    let flag = Write::update(key(id), "SET #may_mute_words = :true").when("attribute_exists(pk)");
    flag.bind(":true", boolean(true)).apply(store).await.map(drop)
}

/// Applies `change` to the newest state of one subscription, however many pushes are changing it at once.
pub async fn update_stream(
    store: &Store,
    connection: &mut Connection,
    id: &str,
    change: impl Fn(&mut HomeStream) + Send + Sync,
) -> Result<()> {
    let mut patience = Patience::new("recording a push");
    while let Some(Streaming { subscription, mut stream, .. }) = connection.streaming(id)
        && let Some(old) = connection.packed_stream(&subscription).cloned()
    {
        change(&mut stream);
        let (new, name, is_home) =
            (stream.pack()?, Subscription::key(id), subscription.channel == Channel::Home);
        let path = if is_home { "#home".into() } else { format!("#subscriptions.#{name}.#stream") };
        let swap =
            Write::update(key(&connection.id), format!("SET {path} = :new")).when(format!("{path} = :old"));
        if new == old
            || swap.bind(":new", string(&new)).bind(":old", string(old)).apply(store).await?.is_applied()
        {
            match is_home {
                true => connection.home = Some(new),
                false => {
                    _ = connection
                        .subscriptions
                        .insert(name, Subscription { stream: Some(new), ..subscription })
                }
            }
            break;
        }
        store.charge(cost_of_losing_a_race(connection)).await;
        patience.pause().await?;
        (connection.home, connection.subscriptions) = get(store, &connection.id)
            .await?
            .map(|stored| (stored.home, stored.subscriptions))
            .unwrap_or_default();
    }
    Ok(())
}
