use flockline_model::{Notification, Stamp, UserId};
use flockline_store::notifications::inbox;

use crate::read::{Found, PageRequest, Reader};
use crate::use_case::{MarkRead, ReadInbox};
use crate::{Actor, Result};

/// Counting stops here, since each entry has to be judged.
const MOST_COUNTED: usize = 100;

pub struct Inbox {
    pub page: Found<ShownNotification>,
    pub unread_count: usize,
}

pub struct ShownNotification {
    pub notification: Notification,
    pub is_unread: bool,
}

/// Newest first.
pub async fn read(actor: &Actor<ReadInbox>, page: PageRequest) -> Result<Inbox> {
    let read = async |page: PageRequest| {
        let (store, account, mut reader) = (&actor.store, actor.account()?, actor.reader());
        let scope = format!("notifications of {account}");
        let at_most = page.cursor(&scope)?.unwrap_or(Stamp::MAX);
        let entries = inbox::list(store, account, at_most, page.limit + 1).await?;
        let (entries, next_token) = page.cut(&scope, entries.into_iter().map(|it| (it.id, it)).collect())?;

        let entries = visible(&mut reader, entries).await?;
        let mark = inbox::read_mark(store, account).await?;
        let unread_count = count_unread(&mut reader, account, mark).await?;
        let related = reader.related_to(&entries, page.expansions).await?;
        let show = |notification: Notification| ShownNotification {
            notification,
            is_unread: notification.id > mark,
        };
        let page = Found { related, next_token, ..Found::of(entries.into_iter().map(show).collect()) };
        Ok(Inbox { page, unread_count })
    };
    actor.fit(page, read).await
}

/// By default, up to the newest that there is. Returns how many are still unread.
pub async fn mark_read(actor: &Actor<MarkRead>, up_to: Option<Stamp>) -> Result<usize> {
    let (store, account) = (&actor.store, actor.account()?);
    inbox::mark_read(store, account, up_to.unwrap_or(Stamp::MAX)).await?;
    count_unread(&mut actor.reader(), account, inbox::read_mark(store, account).await?).await
}

async fn count_unread(reader: &mut Reader, account: UserId, mark: Stamp) -> Result<usize> {
    let mut newest = inbox::list(&reader.store, account, Stamp::MAX, MOST_COUNTED).await?;
    newest.retain(|notification| notification.id > mark);
    Ok(visible(reader, newest).await?.len())
}

async fn visible(reader: &mut Reader, mut notifications: Vec<Notification>) -> Result<Vec<Notification>> {
    let tweets: Vec<_> = notifications.iter().filter_map(|notification| notification.tweet).collect();
    let actors: Vec<_> = notifications.iter().map(|notification| notification.actor).collect();
    reader.hydrate_listed(&tweets, &actors).await?;
    notifications.retain(|notification| notification.is_visible(&reader.viewer, &reader.facts));
    Ok(notifications)
}
