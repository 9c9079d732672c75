use axum::extract::State;
use flockline_api::{Answer, Body, Caller, Id, Path, Problem, Result};
use flockline_model::{Origin, UserId};
use flockline_store::{Store, accounts, graph};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewFollow {
    #[schema(value_type = Id)]
    target_user_id: UserId,
    /// For services only: `{}`. An imported follow notifies no one.
    #[schema(value_type = Option<Object>)]
    import: Option<serde::de::IgnoredAny>,
}

#[derive(Serialize, ToSchema)]
pub struct Following {
    following: bool,
    /// Always false: all accounts are public.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending_follow: Option<bool>,
}

/// Follow an account
#[utoipa::path(
    post, path = "/2/users/{id}/following", tag = "graph", request_body = NewFollow,
    responses((status = OK, body = Answer<Following>))
)]
pub async fn follow(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<NewFollow>,
) -> Result<Answer<Following>> {
    if body.import.is_some() {
        caller.must_be_service("`import`")?;
    }
    let follower = caller.must_own(id)?;
    let followee = other_account(&store, follower, body.target_user_id, "follow").await?;
    check_room(&store, follower, followee).await?;
    let blocked = |_| Problem::forbidden("You cannot follow this account: one of you blocks the other.");
    let origin = if body.import.is_some() { Origin::Imported } else { Origin::Live };
    graph::follow(&store, follower, followee, origin).await?.map_err(blocked)?;
    Ok(Answer::of(Following { following: true, pending_follow: Some(false) }))
}

/// Unfollow an account
#[utoipa::path(delete, path = "/2/users/{id}/following/{target}", tag = "graph", responses((status = OK, body = Answer<Following>)))]
pub async fn unfollow(
    State(store): State<Store>,
    caller: Caller,
    Path((id, target)): Path<(UserId, UserId)>,
) -> Result<Answer<Following>> {
    graph::unfollow(&store, caller.must_own(id)?, target).await?;
    Ok(Answer::of(Following { following: false, pending_follow: None }))
}

/// The count trails by a moment, so follows that are made together can pass the cap by a few.
async fn check_room(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    let most = store.settings.max_follows;
    let is_full =
        accounts::get(store, follower).await?.is_some_and(|account| account.counts.following >= most);
    if is_full && !graph::edge(store, follower, followee).await?.follows() {
        return Err(Problem::forbidden(format!("An account may follow at most {most} others.")));
    }
    Ok(())
}

/// `target`, if it is an account, and not the caller's own.
pub async fn other_account(store: &Store, own: UserId, target: UserId, action: &str) -> Result<UserId> {
    if target == own {
        return Err(Problem::invalid(format!("You cannot {action} yourself.")));
    }
    let account = accounts::get_unerased(store, target).await?;
    account.map(|_| target).ok_or_else(|| Problem::not_found(format!("There is no account {target}.")))
}
