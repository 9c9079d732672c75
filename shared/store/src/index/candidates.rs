//! Reads the lists that a plan names.

use std::sync::Arc;

use flockline_model::merge::Node;
use flockline_model::{Entry, Signature, TweetId, UserId, Window, token};
use flockline_text::Plan;
use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::{partition, shards_ever};
use crate::Consistency::Eventual;
use crate::dynamo::{Item, Table, bytes};
use crate::lists::List;
use crate::{Lists, Result, Store};

/// For one page of a search.
const MOST_QUERIES: usize = 100;
/// The rest of a page's queries go further down these lists.
const MOST_LISTS: usize = 80;
/// Any one part of a conjunction finds all its matches. A few are tried, to learn which is the rarest.
const PARTS_TRIED: usize = 4;
/// About as many postings as the smallest read pays for.
const POSTINGS_PER_PAGE: usize = 48;
/// It leaves room in a request for a long query.
const MOST_CARRIED: usize = 200;

/// A plan with more lists than a page may read is swept, some lists for each page. No candidate can be shown
/// until all have been asked for a newer one, so the page token carries this meanwhile.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sweep {
    lists_read: usize,
    #[serde(deserialize_with = "token::at_most::<MOST_CARRIED, _, _>")]
    pub newest: Vec<TweetId>,
    /// At and below this id, those lists may hold more.
    unread: Option<TweetId>,
}

/// The tweets that `plan` may match, from all shards at once.
pub async fn candidates(store: &Store, plan: &Plan, window: Window) -> Result<Lists> {
    let tried = plan.narrowed(PARTS_TRIED);
    Ok(open(store, plan, iproduct!([&tried], 0..shards_ever(store).await?), window))
}

/// Like [`candidates`], within the queries of one page. `Err` if they did not last to the end of the sweep.
pub async fn sweep(
    store: &Store,
    plan: &Plan,
    window: Window,
    so_far: Sweep,
) -> Result<Result<Lists, Sweep>> {
    let shards = shards_ever(store).await?;
    let fits = |tried: &Plan| tried.lists().len() * usize::from(shards) <= MOST_LISTS;
    if let Some(tried) = (1..=PARTS_TRIED).rev().map(|parts| plan.narrowed(parts)).find(fits) {
        return Ok(Ok(open(store, plan, iproduct!([&tried], 0..shards), window).within(MOST_QUERIES)));
    }

    let union = plan.narrowed(1);
    let unread_lists = iproduct!(union.lists(), 0..shards).skip(so_far.lists_read).collect_vec();
    let carried = so_far.newest.into_iter().map(Plan::Tweet).collect_vec();
    let parts = unread_lists.iter().copied().take(MOST_LISTS).chain(iproduct!(&carried, [0]));
    let mut lists = open(store, plan, parts, window).within(MOST_QUERIES).above(so_far.unread);
    if unread_lists.len() <= MOST_LISTS {
        return Ok(Ok(lists));
    }
    let newest = lists.take(MOST_CARRIED, |_| true).await?.iter().map(|entry| entry.id).collect();
    Ok(Err(Sweep { lists_read: so_far.lists_read + MOST_LISTS, newest, unread: lists.rest() }))
}

/// The union of `parts`, each in one shard, without the postings that cannot match `plan`.
fn open<'a>(
    store: &Store,
    plan: &Plan,
    parts: impl Iterator<Item = (&'a Plan, u8)>,
    window: Window,
) -> Lists {
    let mut lists = Vec::new();
    let root = Node::Any(parts.map(|(part, shard)| node(part, shard, &mut lists)).collect());
    let sieve = Sieve::new(plan);
    let sift = move |entry: &Entry, posting: &Item| sieve.passes(entry.id, Signature(bytes(posting, "s")));
    Lists::new(store, root, lists, window, Eventual).sifted(Arc::new(sift))
}

fn node(plan: &Plan, shard: u8, lists: &mut Vec<List>) -> Node {
    let list = match plan {
        Plan::All(plans) => return Node::All(plans.iter().map(|plan| node(plan, shard, lists)).collect()),
        Plan::Any(plans) => return Node::Any(plans.iter().map(|plan| node(plan, shard, lists)).collect()),
        Plan::Term(term) => List::stored(Table::Index, partition(term, shard), POSTINGS_PER_PAGE),
        Plan::Tweet(id) => List::Known(Entry::plain(*id, UserId::MIN)),
    };
    lists.push(list);
    Node::List(lists.len() - 1)
}

/// A plan with its terms hashed, to be held against signatures.
enum Sieve {
    Term(u64),
    Tweet(TweetId),
    All(Vec<Sieve>),
    Any(Vec<Sieve>),
}

impl Sieve {
    fn new(plan: &Plan) -> Self {
        match plan {
            Plan::Term(term) => Self::Term(token::hash(term.as_str())),
            Plan::Tweet(id) => Self::Tweet(*id),
            Plan::All(plans) => Self::All(plans.iter().map(Self::new).collect()),
            Plan::Any(plans) => Self::Any(plans.iter().map(Self::new).collect()),
        }
    }

    fn passes(&self, id: TweetId, signature: Signature) -> bool {
        match self {
            Self::Term(term) => signature.may_hold(*term),
            Self::Tweet(only) => id == *only,
            Self::All(sieves) => sieves.iter().all(|sieve| sieve.passes(id, signature)),
            Self::Any(sieves) => sieves.iter().any(|sieve| sieve.passes(id, signature)),
        }
    }
}
