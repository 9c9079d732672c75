//! Only a few of one owner's lists take deliveries at once, or lists would multiply what a tweet costs.

use flockline_model::timeline::TimelineId;
use flockline_model::{List, ListId, UserId};
use serde::{Deserialize, Serialize};

use super::discard;
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Table, Write, number, to_item};
use crate::{Result, Store, user_lists};

#[derive(Default, Serialize, Deserialize)]
struct Active {
    lists: Vec<ListId>,
    version: u32,
}

pub(crate) fn partition(owner: UserId) -> String {
    format!("lists#{owner}")
}

/// Makes room for a list that is about to get a head. One that loses its place is rebuilt when it is next read.
pub(super) async fn admit(store: &Store, id: ListId) -> Result<()> {
    let Some(list) = user_lists::get(store, id).await? else { return Ok(()) };
    let (key, mut patience) =
        (Table::Timelines.key(partition(list.owner), "active"), Patience::new("admitting a list"));
    loop {
        let Active { mut lists, version } = store.get(&key, Strong).await?.unwrap_or_default();
        lists.retain(|other| *other != id);
        lists.push(id);
        for oldest in lists.drain(..lists.len().saturating_sub(List::MOST_ACTIVE)).collect::<Vec<_>>() {
            discard(store, TimelineId::List(oldest)).await?;
        }
        let put = Write::put(key.clone(), to_item(&Active { lists, version: version.wrapping_add(1) })?)
            .when("attribute_not_exists(pk) OR #version = :version");
        if put.bind(":version", number(version)).apply(store).await?.is_applied() {
            return Ok(());
        }
        patience.pause().await?;
    }
}
