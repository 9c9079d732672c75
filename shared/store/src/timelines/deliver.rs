use flockline_model::Entry;
use flockline_model::socket::Arrival;
use flockline_model::timeline::{Head, TimelineId};
use itertools::Itertools;
use jiff::Timestamp;

use super::items::{entry_list, get_body, get_head, get_heads, head_from, head_key, put_body};
use crate::Consistency::Strong;
use crate::concurrency::Patience;
use crate::dynamo::{Write, number};
use crate::{Result, Store};

#[derive(Default)]
pub struct Active {
    /// Those that had a socket open when last seen, and feeds.
    pub watched: Vec<TimelineId>,
    pub others: Vec<TimelineId>,
}

impl Active {
    pub fn is_empty(&self) -> bool {
        self.watched.is_empty() && self.others.is_empty()
    }
}

/// Those of `ids` that take deliveries. Finding out by a refused append would cost five times as much.
pub async fn taking_deliveries(store: &Store, ids: Vec<TimelineId>) -> Result<Active> {
    let now = store.now();
    let (mut hints, unknown): (Vec<_>, Vec<_>) = ids
        .into_iter()
        .map(|id| {
            store
                .timelines
                .hints
                .get(&id)
                .filter(|(expires, _)| now < *expires)
                .map(|hint| (id, hint))
                .ok_or(id)
        })
        .partition_result();
    hints.extend(
        get_heads(store, &unknown, Strong).await?.iter().map(|(id, head)| (*id, remember(store, *id, head))),
    );

    let mut active = Active::default();
    for (id, (_, is_watched)) in hints.into_iter().filter(|(_, (expires, _))| now < *expires) {
        if is_watched { &mut active.watched } else { &mut active.others }.push(id);
    }
    Ok(active)
}

/// Spares [`taking_deliveries`] its read.
pub(crate) fn presume_active(store: &Store, id: TimelineId, until: Timestamp) {
    let (known, is_watched) = store.timelines.hints.get(&id).unwrap_or_default();
    if until > known {
        store.timelines.hints.insert(id, (until, is_watched));
    }
}

/// The timeline takes deliveries at least until then.
pub(crate) fn known_expiry(store: &Store, id: TimelineId) -> Option<Timestamp> {
    store.timelines.hints.get(&id).map(|(expires, _)| expires)
}

fn remember(store: &Store, id: TimelineId, head: &Head) -> (Timestamp, bool) {
    let hint = (head.expires.unwrap_or(Timestamp::MAX), !head.sockets.is_empty() || !id.is_subscriber());
    store.timelines.hints.insert(id, hint);
    hint
}

/// Appends to a timeline, if it takes deliveries, and folds it when that is due.
pub async fn deliver(store: &Store, id: TimelineId, entries: &[Entry]) -> Result<Vec<Arrival>> {
    let (reader, list) = (id.reader(), if let TimelineId::List(list) = id { Some(list) } else { None });
    let mut arrivals = Vec::new();
    for entries in entries.chunks(Head::LARGEST_APPEND) {
        let Some(head) = append(store, id, entries).await? else {
            store.timelines.hints.invalidate(&id);
            break;
        };
        remember(store, id, &head);
        if head.fold_falls_to(entries.len()) {
            // The entries are in. Failing the job would only deliver them again.
            fold(store, id, &head)
                .await
                .unwrap_or_else(|error| tracing::warn!(%error, "a fold is left for later"));
        }
        let start = head.end().saturating_sub(entries.len() as u64);
        arrivals.push(Arrival {
            reader,
            list,
            echoes: entries.iter().filter(|entry| head.echoes(entry)).map(|entry| entry.id).collect(),
            epoch: head.epoch,
            start,
            entries: entries.to_vec(),
            sockets: head.sockets,
        });
    }
    Ok(arrivals)
}

/// The head with the entries in it, or `None` if it takes no deliveries.
async fn append(store: &Store, id: TimelineId, entries: &[Entry]) -> Result<Option<Head>> {
    let append = Write::update(head_key(id), "SET e = list_append(e, :entries)")
        .when("size(e) < :full AND (attribute_not_exists(#ttl) OR #ttl > :now)")
        .bind(":entries", entry_list(entries))
        .bind(":full", number(Head::FULL as u64))
        .bind(":now", number(store.now().as_second()));
    let mut patience = Patience::new("an append");
    loop {
        match append.apply(store).await.map(|outcome| outcome.item()) {
            Ok(Some(item)) => return head_from(item).map(Some),
            Ok(None) => {
                let head = get_head(store, id, Strong).await?.filter(|it| it.takes_deliveries(store.now()));
                let Some(head) = head else { return Ok(None) };
                if head.entries.len() >= Head::FULL {
                    fold(store, id, &head).await?;
                }
            }
            // Failing would have the whole batch written again, just when the table is busiest.
            Err(error) if error.is_transient() => tracing::warn!(%error, "an append is tried again"),
            Err(error) => return Err(error),
        }
        patience.pause().await?;
    }
}

/// Copies the head's entries into the body, and only then trims them off, so that they are always somewhere.
async fn fold(store: &Store, id: TimelineId, head: &Head) -> Result<()> {
    let Some(body) = get_body(store, id).await?.filter(|body| body.continues_in(head)) else {
        // A rebuild is under way, or was abandoned. A full head can wait no longer, so the next read starts afresh.
        if head.entries.len() >= Head::FULL {
            if_untrimmed(Write::delete(head_key(id)), head).apply(store).await?;
        }
        return Ok(());
    };
    if body.upto < head.end() {
        let replaces = Some(body.version);
        let body = body.fold(head).cut_to(store.settings.timeline_capacity);
        if !put_body(store, id, &body, head, replaces)?.apply(store).await?.is_applied() {
            return Ok(());
        }
    }
    trim(store, id, head).await
}

/// Takes off the head the entries that it had, which its body must have accounted for.
pub(super) async fn trim(store: &Store, id: TimelineId, head: &Head) -> Result<()> {
    if head.entries.is_empty() {
        return Ok(());
    }
    let folded = (0..head.entries.len()).map(|index| format!("e[{index}]")).join(",");
    let trim = Write::update(head_key(id), format!("SET #base = :end REMOVE {folded}"))
        .bind(":end", number(head.end()));
    if_untrimmed(trim, head).apply(store).await.map(drop)
}

fn if_untrimmed(write: Write, head: &Head) -> Write {
    write
        .when("#epoch = :epoch AND #base = :base")
        .bind(":epoch", number(head.epoch.0))
        .bind(":base", number(head.base))
}
