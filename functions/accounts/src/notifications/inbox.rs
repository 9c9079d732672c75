use axum::extract::State;
use flockline_api::{
    Answer, Body, Caller, Id, Meta, NotificationJson, Paging, Params, Path, Reader, Result, Shape,
};
use flockline_model::{Fact, Notification, Stamp, UserId};
use flockline_store::Store;
use flockline_store::notifications::inbox;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Counting stops here, since each entry has to be judged.
const MOST_COUNTED: usize = 100;

type InboxPaging = Paging<20, 100>;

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
    get, path = "/2/users/{id}/notifications", tag = "notifications", params(InboxPaging, Shape),
    responses((status = OK, body = Answer<Vec<NotificationJson>>))
)]
pub async fn list_notifications(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params((paging, shape)): Params<(InboxPaging, Shape)>,
) -> Result<Answer<Vec<NotificationJson>>> {
    let account = caller.must_own(id)?;
    let scope = format!("notifications of {account}");
    let at_most = paging.cursor(&scope)?.unwrap_or(Stamp::MAX);
    let entries = inbox::list(&store, account, at_most, paging.limit + 1).await?;
    let (page, next_token) = paging.cut(&scope, entries.into_iter().map(|it| (it.id, it)).collect())?;

    let mut reader = Reader::new(&store, &caller.viewer);
    let page = visible(&mut reader, page).await?;
    let mark = inbox::read_mark(&store, account).await?;
    let unread_count = Some(count_unread(&mut reader, account, mark).await?);
    let includes = if page.is_empty() { None } else { Some(reader.includes_for(&page, &shape).await?) };
    let list = Answer::list(page.iter().map(|it| NotificationJson::new(it, it.id > mark)).collect());
    Ok(Answer { includes, meta: Some(Meta { unread_count, ..Meta::default() }), ..list }.paged(next_token))
}

/// Mark notifications as read
#[utoipa::path(
    post, path = "/2/users/{id}/notifications/read", tag = "notifications", request_body = ReadMark,
    responses((status = OK, body = Answer<Unread>))
)]
pub async fn mark_read(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Body(body): Body<ReadMark>,
) -> Result<Answer<Unread>> {
    let account = caller.must_own(id)?;
    inbox::mark_read(&store, account, body.up_to_id.unwrap_or(Stamp::MAX)).await?;
    let mark = inbox::read_mark(&store, account).await?;
    let unread_count = count_unread(&mut Reader::new(&store, &caller.viewer), account, mark).await?;
    Ok(Answer::of(Unread { unread_count }))
}

async fn count_unread(reader: &mut Reader, account: UserId, mark: Stamp) -> Result<usize> {
    let mut newest = inbox::list(&reader.store, account, Stamp::MAX, MOST_COUNTED).await?;
    newest.retain(|notification| notification.id > mark);
    Ok(visible(reader, newest).await?.len())
}

async fn visible(reader: &mut Reader, mut notifications: Vec<Notification>) -> Result<Vec<Notification>> {
    let tweets: Vec<_> = notifications.iter().filter_map(|notification| notification.tweet).collect();
    let actors = notifications.iter().flat_map(|notification| Fact::about(notification.actor)).collect();
    reader.hydrate(&tweets, actors).await?;
    notifications.retain(|notification| notification.is_visible(&reader.viewer, &reader.facts));
    Ok(notifications)
}
