//! The accounts that suggestions and Discover both start from.

use std::cmp::Reverse;
use std::collections::HashSet;

use flockline_model::{Edge, Fact, Stamp, UserId, ranking};
use flockline_store::Consistency::Eventual;
use flockline_store::graph::{self, Listing};
use flockline_store::{Result, Store, map, popular};

use super::QUERIES_AT_ONCE;
use crate::read::{Expansions, Reader};

/// How much of the graph one request reads: the latest follows of the latest followed.
const VOTERS: usize = 60;
const VOTES_EACH: usize = 200;

/// The chart's tiers are coarse, so its accounts are put in order by their own counts.
pub async fn most_followed(reader: &mut Reader) -> Result<Vec<UserId>> {
    let mut accounts = popular::accounts(&reader.store).await?;
    let wanted: Vec<_> = accounts.iter().copied().map(Fact::Account).collect();
    reader.prepare_to_show(&wanted, Expansions { account_counts: true, ..Expansions::default() });
    reader.load(wanted).await?;
    accounts.sort_by_key(|id| Reverse(reader.facts.account(*id).map(|account| account.counts.followers)));
    Ok(accounts)
}

/// A reader's place in the graph.
pub struct Circle {
    pub owner: UserId,
    /// Latest first, less the muted.
    pub followed: Vec<UserId>,
    /// Followed, asked to be, muted or blocked either way.
    known: HashSet<UserId>,
}

impl Circle {
    pub async fn of(store: &Store, owner: UserId) -> Result<Self> {
        let mut edges = graph::edges_from(store, owner, Eventual).await?;
        edges.sort_by_key(|(_, edge)| Reverse(edge.following));
        let those = |holds: fn(&Edge) -> bool| {
            edges.iter().filter(move |(_, edge)| holds(edge)).map(|(other, _)| *other)
        };
        Ok(Self {
            owner,
            followed: those(|edge| edge.follows() && edge.muting.is_none()).collect(),
            known: those(|edge| {
                edge.following.or(edge.requested).or(edge.muting).is_some() || edge.is_blocked_either_way()
            })
            .collect(),
        })
    }

    /// Without a read, from some who are followed. Only the first `asked` have a say.
    pub fn in_part(owner: UserId, mut followed: Vec<UserId>, asked: usize) -> Self {
        let known = followed.iter().copied().collect();
        followed.truncate(asked);
        Self { owner, followed, known }
    }

    pub fn is_new(&self, account: UserId) -> bool {
        account != self.owner && !self.known.contains(&account)
    }

    /// New accounts one step beyond the circle, best first.
    pub async fn near(&self, store: &Store) -> Result<Vec<UserId>> {
        let list = |account, listing| async move {
            let rows = graph::list(store, account, listing, Stamp::MAX, VOTES_EACH).await?;
            Ok(rows.into_iter().map(|(_, other)| other).collect::<Vec<_>>())
        };
        let votes = map(
            QUERIES_AT_ONCE,
            self.followed.iter().take(VOTERS).map(|voter| list(*voter, Listing::Following)),
        );
        let (votes, followers) = tokio::try_join!(votes, list(self.owner, Listing::Followers))?;
        Ok(ranking::suggest(&votes, &followers).filter(|account| self.is_new(*account)).collect())
    }
}
