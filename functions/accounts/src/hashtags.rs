use flockline_api::{Acting, Answer, Body, Path, Result, wire_time};
use flockline_engine::hashtags;
use flockline_engine::use_case::{FollowHashtag, ListHashtags, UnfollowHashtag};
use flockline_model::UserId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"tag": "rustlang"}))]
pub struct NewHashtag {
    /// With or without its sign. It matches what a search for it would.
    #[schema(max_length = 100)]
    tag: String,
}

#[derive(Serialize, ToSchema)]
pub struct FollowingHashtag {
    tag: String,
    following: bool,
}

#[derive(Serialize, ToSchema)]
pub struct FollowedHashtag {
    tag: String,
    #[schema(format = DateTime)]
    created_at: String,
}

/// Follow a hashtag
///
/// Public tweets that have it reach the caller's home.
#[utoipa::path(
    post, path = "/2/users/{id}/followed_hashtags", tag = "graph", request_body = NewHashtag,
    responses((status = OK, body = Answer<FollowingHashtag>))
)]
pub async fn follow_hashtag(
    Acting(actor): Acting<FollowHashtag>,
    Path(id): Path<UserId>,
    Body(NewHashtag { tag }): Body<NewHashtag>,
) -> Result<Answer<FollowingHashtag>> {
    Ok(Answer::of(FollowingHashtag {
        tag: hashtags::follow(actor.must_own(id)?, &tag).await?,
        following: true,
    }))
}

/// List all the hashtags that the caller follows, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/followed_hashtags", tag = "graph",
    responses((status = OK, body = Answer<Vec<FollowedHashtag>>))
)]
pub async fn list_followed_hashtags(
    Acting(actor): Acting<ListHashtags>,
    Path(id): Path<UserId>,
) -> Result<Answer<Vec<FollowedHashtag>>> {
    let followed = hashtags::list(actor.must_own(id)?).await?.into_iter();
    let json = followed.map(|it| FollowedHashtag { tag: it.tag, created_at: wire_time(it.since.time()) });
    Ok(Answer::list(json.collect()).paged(None))
}

/// Unfollow a hashtag
#[utoipa::path(
    delete, path = "/2/users/{id}/followed_hashtags/{tag}", tag = "graph",
    responses((status = OK, body = Answer<FollowingHashtag>))
)]
pub async fn unfollow_hashtag(
    Acting(actor): Acting<UnfollowHashtag>,
    Path((id, tag)): Path<(UserId, String)>,
) -> Result<Answer<FollowingHashtag>> {
    Ok(Answer::of(FollowingHashtag {
        tag: hashtags::unfollow(actor.must_own(id)?, &tag).await?,
        following: false,
    }))
}
