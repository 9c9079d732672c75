//! A muted conversation sends no more notifications. Any of its tweets stands for it.

use flockline_model::{Tweet, TweetId};
use flockline_store::mutes::conversations;

use crate::budget::later;
use crate::read::{Found, PageRequest};
use crate::use_case::{ListMutes, MuteConversation, UnmuteConversation};
use crate::{Actor, Refusal, Result};

/// Returns its root.
pub async fn mute(actor: &Actor<MuteConversation>, tweet: TweetId) -> Result<TweetId> {
    let (account, root) =
        (actor.account()?, root_of(actor, tweet).await?.ok_or(Refusal::NoSuchTweet(tweet))?);
    conversations::add(&actor.store, account, root).await?;
    actor.pay_for(later::bookmark).await;
    Ok(root)
}

/// Returns its root.
pub async fn unmute(actor: &Actor<UnmuteConversation>, tweet: TweetId) -> Result<TweetId> {
    let (account, root) = (actor.account()?, root_of(actor, tweet).await?.unwrap_or(tweet));
    conversations::remove(&actor.store, account, root).await?;
    Ok(root)
}

/// Their roots, newest first.
pub async fn list(actor: &Actor<ListMutes>, page: PageRequest) -> Result<Found<TweetId>> {
    let account = actor.account()?;
    let scope = format!("conversations muted by {account}");
    let at_most = page.cursor(&scope)?.unwrap_or(TweetId::MAX);
    let roots = conversations::list(&actor.store, account, at_most, page.limit + 1).await?;
    let (roots, next_token) = page.cut(&scope, roots.into_iter().map(|root| (root, root)).collect())?;
    Ok(Found::of(roots).paged(next_token))
}

/// Where a protected tweet belongs is not told, so it stands for a conversation of its own.
async fn root_of<U>(actor: &Actor<U>, id: TweetId) -> Result<Option<TweetId>> {
    let mut reader = actor.strong_reader();
    reader.hydrate_listed(&[id], &[]).await?;
    let is_private = reader.is_shut_out_of(id).await?;
    let content = reader.facts.tweet(id).and_then(|tweet| reader.facts.tweet(tweet.content_id()));
    Ok(content.map(Tweet::conversation).map(|root| if is_private { id } else { root }))
}
