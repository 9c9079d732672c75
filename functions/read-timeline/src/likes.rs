use flockline_api::{Answer, Paging, Params, Path, Reader, Result, Shape, TweetJson, UserJson};
use flockline_model::visibility::Surface;
use flockline_model::{Stamp, TweetId, UserId};
use flockline_store::likes;

type LikePaging = Paging<100, 100>;

/// List the tweets that an account likes, latest like first
#[utoipa::path(get, path = "/2/users/{id}/liked_tweets", tag = "tweets", params(LikePaging, Shape), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_liked_tweets(
    mut reader: Reader,
    Path(account): Path<UserId>,
    Params((paging, shape)): Params<(LikePaging, Shape)>,
) -> Result<Answer<Vec<TweetJson>>> {
    let scope = format!("likes of {account}");
    let at_most = paging.cursor(&scope)?.unwrap_or(Stamp::MAX);
    if let Some(refusal) = reader.refusal_for_account(account).await? {
        return Ok(refusal);
    }
    let (mut ids, next_token) =
        paging.cut(&scope, likes::by_account(&reader.store, account, at_most, paging.limit + 1).await?)?;
    reader.hydrate(&ids, Vec::new()).await?;
    ids.retain(|id| reader.judge(Surface::Requested, *id).is_ok());
    Ok(reader.present(&ids, &shape).await?.paged(next_token))
}

/// List who likes a tweet, latest first
#[utoipa::path(get, path = "/2/tweets/{id}/liking_users", tag = "tweets", params(LikePaging, Shape), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_likers(
    mut reader: Reader,
    Path(tweet): Path<TweetId>,
    Params((paging, shape)): Params<(LikePaging, Shape)>,
) -> Result<Answer<Vec<UserJson>>> {
    let scope = format!("likers of {tweet}");
    let at_most = paging.cursor(&scope)?.unwrap_or(Stamp::MAX);
    if let Some(refusal) = reader.refusal_for_tweet(tweet).await? {
        return Ok(refusal);
    }
    let (ids, next_token) =
        paging.cut(&scope, likes::of_tweet(&reader.store, tweet, at_most, paging.limit + 1).await?)?;
    Ok(reader.list_users(&ids, &shape).await?.paged(next_token))
}
