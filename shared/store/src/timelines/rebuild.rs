use flockline_model::timeline::{Body, Build, Head, Timeline, TimelineId};
use flockline_model::{Entry, Source, UserId, Window};
use jiff::SignedDuration;

use super::active_lists;
use super::deliver::trim;
use super::items::{body_key, get_body, get_head, put_body, put_head};
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Write, number};
use crate::sources::{self, Taken};
use crate::{Error, Pending, Result, Store, graph, marks, subscriptions};

const SOURCES_AT_ONCE: usize = 500;
/// Well within any function's timeout.
const LONGEST_SHIFT: SignedDuration = SignedDuration::from_secs(4);

/// The items of a timeline that nothing has been delivered to yet.
pub(crate) fn empty(store: &Store, id: TimelineId) -> Result<[Write; 2]> {
    let head = new_head(store, id);
    Ok([
        put_head(id, &head)?,
        put_body(store, id, &Body::rebuilt(&head, Vec::new()), &head, None)?.unconditional(),
    ])
}

/// The timeline, read strongly, and rebuilt from what its sources have published if it is not whole.
///
/// The head comes first and the sources are read after it, so a tweet posted meanwhile is either delivered
/// to that head or found here. A head left without its body by a crash is simply joined.
/// If time or the allowance runs out, what has been read is saved, and the timeline [is not finished](Timeline::is_finished).
pub fn rebuild(store: &Store, id: TimelineId) -> Pending<'_, Timeline> {
    Box::pin(async move {
        let head = current_head(store, id).await?;
        let stored = get_body(store, id).await?;
        let replaces = stored.as_ref().map(|body| body.version);
        let body = match stored.filter(|body| body.continues_in(&head)) {
            Some(body) if body.build.unread.is_none() => body,
            begun => {
                let body = read_sources(store, id, begun.unwrap_or_else(|| Body::rebuilt(&head, Vec::new())))
                    .await?;
                // If another rebuild got there first, its body is as good as this one. If a fold did, this is done again.
                put_body(store, id, &body, &head, replaces)?.apply(store).await?;
                body
            }
        };
        let timeline = Timeline::join(head, body).ok_or_else(|| Error::contended("a rebuild"))?;
        Ok(timeline.foreseeing_cut(store.settings.timeline_capacity))
    })
}

async fn read_sources(store: &Store, id: TimelineId, mut body: Body) -> Result<Body> {
    let (deadline, capacity) = (store.now() + LONGEST_SHIFT, store.settings.timeline_capacity);
    let (mut sources, marks) = sources_of(store, id).await?;
    let from = Source::Author(body.build.unread.take().unwrap_or(UserId::MIN));
    // Authors come first in this order. The others are few enough to be read again by a rebuild that goes on.
    sources.retain(|source| *source >= from);
    sources.sort_unstable();
    store.expect_authors(sources.len());
    body.marks = marks;
    let taken = if id.is_subscriber() { Taken::BySubscriber } else { Taken::Whole };
    for (number, shift) in sources.chunks(SOURCES_AT_ONCE).enumerate() {
        body.build.unread = shift.first().map(|first| first.author().unwrap_or(UserId::MAX));
        if number > 0 && store.now() > deadline {
            break;
        }
        // Whatever one who is set aside has posted since is delivered.
        let is_wanted = |it: &Source| it.author().is_none_or(|author| body.build.floor_of(author).is_none());
        let (shift, window) = (
            Vec::from_iter(shift.iter().copied().filter(is_wanted)),
            Window::ALL.at_least(body.floor.next()),
        );
        let tweets = async {
            let is_above_its_floor =
                |it: &Entry| body.build.floor_of(it.author).is_none_or(|floor| it.id > floor);
            let mut tweets = sources::published(store, &shift, (window, taken), capacity + 1, Strong).await?;
            tweets.take(capacity + 1, is_above_its_floor).await
        };
        match tweets.await {
            Err(Error::Stopped(_)) if number > 0 => break,
            found => body = body.with_found(found?).cut_to(capacity),
        }
        body.build.unread = None;
    }
    Ok(body.with_found(Vec::new()))
}

/// Rebuilds a timeline that was `seen` to be full of hidden entries, without those of its `loud` authors.
///
/// It is emptied first, so that a follow's back-fill does not stop at a floor that is about to be lowered.
pub async fn mend(store: &Store, id: impl Into<TimelineId>, seen: &Build, loud: &[UserId]) -> Result<()> {
    let id = id.into();
    let Some(head) = get_head(store, id, Strong).await? else { return Ok(()) };
    let body = get_body(store, id).await?.filter(|body| body.continues_in(&head) && body.build.id == seen.id);
    let Some(body) = body else { return Ok(()) };
    let replaces = Some(body.version);
    if put_body(store, id, &body.emptied(&head, loud), &head, replaces)?.apply(store).await?.is_applied() {
        trim(store, id, &head).await?;
        rebuild(store, id).await?;
    }
    Ok(())
}

/// Rebuilds a timeline that looks whole. It keeps its head, and with it its sockets and recent sync tokens.
/// False if it takes no deliveries, and so will be rebuilt when it is next read.
pub async fn refresh(store: &Store, id: TimelineId) -> Result<bool> {
    if get_head(store, id, Strong).await?.is_none_or(|head| !head.is_current(store.now())) {
        return Ok(false);
    }
    Write::delete(body_key(id)).apply(store).await?;
    while !rebuild(store, id).await?.is_finished() {}
    Ok(true)
}

async fn current_head(store: &Store, id: TimelineId) -> Result<Head> {
    let mut patience = Patience::new("starting an epoch");
    loop {
        let head = new_head(store, id);
        let start = match get_head(store, id, Strong).await? {
            Some(head) if head.is_current(store.now()) => return Ok(head),
            Some(lapsed) => {
                put_head(id, &head)?.when("#epoch = :lapsed").bind(":lapsed", number(lapsed.epoch.0))
            }
            None => put_head(id, &head)?.when("attribute_not_exists(pk)"),
        };
        if let TimelineId::List(list) = id {
            active_lists::admit(store, list).await?;
        }
        if start.apply(store).await?.is_applied() {
            return Ok(head);
        }
        patience.pause().await?;
    }
}

fn new_head(store: &Store, id: TimelineId) -> Head {
    Head::new(id.is_subscriber().then(|| Head::expiry(store.now(), store.settings.active_period)))
}

/// What the timeline holds, and by which version of the marks: a marked source's tweets are in a feed instead.
async fn sources_of(store: &Store, id: TimelineId) -> Result<(Vec<Source>, u32)> {
    if let Some(source) = id.source() {
        return Ok((vec![source], 0));
    }
    let marks = marks::get(store, id, Strong).await?;
    let mut sources = match id.reader() {
        Some(reader) => {
            let followed = graph::edges_from(store, reader, Strong)
                .await?
                .into_iter()
                .filter(|(_, edge)| edge.follows());
            let authors = followed.map(|(other, _)| other).chain([reader]).map(Source::Author);
            authors.chain(marks.subscriptions().sources()).collect()
        }
        None => Vec::from_iter(
            subscriptions::all_rows(store, id, Strong).await?.into_iter().map(|(source, _)| source),
        ),
    };
    let merged = marks.merged();
    sources.retain(|source| merged.binary_search(source).is_err());
    Ok((sources, marks.version))
}
