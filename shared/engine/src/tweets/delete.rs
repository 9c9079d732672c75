use flockline_model::moderation::Measure;
use flockline_model::{Tweet, TweetId};
use flockline_store::{accounts, communities, tweets};

use crate::use_case::DeleteTweet;
use crate::{Actor, Refusal, Result};

/// `note` is for the log, if it is a moderator's doing.
pub async fn delete(actor: &Actor<DeleteTweet>, id: TweetId, note: Option<String>) -> Result<()> {
    let tweet = tweets::get(&actor.store, id).await?.ok_or(Refusal::NoSuchTweet(id))?;
    let runs_its_community = tweet.community.is_some() && actor.is_service_in_person();
    if !actor.identity.is_moderator
        && !runs_its_community
        && tweet.author != actor.account()?
        && !is_on_its_staff(actor, &tweet).await?
    {
        return Err(Refusal::NotAuthor);
    }
    tweets::delete(&actor.store_for_removal(Measure::Delete, (&tweet).into(), note)?, &tweet).await?;
    Ok(accounts::unpin(&actor.store, tweet.author, id).await?)
}

async fn is_on_its_staff(actor: &Actor<DeleteTweet>, tweet: &Tweet) -> Result<bool> {
    let (Some(community), account) = (tweet.community, actor.account()?) else { return Ok(false) };
    Ok(communities::get(&actor.store, community).await?.is_some_and(|it| it.office_of(account).is_some()))
}
