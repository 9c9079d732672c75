use flockline_model::{Notification, NotificationKind, Stamp, UserId, token};
use flockline_store::notifications::inbox;

use crate::read::{Found, PageRequest, Reader};
use crate::use_case::{MarkRead, ReadInbox};
use crate::{Actor, Result};

/// Counting stops here, since each entry has to be judged.
const MOST_COUNTED: usize = 100;
/// The most entries that one request looks through.
pub(super) const MOST_SCANNED: usize = 5000;

pub struct Inbox<T = ShownNotification> {
    pub page: Found<T>,
    pub unread_count: usize,
}

pub struct ShownNotification {
    pub notification: Notification,
    pub is_unread: bool,
    /// In the app's own.
    pub custom: Option<String>,
}

/// The kinds that are asked for. None means all.
#[derive(Clone, Default)]
pub struct Kinds(pub Vec<NotificationKind>);

impl Kinds {
    pub(super) fn include(&self, notification: &Notification) -> bool {
        self.0.is_empty() || self.0.contains(&notification.kind)
    }
}

/// Newest first.
pub async fn read(actor: &Actor<ReadInbox>, kinds: &Kinds, page: PageRequest) -> Result<Inbox> {
    let read = async |page: PageRequest| {
        let (store, account, mut reader) = (&actor.store, actor.account()?, actor.reader());
        reader.heed_muted_words().await?;
        let scope = format!("notifications of {account}");
        let (mut rest, mut entries) = (Some(page.cursor(&scope)?.unwrap_or(Stamp::MAX)), Vec::new());
        let (mut scanned, mut batch) = (0, page.limit + 1);
        while let Some(at_most) = rest.filter(|_| entries.len() <= page.limit && scanned < MOST_SCANNED) {
            let listed = inbox::list(store, account, at_most, batch).await?;
            rest = listed.get(batch - 1).map(|last| last.id.previous());
            entries.extend(listed.into_iter().filter(|it| kinds.include(it)));
            scanned += batch;
            batch = (4 * scanned).min(MOST_SCANNED.saturating_sub(scanned));
        }
        let next_token =
            entries.get(page.limit).map(|it| it.id).or(rest).map(|at| token::encode(&scope, &at));
        entries.truncate(page.limit);

        let entries = visible(&mut reader, entries).await?;
        let (shown, unread_count) = show(&mut reader, account, &entries).await?;
        let related = reader.related_to(&entries, page.expansions).await?;
        Ok(Inbox { page: Found { related, ..Found::of(shown) }.paged(next_token.transpose()?), unread_count })
    };
    actor.fit(page, read).await
}

/// Also gives how many of the whole inbox are unread.
pub(super) async fn show(
    reader: &mut Reader,
    account: UserId,
    entries: &[Notification],
) -> Result<(Vec<ShownNotification>, usize)> {
    let store = &reader.store;
    let (mark, mut customs) =
        tokio::try_join!(inbox::read_mark(store, account), inbox::customs(store, account, entries))?;
    let show = |it: &Notification| ShownNotification {
        notification: *it,
        is_unread: it.id > mark,
        custom: customs.remove(&it.id),
    };
    let shown = entries.iter().map(show).collect();
    Ok((shown, count_unread(reader, account, mark).await?))
}

/// By default, up to the newest that there is. Returns how many are still unread.
pub async fn mark_read(actor: &Actor<MarkRead>, up_to: Option<Stamp>) -> Result<usize> {
    let (store, account, mut reader) = (&actor.store, actor.account()?, actor.reader());
    reader.heed_muted_words().await?;
    inbox::mark_read(store, account, up_to.unwrap_or(Stamp::MAX)).await?;
    count_unread(&mut reader, account, inbox::read_mark(store, account).await?).await
}

async fn count_unread(reader: &mut Reader, account: UserId, mark: Stamp) -> Result<usize> {
    let mut newest = inbox::list(&reader.store, account, Stamp::MAX, MOST_COUNTED).await?;
    newest.retain(|notification| notification.id > mark);
    Ok(visible(reader, newest).await?.len())
}

pub(super) async fn visible(
    reader: &mut Reader,
    mut notifications: Vec<Notification>,
) -> Result<Vec<Notification>> {
    let tweets: Vec<_> = notifications.iter().filter_map(|notification| notification.tweet).collect();
    let actors: Vec<_> = notifications.iter().filter_map(Notification::named_actor).collect();
    reader.hydrate_listed(&tweets, &actors).await?;
    notifications.retain(|notification| notification.is_visible(&reader.viewer, &reader.facts));
    Ok(notifications)
}
