//! What is known of each upload, in `FeedsTable`. Its bytes are in the [bucket](crate::bucket).
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `uploads#account` | its id | an [`Upload`] |

mod links;
mod removal;

use flockline_model::upload::{Holder, Upload};
use flockline_model::{Job, Media, UploadId, UserId};
use itertools::Itertools;
use serde_dynamo::to_attribute_value;

pub use self::links::link;
pub(crate) use self::removal::erasure_step;
pub use self::removal::{remove_bytes, remove_incoming, review};
use crate::Consistency::Strong;
use crate::dynamo::{
    Key, Query, Table, Transaction, Write, boolean, from_item, list, number, string, to_item,
};
use crate::{Error, Result, Store, timers};

const IS_THERE: &str = "attribute_exists(pk) AND attribute_not_exists(#condemned)";

fn partition(owner: UserId) -> String {
    format!("uploads#{owner}")
}

fn key(owner: UserId, id: UploadId) -> Key {
    Table::Authored.key(partition(owner), id.sortable())
}

pub(crate) fn rows_of(owner: UserId) -> Query {
    Query::partition(Table::Authored, partition(owner), Strong)
}

/// Before any of its bytes are stored, so that all of them will be reviewed.
pub async fn create(store: &Store, owner: UserId, upload: &Upload) -> Result<()> {
    let review = timers::set(upload.settles(), &Job::ReviewUpload { account: owner, upload: upload.id })?;
    let transaction = Transaction::new().unless((), Write::insert(key(owner, upload.id), to_item(upload)?));
    transaction.with(review).commit(store).await?.map_err(|()| Error::contended("beginning an upload"))
}

/// Read strongly.
pub async fn get(store: &Store, owner: UserId, id: UploadId) -> Result<Option<Upload>> {
    store.get(&key(owner, id), Strong).await
}

/// Gives the upload as that leaves it, if it is still unfinished.
pub async fn note_segment(
    store: &Store,
    owner: UserId,
    id: UploadId,
    (index, size): (u16, u64),
) -> Result<Option<Upload>> {
    let note = Write::update(key(owner, id), format!("SET #segments.#{index} = :size")).when(IS_THERE);
    let note = note.and_when("attribute_not_exists(#media) AND attribute_not_exists(#fault)");
    note.bind(":size", number(size)).apply(store).await?.item().map(from_item).transpose()
}

/// False if it has been removed meanwhile. A repeat leaves what has been said of it since.
pub async fn finish(
    store: &Store,
    owner: UserId,
    id: UploadId,
    media: &Media,
    content_type: &str,
) -> Result<bool> {
    let finish =
        Write::update(key(owner, id), "SET #media = if_not_exists(#media, :media), #content_type = :type")
            .when(IS_THERE);
    let finish = finish.bind(":media", to_attribute_value(media)?).bind(":type", string(content_type));
    Ok(finish.apply(store).await?.is_applied())
}

/// Sets only what is given, so that two descriptions at once both hold. `None` if it is unfinished or gone.
pub async fn describe(
    store: &Store,
    owner: UserId,
    id: UploadId,
    alt_text: Option<&str>,
    sensitive: Option<bool>,
) -> Result<Option<Media>> {
    let alt_text =
        alt_text.map(|text| to_attribute_value(Some(text).filter(|it| !it.is_empty()))).transpose()?;
    let fields =
        [("#alt_text", ":alt_text", alt_text), ("#upload.#sensitive", ":sensitive", sensitive.map(boolean))];
    let fields =
        Vec::from_iter(fields.into_iter().filter_map(|(path, name, value)| Some((path, name, value?))));
    if fields.is_empty() {
        return Ok(get(store, owner, id).await?.and_then(|upload| upload.media));
    }
    let settings = fields.iter().map(|(path, name, _)| format!("#media.{path} = {name}")).join(", ");
    let write = Write::update(key(owner, id), format!("SET {settings}"))
        .when(IS_THERE)
        .and_when("attribute_exists(#media)");
    let write = fields.into_iter().fold(write, |write, (_, name, value)| write.bind(name, value));
    let upload: Option<Upload> = write.apply(store).await?.item().map(from_item).transpose()?;
    Ok(upload.and_then(|upload| upload.media))
}

pub async fn fail(store: &Store, owner: UserId, id: UploadId, fault: &str) -> Result<()> {
    let fail = Write::update(key(owner, id), "SET #fault = :fault")
        .when(IS_THERE)
        .and_when("attribute_not_exists(#media)");
    fail.bind(":fault", string(fault)).apply(store).await.map(drop)
}

/// Keeps its bytes for a holder that is about to be written. False if they are gone, or have too many.
pub async fn hold(store: &Store, owner: UserId, id: UploadId, holder: Holder) -> Result<bool> {
    let hold = Write::update(key(owner, id), "SET #holders = list_append(#holders, :holder)").when(IS_THERE);
    let hold = hold.and_when("size(#holders) < :most").bind(":most", number(Upload::MOST_HOLDERS as u64));
    Ok(hold.bind(":holder", list([to_attribute_value(holder)?])).apply(store).await?.is_applied())
}
