use flockline_model::TweetId;
use flockline_store::clicks;

use crate::tweets::target;
use crate::use_case::Click;
use crate::{Actor, Result};

/// Notes that the actor opened a tweet, for their own Discover and ranked home.
pub async fn record(actor: &Actor<Click>, tweet: TweetId) -> Result<()> {
    let account = actor.account()?;
    let tweet = target::visible(&mut actor.reader(), tweet, "open").await?;
    Ok(clicks::record(&actor.store, account, tweet.id).await?)
}
