//! Asking to hear of a followed account's every tweet.

use flockline_model::{Fan, UserId};
use flockline_store::graph;
use flockline_store::notifications::fans;

use crate::graph::must_be_other;
use crate::use_case::{StartNotifying, StopNotifying};
use crate::{Actor, Refusal, Result};

pub async fn start(actor: &Actor<StartNotifying>, author: UserId) -> Result<()> {
    let (store, account) = (&actor.store, actor.account()?);
    must_be_other(store, account, author, "be notified of").await?;
    let follow = graph::edge(store, account, author).await?.following.ok_or(Refusal::NotFollowing)?;
    Ok(fans::add(store, author, Fan { account, follow }).await?)
}

pub async fn stop(actor: &Actor<StopNotifying>, author: UserId) -> Result<()> {
    Ok(fans::remove(&actor.store, author, actor.account()?).await?)
}
