use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Id, Path, Reader, Result};
use flockline_model::{Origin, Tweet, TweetId, UserId};
use flockline_store::{Error, Store, retweets, tweets};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::{self, TargetTweet};
use crate::{TRIES, mint};

#[derive(Serialize, ToSchema)]
pub struct Retweeted {
    retweeted: bool,
    /// The retweet's own id.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Id>)]
    id: Option<TweetId>,
    /// The original's id.
    #[schema(value_type = Id)]
    rest_id: TweetId,
}

/// Retweet a tweet
#[utoipa::path(
    post, path = "/2/users/{id}/retweets", tag = "tweets", request_body = TargetTweet,
    responses((status = OK, body = Answer<Retweeted>))
)]
pub async fn retweet(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<TargetTweet>,
) -> Result<Answer<Retweeted>> {
    let author = caller.must_own(id)?;
    let original =
        target::visible(&mut Reader::strong(&store, &caller.viewer), body.tweet_id, "retweet").await?;
    let answer = |id| Ok(Answer::of(Retweeted { retweeted: true, id: Some(id), rest_id: original.id }));
    let mut retweet = Tweet { author, retweet_of: Some(original.reference()), ..Tweet::default() };
    for _ in 0..TRIES {
        if let Some(earlier) = retweets::by(&store, original.id, author).await? {
            return answer(earlier);
        }
        retweet.id = mint::live_id(store.now(), &retweet);
        if tweets::create(&store, &retweet, None, Origin::Live).await?.is_ok() {
            return answer(retweet.id);
        }
    }
    Err(Error::contended("retweeting").into())
}

/// Undo a retweet, given the original's id
#[utoipa::path(delete, path = "/2/users/{id}/retweets/{tweet_id}", tag = "tweets", responses((status = OK, body = Answer<Retweeted>)))]
pub async fn unretweet(
    State(store): State<Store>,
    caller: Caller,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<Retweeted>> {
    let (author, original) = (caller.must_own(id)?, target::to_undo(&store, tweet).await?);
    if let Some(id) = retweets::by(&store, original, author).await?
        && let Some(retweet) = tweets::get(&store, id).await?
    {
        tweets::delete(&store, &retweet).await?;
    }
    Ok(Answer::of(Retweeted { retweeted: false, id: None, rest_id: original }))
}
