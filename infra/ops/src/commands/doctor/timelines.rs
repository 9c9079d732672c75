//! Whether a timeline holds all that its reader should see. What it holds beyond that, reading hides.

use std::collections::HashSet;

use flockline_engine::read::Reader;
use flockline_model::timeline::{CAPACITY, Timeline, TimelineId};
use flockline_model::visibility::{Surface, Viewer};
use flockline_model::{Account, Tweet, UserId, Window};
use flockline_store::Consistency::Strong;
use flockline_store::{Error, Result, Store, accounts, authored, graph, marks, timelines};

use super::fault::Fault;

pub async fn examine(store: &Store, id: TimelineId) -> Result<Vec<Fault>> {
    let (authors, mut faults) = match id {
        TimelineId::Feed(author) => (vec![author], Vec::new()),
        TimelineId::List(_) | TimelineId::Community(_) | TimelineId::Tag(_) => return Ok(Vec::new()),
        TimelineId::Home(reader) => {
            let unmarked = followed_without_mark(store, reader).await?.into_iter();
            let (delivered, celebrities): (Vec<_>, Vec<_>) = unmarked.partition(|it| it.reach.fans_out());
            let faults = celebrities.iter().map(|it| Fault::Unmarked { reader, author: it.id });
            (delivered.iter().map(|it| it.id).chain([reader]).collect(), faults.collect())
        }
    };
    match timelines::load(store, id, Strong).await {
        Ok(Some(timeline)) => faults.extend(undelivered(store, id, &timeline, &authors).await?),
        // The next read rebuilds it.
        Ok(None) => {}
        Err(Error::Unreadable(_)) => faults.push(Fault::Unreadable(id)),
        Err(error) => return Err(error),
    }
    Ok(faults)
}

async fn followed_without_mark(store: &Store, reader: UserId) -> Result<Vec<Account>> {
    let (edges, marks) =
        tokio::try_join!(graph::edges_from(store, reader, Strong), marks::get(store, reader, Strong))?;
    let unmarked = edges.into_iter().filter(|(other, edge)| edge.follows() && !marks.authors.contains(other));
    accounts::get_all(store, unmarked.map(|(other, _)| other).collect()).await
}

async fn undelivered(
    store: &Store,
    id: TimelineId,
    timeline: &Timeline,
    authors: &[UserId],
) -> Result<Option<Fault>> {
    let held: HashSet<_> = timeline.entries.iter().map(|placed| placed.entry.id).collect();
    let mut truth =
        authored::merged(store, authors, Window::ALL.at_least(timeline.floor.next()), CAPACITY, Strong);
    let mut entries = truth
        .take(CAPACITY, |entry| entry.id > timeline.floor_of(entry.author) && !held.contains(&entry.id))
        .await?;

    let (surface, viewer) =
        (if id.is_subscriber() { Surface::Home } else { Surface::Requested }, id.reader());
    let viewer = Viewer { id: viewer, country: store.settings.default_country.clone() };
    let mut reader = Reader::strong(store, &viewer);
    let visible = reader.visible(surface, &entries).await?;
    // A post that stays in its community is not its author's to deliver.
    let is_due = |id| reader.facts.tweet(id).is_some_and(Tweet::reaches_followers);
    entries.retain(|entry| visible.contains(&entry.id) && is_due(entry.id));
    Ok(Fault::undelivered(id, entries))
}
