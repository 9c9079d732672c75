use flockline_api::{Acting, Answer, Body, Path, Result};
use flockline_engine::bookmarks;
use flockline_engine::use_case::{Bookmark, RemoveBookmark};
use flockline_model::{TweetId, UserId};
use serde::Serialize;
use utoipa::ToSchema;

use crate::target::TargetTweet;

#[derive(Serialize, ToSchema)]
pub struct Bookmarked {
    bookmarked: bool,
}

/// Bookmark a tweet
///
/// Nobody else can tell.
#[utoipa::path(
    post, path = "/2/users/{id}/bookmarks", tag = "tweets", request_body = TargetTweet,
    responses((status = OK, body = Answer<Bookmarked>))
)]
pub async fn bookmark(
    Acting(actor): Acting<Bookmark>,
    Path(id): Path<UserId>,
    Body(body): Body<TargetTweet>,
) -> Result<Answer<Bookmarked>> {
    bookmarks::add(actor.must_own(id)?, body.tweet_id).await?;
    Ok(Answer::of(Bookmarked { bookmarked: true }))
}

/// Remove a bookmark
#[utoipa::path(
    delete, path = "/2/users/{id}/bookmarks/{tweet_id}", tag = "tweets",
    responses((status = OK, body = Answer<Bookmarked>))
)]
pub async fn remove_bookmark(
    Acting(actor): Acting<RemoveBookmark>,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<Bookmarked>> {
    bookmarks::remove(actor.must_own(id)?, tweet).await?;
    Ok(Answer::of(Bookmarked { bookmarked: false }))
}
