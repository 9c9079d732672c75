//! Lists of the tweets that point at an account or a tweet.

use flockline_api::{
    Acting, Answer, Bounds, Excluded, Paging, Params, Path, Result, Shape, TweetJson, UserJson,
};
use flockline_engine::timelines::TimelineRequest;
use flockline_engine::timelines::references::{self, References};
use flockline_engine::use_case::ListReferences;
use flockline_model::{TweetId, UserId};

type MentionsQuery = Params<(Paging<10, 100>, Bounds, Excluded, Shape)>;
type QuotesQuery = Params<(Paging<10, 100>, Excluded, Shape)>;
type RetweetsQuery = Params<(Paging<100, 100>, Shape)>;
type Tweets = Answer<Vec<TweetJson>>;

/// List the tweets that mention or answer an account, newest first
#[utoipa::path(get, path = "/2/users/{id}/mentions", tag = "timelines", params(MentionsQuery), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_mentions(
    Acting(actor): Acting<ListReferences>,
    Path(id): Path<UserId>,
    Params((paging, Bounds(window), Excluded(exclude), shape)): MentionsQuery,
) -> Result<Tweets> {
    let request = TimelineRequest { page: paging.of(&shape), window, exclude };
    Ok(shape.timeline(references::list(&actor, References::Mentions(id), request).await?))
}

/// List a tweet's quotes, newest first
#[utoipa::path(get, path = "/2/tweets/{id}/quote_tweets", tag = "tweets", params(QuotesQuery), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_quotes(
    Acting(actor): Acting<ListReferences>,
    Path(id): Path<TweetId>,
    Params((paging, Excluded(exclude), shape)): QuotesQuery,
) -> Result<Tweets> {
    let request = TimelineRequest { exclude, ..paging.of(&shape).into() };
    Ok(shape.timeline(references::list(&actor, References::Quotes(id), request).await?))
}

/// List a tweet's retweets, newest first
#[utoipa::path(get, path = "/2/tweets/{id}/retweets", tag = "tweets", params(RetweetsQuery), responses((status = OK, body = Answer<Vec<TweetJson>>)))]
pub async fn list_retweets(
    Acting(actor): Acting<ListReferences>,
    Path(id): Path<TweetId>,
    Params((paging, shape)): RetweetsQuery,
) -> Result<Tweets> {
    Ok(shape.timeline(references::list(&actor, References::Retweets(id), paging.of(&shape).into()).await?))
}

/// List who retweeted a tweet, latest first
#[utoipa::path(get, path = "/2/tweets/{id}/retweeted_by", tag = "tweets", params(RetweetsQuery), responses((status = OK, body = Answer<Vec<UserJson>>)))]
pub async fn list_retweeters(
    Acting(actor): Acting<ListReferences>,
    Path(id): Path<TweetId>,
    Params((paging, shape)): RetweetsQuery,
) -> Result<Answer<Vec<UserJson>>> {
    Ok(shape.page(references::retweeters(&actor, id, paging.of(&shape)).await?))
}
