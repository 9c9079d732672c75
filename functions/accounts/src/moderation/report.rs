use axum::http::StatusCode;
use flockline_api::{Acting, Answer, Body, Id, Problem, Result};
use flockline_engine::moderation::reports::{self, Reported};
use flockline_engine::use_case::FileReport;
use flockline_model::moderation::Complaint;
use flockline_model::{Stamp, TweetId, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// It takes one of `tweet_id` and `user_id`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewReport {
    #[schema(value_type = Option<Id>)]
    tweet_id: Option<TweetId>,
    #[schema(value_type = Option<Id>)]
    user_id: Option<UserId>,
    #[schema(value_type = String, pattern = "^(spam|abuse|legal|other)$")]
    category: Complaint,
    #[schema(max_length = 1000)]
    comment: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Filed {
    #[schema(value_type = Id)]
    id: Stamp,
}

/// Report a tweet or an account
///
/// Only moderators learn of it. While the caller's earlier report of the same thing is open, the answer is its id.
#[utoipa::path(
    post, path = "/2/reports", tag = "moderation", request_body = NewReport,
    responses((status = CREATED, body = Answer<Filed>))
)]
pub async fn report(
    Acting(actor): Acting<FileReport>,
    Body(NewReport { tweet_id, user_id, category, comment }): Body<NewReport>,
) -> Result<(StatusCode, Answer<Filed>)> {
    let reported = match (tweet_id, user_id) {
        (Some(id), None) => Reported::Tweet(id),
        (None, Some(id)) => Reported::Account(id),
        _ => {
            return Err(Problem::invalid("The body is not valid: it takes one of `tweet_id` and `user_id`."));
        }
    };
    let id = reports::file(&actor, reports::NewReport { reported, category, comment }).await?;
    Ok((StatusCode::CREATED, Answer::of(Filed { id })))
}
