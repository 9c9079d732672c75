//! The Accounts table.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | account id | `account` | an [`Account`] |
//! | `subject#…` | `owner` | an [`Owner`] |
//! | `username#…`, in lower case | `owner` | `id` |
//!
//! The directory of [`people`] is in it too.

use std::collections::HashMap;
use std::future::ready;

use flockline_model::timeline::TimelineId;
use flockline_model::{Account, Job, Profile, Standing, TweetId, UserId};
use futures::{Stream, TryStreamExt};
use jiff::Timestamp;
use jiff::fmt::serde::timestamp::second;
use serde::{Deserialize, Serialize};

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{
    Key, Table, Transaction, Write, boolean, from_item, number, string, string_list, text, to_item,
};
use crate::outbox::Matter;
use crate::people::{self, Listing};
use crate::{Pending, Result, Store, marks, outbox, timelines};

/// Whom a subject or a username stands for. It repeats the standing, so that one read admits a caller.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Owner {
    pub id: UserId,
    #[serde(default)]
    pub standing: Standing,
    /// Set when the subject has spent its allowance.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "second::optional")]
    pub waits_until: Option<Timestamp>,
}

impl Owner {
    fn of(account: &Account) -> Self {
        Self { id: account.id, standing: account.standing, waits_until: None }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Taken {
    Subject,
    Username,
    Id,
}

#[derive(Debug, PartialEq, Eq)]
pub enum EditRefused {
    EditedMeanwhile,
    UsernameTaken,
}

pub(crate) fn key(id: UserId) -> Key {
    Table::Accounts.key(id, "account")
}

pub(crate) fn id_in(key: &Key) -> Option<UserId> {
    key.pk.parse().ok().filter(|_| key.table == Table::Accounts)
}

fn subject_key(subject: &str) -> Key {
    Table::Accounts.key(format!("subject#{subject}"), "owner")
}

fn username_key(username: &str) -> Key {
    Table::Accounts.key(format!("username#{}", username.to_ascii_lowercase()), "owner")
}

/// Creates the account with an empty home timeline, since signing up counts as being seen.
pub async fn create(store: &Store, account: &Account) -> Result<Result<(), Taken>> {
    insertion(account)?.with_all(timelines::empty(store, TimelineId::Home(account.id))?).commit(store).await
}

/// Its timeline is left for its first read, so that restoring the tweets costs no deliveries.
pub(crate) async fn restore(store: &Store, account: &Account) -> Result<Result<(), Taken>> {
    Ok(match insertion(account)?.commit(store).await? {
        Err(_) if get(store, account.id).await?.is_some_and(|it| it.subject == account.subject) => Ok(()),
        outcome => outcome,
    })
}

fn insertion(account: &Account) -> Result<Transaction<Taken>> {
    let (owner, account) = (
        to_item(&Owner::of(account))?,
        &Account { listed_with: Some(account.counts.followers), ..account.clone() },
    );
    Ok(Transaction::new()
        .with_all(Listing::default().changes_to(&Listing::of(account), account.id))
        .with(marks::of_newcomer(account.id))
        .unless(Taken::Subject, Write::insert(subject_key(&account.subject), owner.clone()))
        .unless(Taken::Username, Write::insert(username_key(&account.profile.username), owner))
        .unless(Taken::Id, Write::insert(key(account.id), to_item(account)?)))
}

/// By a scan, for the operator's commands.
pub fn all(store: &Store) -> impl Stream<Item = Result<Account>> + Send {
    let accounts = store
        .scan(Table::Accounts)
        .try_filter(|item| ready(text(item, "sk").is_ok_and(|sk| sk == "account")));
    accounts.and_then(|item| ready(from_item(item)))
}

/// Read strongly.
pub async fn get(store: &Store, id: UserId) -> Result<Option<Account>> {
    store.get(&key(id), Strong).await
}

pub async fn get_unerased(store: &Store, id: UserId) -> Result<Option<Account>> {
    Ok(get(store, id).await?.filter(|account| account.standing != Standing::Erased))
}

/// Read strongly.
pub fn get_all(store: &Store, ids: Vec<UserId>) -> Pending<'_, Vec<Account>> {
    Box::pin(async move {
        store
            .get_all(ids.into_iter().map(key).collect(), Strong)
            .await?
            .into_values()
            .map(from_item)
            .collect()
    })
}

pub async fn owner_of(store: &Store, subject: &str) -> Result<Option<Owner>> {
    let key = subject_key(subject);
    match store.get(&key, Eventual).await? {
        None => store.get(&key, Strong).await,
        owner => Ok(owner),
    }
}

pub(crate) async fn make_wait(store: &Store, subject: &str, until: Timestamp) -> Result<()> {
    let note = Write::update(subject_key(subject), "SET #waits_until = :until")
        .when("attribute_exists(pk) AND (attribute_not_exists(#waits_until) OR #waits_until < :until)");
    note.bind(":until", number(until.as_second())).apply(store).await.map(drop)
}

/// The accounts that hold these usernames, by lower-case name.
pub async fn ids_by_username(store: &Store, usernames: &[String]) -> Result<HashMap<String, UserId>> {
    let mut items = store.get_all(usernames.iter().map(|name| username_key(name)).collect(), Strong).await?;
    let found = usernames.iter().filter_map(|name| Some((name, items.remove(&username_key(name))?)));
    found.map(|(name, item)| Ok((name.to_ascii_lowercase(), from_item::<Owner>(item)?.id))).collect()
}

/// Replaces the profile, provided that it is still the one in `account`.
pub async fn edit(store: &Store, account: &Account, profile: &Profile) -> Result<Result<(), EditRefused>> {
    let listed_with = account.listed_with.or(Some(account.counts.followers));
    let (old, new) = (Listing::of(account), Listing { profile: profile.clone(), listed_with });
    let mut transaction = Transaction::new()
        .unless(EditRefused::EditedMeanwhile, old.replace_by(&new, account.id)?)
        .with_all(old.changes_to(&new, account.id));
    let (old_name, new_name) = (username_key(&account.profile.username), username_key(&profile.username));
    if old_name != new_name {
        let owner = to_item(&Owner::of(account))?;
        transaction = transaction
            .unless(EditRefused::UsernameTaken, Write::insert(new_name, owner))
            .with(Write::delete(old_name));
    }
    let is_renamed = people::names_of(&account.profile) != people::names_of(profile);
    let is_unlocked = account.profile.protected && !profile.protected;
    let replaced = account.profile.picture.filter(|old| profile.picture != Some(*old));
    let jobs = [
        is_renamed.then_some(Job::Renamed { account: account.id }),
        is_unlocked.then_some(Job::AcceptRequests { account: account.id, rest: None }),
        replaced.map(|upload| Job::ReviewUpload { account: account.id, upload }),
    ];
    outbox::commit(store, transaction, &Vec::from_iter(jobs.into_iter().flatten())).await
}

/// Changes nothing, but is refused if the account has been erased.
pub(crate) fn is_unerased(id: UserId) -> Write {
    let same = Write::update(key(id), "SET #standing = #standing").when("#standing <> :erased");
    same.bind(":erased", string("erased")).unjournalled()
}

/// The same, and unless the account is still locked as it was.
pub(crate) fn is_still_locked(account: &Account) -> Write {
    is_unerased(account.id)
        .and_when("attribute_exists(#protected) AND #times_locked = :times")
        .bind(":times", number(account.profile.times_locked))
}

/// A repeat writes again, since the first try may have died before the journal knew.
pub(crate) async fn note_muting(store: &Store, id: UserId) -> Result<()> {
    let note = Write::update(key(id), "SET #has_muted = :true").when("attribute_exists(pk)");
    note.bind(":true", boolean(true)).apply(store).await.map(drop)
}

/// Does nothing unless that is the tweet which is pinned.
pub async fn unpin(store: &Store, id: UserId, tweet: TweetId) -> Result<()> {
    if get(store, id).await?.is_some_and(|account| account.profile.pinned == Some(tweet)) {
        let unpin = Write::update(key(id), "REMOVE #pinned").when("#pinned = :tweet");
        unpin.bind(":tweet", string(tweet)).apply(store).await?;
    }
    Ok(())
}

/// False if there is no such account.
pub async fn withhold(store: &Store, id: UserId, countries: &[String]) -> Result<bool> {
    let withhold = Write::update(key(id), "SET #withheld = :countries").when("attribute_exists(pk)");
    Ok(withhold.bind(":countries", string_list(countries)).apply(store).await?.is_applied())
}

/// Refused if the account has been erased meanwhile.
pub async fn suspend(store: &Store, account: &Account, suspended: bool) -> Result<Result<(), ()>> {
    let set = |key| {
        Write::update(key, "SET #standing = :standing")
            .bind(":standing", string(if suspended { "suspended" } else { "active" }))
    };
    let transaction = Transaction::new()
        .unless((), set(key(account.id)).when("#standing <> :erased").bind(":erased", string("erased")))
        .with(set(subject_key(&account.subject)));
    let jobs = suspended.then_some(Job::Evict { account: account.id });
    outbox::commit(store, transaction, jobs.as_slice()).await
}

/// Empties the account and frees its subject and username. The item stays, since counters still name it.
/// Refused if its names or its listing have changed meanwhile.
pub async fn erase(store: &Store, account: &Account) -> Result<Result<(), ()>> {
    let empty = Write::bury::<Account>(key(account.id), ("standing", string("erased")))?
        .when("#username = :last_username AND (attribute_not_exists(#listed_with) OR (#name = :last_name AND #listed_with = :listed_with))")
        .bind(":last_username", string(&account.profile.username))
        .bind(":last_name", string(&account.profile.name))
        .bind(":listed_with", number(account.listed_with.map_or(-1, i128::from)));
    let listing = Listing::of(account).changes_to(&Listing::default(), account.id);
    let names = [subject_key(&account.subject), username_key(&account.profile.username)].map(Write::delete);
    let jobs = [Job::Evict { account: account.id }, Job::Erase { account: account.id }];
    let transaction = Transaction::new().unless((), empty).with_all(names).with_all(listing);
    outbox::commit_under(store, erasure_of(account.id), transaction, &jobs).await
}

/// For one who would erase an account and finds it erased: an earlier try may have died before the journal knew.
pub async fn confirm_erasure(store: &Store, id: UserId) -> Result<()> {
    outbox::catch_up(store, erasure_of(id)).await
}

fn erasure_of(id: UserId) -> Matter {
    Matter::named(&format!("erasure of {id}"))
}
