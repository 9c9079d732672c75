use std::collections::HashMap;
use std::sync::Arc;

use flockline_model::Source;
use flockline_model::timeline::{Head, Timeline, TimelineId};

use super::items::{body_from, body_key, get_head, get_heads, head_from, head_key};
use super::rebuild;
use crate::Consistency::Eventual;
use crate::dynamo::{Item, Key, Write, number};
use crate::{Consistency, Pending, Result, Store, map};

const REBUILDS_AT_ONCE: usize = 8;

/// The timeline as it is stored, if it is whole and current.
pub async fn load(store: &Store, id: TimelineId, consistency: Consistency) -> Result<Option<Timeline>> {
    Ok(load_all(store, &[id], consistency).await?.pop().flatten())
}

fn load_all<'a>(
    store: &'a Store,
    ids: &'a [TimelineId],
    consistency: Consistency,
) -> Pending<'a, Vec<Option<Timeline>>> {
    Box::pin(async move {
        let mut items = store.get_all(ids.iter().copied().flat_map(keys).collect(), consistency).await?;
        ids.iter().map(|id| take(store, *id, &mut items)).collect()
    })
}

pub(crate) fn keys(id: TimelineId) -> [Key; 2] {
    [head_key(id), body_key(id)]
}

/// As [`load`], from a batch that has asked for its [`keys`].
pub(crate) fn take(
    store: &Store,
    id: TimelineId,
    items: &mut HashMap<Key, Item>,
) -> Result<Option<Timeline>> {
    let head = items.remove(&head_key(id)).map(head_from).transpose()?;
    let body = items.remove(&body_key(id)).map(body_from).transpose()?;
    Ok((head.filter(|head| head.is_current(store.now())).zip(body))
        .and_then(|(head, body)| Timeline::join(head, body))
        .filter(Timeline::is_finished)
        .map(|it| it.foreseeing_cut(store.settings.timeline_capacity)))
}

/// The head alone, if it is current.
pub async fn head(store: &Store, id: TimelineId, consistency: Consistency) -> Result<Option<Head>> {
    Ok(get_head(store, id, consistency).await?.filter(|head| head.is_current(store.now())))
}

/// The sources' feeds, in the same order. Unless read strongly, they may be a second old, or trail further.
pub async fn feeds(
    store: &Store,
    sources: &[impl Into<Source> + Copy],
    consistency: Consistency,
) -> Result<Vec<Arc<Timeline>>> {
    let sources: Vec<Source> = sources.iter().map(|source| (*source).into()).collect();
    store.expect_authors(sources.len());
    let (sources, cache) = (&sources, &store.timelines.feeds);
    let mut feeds: Vec<_> =
        sources.iter().map(|source| cache.get(source).filter(|_| consistency == Eventual)).collect();
    let missing: Vec<_> = (0..sources.len()).filter(|index| feeds[*index].is_none()).collect();
    let ids: Vec<_> = missing.iter().map(|index| sources[*index].feed()).collect();
    let loaded =
        missing.into_iter().zip(load_all(store, &ids, consistency).await?).map(|(index, feed)| async move {
            match feed {
                Some(feed) => Ok((index, feed)),
                None => Ok((index, rebuild(store, sources[index].feed()).await?)),
            }
        });
    for (index, feed) in map(REBUILDS_AT_ONCE, loaded).await? {
        let feed = Arc::new(feed);
        cache.insert(sources[index], feed.clone());
        store.timelines.feed_heads.insert(sources[index], feed.head.clone());
        feeds[index] = Some(feed);
    }
    Ok(feeds.into_iter().flatten().collect())
}

/// The heads of the sources' feeds, in the same order. Unless read strongly, they may be a second old, or trail further.
pub async fn feed_heads(
    store: &Store,
    sources: &[impl Into<Source> + Copy],
    consistency: Consistency,
) -> Result<Vec<Head>> {
    let sources: Vec<Source> = sources.iter().map(|source| (*source).into()).collect();
    store.expect_authors(sources.len());
    let cache = &store.timelines.feed_heads;
    let cached: Vec<_> = sources
        .iter()
        .map(|source| (*source, cache.get(source).filter(|_| consistency == Eventual)))
        .collect();
    let missing = cached.iter().filter(|(_, head)| head.is_none()).map(|(source, _)| source.feed());
    let mut stored = get_heads(store, &missing.collect::<Vec<_>>(), consistency).await?;
    let mut heads = Vec::new();
    for (source, cached) in cached {
        if let Some(head) = cached {
            heads.push(head);
            continue;
        }
        let head = match stored.remove(&source.feed()) {
            Some(head) => head,
            None => rebuild(store, source.feed()).await?.head,
        };
        cache.insert(source, head.clone());
        heads.push(head);
    }
    Ok(heads)
}

/// Records a visit, so that deliveries go on. It never revives a head that they may have passed by.
pub async fn extend(store: &Store, subscriber: impl Into<TimelineId>, head: &Head) -> Result<()> {
    let (now, period) = (store.now(), store.settings.active_period);
    if head.needs_extending(now, period) {
        Write::update(head_key(subscriber.into()), "SET #ttl = :expires")
            .when("#epoch = :epoch AND #ttl BETWEEN :now AND :expires")
            .bind(":expires", number(Head::expiry(now, period).as_second()))
            .bind(":epoch", number(head.epoch.0))
            .bind(":now", number(now.as_second()))
            .apply(store)
            .await?;
    }
    Ok(())
}
