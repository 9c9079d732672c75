//! Communities, followed hashtags and lists, on their way out and in.

use flockline_model::community::Membership;
use flockline_model::timeline::TimelineId;
use flockline_model::{CommunityId, List, ListId, Source, Stamp, Stored, UserId};

use super::{Record, Skipped};
use crate::Consistency::Strong;
use crate::communities::members;
use crate::concurrency::Patience;
use crate::subscriptions::{self, Refused, Row};
use crate::user_lists::{self, following};
use crate::{Result, Store, communities};

/// An account's own, of which only a list can be many.
pub(super) async fn export<E: From<crate::Error>>(
    store: &Store,
    account: UserId,
    write: &mut impl FnMut(Record) -> Result<(), E>,
) -> Result<(), E> {
    for (source, Row { since, membership, tag }) in
        subscriptions::all_rows(store, account.into(), Strong).await?
    {
        match (source, membership, tag.zip(since)) {
            (Source::Community(community), Some(membership), _)
                if communities::get(store, community).await?.is_some() =>
            {
                write(Record::Membership { account, community, membership, since })?;
            }
            (Source::Tag(_), _, Some((tag, since))) => {
                write(Record::FollowedHashtag { account, tag, since })?
            }
            _ => {}
        }
    }
    for id in user_lists::owned_by(store, account, ListId::MAX, usize::MAX).await? {
        user_lists::get(store, id)
            .await?
            .into_iter()
            .try_for_each(|list| write(Record::List(list.without_derived())))?;
        for (member, row) in subscriptions::all_rows(store, TimelineId::List(id), Strong).await? {
            member
                .author()
                .zip(row.since)
                .into_iter()
                .try_for_each(|(account, since)| write(Record::Listed { list: id, account, since }))?;
        }
    }
    for list in following::followed_by(store, account, ListId::MAX, usize::MAX).await? {
        user_lists::get(store, list)
            .await?
            .into_iter()
            .try_for_each(|_| write(Record::FollowedList { account, list }))?;
    }
    Ok(())
}

pub(super) async fn restore_membership(
    store: &Store,
    (id, account): (CommunityId, UserId),
    membership: Membership,
    since: Option<Stamp>,
) -> Result<Result<(), Skipped>> {
    let mut patience = Patience::new("restoring a membership");
    loop {
        let Some(community) = communities::get(store, id).await? else {
            return Ok(Err(Skipped::Dangling("community")));
        };
        let place = members::place(store, id, account).await?;
        if place.membership != Membership::Outsider {
            return Ok(Ok(()));
        }
        match members::change(store, &community, (account, place), (membership, since.unwrap_or_default()))
            .await?
        {
            Ok(()) => return Ok(Ok(())),
            Err(Refused::Full) => return Ok(Err(Skipped::Full)),
            Err(Refused::Changed) => patience.pause().await?,
        }
    }
}

pub(super) async fn restore_list(store: &Store, list: &List) -> Result<Result<(), Skipped>> {
    Ok(match user_lists::create(store, list).await? {
        Err(_) if user_lists::get(store, list.id).await?.is_some_and(|it| it.owner == list.owner) => Ok(()),
        Err(user_lists::Refused::TooMany) => Err(Skipped::Full),
        outcome => outcome.map_err(|_| Skipped::Taken("id")),
    })
}
