use flockline_model::community::Membership::{Banned, Member, Pending};
use flockline_model::timeline::TimelineId;
use flockline_model::{CommunityId, Source, Window};

use super::members;
use crate::Consistency::Strong;
use crate::dynamo::Table;
use crate::sources::{self, Taken};
use crate::{Result, Store, each, erasure, moderation, timelines, tweets};

const ITEMS_PER_STEP: usize = 50;
const WRITES_AT_ONCE: usize = 4;

/// Removes a little of a deleted community. False if there was nothing left.
pub async fn purge_step(store: &Store, id: CommunityId) -> Result<bool> {
    let source = Source::Community(id);
    let mut posts =
        sources::published(store, &[source], (Window::ALL, Taken::Whole), ITEMS_PER_STEP, Strong).await?;
    let posts = posts.take(ITEMS_PER_STEP, |_| true).await?.iter().map(|entry| entry.id).collect();
    let posts = tweets::get_all(store, posts).await?;
    if !posts.is_empty() {
        return each(WRITES_AT_ONCE, posts.iter().map(|post| tweets::delete(store, post)))
            .await
            .map(|()| true);
    }
    for which in [Member, Pending, Banned] {
        let accounts = members::list(store, id, which, None, ITEMS_PER_STEP).await?;
        if !accounts.is_empty() {
            return each(WRITES_AT_ONCE, accounts.iter().map(|it| members::clear(store, id, *it)))
                .await
                .map(|()| true);
        }
    }
    let own = [
        (Table::Timelines, timelines::partition(TimelineId::Community(id))),
        (Table::Graph, sources::partition(source)),
    ];
    erasure::empty_some(store, own.into_iter().chain(moderation::partitions_of(id))).await
}
