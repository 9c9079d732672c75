//! A followed hashtag brings the public tweets that have it to home.

use std::cmp::Reverse;

use flockline_model::{Stamp, Subscriptions};
use flockline_store::Consistency::Strong;
use flockline_store::{hashtags, subscriptions};
use flockline_text::Hashtag;
use itertools::Itertools;

use crate::budget::later;
use crate::use_case::{FollowHashtag, ListHashtags, UnfollowHashtag};
use crate::{Actor, Invalid, Refusal, Result, check};

const LONGEST_TAG: usize = 100;

pub struct FollowedHashtag {
    /// As it was first written, without its sign.
    pub tag: String,
    pub since: Stamp,
}

/// Returns the tag without its sign.
pub async fn follow(actor: &Actor<FollowHashtag>, typed: &str) -> Result<String> {
    let (store, tag) = (&actor.store, parse(typed)?);
    let followed = hashtags::follow(store, actor.account()?, &tag, Stamp::mint(store.now())).await?;
    followed.map_err(|hashtags::TooMany| Refusal::TooMany {
        what: "followed hashtags",
        most: Subscriptions::MOST_TAGS as u64,
    })?;
    actor.pay_for(later::subscription).await;
    Ok(tag.name)
}

pub async fn unfollow(actor: &Actor<UnfollowHashtag>, typed: &str) -> Result<String> {
    let tag = parse(typed)?;
    hashtags::unfollow(&actor.store, actor.account()?, tag.id).await?;
    Ok(tag.name)
}

/// All of them, newest first.
pub async fn list(actor: &Actor<ListHashtags>) -> Result<Vec<FollowedHashtag>> {
    let rows = subscriptions::all_rows(&actor.store, actor.account()?.into(), Strong).await?;
    let followed =
        rows.into_iter().filter_map(|(_, row)| Some(FollowedHashtag { tag: row.tag?, since: row.since? }));
    Ok(followed.sorted_by_key(|it| Reverse(it.since)).collect())
}

fn parse(typed: &str) -> Result<Hashtag, Invalid> {
    check::length("`tag`", typed, LONGEST_TAG)?;
    Hashtag::parse(typed).ok_or(Invalid::Hashtag)
}
