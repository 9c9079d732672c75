//! The tweet that an action is aimed at. A retweet stands for its original.

use flockline_model::visibility::{Reason, Surface};
use flockline_model::{Fact, Tweet, TweetId};

use crate::read::Reader;
use crate::{Refusal, Result};

/// The actor must be able to see it.
pub async fn visible(reader: &mut Reader, id: TweetId, action: &'static str) -> Result<Tweet> {
    let hidden = |reason| Refusal::TweetHidden { action, tweet: id, reason };
    reader.hydrate_listed(&[id], &[]).await?;
    reader.judge(Surface::Requested, id).map_err(|verdict| hidden(verdict.reason))?;
    let content = reader.facts.tweet(id).and_then(|tweet| reader.facts.tweet(tweet.content_id()));
    content.cloned().ok_or_else(|| hidden(Reason::NotFound))
}

/// It need not be visible, or a block would make a like permanent.
pub async fn to_undo(reader: &mut Reader, id: TweetId) -> Result<TweetId> {
    reader.load(vec![Fact::Tweet(id)]).await?;
    Ok(reader.facts.tweet(id).map_or(id, Tweet::content_id))
}
