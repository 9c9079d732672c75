use flockline_model::visibility::Surface;
use flockline_model::{Origin, Stamp, TweetId, UserId};
use flockline_store::likes;
use jiff::Timestamp;

use crate::budget::later;
use crate::read::{Found, PageRequest, ShownAccount, ShownTweet};
use crate::tweets::target;
use crate::use_case::{Like, ListLikes, Unlike};
use crate::{Actor, Result};

pub async fn add(actor: &Actor<Like>, tweet: TweetId) -> Result<()> {
    let account = actor.account()?;
    let tweet = target::visible(&mut actor.strong_reader(), tweet, "like").await?;
    likes::like_tweet(&actor.store, account, &tweet).await?;
    actor.pay_for(|| later::like(&tweet)).await;
    Ok(())
}

/// It notifies no one.
pub async fn import(actor: &Actor<Like>, tweet: TweetId, created_at: Option<Timestamp>) -> Result<()> {
    let at = Stamp::mint(actor.time_of_import(created_at)?);
    let tweet = target::visible(&mut actor.strong_reader(), tweet, "like").await?;
    Ok(likes::like_at(&actor.store, actor.account()?, (tweet.id, tweet.crowded), at, Origin::Imported)
        .await?)
}

pub async fn remove(actor: &Actor<Unlike>, tweet: TweetId) -> Result<()> {
    let (account, tweet) = (actor.account()?, target::to_undo(&mut actor.strong_reader(), tweet).await?);
    Ok(likes::unlike(&actor.store, account, tweet).await?)
}

/// The tweets that an account likes, latest like first.
pub async fn by_account(
    actor: &Actor<ListLikes>,
    account: UserId,
    page: PageRequest,
) -> Result<Found<ShownTweet>> {
    let read = async |page: PageRequest| {
        let (scope, mut reader) = (format!("likes of {account}"), actor.reader());
        let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
        if let Some(unavailable) = reader.unavailable_account(account).await? {
            return Ok(unavailable.into());
        }
        let rows = likes::by_account(&actor.store, account, at_most, page.limit + 1).await?;
        let (mut ids, next_token) = page.cut(&scope, rows)?;
        reader.hydrate_listed(&ids, &[]).await?;
        ids.retain(|id| reader.judge(Surface::Requested, *id).is_ok());
        Ok(reader.show_tweets(&ids, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}

/// Who likes a tweet, latest first.
pub async fn of_tweet(
    actor: &Actor<ListLikes>,
    tweet: TweetId,
    page: PageRequest,
) -> Result<Found<ShownAccount>> {
    let (scope, mut reader) = (format!("likers of {tweet}"), actor.reader());
    let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
    if let Some(unavailable) = reader.unavailable_tweet(tweet).await? {
        return Ok(unavailable.into());
    }
    let is_crowded = reader.facts.tweet(tweet).is_some_and(|tweet| tweet.crowded);
    let rows = likes::likers(&actor.store, tweet, is_crowded, at_most, page.limit + 1).await?;
    let (ids, next_token) = page.cut(&scope, rows)?;
    Ok(reader.list_doers(&ids, page.expansions).await?.paged(next_token))
}
