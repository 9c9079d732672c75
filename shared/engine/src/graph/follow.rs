use flockline_model::{Account, Edge, Origin, UserId};
use flockline_store::requests::{self, Refused};
use flockline_store::{Error, Store, accounts, graph};

use super::other::must_be_other;
use crate::budget::later;
use crate::use_case::{Follow, Unfollow};
use crate::{Actor, Refusal, Result, TRIES};

pub struct NewFollow {
    /// It must be the actor's own account.
    pub follower: UserId,
    pub followee: UserId,
    /// Only a service may import.
    pub origin: Origin,
    /// Whether a protected followee need not be asked. Only an import can say so.
    pub is_approved: bool,
    /// Whether it brings the followee's retweets. `None` leaves that as it is, and a new follow does.
    pub retweets: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Following,
    /// The followee is protected, and has yet to approve.
    Pending,
}

pub async fn follow(actor: &Actor<Follow>, new: NewFollow) -> Result<Outcome> {
    let NewFollow { follower, followee, origin, is_approved, retweets } = new;
    if origin == Origin::Imported || is_approved {
        actor.must_be_service("`import`")?;
    }
    let store = &actor.must_own(follower)?.store;
    for _ in 0..TRIES {
        let followed = must_be_other(store, follower, followee, "follow").await?;
        if !has_room(store, follower).await? && !graph::edge(store, follower, followee).await?.follows() {
            return Err(Refusal::TooManyFollows { most: store.settings.max_follows });
        }
        let follow = graph::NewFollow::of(store, follower, &followed, origin);
        let follow = graph::NewFollow { without_retweets: retweets == Some(false), ..follow };
        let Some(outcome) = begin_or_ask(store, follow, &followed, is_approved).await? else { continue };
        if let Some(retweets) = retweets
            && graph::edge(store, follower, followee).await?.without_retweets == retweets
        {
            match retweets {
                true => graph::let_in_retweets(store, follower, followee).await?,
                false => graph::leave_out_retweets(store, follower, followee).await?,
            }
        }
        actor.pay_for(|| later::follow(&followed)).await;
        return Ok(outcome);
    }
    Err(Error::contended("following").into())
}

/// `None` if something has changed meanwhile.
async fn begin_or_ask(
    store: &Store,
    follow: graph::NewFollow<'_>,
    followed: &Account,
    is_approved: bool,
) -> Result<Option<Outcome>> {
    if !followed.profile.protected || is_approved {
        graph::begin(store, follow).await?.map_err(|graph::Blocked| Refusal::Blocked)?;
        return Ok(Some(Outcome::Following));
    }
    Ok(match requests::add(store, follow, followed).await? {
        Ok(()) => Some(Outcome::Pending),
        Err(Refused::UnlockedMeanwhile) => None,
        Err(Refused::Related) => match graph::edge(store, follow.follower, follow.followee).await? {
            edge if edge.is_blocked_either_way() => return Err(Refusal::Blocked),
            Edge { following: Some(_), .. } => Some(Outcome::Following),
            Edge { requested, .. } => requested.map(|_| Outcome::Pending),
        },
    })
}

/// It withdraws a request too.
pub async fn unfollow(actor: &Actor<Unfollow>, followee: UserId) -> Result<()> {
    Ok(graph::unfollow(&actor.store, actor.account()?, followee).await?)
}

/// The count trails by a moment, so follows that are made together can pass the cap by a few.
pub(super) async fn has_room(store: &Store, follower: UserId) -> flockline_store::Result<bool> {
    let following = accounts::get(store, follower).await?.map_or(0, |account| account.counts.following);
    Ok(following < store.settings.max_follows)
}
