//! Communities. Their records are in the Accounts table, and their [`members`] in the Graph table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `community#id` | `community` | a [`Community`], or its tombstone |
//! | `community-named#external id` | `owner` | `id` |
//! | `communities#` and a word's first letter | the word, a space, and the id | `name`: one row for each word of it |

pub mod directory;
pub mod members;
mod purge;

use std::future::ready;

use flockline_model::community::{Community, Membership};
use flockline_model::{CommunityId, Job, Stamp, UserId};
use futures::{Stream, TryStreamExt};
pub use purge::purge_step;

use crate::Consistency::Strong;
use crate::dynamo::{Item, Key, Table, Transaction, Write, boolean, from_item, string, text, to_item};
use crate::outbox::{self, Matter};
use crate::subscriptions::Refused;
use crate::{Result, Store, sources};

#[derive(Debug, PartialEq, Eq)]
pub struct ChangedMeanwhile;

pub(crate) fn key(id: CommunityId) -> Key {
    Table::Accounts.key(format!("community#{id}"), "community")
}

pub(crate) fn id_in(key: &Key) -> Option<CommunityId> {
    key.pk.strip_prefix("community#")?.parse().ok().filter(|_| key.table == Table::Accounts)
}

fn external_key(external_id: &str) -> Key {
    Table::Accounts.key(format!("community-named#{external_id}"), "owner")
}

fn matter(id: CommunityId) -> Matter {
    Matter::named(&format!("community {id}"))
}

/// Read strongly. A deleted one is none.
pub async fn get(store: &Store, id: CommunityId) -> Result<Option<Community>> {
    Ok(store.get(&key(id), Strong).await?.filter(|community: &Community| !community.deleted))
}

/// Read strongly.
pub async fn by_external_id(store: &Store, external_id: &str) -> Result<Option<CommunityId>> {
    store
        .get_item(&external_key(external_id), Strong)
        .await?
        .map(|row| Ok(text(&row, "id")?.parse()?))
        .transpose()
}

/// By a scan, for the operator's commands.
pub fn all(store: &Store) -> impl Stream<Item = Result<Community>> + Send {
    let records = store
        .scan(Table::Accounts)
        .try_filter(|item| ready(text(item, "sk").is_ok_and(|sk| sk == "community")));
    records
        .and_then(|item| ready(from_item(item)))
        .try_filter(|community: &Community| ready(!community.deleted))
}

/// With its founder as its admin, if it has one. [`Refused::Changed`] means that its id or its external id is taken.
pub async fn create(
    store: &Store,
    community: &Community,
    founder: Option<UserId>,
) -> Result<Result<(), Refused>> {
    let record = Community { admins: Vec::from_iter(founder), ..community.clone() };
    let mut transaction = Transaction::new()
        .unless(Refused::Changed, Write::insert(key(community.id), to_item(&record)?))
        .with(sources::opening(community.id.into()))
        .with_all(directory::changes(None, Some(community)));
    if let Some(external_id) = &community.external_id {
        let claim = Item::from([("id".into(), string(community.id))]);
        transaction = transaction.unless(Refused::Changed, Write::insert(external_key(external_id), claim));
    }
    if let Some(founder) = founder {
        let founding = members::Change::new(community.id, founder, Default::default(), Membership::Admin);
        transaction = founding.add_to(store, transaction, Stamp::mint(store.now())).await?;
    }
    transaction.commit(store).await
}

/// `new` has the same external id.
pub async fn edit(store: &Store, old: &Community, new: &Community) -> Result<Result<(), ChangedMeanwhile>> {
    if old == new {
        return confirm(store, old.id).await.map(Ok);
    }
    let amend = as_listed(Write::amend(key(old.id), old, new)?, old)?;
    let transaction =
        Transaction::new().unless(ChangedMeanwhile, amend).with_all(directory::changes(Some(old), Some(new)));
    outbox::commit_under(store, matter(old.id), transaction, &[]).await
}

/// Its posts are hidden from now on. They, and its members, are removed in the background.
pub async fn delete(store: &Store, community: &Community) -> Result<Result<(), ChangedMeanwhile>> {
    let bury = Write::bury::<Community>(key(community.id), ("deleted", boolean(true)))?;
    let transaction = Transaction::new()
        .unless(ChangedMeanwhile, as_listed(bury, community)?)
        .with_all(directory::changes(Some(community), None))
        .with_all(community.external_id.as_deref().map(external_key).map(Write::delete));
    outbox::commit_under(
        store,
        matter(community.id),
        transaction,
        &[Job::PurgeCommunity { community: community.id }],
    )
    .await
}

/// For one who finds nothing left to change: an earlier try may have died before the journal knew.
pub async fn confirm(store: &Store, id: CommunityId) -> Result<()> {
    outbox::catch_up(store, matter(id)).await
}

/// Refuses the write unless all that the community's rows in the directory follow from is as it was.
fn as_listed(write: Write, community: &Community) -> Result<Write> {
    let mut old = to_item(community)?;
    let write = write.and_when("attribute_not_exists(#deleted)");
    Ok(["name", "access", "join_policy"].into_iter().fold(write, |write, field| {
        let was = old.remove(field).unwrap_or_else(|| string(""));
        write.and_when(&format!("#{field} = :listed_{field}")).bind(format!(":listed_{field}"), was)
    }))
}
