//! Fetches tweets, accounts and edges together, in as few batches as they fit in.

use std::collections::HashMap;

use flockline_model::community::Community;
use flockline_model::{Account, Edge, Fact, Facts, List, Tweet, UserId};
use itertools::Itertools;

use crate::Consistency::{Eventual, Strong};
use crate::dynamo::{Item, Key, from_item};
use crate::marks::{self, Marks};
use crate::memory::{Reading, Recall, Record};
use crate::subscriptions::Row;
use crate::{Consistency, Error, Pending, Result, Store, accounts, communities, graph, tweets, user_lists};

/// Adds to `facts` whichever of `wanted` it lacks, from memory where it can.
pub fn recall<'a>(
    store: &'a Store,
    viewer: Option<UserId>,
    mut wanted: Vec<Fact>,
    (consistency, recall): (Consistency, &'a mut Recall),
    facts: &'a mut Facts,
) -> Pending<'a, ()> {
    Box::pin(async move {
        keep_unknown(&mut wanted, facts);
        recall.take(store, &wanted, consistency, facts).await?;
        load(store, viewer, wanted, consistency, facts).await
    })
}

/// The same, from the tables alone.
pub fn load<'a>(
    store: &'a Store,
    viewer: Option<UserId>,
    mut wanted: Vec<Fact>,
    consistency: Consistency,
    facts: &'a mut Facts,
) -> Pending<'a, ()> {
    Box::pin(async move {
        keep_unknown(&mut wanted, facts);
        let reading = Reading::begin(store);
        let (strong, eventual): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|fact| consistency == Strong || reading.must_be_strong(*fact));
        let read = async |wanted: Vec<Fact>, consistency| {
            let keyed = wanted.into_iter().map(|fact| (fact, key(viewer, fact))).collect_vec();
            let mut items =
                store.get_all(keyed.iter().filter_map(|(_, key)| key.clone()).collect(), consistency).await?;
            let found = |(fact, key): (Fact, Option<Key>)| (fact, key.and_then(|key| items.remove(&key)));
            Ok::<_, Error>(keyed.into_iter().map(found).collect_vec())
        };
        let (mut strong, mut eventual) = tokio::try_join!(read(strong, Strong), read(eventual, Eventual))?;

        // Most edges do not exist, but a record that is missing may only be new.
        let missing = eventual.extract_if(.., |(fact, item)| item.is_none() && fact.is_record());
        let missing = missing.map(|(fact, _)| fact).collect();
        strong.extend(read(missing, Strong).await?);
        for (consistency, found) in [(Strong, strong), (Eventual, eventual)] {
            for (fact, item) in found {
                add(fact, item, facts, |record| reading.keep(consistency, record))?;
            }
        }
        Ok(())
    })
}

fn keep_unknown(wanted: &mut Vec<Fact>, facts: &Facts) {
    wanted.retain(|fact| !facts.knows(*fact));
    wanted.sort_unstable();
    wanted.dedup();
}

fn add(fact: Fact, item: Option<Item>, facts: &mut Facts, keep: impl Fn(Record)) -> Result<()> {
    match fact {
        Fact::Tweet(id) => {
            let tweet: Option<Tweet> = item.map(from_item).transpose()?;
            tweet.clone().map(Record::Tweet).into_iter().for_each(keep);
            facts.tweets.insert(id, tweet);
        }
        Fact::Account(id) => {
            let account: Option<Account> = item.map(from_item).transpose()?;
            account.clone().map(Record::Account).into_iter().for_each(keep);
            facts.accounts.insert(id, account);
        }
        Fact::Community(id) => {
            let community: Option<Community> = item.map(from_item).transpose()?;
            community.clone().map(Record::Community).into_iter().for_each(keep);
            facts.communities.insert(id, community);
        }
        Fact::List(id) => {
            let list: Option<List> = item.map(from_item).transpose()?;
            list.clone().map(Record::List).into_iter().for_each(keep);
            facts.lists.insert(id, list);
        }
        Fact::Listed(list, account) => {
            facts
                .listed
                .insert((list, account), item.map(from_item::<Row>).transpose()?.and_then(|row| row.since));
        }
        Fact::Subscriptions => facts.subscriptions = Some(Marks::of(item)?.subscriptions()),
        Fact::Edge(id) => _ = facts.edges.insert(id, item.map(from_item).transpose()?.unwrap_or_default()),
        Fact::EdgeBack(id) => {
            facts.edges_back.insert(id, item.map(from_item).transpose()?.unwrap_or_default());
        }
    }
    Ok(())
}

fn key(viewer: Option<UserId>, fact: Fact) -> Option<Key> {
    match fact {
        Fact::Tweet(id) => Some(tweets::key(id)),
        Fact::Account(id) => Some(accounts::key(id)),
        Fact::Community(id) => Some(communities::key(id)),
        Fact::List(id) => Some(user_lists::key(id)),
        Fact::Listed(list, account) => Some(user_lists::members::listing(list, account).key()),
        Fact::Subscriptions => viewer.map(marks::key),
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
