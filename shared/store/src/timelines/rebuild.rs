use flockline_model::timeline::{Body, CAPACITY, Head, Timeline, TimelineId};
use flockline_model::{UserId, Window};

use super::items::{body_key, get_body, get_head, put_body, put_head};
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Write, number};
use crate::{Error, Pending, Result, Store, authored, graph, marks};

/// The items of a timeline that nothing has been delivered to yet.
pub(crate) fn empty(store: &Store, id: TimelineId) -> Result<[Write; 2]> {
    let head = new_head(store, id);
    Ok([
        put_head(id, &head)?,
        put_body(store, id, &Body::rebuilt(&head, Vec::new()), &head, None)?.unconditional(),
    ])
}

/// The timeline, read strongly, and rebuilt from its authors' own timelines if it is not whole.
///
/// The head comes first and the authors are read after it, so a tweet posted meanwhile is either delivered
/// to that head or found here. A head left without its body by a crash is simply joined.
pub fn rebuild(store: &Store, id: TimelineId) -> Pending<'_, Timeline> {
    Box::pin(async move {
        let head = current_head(store, id).await?;
        let body = match get_body(store, id).await? {
            Some(body) if body.continues_in(&head) => body,
            stale => {
                let (authors, marks) = authors(store, id).await?;
                let mut tweets = authored::merged(store, &authors, Window::ALL, CAPACITY + 1, Strong);
                let body = Body { marks, ..Body::rebuilt(&head, tweets.take(CAPACITY + 1, |_| true).await?) };
                // If another rebuild got there first, its body is as good as this one.
                put_body(store, id, &body, &head, stale.map(|body| body.version))?.apply(store).await?;
                body
            }
        };
        Timeline::join(head, body).ok_or_else(|| Error::contended("a rebuild"))
    })
}

/// Rebuilds a timeline that looks whole. It keeps its head, and with it its sockets and recent sync tokens.
/// False if it takes no deliveries, and so will be rebuilt when it is next read.
pub async fn refresh(store: &Store, id: TimelineId) -> Result<bool> {
    if get_head(store, id, Strong).await?.is_none_or(|head| !head.is_current(store.now())) {
        return Ok(false);
    }
    Write::delete(body_key(id)).apply(store).await?;
    rebuild(store, id).await.map(|_| true)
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
        if start.apply(store).await?.is_applied() {
            return Ok(head);
        }
        patience.pause().await?;
    }
}

fn new_head(store: &Store, id: TimelineId) -> Head {
    Head::new(
        matches!(id, TimelineId::Home(_)).then(|| Head::expiry(store.now(), store.settings.active_period)),
    )
}

/// Whose tweets the timeline holds, and by which version of the marks: a marked author's are in a feed instead.
async fn authors(store: &Store, id: TimelineId) -> Result<(Vec<UserId>, u32)> {
    let reader = match id {
        TimelineId::Feed(author) => return Ok((vec![author], 0)),
        TimelineId::Home(reader) => reader,
    };
    let (edges, marks) =
        tokio::try_join!(graph::edges_from(store, reader, Strong), marks::get(store, reader, Strong))?;
    let followed = edges
        .into_iter()
        .filter(|(other, edge)| edge.follows() && marks.authors.binary_search(other).is_err());
    Ok((followed.map(|(other, _)| other).chain([reader]).collect(), marks.version))
}
