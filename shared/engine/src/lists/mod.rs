//! Lists as X has them. Their timelines are read as [home](crate::timelines::home) is.

pub mod following;
pub mod members;
mod shelves;

use flockline_model::visibility::Reason;
use flockline_model::{List, ListId};
use flockline_store::Error;
use flockline_store::user_lists::{self, Counts, Refused};
use itertools::Itertools;
pub use shelves::{Shelf, shelf};

use crate::budget::later;
use crate::read::{Expansions, Found, Name, Reader, Unavailable};
use crate::use_case::{ChangeList, CreateList, LookUpLists};
use crate::{Actor, Refusal, Result, TRIES, check};

const LONGEST_NAME: usize = 25;
const LONGEST_DESCRIPTION: usize = 100;

pub struct ShownList {
    pub list: List,
    /// If they were asked for.
    pub counts: Option<Counts>,
}

/// What is `None` stays as it is.
#[derive(Default)]
pub struct ListChanges {
    pub name: Option<String>,
    pub description: Option<String>,
    pub private: Option<bool>,
}

impl ListChanges {
    fn applied_to(&self, old: &List) -> Result<List> {
        let name = check::title("`name`", self.name.as_ref().unwrap_or(&old.name), LONGEST_NAME)?;
        let description = self.description.as_ref().unwrap_or(&old.description).clone();
        check::length("`description`", &description, LONGEST_DESCRIPTION)?;
        Ok(List { name, description, private: self.private.unwrap_or(old.private), ..old.clone() })
    }
}

pub async fn create(actor: &Actor<CreateList>, new: ListChanges) -> Result<ShownList> {
    let mut list = new.applied_to(&List { owner: actor.account()?, ..List::default() })?;
    for _ in 0..TRIES {
        list.id = ListId::mint(actor.store.now());
        match user_lists::create(&actor.store, &list).await? {
            Ok(()) => {
                actor.pay_for(later::collection).await;
                return Ok(ShownList { list, counts: None });
            }
            Err(Refused::TooMany) => {
                return Err(Refusal::TooMany { what: "lists", most: List::MOST_PER_OWNER });
            }
            Err(Refused::ChangedMeanwhile) => {}
        }
    }
    Err(Error::contended("creating a list").into())
}

pub async fn edit(actor: &Actor<ChangeList>, id: ListId, changes: ListChanges) -> Result<()> {
    for _ in 0..TRIES {
        let old = own(actor, id).await?;
        if user_lists::edit(&actor.store, &old, &changes.applied_to(&old)?).await?.is_ok() {
            return Ok(());
        }
    }
    Err(Error::contended("editing a list").into())
}

pub async fn delete(actor: &Actor<ChangeList>, id: ListId) -> Result<()> {
    let list = own(actor, id).await;
    if matches!(list, Err(Refusal::NoSuchList(_))) {
        user_lists::confirm(&actor.store, id).await?;
    }
    Ok(user_lists::delete(&actor.store, &list?).await?)
}

pub async fn look_up(
    actor: &Actor<LookUpLists>,
    id: ListId,
    expansions: Expansions,
) -> Result<Found<ShownList>> {
    let mut reader = actor.reader();
    reader.hydrate_lists(&[id]).await?;
    match reader.judge_list(id) {
        Ok(()) => show(&[id], expansions, &mut reader).await,
        Err(reason) => Ok(Unavailable::new(Name::List(id), reason).into()),
    }
}

/// Lists that have been hydrated and found visible.
async fn show(ids: &[ListId], expansions: Expansions, reader: &mut Reader) -> Result<Found<ShownList>> {
    let counts = user_lists::counts(&reader.store, if expansions.member_counts { ids } else { &[] }).await?;
    let lists = ids.iter().filter_map(|id| reader.facts.list(*id));
    let mut found = Found::of(
        lists.map(|it| ShownList { list: it.clone(), counts: counts.get(&it.id).copied() }).collect(),
    );
    if expansions.owners {
        let owners = found.items.iter().map(|shown| shown.list.owner).unique().collect_vec();
        found.related.accounts =
            reader.list_accounts(&owners, Expansions { pins: false, ..expansions }).await?.items;
    }
    Ok(found)
}

/// One that the actor may change.
async fn own<U>(actor: &Actor<U>, id: ListId) -> Result<List> {
    let account = actor.account()?;
    match user_lists::get(&actor.store, id).await? {
        Some(list) if list.owner == account => Ok(list),
        Some(list) if !list.private => Err(Refusal::NotListOwner),
        _ => Err(Refusal::NoSuchList(id)),
    }
}

/// One that the actor may see.
async fn visible<U>(actor: &Actor<U>, id: ListId) -> Result<List> {
    let mut reader = actor.strong_reader();
    reader.hydrate_lists(&[id]).await?;
    match reader.judge_list(id) {
        Ok(()) => reader.facts.list(id).cloned().ok_or(Refusal::NoSuchList(id)),
        Err(Reason::NotFound | Reason::Deleted) => Err(Refusal::NoSuchList(id)),
        Err(reason) => Err(Refusal::ListHidden { list: id, reason }),
    }
}
