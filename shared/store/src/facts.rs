//! Fetches tweets, accounts and edges together, in as few batches as they fit in.

use std::collections::HashMap;

use flockline_model::{Edge, Fact, Facts, UserId};
use itertools::Itertools;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Key, from_item};
use crate::{Consistency, Pending, Result, Store, accounts, graph, tweets};

/// Adds to `facts` whichever of `wanted` it lacks.
pub fn load<'a>(
    store: &'a Store,
    viewer: Option<UserId>,
    wanted: Vec<Fact>,
    consistency: Consistency,
    facts: &'a mut Facts,
) -> Pending<'a, ()> {
    Box::pin(async move {
        let mut wanted: Vec<_> = wanted.into_iter().filter(|fact| !facts.knows(*fact)).collect();
        wanted.sort_unstable();
        wanted.dedup();
        let keyed: Vec<_> = wanted.into_iter().map(|fact| (fact, key(viewer, fact))).collect();
        let mut items =
            store.get_all(keyed.iter().filter_map(|(_, key)| key.clone()).collect(), consistency).await?;

        // Most edges do not exist, but a tweet or an account that is missing may only be new.
        if consistency == Eventual {
            let named = keyed
                .iter()
                .filter(|(fact, _)| matches!(fact, Fact::Tweet(_) | Fact::Account(_)))
                .filter_map(|(_, key)| key.as_ref());
            let missing = named.filter(|key| !items.contains_key(key)).cloned().collect();
            items.extend(store.get_all(missing, Strong).await?);
        }
        for (fact, key) in keyed {
            let item = key.and_then(|key| items.remove(&key));
            match fact {
                Fact::Tweet(id) => facts.tweets.extend([(id, item.map(from_item).transpose()?)]),
                Fact::Account(id) => facts.accounts.extend([(id, item.map(from_item).transpose()?)]),
                Fact::Edge(id) => {
                    facts.edges.extend([(id, item.map(from_item).transpose()?.unwrap_or_default())])
                }
                Fact::EdgeBack(id) => {
                    facts.edges_back.extend([(id, item.map(from_item).transpose()?.unwrap_or_default())])
                }
            }
        }
        Ok(())
    })
}

fn key(viewer: Option<UserId>, fact: Fact) -> Option<Key> {
    match fact {
        Fact::Tweet(id) => Some(tweets::key(id)),
        Fact::Account(id) => Some(accounts::key(id)),
        Fact::Edge(other) => {
            viewer.filter(|viewer| *viewer != other).map(|viewer| graph::edge_key(viewer, other))
        }
        Fact::EdgeBack(other) => {
            viewer.filter(|viewer| *viewer != other).map(|viewer| graph::edge_key(other, viewer))
        }
    }
}

/// The edge of each (viewer, other) pair, read strongly.
pub async fn edges(store: &Store, pairs: Vec<(UserId, UserId)>) -> Result<HashMap<(UserId, UserId), Edge>> {
    let key = |(viewer, other): &(UserId, UserId)| graph::edge_key(*viewer, *other);
    let mut items = store
        .get_all(pairs.iter().filter(|(viewer, other)| viewer != other).map(key).collect(), Strong)
        .await?;
    let edge = |pair| Ok((pair, items.remove(&key(&pair)).map(from_item).transpose()?.unwrap_or_default()));
    pairs.into_iter().unique().map(edge).collect()
}
