use flockline_model::TweetId;
use flockline_model::moderation::Measure;
use flockline_store::{accounts, tweets};

use crate::use_case::DeleteTweet;
use crate::{Actor, Refusal, Result};

/// `note` is for the log, if it is a moderator's doing.
pub async fn delete(actor: &Actor<DeleteTweet>, id: TweetId, note: Option<String>) -> Result<()> {
    let tweet = tweets::get(&actor.store, id).await?.ok_or(Refusal::NoSuchTweet(id))?;
    if !actor.identity.is_moderator && tweet.author != actor.account()? {
        return Err(Refusal::NotAuthor);
    }
    tweets::delete(&actor.store_for_removal(Measure::Delete, (&tweet).into(), note)?, &tweet).await?;
    Ok(accounts::unpin(&actor.store, tweet.author, id).await?)
}
