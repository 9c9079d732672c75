use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, Id, Path, Result};
use flockline_engine::notifications::custom;
use flockline_engine::use_case::NotifyAccount;
use flockline_model::{Stamp, TweetId, UserId};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewNotification {
    /// The app's own object, up to `MaxCustomBytes`. Emails, texts and mobile pushes show its `title` and `body`.
    #[schema(value_type = Object)]
    custom: Box<RawValue>,
    #[schema(value_type = Option<Id>)]
    actor_id: Option<UserId>,
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
}

#[derive(Serialize, ToSchema)]
pub struct SentNotification {
    #[schema(value_type = Id)]
    id: Stamp,
}

/// Send an account a notification of the app's own
///
/// For services only.
#[utoipa::path(
    post, path = "/2/users/{id}/notifications", tag = "notifications", request_body = NewNotification,
    responses((status = CREATED, body = Answer<SentNotification>))
)]
pub async fn send_notification(
    Acting(actor): Acting<NotifyAccount>,
    Path(recipient): Path<UserId>,
    Body(NewNotification { custom, actor_id, tweet_id }): Body<NewNotification>,
) -> Result<(StatusCode, Answer<SentNotification>)> {
    let id =
        custom::send(&actor, recipient, custom::NewNotification { custom, actor: actor_id, tweet: tweet_id })
            .await?;
    Ok((StatusCode::CREATED, Answer::of(SentNotification { id })))
}
