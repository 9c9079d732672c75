use flockline_api::{Acting, Answer, Paging, Params, Path, Result, Shape, TweetJson, UserJson};
use flockline_engine::likes;
use flockline_engine::use_case::ListLikes;
use flockline_model::{TweetId, UserId};

type Query = Params<(Paging<100, 100>, Shape)>;

/// List the tweets that an account likes, latest like first
#[utoipa::path(get, path = "/2/users/{id}/liked_tweets", tag = "tweets", params(Query), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_liked_tweets(
    Acting(actor): Acting<ListLikes>,
    Path(id): Path<UserId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<TweetJson>>> {
    Ok(shape.page(likes::by_account(&actor, id, paging.of(&shape)).await?))
}

/// List who likes a tweet, latest first
#[utoipa::path(get, path = "/2/tweets/{id}/liking_users", tag = "tweets", params(Query), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_likers(
    Acting(actor): Acting<ListLikes>,
    Path(id): Path<TweetId>,
    Params((paging, shape)): Query,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(likes::of_tweet(&actor, id, paging.of(&shape)).await?))
}
