//! Bookmarks are private: no use case shows one account another's.

use flockline_model::{Stamp, TweetId};
use flockline_store::bookmarks;

use crate::budget::later;
use crate::read::{Found, PageRequest, ShownTweet};
use crate::tweets::target;
use crate::use_case::{Bookmark, ListBookmarks, RemoveBookmark};
use crate::{Actor, Result};

pub async fn add(actor: &Actor<Bookmark>, tweet: TweetId) -> Result<()> {
    let account = actor.account()?;
    let tweet = target::visible(&mut actor.strong_reader(), tweet, "bookmark").await?;
    bookmarks::add(&actor.store, account, tweet.id).await?;
    actor.pay_for(later::bookmark).await;
    Ok(())
}

pub async fn remove(actor: &Actor<RemoveBookmark>, tweet: TweetId) -> Result<()> {
    let (account, tweet) = (actor.account()?, target::to_undo(&mut actor.strong_reader(), tweet).await?);
    Ok(bookmarks::remove(&actor.store, account, tweet).await?)
}

/// Latest bookmark first.
pub async fn list(actor: &Actor<ListBookmarks>, page: PageRequest) -> Result<Found<ShownTweet>> {
    let read = async |page: PageRequest| {
        let (account, mut reader) = (actor.account()?, actor.reader());
        let scope = format!("bookmarks of {account}");
        let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
        let (mut ids, next_token) =
            page.cut(&scope, bookmarks::list(&actor.store, account, at_most, page.limit + 1).await?)?;
        reader.hydrate_listed(&ids, &[]).await?;
        ids.retain(|id| reader.judge(reader.lookups, *id).is_ok());
        Ok(reader.show_tweets(&ids, page.expansions).await?.paged(next_token))
    };
    actor.fit(page, read).await
}
