//! What each account is to a community. That is one [row](crate::subscriptions::Row), which every change replaces on
//! the condition that it is as it was read. So a join that races a ban ends as one order of the two would.
//!
//! Those who are waiting are also on the roll `joining#community`, and the banned on `banned#community`.

use flockline_model::community::{Community, Membership};
use flockline_model::timeline::TimelineId::Home;
use flockline_model::{CommunityId, Stamp, UserId};

use crate::dynamo::{Transaction, Write, to_item};
use crate::roll::Roll;
use crate::subscriptions::{Refused, Row, Subscription};
use crate::{Result, Store, followers, outbox};

/// An account's row, as it was read.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub membership: Membership,
    since: Option<Stamp>,
}

impl From<&Row> for Place {
    fn from(row: &Row) -> Self {
        Self { membership: row.membership.unwrap_or_default(), since: row.since }
    }
}

pub(super) struct Change {
    community: CommunityId,
    account: UserId,
    from: Place,
    to: Membership,
}

fn subscription(community: CommunityId, account: UserId) -> Subscription {
    Subscription { subscriber: Home(account), source: community.into() }
}

fn roll(community: CommunityId, membership: Membership) -> Option<Roll<UserId>> {
    match membership {
        Membership::Pending => Some(Roll::named(format!("joining#{community}"))),
        Membership::Banned => Some(Roll::named(format!("banned#{community}"))),
        _ => None,
    }
}

impl Change {
    pub fn new(community: CommunityId, account: UserId, from: Place, to: Membership) -> Self {
        Self { community, account, from, to }
    }

    pub async fn add_to(
        &self,
        store: &Store,
        transaction: Transaction<Refused>,
        now: Stamp,
    ) -> Result<Transaction<Refused>> {
        let Self { community, account, from, to } = *self;
        let subscription = subscription(community, account);
        let since = to.is_member().then(|| from.since.unwrap_or(now));
        let row = match to {
            Membership::Outsider => Write::delete(subscription.key()),
            _ => Write::put(subscription.key(), to_item(&Row { since, membership: Some(to), tag: None })?),
        };
        let row = match from.membership {
            Membership::Outsider => row.when("attribute_not_exists(pk)"),
            was => row.when("#membership = :was").bind(":was", serde_dynamo::to_attribute_value(was)?),
        };
        let transaction = transaction
            .unless(Refused::Changed, row)
            .with_all(roll(community, from.membership).map(|roll| roll.remove(account)))
            .with_all(roll(community, to).map(|roll| roll.add(account)));
        Ok(match (from.membership.is_member(), to.is_member()) {
            (false, true) => subscription.begin(store, transaction).await?,
            (true, false) => subscription.end(transaction),
            _ => transaction,
        })
    }
}

/// Read strongly.
pub async fn place(store: &Store, community: CommunityId, account: UserId) -> Result<Place> {
    Ok(Place::from(&subscription(community, account).row(store).await?))
}

/// A change to who holds an office is refused unless they are as `community` has them. `now` is when one who was no
/// member has joined.
pub async fn change(
    store: &Store,
    community: &Community,
    (account, from): (UserId, Place),
    (to, now): (Membership, Stamp),
) -> Result<Result<(), Refused>> {
    if from.membership == to {
        return Ok(Ok(()));
    }
    let mut transaction =
        Change::new(community.id, account, from, to).add_to(store, Transaction::new(), now).await?;
    let staffed = community.with_membership(account, to);
    if staffed != *community {
        transaction = transaction
            .unless(Refused::Changed, Write::amend(super::key(community.id), community, &staffed)?);
    }
    let jobs =
        (from.membership.is_member() != to.is_member()).then(|| subscription(community.id, account).job());
    outbox::commit(store, transaction, jobs.as_slice()).await
}

/// Up to `limit` of the members, or of those who are waiting or banned, from `start` on. Read strongly.
pub async fn list(
    store: &Store,
    community: CommunityId,
    which: Membership,
    start: Option<UserId>,
    limit: usize,
) -> Result<Vec<UserId>> {
    match roll(community, which) {
        Some(roll) => roll.list(store, start.unwrap_or(UserId::MAX), limit).await,
        None => followers::from(store, community.into(), start, limit).await,
    }
}

/// Takes an account out, whatever it was, for good reason: it is erased, or the community is deleted. The last admin's
/// place goes to the longest-serving moderator. If it is refused, calling it again goes on.
pub(crate) async fn clear(store: &Store, id: CommunityId, account: UserId) -> Result<()> {
    let (now, community) = (Stamp::mint(store.now()), super::get(store, id).await?);
    let community = community.unwrap_or(Community { id, ..Community::default() });
    let (account, to) = match community.moderators.first().filter(|_| community.admins == [account]) {
        Some(successor) => (*successor, Membership::Admin),
        None => (account, Membership::Outsider),
    };
    change(store, &community, (account, place(store, id, account).await?), (to, now)).await.map(drop)
}
