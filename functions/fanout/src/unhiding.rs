//! A poll passes over what is hidden, and never comes back to it. When the hiding is undone, the client is told of a gap,
//! and pages from the top.

use std::collections::HashSet;

use flockline_model::timeline::{Timeline, TimelineId};
use flockline_model::{Entry, EntryKind, Reach, Source, Stamp};
use flockline_store::Consistency::{Eventual, Strong};
use flockline_store::sockets::connections;
use flockline_store::subscriptions::Subscription;
use flockline_store::{Result, Store, accounts, marks, timelines, user_lists};

use crate::deliveries::{resync, resync_sockets};

/// With more, a gap is cheaper than finding out whether there is one.
const MOST_FEEDS_SEARCHED: usize = 20;

/// What a reader has unhidden in home, they have unhidden in every list and community too.
pub async fn announce(store: &Store, subscriber: TimelineId) -> Result<()> {
    match subscriber {
        TimelineId::Home(reader) if accounts::get_unerased(store, reader).await?.is_some() => {
            marks::note_unhiding(store, reader).await?;
            resync_sockets(store, &connections::of_account(store, reader).await?).await
        }
        TimelineId::List(list) if user_lists::get(store, list).await?.is_some() => {
            marks::note_unhiding(store, subscriber).await?;
            resync(store, &[subscriber]).await
        }
        _ => Ok(()),
    }
}

/// Whether a subscription that began at `since` may show tweets which had already reached the timeline, or the feeds that
/// it merges. `earlier` are those that its back-fill has found.
pub async fn is_due(
    store: &Store,
    (Subscription { subscriber, source }, since): (Subscription, Stamp),
    (held, earlier): (&Timeline, &[Entry]),
    reach: Reach,
) -> Result<bool> {
    let (marks, earlier) = (
        marks::get(store, subscriber, Strong).await?,
        HashSet::<_>::from_iter(earlier.iter().map(|it| it.id)),
    );
    let answers = |entry: &Entry, followee| {
        subscriber.reader().is_some_and(|reader| reader != entry.author)
            && entry.kind == EntryKind::ReplyTo(followee)
    };
    let is_concerned = |entry: &Entry| match source {
        Source::Author(author) => entry.author == author || answers(entry, author),
        _ if reach.fans_out() => earlier.contains(&entry.id),
        // With no back-fill to compare, any that came the same way may be this source's.
        _ => entry.via == source.via(),
    };
    let has_some = |timeline: &Timeline| {
        timeline.entries.iter().any(|it| it.entry.id.time() <= since.time() && is_concerned(&it.entry))
    };
    if (marks.has_dropped && reach.has_feed()) || has_some(held) {
        return Ok(true);
    }
    // Only a follow shows what others have written, namely their replies. Those may also have been set aside.
    if subscriber.reader().and(source.author()).is_none() {
        return Ok(false);
    }
    Ok(!held.build.set_aside.is_empty()
        || marks.authors.len() > MOST_FEEDS_SEARCHED
        || timelines::feeds(store, &marks.authors, Eventual).await?.iter().any(|feed| has_some(feed)))
}
