//! Home, a list or a community on a socket. A delivery is pushed as it happens; whatever that misses, a poll from the
//! subscription's own watermark finds. A position is recorded only after it has been sent, so a crash can repeat but
//! not lose.

use std::collections::HashSet;

use flockline_engine::read::Reader;
use flockline_model::socket::{Arrival, Connection, Streaming};
use flockline_model::timeline::{Epoch, Position};
use flockline_model::{Entry, Facts, Source, Via};
use flockline_store::sockets::connections;
use itertools::Itertools;

use crate::outlet::Stop;
use crate::{Push, backlog, events};

/// What is left to do for one subscription once its events have gone out.
pub struct Pushed {
    pub subscription: String,
    pub sent: Vec<(Epoch, Position)>,
    pub resync: bool,
}

pub async fn push_arrivals(
    push: &Push,
    connection: &Connection,
    streaming: &Streaming,
    arrivals: &[&Arrival],
    reader: &mut Reader,
) -> Result<Pushed, Stop> {
    let Streaming { subscription, timeline, stream } = streaming;
    let own = arrivals.iter().filter(|arrival| concerns(streaming, arrival, &reader.facts));
    let placed = own.flat_map(|arrival| {
        (arrival.start..).zip(&arrival.entries).map(move |(position, entry)| (position, arrival, *entry))
    });
    let (known, strange): (Vec<_>, Vec<_>) = placed
        .sorted_by_key(|(position, ..)| *position)
        .partition(|(_, arrival, _)| stream.progress.knows(arrival.epoch));

    let (mut progress, mut sent, mut shown) = (stream.progress.clone(), Vec::new(), HashSet::new());
    for (position, Arrival { epoch, echoes, .. }, entry) in known {
        if progress.has_sent(*epoch, position) {
            continue;
        }
        progress.record(*epoch, position);
        if !echoes.contains(&entry.id)
            && !reader.visible((*timeline).into(), &[entry]).await?.is_empty()
            && shown.insert(entry.id)
        {
            let sync_token = progress.watermark.encode(*timeline)?;
            if let Some(event) = events::tweet(subscription, entry.id, Some(sync_token), reader).await? {
                push.outlet.send(&connection.id, &event).await?;
            }
        }
        sent.push((*epoch, position));
    }
    Ok(Pushed { subscription: subscription.id.clone(), sent, resync: !strange.is_empty() })
}

/// An arrival in a feed does not name it, but its entries tell.
fn concerns(Streaming { timeline, stream, .. }: &Streaming, arrival: &Arrival, facts: &Facts) -> bool {
    let is_from = |entry: &Entry, feed: &Source| match *feed {
        Source::Author(author) => entry.via == Via::Author && entry.author == author,
        Source::Community(id) => {
            entry.via == Via::Community && facts.tweet(entry.id).and_then(|it| it.community) == Some(id)
        }
        Source::Tag(_) => entry.via == Via::Tag,
    };
    match arrival.subscriber() {
        Some(subscriber) => subscriber == *timeline,
        None if stream.progress.knows(arrival.epoch) => true,
        None => {
            arrival.entries.first().is_some_and(|entry| stream.feeds.iter().any(|feed| is_from(entry, feed)))
        }
    }
}

pub async fn record(
    push: &Push,
    connection: &mut Connection,
    Pushed { subscription, sent, resync }: Pushed,
) -> Result<(), Stop> {
    connections::update_stream(&push.store, connection, &subscription, |stream| {
        sent.iter().for_each(|(epoch, position)| stream.progress.record(*epoch, *position))
    })
    .await?;
    if resync || connection.streaming(&subscription).is_some_and(|it| it.stream.progress.is_stuck()) {
        backlog::resync(push, connection, &subscription).await?;
    }
    Ok(())
}
