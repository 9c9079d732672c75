//! Fetches a timeline with the feeds that it merges: a home, and as that works, a list or a community's own. Every
//! way of doing so counts as a visit.

use std::sync::Arc;

use flockline_model::timeline::{Arrivals, Head, Timeline, TimelineId, Watermark};
use flockline_model::{Outlook, Source};

use crate::Consistency::{Eventual, Strong};
use crate::marks::Marks;
use crate::{Consistency, Pending, Recall, Result, Store, marks, timelines};

pub struct Cached {
    /// The one that was asked for, then the feeds.
    pub timelines: Vec<Arc<Timeline>>,
    /// The subscriber's own.
    pub outlook: Outlook,
    /// The communities and hashtags among the feeds.
    pub large_sources: Vec<Source>,
}

/// The timelines hold all that a reader at `seen` was given, however far replicas lag.
/// With a `recall`, the same call serves for its look at the journal.
pub async fn cached(
    store: &Store,
    id: TimelineId,
    seen: Option<&Watermark>,
    recall: Option<&mut Recall>,
) -> Result<Cached> {
    let all = read(store, id, Eventual, recall).await?;
    match seen {
        Some(seen) if !seen.is_reached_by(all.timelines.iter().map(Arc::as_ref)) => {
            read(store, id, Strong, None).await
        }
        _ => Ok(all),
    }
}

/// Those of [`cached`].
pub async fn timelines(
    store: &Store,
    id: impl Into<TimelineId>,
    seen: Option<&Watermark>,
) -> Result<Vec<Arc<Timeline>>> {
    Ok(cached(store, id.into(), seen, None).await?.timelines)
}

/// A feed that is read by itself is taken from memory only where the operator lets feeds trail.
fn trailing(store: &Store, id: TimelineId) -> Option<Source> {
    id.source().filter(|_| !store.settings.trail.is_zero())
}

/// A feed has none.
async fn marks_of(store: &Store, id: TimelineId, consistency: Consistency) -> Result<Marks> {
    if id.is_subscriber() { marks::get(store, id, consistency).await } else { Ok(Marks::default()) }
}

async fn read(
    store: &Store,
    id: TimelineId,
    consistency: Consistency,
    recall: Option<&mut Recall>,
) -> Result<Cached> {
    if let Some(source) = trailing(store, id) {
        return Ok(Cached {
            timelines: timelines::feeds(store, &[source], consistency).await?,
            outlook: Outlook::default(),
            large_sources: Vec::new(),
        });
    }
    let keys = timelines::keys(id).into_iter().chain(id.is_subscriber().then(|| marks::key(id))).collect();
    let mut items = match recall {
        Some(recall) => recall.read_with(store, keys, consistency).await?,
        None => store.get_all(keys, consistency).await?,
    };
    let mut marks = Marks::of(items.remove(&marks::key(id)))?;
    let own = match timelines::take(store, id, &mut items)? {
        Some(own) => own,
        None => timelines::rebuild(store, id).await?,
    };
    if marks.version < own.marks {
        marks = marks::get(store, id, Strong).await?;
    }
    let merged = marks.merged();
    let ((), mut all) = tokio::try_join!(
        timelines::extend(store, id, &own.head),
        timelines::feeds(store, &merged, consistency)
    )?;
    all.insert(0, Arc::new(own));
    Ok(Cached { timelines: all, outlook: marks.outlook(), large_sources: marks.feeds })
}

/// Makes sure that the timeline takes deliveries, and returns its head.
pub async fn visit(store: &Store, id: impl Into<TimelineId>) -> Result<Head> {
    let id = id.into();
    match timelines::head(store, id, Strong).await? {
        Some(head) => timelines::extend(store, id, &head).await.map(|()| head),
        None => Ok(timelines::rebuild(store, id).await?.head),
    }
}

/// The watermark of a reader who has seen all that has been delivered so far.
pub async fn ends(store: &Store, id: impl Into<TimelineId>) -> Result<Watermark> {
    let id = id.into();
    let (own, marks) = tokio::try_join!(visit(store, id), marks_of(store, id, Strong))?;
    let heads = [own].into_iter().chain(timelines::feed_heads(store, &marks.merged(), Strong).await?);
    Ok(Watermark::new(heads.map(|head| (head.epoch, head.end()))).after(marks.unhidden))
}

/// What has arrived since `since`, or `None` if the timeline has begun another epoch. It reads only heads where it can.
pub fn arrivals<'a>(
    store: &'a Store,
    id: impl Into<TimelineId>,
    since: &'a Watermark,
    consistency: Consistency,
) -> Pending<'a, Option<Arrivals>> {
    let id = id.into();
    Box::pin(async move {
        let with_start = |head: Option<Head>| head.and_then(|head| Some((since.position(head.epoch)?, head)));
        let head = async {
            match trailing(store, id) {
                Some(source) => Ok(timelines::feed_heads(store, &[source], consistency).await?.pop()),
                None => timelines::head(store, id, consistency).await,
            }
        };
        let (head, marks) = tokio::try_join!(head, marks_of(store, id, consistency))?;
        let (outlook, marks) = (marks.outlook(), marks.merged());
        let known = match with_start(head) {
            None => with_start(timelines::head(store, id, Strong).await?),
            known => known,
        };
        let Some((start, head)) = known else { return Ok(None) };
        let ((), feed_heads) = tokio::try_join!(
            timelines::extend(store, id, &head),
            timelines::feed_heads(store, &marks, consistency)
        )?;

        let mut arrivals = Arrivals::default();
        (arrivals.unhidden, arrivals.outlook) = (outlook.unhidden, outlook);
        if head.base <= start {
            arrivals.add_head(&head, start);
        } else {
            let home = timelines::rebuild(store, id).await?;
            if home.head.epoch != head.epoch {
                return Ok(None);
            }
            arrivals.add_timeline(&home, start);
        }

        // A feed that the token does not know is new to this reader, and so is all that is in it.
        let start_in = |index: usize, head: &Head| match index < Watermark::MOST_FEEDS {
            true => since.position(head.epoch).unwrap_or(0),
            false => head.end(),
        };
        let is_folded_past = |index: &usize| feed_heads[*index].base > start_in(*index, &feed_heads[*index]);
        let folded: Vec<_> = (0..marks.len()).filter(is_folded_past).map(|index| marks[index]).collect();
        let mut feeds = timelines::feeds(store, &folded, consistency).await?.into_iter();
        for (index, head) in feed_heads.iter().enumerate() {
            match is_folded_past(&index).then(|| feeds.next()).flatten() {
                Some(feed) => arrivals.add_timeline(&feed, start_in(index, &feed.head)),
                None => arrivals.add_head(head, start_in(index, head)),
            }
        }
        Ok(Some(arrivals))
    })
}
