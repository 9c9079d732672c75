//! The tweet that an action is aimed at. A retweet stands for its original.

use flockline_model::visibility::Reason;
use flockline_model::{CommunityId, Fact, Tweet, TweetId};

use crate::read::Reader;
use crate::{Refusal, Result};

/// The actor must be able to see it.
pub async fn visible(reader: &mut Reader, id: TweetId, action: &'static str) -> Result<Tweet> {
    let hidden = |reason| Refusal::TweetHidden { action, tweet: id, reason };
    reader.hydrate_listed(&[id], &[]).await?;
    reader.judge(reader.lookups, id).map_err(|verdict| hidden(verdict.reason))?;
    let content = reader.facts.tweet(id).and_then(|tweet| reader.facts.tweet(tweet.content_id()));
    content.cloned().ok_or_else(|| hidden(Reason::NotFound))
}

/// For a retweet or a quote, which would put it before others. Only its author may do that with a protected tweet, and a
/// members-only post can only be quoted `within` its community.
pub async fn shareable(
    reader: &mut Reader,
    id: TweetId,
    within: Option<CommunityId>,
    action: &'static str,
) -> Result<Tweet> {
    let tweet = visible(reader, id, action).await?;
    let hidden = |reason| Err(Refusal::TweetHidden { action, tweet: id, reason });
    if reader.facts.is_protected(tweet.author) && reader.viewer.id != Some(tweet.author) {
        return hidden(Reason::Protected);
    }
    if tweet.community.is_some_and(|own| Some(own) != within && reader.facts.is_members_only(own)) {
        return hidden(Reason::MembersOnly);
    }
    Ok(tweet)
}

/// It need not be visible, or a block would make a like permanent.
pub async fn to_undo(reader: &mut Reader, id: TweetId) -> Result<TweetId> {
    reader.load(vec![Fact::Tweet(id)]).await?;
    Ok(reader.facts.tweet(id).map_or(id, Tweet::content_id))
}
