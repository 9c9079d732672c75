use std::collections::HashMap;

use aws_sdk_dynamodb::types::AttributeValue;
use flockline_model::socket::ConnectionId;
use flockline_model::timeline::{Body, Build, Epoch, Head, Position, TimelineId};
use flockline_model::{Entry, TweetId};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Table, Write, binary, from_item, number, to_item};
use crate::{Consistency, Result, Store};

#[derive(Serialize, Deserialize)]
struct HeadItem {
    epoch: u32,
    base: Position,
    e: Vec<ByteBuf>,
    #[serde(default, skip_serializing)]
    o: Vec<ConnectionId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ttl: Option<i64>,
}

#[derive(Serialize, Deserialize)]
struct BodyItem {
    epoch: u32,
    version: u32,
    upto: Position,
    floor: TweetId,
    lost: Position,
    #[serde(default)]
    marks: u32,
    #[serde(default)]
    build: Build,
    e: ByteBuf,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ttl: Option<i64>,
}

pub(crate) fn partition(id: TimelineId) -> String {
    id.to_string()
}

pub(super) fn head_key(id: TimelineId) -> Key {
    Table::Timelines.key(partition(id), "head")
}

pub(super) fn body_key(id: TimelineId) -> Key {
    Table::Timelines.key(partition(id), "body")
}

pub(super) fn entry_list(entries: &[Entry]) -> AttributeValue {
    AttributeValue::L(entries.iter().map(|entry| binary(entry.pack())).collect())
}

pub(super) fn head_from(item: Item) -> Result<Head> {
    from_item::<HeadItem>(item)?.into_head()
}

impl HeadItem {
    fn into_head(self) -> Result<Head> {
        Ok(Head {
            epoch: Epoch(self.epoch),
            base: self.base,
            entries: self.e.iter().map(|packed| Entry::unpack(packed)).collect::<Result<_, _>>()?,
            sockets: self.o,
            expires: self.ttl.map(Timestamp::from_second).transpose()?,
        })
    }
}

pub(super) fn body_from(item: Item) -> Result<Body> {
    from_item::<BodyItem>(item)?.into_body()
}

impl BodyItem {
    fn into_body(self) -> Result<Body> {
        let Self { epoch, version, upto, floor, lost, marks, build, e, .. } = self;
        let entries = Body::unpack_entries(&e, upto)?;
        Ok(Body { epoch: Epoch(epoch), version, upto, floor, lost, marks, build, entries })
    }
}

pub(super) fn put_head(id: TimelineId, head: &Head) -> Result<Write> {
    let e = head.entries.iter().map(|entry| entry.pack().into()).collect();
    let item = HeadItem {
        epoch: head.epoch.0,
        base: head.base,
        e,
        o: Vec::new(),
        ttl: head.expires.map(Timestamp::as_second),
    };
    Ok(Write::put(head_key(id), to_item(&item)?))
}

/// Refused unless the stored body is still the one that `replaces` is the version of.
pub(super) fn put_body(
    store: &Store,
    id: TimelineId,
    body: &Body,
    head: &Head,
    replaces: Option<u32>,
) -> Result<Write> {
    // A visit extends only the head, which is cheap to write, so the body is given a longer life.
    let ttl = head.expires.map(|expires| (expires + store.settings.active_period).as_second());
    let Body { epoch: Epoch(epoch), version, upto, floor, lost, marks, .. } = *body;
    let item = BodyItem {
        epoch,
        version,
        upto,
        floor,
        lost,
        marks,
        build: body.build.clone(),
        e: body.pack_entries()?.into(),
        ttl,
    };
    let put = Write::put(body_key(id), to_item(&item)?);
    Ok(match replaces {
        Some(version) => put.when("#version = :version").bind(":version", number(version)),
        None => put.when("attribute_not_exists(pk)"),
    })
}

pub(super) async fn get_head(
    store: &Store,
    id: TimelineId,
    consistency: Consistency,
) -> Result<Option<Head>> {
    store.get(&head_key(id), consistency).await?.map(HeadItem::into_head).transpose()
}

pub(super) async fn get_heads(
    store: &Store,
    ids: &[TimelineId],
    consistency: Consistency,
) -> Result<HashMap<TimelineId, Head>> {
    let mut items = store.get_all(ids.iter().copied().map(head_key).collect(), consistency).await?;
    ids.iter()
        .filter_map(|id| Some(head_from(items.remove(&head_key(*id))?).map(|head| (*id, head))))
        .collect()
}

/// Read strongly.
pub(super) async fn get_body(store: &Store, id: TimelineId) -> Result<Option<Body>> {
    store.get(&body_key(id), Strong).await?.map(BodyItem::into_body).transpose()
}
