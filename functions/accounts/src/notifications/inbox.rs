use flockline_api::{
    Acting, Answer, Body, FromQuery, GroupJson, Id, NotificationJson, Paging, Params, Path, RawQuery, Result,
    Shape,
};
use flockline_engine::notifications::groups;
use flockline_engine::notifications::inbox::{self, Kinds};
use flockline_engine::use_case::{MarkRead, ReadInbox};
use flockline_model::{NotificationKind, Stamp, UserId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

type Query = Params<(Wanted, Paging<20, 100>, Shape)>;

pub struct Wanted(Kinds);

impl FromQuery for Wanted {
    fn from_query(query: &mut RawQuery) -> Result<Self> {
        let all = NotificationKind::ALL;
        let names = query.parameter("kinds", "Only these kinds.").any_of(&all.map(NotificationKind::name))?;
        Ok(Self(Kinds(all.into_iter().filter(|kind| names.contains(&kind.name())).collect())))
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadMark {
    /// The newest notification that has been seen. By default, the newest that there is.
    #[schema(value_type = Option<Id>)]
    up_to_id: Option<Stamp>,
}

#[derive(Serialize, ToSchema)]
pub struct Unread {
    unread_count: usize,
}

/// List the caller's notifications, newest first
#[utoipa::path(
    get, path = "/2/users/{id}/notifications", tag = "notifications", params(Query),
    responses((status = OK, body = Answer<Vec<NotificationJson>>))
)]
pub async fn list_notifications(
    Acting(actor): Acting<ReadInbox>,
    Path(id): Path<UserId>,
    Params((Wanted(kinds), paging, shape)): Query,
) -> Result<Answer<Vec<NotificationJson>>> {
    Ok(shape.inbox(inbox::read(actor.must_own(id)?, &kinds, paging.of(&shape)).await?))
}

/// List the caller's notifications in groups, newest first
///
/// The likes of one tweet are a group, and so are its retweets, and all follows.
#[utoipa::path(
    get, path = "/2/users/{id}/notifications/groups", tag = "notifications", params(Query),
    responses((status = OK, body = Answer<Vec<GroupJson>>))
)]
pub async fn list_notification_groups(
    Acting(actor): Acting<ReadInbox>,
    Path(id): Path<UserId>,
    Params((Wanted(kinds), paging, shape)): Query,
) -> Result<Answer<Vec<GroupJson>>> {
    Ok(shape.inbox(groups::read(actor.must_own(id)?, &kinds, paging.of(&shape)).await?))
}

/// Mark notifications as read
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/read", tag = "notifications", request_body = ReadMark,
    responses((status = OK, body = Answer<Unread>))
)]
pub async fn mark_read(
    Acting(actor): Acting<MarkRead>,
    Path(id): Path<UserId>,
    Body(body): Body<ReadMark>,
) -> Result<Answer<Unread>> {
    let unread_count = inbox::mark_read(actor.must_own(id)?, body.up_to_id).await?;
    Ok(Answer::of(Unread { unread_count }))
}
