use flockline_api::{Id, Problem, Reader, Result};
use flockline_model::visibility::{Reason, Surface};
use flockline_model::{Tweet, TweetId};
use flockline_store::{Store, tweets};
use serde::Deserialize;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TargetTweet {
    #[schema(value_type = Id)]
    pub tweet_id: TweetId,
}

/// The tweet that an action is aimed at, which the caller must be able to see. A retweet stands for its original.
pub async fn visible(reader: &mut Reader, id: TweetId, action: &str) -> Result<Tweet> {
    reader.hydrate(&[id], Vec::new()).await?;
    let subject = reader.facts.tweet(id).and_then(|tweet| reader.facts.tweet(tweet.subject()));
    let verdict = reader.judge(Surface::Requested, id).map_err(|hidden| hidden.reason);
    verdict.and_then(|()| subject.cloned().ok_or(Reason::NotFound)).map_err(|reason| {
        let detail = format!("You cannot {action} tweet {id}: {reason}.");
        if matches!(reason, Reason::NotFound | Reason::Deleted) {
            Problem::not_found(detail)
        } else {
            Problem::forbidden(detail)
        }
    })
}

/// The tweet that an undo is aimed at. It need not be visible, or a block would make a like permanent.
pub async fn to_undo(store: &Store, id: TweetId) -> Result<TweetId> {
    Ok(tweets::get(store, id).await?.map_or(id, |tweet| tweet.subject()))
}
