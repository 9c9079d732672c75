use flockline_api::{Answer, Ids, Missing, Params, Path, Reader, Result, Shape, TweetJson, check};
use flockline_model::visibility::Reason;
use flockline_model::{TweetId, UserId};
use flockline_store::claims::{self, ClaimKey};

/// Look up a tweet
#[utoipa::path(get, path = "/2/tweets/{id}", tag = "tweets", params(Shape), responses((status = OK, body = Answer<TweetJson>)))]
pub async fn get_tweet(
    mut reader: Reader,
    Path(id): Path<TweetId>,
    Params(shape): Params<Shape>,
) -> Result<Answer<TweetJson>> {
    Ok(reader.look_up_tweets(&[id], "id", &shape).await?.single())
}

/// Look up to 100 tweets
#[utoipa::path(get, path = "/2/tweets", tag = "tweets", params(Ids<TweetId>, Shape), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn get_tweets(
    mut reader: Reader,
    Params((Ids(ids), shape)): Params<(Ids<TweetId>, Shape)>,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(reader.look_up_tweets(&ids, "ids", &shape).await?)
}

/// Look up a tweet by its author and the app's own id
#[utoipa::path(
    get, path = "/2/users/{id}/tweets/by/external_id/{external_id}", tag = "tweets", params(Shape),
    responses((status = OK, body = Answer<TweetJson>))
)]
pub async fn get_tweet_by_external_id(
    mut reader: Reader,
    Path((author, external_id)): Path<(UserId, String)>,
    Params(shape): Params<Shape>,
) -> Result<Answer<TweetJson>> {
    let keys = [ClaimKey::ExternalId(check::key("The external id", &external_id)?)];
    Ok(match claims::find(&reader.store, author, &keys).await? {
        Some((_, claim)) => reader.look_up_tweets(&[claim.tweet], "id", &shape).await?.single(),
        None => Answer::missing(Missing::tweet("external_id", external_id, Reason::NotFound)),
    })
}
