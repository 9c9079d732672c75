//! Every subscription but a follow: a home's to a community or a hashtag, and a list's to a member. The rows are in
//! the Graph table, and [`followers`] are the other direction.
//!
//! | `pk` | `sk` | Holds |
//! |---|---|---|
//! | `subscriptions#subscriber` | the source | a [`Row`] |

use flockline_model::community::Membership;
use flockline_model::timeline::TimelineId;
use flockline_model::{Job, Source, Stamp};
use serde::{Deserialize, Serialize};

use crate::Consistency::Strong;
use crate::dynamo::{Key, Query, Table, Transaction, from_item, text};
use crate::{Consistency, Result, Store, followers, graph, marks, sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subscription {
    pub subscriber: TimelineId,
    pub source: Source,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    /// Unset for one who is waiting to join a community, or is banned from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Stamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub membership: Option<Membership>,
    /// A hashtag as it was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Refused {
    /// Its row is not as the write took it to be.
    Changed,
    /// The subscriber has as many of that kind as it may.
    Full,
}

impl Subscription {
    pub(crate) fn key(self) -> Key {
        Table::Graph.key(partition(self.subscriber), self.source)
    }

    pub(crate) fn job(self) -> Job {
        Job::SubscriptionChanged { subscriber: self.subscriber, source: self.source }
    }

    /// What goes with its row's gaining a `since`.
    pub(crate) async fn begin(
        self,
        store: &Store,
        transaction: Transaction<Refused>,
    ) -> Result<Transaction<Refused>> {
        let Self { subscriber, source } = self;
        let transaction = transaction.with(followers::enter(store, subscriber, source).await?);
        Ok(match marks::subscribe(subscriber, source) {
            Some(mark) => transaction.unless(Refused::Full, mark).with(sources::count(source, 1)),
            None => transaction,
        })
    }

    /// And with its losing that.
    pub(crate) fn end(self, transaction: Transaction<Refused>) -> Transaction<Refused> {
        let Self { subscriber, source } = self;
        transaction
            .with(followers::strike(subscriber, source))
            .with(marks::unsubscribe(subscriber, source))
            .with_all(source.author().is_none().then(|| sources::count(source, -1)))
    }

    /// Read strongly.
    pub async fn row(self, store: &Store) -> Result<Row> {
        Ok(store.get(&self.key(), Strong).await?.unwrap_or_default())
    }

    /// When it began, if it holds. It may be a follow. Read strongly.
    pub async fn since(self, store: &Store) -> Result<Option<Stamp>> {
        Ok(match self.subscriber.reader().zip(self.source.author()) {
            Some((follower, followee)) => graph::edge(store, follower, followee).await?.following,
            None => self.row(store).await?.since,
        })
    }
}

pub(crate) fn partition(subscriber: TimelineId) -> String {
    format!("subscriptions#{subscriber}")
}

/// Up to `limit` of a subscriber's rows, from `start` on.
pub async fn rows(
    store: &Store,
    subscriber: TimelineId,
    (start, limit): (Option<Source>, usize),
    consistency: Consistency,
) -> Result<Vec<(Source, Row)>> {
    let range = "0".into()..=start.map_or("~".into(), |source| source.to_string());
    let query = Query::partition(Table::Graph, partition(subscriber), consistency).between(range);
    query
        .take(store, limit)
        .await?
        .into_iter()
        .map(|row| Ok((text(&row, "sk")?.parse()?, from_item(row)?)))
        .collect()
}

/// All of them.
pub async fn all_rows(
    store: &Store,
    subscriber: TimelineId,
    consistency: Consistency,
) -> Result<Vec<(Source, Row)>> {
    rows(store, subscriber, (None, usize::MAX), consistency).await
}
