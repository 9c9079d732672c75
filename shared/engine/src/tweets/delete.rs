use flockline_model::TweetId;
use flockline_store::{accounts, tweets};

use crate::use_case::DeleteTweet;
use crate::{Actor, Refusal, Result};

pub async fn delete(actor: &Actor<DeleteTweet>, id: TweetId) -> Result<()> {
    let tweet = tweets::get(&actor.store, id).await?.ok_or(Refusal::NoSuchTweet(id))?;
    if !actor.identity.is_moderator && tweet.author != actor.account()? {
        return Err(Refusal::NotAuthor);
    }
    tweets::delete(&actor.store, &tweet).await?;
    Ok(accounts::unpin(&actor.store, tweet.author, id).await?)
}
