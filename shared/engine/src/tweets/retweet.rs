use flockline_model::{Origin, Tweet, TweetId};
use flockline_store::{Error, retweets, tweets};
use jiff::Timestamp;

use super::{mint, target};
use crate::budget::later;
use crate::use_case::{Retweet, Unretweet};
use crate::{Actor, Result, TRIES};

/// Returns the actor's retweet, which may be an earlier one.
pub async fn retweet(actor: &Actor<Retweet>, tweet: TweetId) -> Result<Tweet> {
    publish(actor, tweet, None).await
}

/// The same for one that was made elsewhere. It notifies no one.
pub async fn import_retweet(
    actor: &Actor<Retweet>,
    tweet: TweetId,
    created_at: Option<Timestamp>,
) -> Result<Tweet> {
    publish(actor, tweet, Some(actor.time_of_import(created_at)?)).await
}

async fn publish(actor: &Actor<Retweet>, tweet: TweetId, imported_from: Option<Timestamp>) -> Result<Tweet> {
    let origin = if imported_from.is_some() { Origin::Imported } else { Origin::Live };
    let (store, author, mut reader) = (&actor.store, actor.account()?, actor.strong_reader());
    let original = target::shareable(&mut reader, tweet, None, "retweet").await?;
    let (apart, category) = (original.crowded, original.category.clone());
    let mut retweet =
        Tweet { author, retweet_of: Some(original.reference()), apart, category, ..Tweet::default() };
    for _ in 0..TRIES {
        if let Some(id) = retweets::earlier(store, &original, author).await? {
            return Ok(Tweet { id, ..retweet });
        }
        retweet.id = imported_from
            .map_or_else(|| mint::live_id(store.now(), &retweet), |time| mint::id_at(time, &retweet));
        if tweets::create(store, &retweet, None, origin).await?.is_ok() {
            actor.pay_for(|| later::tweet(&retweet, &reader.facts)).await;
            return Ok(retweet);
        }
    }
    Err(Error::contended("retweeting").into())
}

/// Returns the original's id.
pub async fn unretweet(actor: &Actor<Unretweet>, tweet: TweetId) -> Result<TweetId> {
    let (store, author) = (&actor.store, actor.account()?);
    let original = target::to_undo(&mut actor.strong_reader(), tweet).await?;
    if let Some(id) = retweets::by(store, original, author).await?
        && let Some(retweet) = tweets::get(store, id).await?
    {
        tweets::delete(store, &retweet).await?;
    } else {
        retweets::confirm_removal(store, original, author).await?;
    }
    Ok(original)
}
