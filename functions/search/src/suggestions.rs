use std::cmp::Reverse;
use std::collections::HashSet;

use axum::extract::State;
use flockline_api::{Answer, Caller, Paging, Params, Path, Reader, Shape, UserJson};
use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Edge, Fact, Stamp, UserId, ranking, token};
use flockline_store::Consistency::Eventual;
use flockline_store::graph::{self, Listing};
use flockline_store::{Result, Store, map, popular};
use itertools::Itertools;

use crate::QUERIES_AT_ONCE;

/// How much of the graph one request reads: the latest follows of the latest followed.
const VOTERS: usize = 60;
const VOTES_EACH: usize = 200;
const MOST_SUGGESTIONS: usize = 100;

type SuggestionPaging = Paging<10, 100>;

/// Suggest accounts for the caller to follow, best first
#[utoipa::path(
    get, path = "/2/users/{id}/suggestions", tag = "search", params(SuggestionPaging, Shape),
    responses((status = OK, body = Answer<Vec<UserJson>>))
)]
pub async fn suggest_accounts(
    State(store): State<Store>,
    caller: Caller,
    Path(id): Path<UserId>,
    Params((paging, shape)): Params<(SuggestionPaging, Shape)>,
) -> flockline_api::Result<Answer<Vec<UserJson>>> {
    let (owner, mut reader) = (caller.must_own(id)?, Reader::new(&store, &caller.viewer));
    let scope = format!("suggestions for {owner}");
    let mut ranked = match paging.cursor(&scope)? {
        Some(token::AtMost::<MOST_SUGGESTIONS, UserId>(ranked)) => ranked,
        None => {
            let circle = Circle::of(&store, owner).await?;
            let (near, popular) = (circle.near(&store).await?, most_followed(&mut reader).await?);
            near.into_iter()
                .chain(popular)
                .filter(|account| circle.is_new(*account))
                .unique()
                .take(MOST_SUGGESTIONS)
                .collect_vec()
        }
    };
    let mut page = Vec::new();
    while page.len() < paging.limit && !ranked.is_empty() {
        let batch: Vec<_> = ranked.drain(..ranked.len().min(paging.limit - page.len())).collect();
        reader.load(batch.iter().copied().flat_map(Fact::about).collect()).await?;
        page.extend(
            batch
                .into_iter()
                .filter(|id| judge_account(Surface::Unsolicited, &reader.viewer, *id, &reader.facts).is_ok()),
        );
    }
    let next_token = (!ranked.is_empty()).then(|| token::encode(&scope, &ranked)).transpose()?;
    Ok(reader.list_users(&page, &shape).await?.paged(next_token))
}

/// The chart's tiers are coarse, so its accounts are put in order by their own counts.
pub async fn most_followed(reader: &mut Reader) -> Result<Vec<UserId>> {
    let mut accounts = popular::accounts(&reader.store).await?;
    reader.load(accounts.iter().copied().map(Fact::Account).collect()).await?;
    accounts.sort_by_key(|id| Reverse(reader.facts.account(*id).map(|account| account.counts.followers)));
    Ok(accounts)
}

/// A reader's place in the graph.
pub struct Circle {
    pub owner: UserId,
    /// Latest first, less the muted.
    pub followed: Vec<UserId>,
    /// Followed, muted or blocked either way.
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
            known: those(|edge| edge.follows() || edge.muting.is_some() || edge.is_blocked_either_way())
                .collect(),
        })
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
