use flockline_model::{Origin, UserId};
use flockline_store::{Store, accounts, graph};

use super::other::must_be_other;
use crate::budget::later;
use crate::use_case::{Follow, Unfollow};
use crate::{Actor, Refusal, Result};

pub struct NewFollow {
    /// It must be the actor's own account.
    pub follower: UserId,
    pub followee: UserId,
    /// Only a service may import.
    pub origin: Origin,
}

pub async fn follow(
    actor: &Actor<Follow>,
    NewFollow { follower, followee, origin }: NewFollow,
) -> Result<()> {
    if origin == Origin::Imported {
        actor.must_be_service("`import`")?;
    }
    let store = &actor.must_own(follower)?.store;
    let followed = must_be_other(store, follower, followee, "follow").await?;
    must_have_room(store, follower, followee).await?;
    graph::follow_account(store, follower, &followed, origin)
        .await?
        .map_err(|graph::Blocked| Refusal::Blocked)?;
    actor.pay_for(|| later::follow(&followed)).await;
    Ok(())
}

pub async fn unfollow(actor: &Actor<Unfollow>, followee: UserId) -> Result<()> {
    Ok(graph::unfollow(&actor.store, actor.account()?, followee).await?)
}

/// The count trails by a moment, so follows that are made together can pass the cap by a few.
async fn must_have_room(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let most = store.settings.max_follows;
    let is_full =
        accounts::get(store, follower).await?.is_some_and(|account| account.counts.following >= most);
    if is_full && !graph::edge(store, follower, followee).await?.follows() {
        return Err(Refusal::TooManyFollows { most });
    }
    Ok(())
}
