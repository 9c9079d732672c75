use flockline_api::{Acting, Answer, Body, Id, Paging, Params, Path, Result, Shape};
use flockline_engine::mutes::conversations;
use flockline_engine::use_case::{ListMutes, MuteConversation, UnmuteConversation};
use flockline_model::{TweetId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

type Query = Params<Paging<100, 1000>>;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct InConversation {
    /// Any of its tweets.
    #[schema(value_type = Id)]
    tweet_id: TweetId,
}

#[derive(Serialize, ToSchema)]
pub struct MutedConversation {
    #[schema(value_type = Id)]
    conversation_id: TweetId,
    muting: bool,
}

/// Mute a conversation
///
/// It sends the caller no more notifications.
#[utoipa::path(
    post, path = "/2/users/{id}/muted_conversations", tag = "notifications", request_body = InConversation,
    responses((status = OK, body = Answer<MutedConversation>))
)]
pub async fn mute_conversation(
    Acting(actor): Acting<MuteConversation>,
    Path(id): Path<UserId>,
    Body(body): Body<InConversation>,
) -> Result<Answer<MutedConversation>> {
    let conversation_id = conversations::mute(actor.must_own(id)?, body.tweet_id).await?;
    Ok(Answer::of(MutedConversation { conversation_id, muting: true }))
}

/// List the conversations that the caller mutes, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/muted_conversations", tag = "notifications", params(Query),
    responses((status = OK, body = Answer<Vec<MutedConversation>>))
)]
pub async fn list_muted_conversations(
    Acting(actor): Acting<ListMutes>,
    Path(id): Path<UserId>,
    Params(paging): Query,
) -> Result<Answer<Vec<MutedConversation>>> {
    let found = conversations::list(actor.must_own(id)?, paging.of(&Shape::default())).await?;
    let muted =
        found.items.into_iter().map(|conversation_id| MutedConversation { conversation_id, muting: true });
    Ok(Answer::list(muted.collect()).paged(found.next_token))
}

/// Unmute a conversation, given any of its tweets
#[utoipa::path(
    delete, path = "/2/users/{id}/muted_conversations/{tweet_id}", tag = "notifications",
    responses((status = OK, body = Answer<MutedConversation>))
)]
pub async fn unmute_conversation(
    Acting(actor): Acting<UnmuteConversation>,
    Path((id, tweet)): Path<(UserId, TweetId)>,
) -> Result<Answer<MutedConversation>> {
    let conversation_id = conversations::unmute(actor.must_own(id)?, tweet).await?;
    Ok(Answer::of(MutedConversation { conversation_id, muting: false }))
}
