//! A head names the sockets that are open on it, so a delivery learns of them from its own write.

use flockline_model::socket::ConnectionId;
use flockline_model::timeline::TimelineId;

use super::items::{get_heads, head_key};
use crate::Consistency::Strong;
use crate::dynamo::{Write, string_set};
use crate::{Result, Store};

/// False if it has no head.
pub async fn set_socket(
    store: &Store,
    subscriber: impl Into<TimelineId>,
    socket: &ConnectionId,
    open: bool,
) -> Result<bool> {
    let change = if open { "ADD o :socket" } else { "DELETE o :socket" };
    let write = Write::update(head_key(subscriber.into()), change).when("attribute_exists(pk)");
    Ok(write.bind(":socket", string_set([&socket.0])).apply(store).await?.is_applied())
}

pub async fn sockets(store: &Store, ids: &[TimelineId]) -> Result<Vec<ConnectionId>> {
    Ok(get_heads(store, ids, Strong).await?.into_values().flat_map(|head| head.sockets).collect())
}
