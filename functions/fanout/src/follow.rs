//! What a follow or an unfollow means for the follower's home. An unfollow removes no entry: reading filters.

use std::collections::HashSet;

use flockline_model::timeline::{Timeline, TimelineId};
use flockline_model::{UserId, Window};
use flockline_store::Consistency::Strong;
use flockline_store::marks::Marks;
use flockline_store::people::{self, Card};
use flockline_store::{Result, Store, accounts, authored, graph, marks, timelines};

use crate::deliveries::resync;
use crate::{Pace, tidings, unhiding};

pub async fn reconcile(store: &Store, follower: UserId, followee: UserId) -> Result<()> {
    // The edge is read before the reach: if a promotion has passed this follower by, its start shows here.
    let (edge, card) = people::edge_with_card(store, follower, followee).await?;
    let (since, mut follows) = (edge.following, edge.follows());
    let account = accounts::get(store, followee).await?.unwrap_or_default();
    let reach = account.reach;
    // So does a rename that has.
    if follows && card.is_none_or(|card| card.names != Card::of(&account).names) {
        tidings::hand_cards(store, followee, &[follower], Pace::Full).await?;
    }
    // A stale view could still hold tweets that a rebuild has since left out.
    let home = if follows { timelines::load(store, TimelineId::Home(follower), Strong).await? } else { None };
    // A job that is repeated takes its own back-fill for such tweets, which costs only a needless gap.
    if let Some((home, since)) = home.as_ref().zip(since) {
        let Marks { authors: celebrities, has_dropped, .. } = marks::get(store, follower, Strong).await?;
        if (has_dropped && reach.has_feed())
            || unhiding::follow_unhides(store, (follower, home), &celebrities, followee, since).await?
        {
            unhiding::announce(store, follower).await?;
        }
    }
    if reach.has_feed() {
        // A job for the opposite change may be marking at the same time, so the last to write looks again.
        loop {
            marks::set(store, follower, followee, follows).await?;
            let marked =
                std::mem::replace(&mut follows, graph::edge(store, follower, followee).await?.follows());
            if marked == follows {
                break;
            }
        }
    }
    let backfilled = follows && reach.fans_out() && backfill(store, follower, followee, home).await?;
    if backfilled || reach.has_feed() { resync(store, &[follower]).await } else { Ok(()) }
}

/// Delivers the followee's tweets down to the home's floor. If they are too many, the cut raises that floor.
/// True if any went to a home with a socket open.
async fn backfill(store: &Store, follower: UserId, followee: UserId, held: Option<Timeline>) -> Result<bool> {
    let home = TimelineId::Home(follower);
    if held.is_none() && timelines::taking_deliveries(store, vec![home]).await?.is_empty() {
        return Ok(false);
    }
    let window = Window::ALL.at_least(held.as_ref().map(|home| home.floor.next()).unwrap_or_default());
    let held_ids: HashSet<_> =
        held.iter().flat_map(|home| &home.entries).map(|placed| placed.entry.id).collect();

    let capacity = store.settings.timeline_capacity;
    let mut entries =
        authored::merged(store, &[followee], window, capacity, Strong).take(capacity + 1, |_| true).await?;
    entries.retain(|entry| !held_ids.contains(&entry.id));
    // Polls go by arrival, and would fetch each reply's parents anew if those came after it.
    entries.reverse();
    Ok(timelines::deliver(store, home, &entries).await?.iter().any(|arrival| !arrival.sockets.is_empty()))
}
