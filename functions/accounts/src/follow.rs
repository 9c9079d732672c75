use flockline_api::{Acting, Answer, Body, Id, Path, Result};
use flockline_engine::graph;
use flockline_engine::use_case::{Follow, Unfollow};
use flockline_model::{Origin, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::target::TargetUser;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFollow {
    #[schema(value_type = Option<Id>)]
    target_user_id: Option<UserId>,
    /// For services only, in place of `target_user_id`.
    target_subject: Option<String>,
    /// `false` leaves the account's retweets out of home. Following again changes it.
    retweets: Option<bool>,
    /// For services only: `{}`. An imported follow notifies no one, and needs no approval unless this is `{"pending": true}`.
    #[schema(value_type = Option<Object>)]
    import: Option<serde_json::Value>,
}

#[derive(Serialize, ToSchema)]
pub struct Following {
    following: bool,
    /// The account is protected, and has yet to approve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending_follow: Option<bool>,
}

/// Follow an account
#[utoipa::path(
    post, path = "/2/users/{id}/following", tag = "graph", request_body = NewFollow,
    responses((status = OK, body = Answer<Following>))
)]
pub async fn follow(
    Acting(actor): Acting<Follow>,
    Path(id): Path<UserId>,
    Body(NewFollow { target_user_id, target_subject, retweets, import }): Body<NewFollow>,
) -> Result<Answer<Following>> {
    let origin = if import.is_some() { Origin::Imported } else { Origin::Live };
    let is_approved = import.is_some_and(|import| import["pending"] != true);
    let followee = TargetUser { target_user_id, target_subject }.resolve(&actor).await?;
    let outcome =
        graph::follow(&actor, graph::NewFollow { follower: id, followee, origin, is_approved, retweets })
            .await?;
    let is_pending = outcome == graph::Outcome::Pending;
    Ok(Answer::of(Following { following: !is_pending, pending_follow: Some(is_pending) }))
}

/// Unfollow an account, or withdraw a request
#[utoipa::path(delete, path = "/2/users/{id}/following/{target}", tag = "graph", responses((status = OK, body = Answer<Following>)))]
pub async fn unfollow(
    Acting(actor): Acting<Unfollow>,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Following>> {
    graph::unfollow(actor.must_own(id)?, target).await?;
    Ok(Answer::of(Following { following: false, pending_follow: None }))
}
