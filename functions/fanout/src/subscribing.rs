//! What the start or the end of a subscription means for its timeline. An end removes no entry: reading filters.

use std::collections::HashSet;

use flockline_model::timeline::Timeline;
use flockline_model::{Entry, Reach, Source, Stamp, UserId, Window};
use flockline_store::Consistency::Strong;
use flockline_store::people::{self, Card};
use flockline_store::sources::{self, Taken};
use flockline_store::subscriptions::Subscription;
use flockline_store::{Result, Store, accounts, celebrities, marks, timelines};

use crate::deliveries::resync;
use crate::{Pace, tidings, unhiding};

pub async fn follow_changed(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    // The edge is read before the reach: if a promotion has passed this follower by, its start shows here.
    let (edge, card) = people::edge_with_card(store, follower, followee).await?;
    let account = accounts::get(store, followee).await?.unwrap_or_default();
    // So does a rename that has.
    if edge.follows() && card.is_none_or(|card| card.names != Card::of(&account).names) {
        tidings::hand_cards(store, followee, &[follower], Pace::Full).await?;
    }
    let follow = Subscription { subscriber: follower.into(), source: followee.into() };
    reconcile(store, follow, edge.following, account.reach).await
}

/// Any other, read in the same order.
pub async fn changed(
    store: &Store,
    subscription @ Subscription { subscriber, source }: Subscription,
) -> Result<()> {
    let (since, audience) = (subscription.since(store).await?, sources::audience(store, source).await?);
    celebrities::promote_if_due(store, audience).await?;
    // A community that has been cleared away no longer says that it had a feed.
    let may_be_purged =
        since.is_none() && matches!(source, Source::Community(_)) && !audience.reach.has_feed();
    let is_marked = may_be_purged && marks::get(store, subscriber, Strong).await?.feeds.contains(&source);
    reconcile(store, subscription, since, if is_marked { Reach::Celebrity } else { audience.reach }).await
}

async fn reconcile(
    store: &Store,
    subscription: Subscription,
    since: Option<Stamp>,
    reach: Reach,
) -> Result<()> {
    let Subscription { subscriber, source } = subscription;
    // A stale view could still hold tweets that a rebuild has since left out.
    let held = if since.is_some() { timelines::load(store, subscriber, Strong).await? } else { None };
    let earlier = match since.is_some() && reach.fans_out() {
        true => earlier_tweets(store, subscription, held.as_ref()).await?,
        false => Vec::new(),
    };
    // A job that is repeated takes its own back-fill for such tweets, which costs only a needless gap.
    if let Some((held, since)) = held.as_ref().zip(since)
        && unhiding::is_due(store, (subscription, since), (held, &earlier), reach).await?
    {
        unhiding::announce(store, subscriber).await?;
    }
    let mut holds = since.is_some();
    if reach.has_feed() {
        // A job for the opposite change may be marking at the same time, so the last to write looks again.
        loop {
            marks::set(store, subscriber, source, holds).await?;
            if std::mem::replace(&mut holds, subscription.since(store).await?.is_some()) == holds {
                break;
            }
        }
    }
    let held: HashSet<_> = held.iter().flat_map(|held| &held.entries).map(|placed| placed.entry.id).collect();
    // Polls go by arrival, and would fetch each reply's parents anew if those came after it.
    let missing: Vec<_> =
        earlier.into_iter().rev().filter(|entry| holds && !held.contains(&entry.id)).collect();
    let is_watched =
        timelines::deliver(store, subscriber, &missing).await?.iter().any(|it| !it.sockets.is_empty());
    if is_watched || reach.has_feed() { resync(store, &[subscriber]).await } else { Ok(()) }
}

/// The source's tweets down to the timeline's floor, newest first. If they are too many, the cut will raise that floor.
async fn earlier_tweets(
    store: &Store,
    subscription: Subscription,
    held: Option<&Timeline>,
) -> Result<Vec<Entry>> {
    if held.is_none() && timelines::taking_deliveries(store, vec![subscription.subscriber]).await?.is_empty()
    {
        return Ok(Vec::new());
    }
    let window = Window::ALL.at_least(held.map(|held| held.floor.next()).unwrap_or_default());
    let capacity = store.settings.timeline_capacity;
    let mut tweets =
        sources::published(store, &[subscription.source], (window, Taken::BySubscriber), capacity, Strong)
            .await?;
    tweets.take(capacity + 1, |_| true).await
}
