//! Fetches a reader's home timeline and their celebrities' feeds. Every way of doing so counts as a visit.

use std::sync::Arc;

use flockline_model::timeline::{Arrivals, Head, Timeline, TimelineId, Watermark};
use flockline_model::{Stamp, Ties, UserId};

use crate::Consistency::{Eventual, Strong};
use crate::marks::Marks;
use crate::{Consistency, Pending, Recall, Result, Store, marks, timelines};

pub struct Cached {
    /// Home first, then the feeds.
    pub timelines: Vec<Arc<Timeline>>,
    pub unhidden: Option<Stamp>,
    pub ties: Option<Ties>,
    /// Their version.
    pub muted_words: Option<u32>,
}

/// The timelines hold all that a reader at `seen` was given, however far replicas lag.
/// With a `recall`, the same call serves for its look at the journal.
pub async fn cached(
    store: &Store,
    owner: UserId,
    seen: Option<&Watermark>,
    recall: Option<&mut Recall>,
) -> Result<Cached> {
    let all = read(store, owner, Eventual, recall).await?;
    match seen {
        Some(seen) if !seen.is_reached_by(all.timelines.iter().map(Arc::as_ref)) => {
            read(store, owner, Strong, None).await
        }
        _ => Ok(all),
    }
}

/// Those of [`cached`].
pub async fn timelines(store: &Store, owner: UserId, seen: Option<&Watermark>) -> Result<Vec<Arc<Timeline>>> {
    Ok(cached(store, owner, seen, None).await?.timelines)
}

async fn read(
    store: &Store,
    owner: UserId,
    consistency: Consistency,
    recall: Option<&mut Recall>,
) -> Result<Cached> {
    let id = TimelineId::Home(owner);
    let keys = timelines::keys(id).into_iter().chain([marks::key(owner)]).collect();
    let mut items = match recall {
        Some(recall) => recall.read_with(store, keys, consistency).await?,
        None => store.get_all(keys, consistency).await?,
    };
    let mut marks = Marks::of(items.remove(&marks::key(owner)))?;
    let home = match timelines::take(store, id, &mut items)? {
        Some(home) => home,
        None => timelines::rebuild(store, id).await?,
    };
    if marks.version < home.marks {
        marks = marks::get(store, owner, Strong).await?;
    }
    let ((), mut all) = tokio::try_join!(
        timelines::extend(store, owner, &home.head),
        timelines::feeds(store, &marks.authors, consistency)
    )?;
    all.insert(0, Arc::new(home));
    Ok(Cached {
        timelines: all,
        unhidden: marks.unhidden,
        ties: marks.ties(),
        muted_words: marks.muted_words,
    })
}

/// Makes sure that home takes deliveries, and returns its head.
pub async fn visit(store: &Store, owner: UserId) -> Result<Head> {
    let id = TimelineId::Home(owner);
    match timelines::head(store, id, Strong).await? {
        Some(head) => timelines::extend(store, owner, &head).await.map(|()| head),
        None => Ok(timelines::rebuild(store, id).await?.head),
    }
}

/// The watermark of a reader who has seen all that has been delivered so far.
pub async fn ends(store: &Store, owner: UserId) -> Result<Watermark> {
    let (home, marks) = tokio::try_join!(visit(store, owner), marks::get(store, owner, Strong))?;
    let heads = [home].into_iter().chain(timelines::feed_heads(store, &marks.authors, Strong).await?);
    Ok(Watermark::new(heads.map(|head| (head.epoch, head.end()))).after(marks.unhidden))
}

/// What has arrived since `since`, or `None` if home has begun another epoch. It reads only heads where it can.
pub fn arrivals<'a>(
    store: &'a Store,
    owner: UserId,
    since: &'a Watermark,
    consistency: Consistency,
) -> Pending<'a, Option<Arrivals>> {
    Box::pin(async move {
        let id = TimelineId::Home(owner);
        let with_start = |head: Option<Head>| head.and_then(|head| Some((since.position(head.epoch)?, head)));
        let (head, marks) =
            tokio::try_join!(timelines::head(store, id, consistency), marks::get(store, owner, consistency))?;
        let (ties, Marks { authors: marks, unhidden, muted_words, .. }) = (marks.ties(), marks);
        let known = match with_start(head) {
            None => with_start(timelines::head(store, id, Strong).await?),
            known => known,
        };
        let Some((start, head)) = known else { return Ok(None) };
        let ((), feed_heads) = tokio::try_join!(
            timelines::extend(store, owner, &head),
            timelines::feed_heads(store, &marks, consistency)
        )?;

        let mut arrivals = Arrivals::default();
        (arrivals.unhidden, arrivals.ties, arrivals.muted_words) = (unhidden, ties, muted_words);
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
