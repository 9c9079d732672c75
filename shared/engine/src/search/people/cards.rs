//! The accounts whose cards match, in batches: those followed, and then each level of the directory from the top.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};

use flockline_model::{Edge, Fact, Facts, UserId};
use flockline_store::Consistency::Eventual;
use flockline_store::people::{self, Card, Listed, TOP_LEVEL};
use flockline_store::{Result, Store, marks};
use flockline_text::NameQuery;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::read::Reader;

/// A level with more matches than this is ranked a batch at a time, in order of word.
const ROWS_PER_BATCH: usize = 250;
/// For a page, beside three for each account that it may hold. Most rows may fail on a second word.
const MOST_ROWS: usize = 750;
/// Of followed accounts that have no card. Any others are found in the directory, like strangers.
const MOST_READ_FOR_CARDS: usize = 1000;

/// The order within a batch.
type Rank = (Reverse<u64>, UserId);

#[derive(Default, Serialize, Deserialize)]
pub struct Place {
    batch: Batch,
    passed: Option<Rank>,
}

#[derive(Default, Serialize, Deserialize)]
enum Batch {
    #[default]
    Followed,
    Level {
        level: usize,
        after: Option<String>,
    },
    End,
}

impl Place {
    pub fn is_the_end(&self) -> bool {
        matches!(self.batch, Batch::End)
    }
}

pub struct Cards<'a> {
    query: &'a NameQuery,
    edges: HashMap<UserId, Edge>,
    followed: HashMap<UserId, Card>,
    place: Place,
    /// What is left of the batch at `place`, and the batch after it.
    open: Option<(VecDeque<Rank>, Batch)>,
    rows_left: usize,
    has_begun: bool,
}

impl<'a> Cards<'a> {
    pub async fn open(query: &'a NameQuery, place: Place, limit: usize, reader: &mut Reader) -> Result<Self> {
        let (mut edges, mut followed, mut lacking) = (HashMap::new(), HashMap::new(), Vec::new());
        if let Some(viewer) = reader.viewer.id {
            let store = &reader.store;
            let (known, marks) =
                tokio::try_join!(people::known_to(store, viewer), marks::get(store, viewer, Eventual))?;
            for (id, edge, card) in known {
                edges.insert(id, edge);
                // A celebrity has too many followers to hand each a new card.
                match card.filter(|_| marks.authors.binary_search(&id).is_err()) {
                    _ if !edge.follows() => {}
                    Some(card) => _ = followed.insert(id, card),
                    None => lacking.push(id),
                }
            }
        }
        lacking.truncate(MOST_READ_FOR_CARDS);
        reader.load(lacking.iter().copied().map(Fact::Account).collect()).await?;
        followed.extend(lacking.iter().filter_map(|id| Some((*id, Card::of(reader.facts.account(*id)?)))));
        // One whose card is from before a rename may still be found in the directory.
        followed.retain(|_, card| query.matches(&card.words()));
        Ok(Self {
            query,
            edges,
            followed,
            place,
            open: None,
            rows_left: MOST_ROWS + 3 * limit,
            has_begun: false,
        })
    }

    pub fn is_followed(&self, id: UserId) -> bool {
        self.edges.get(&id).is_some_and(Edge::follows)
    }

    /// All of the viewer's edges are known, so none need be read again.
    pub fn lend_edges(&self, accounts: &[UserId], facts: &mut Facts) {
        facts.edges.extend(accounts.iter().map(|id| (*id, self.edges.get(id).copied().unwrap_or_default())));
    }

    pub fn can_go_on(&self, store: &Store) -> bool {
        !self.place.is_the_end()
            && (self.open.is_some() || self.rows_left >= ROWS_PER_BATCH)
            && !store.is_running_low()
    }

    /// Fewer than `count` means that it cannot go on.
    pub async fn take(&mut self, count: usize, store: &Store) -> Result<Vec<UserId>> {
        let mut taken = Vec::new();
        while taken.len() < count && (!self.has_begun || self.can_go_on(store)) {
            let (mut ranks, next) = match self.open.take() {
                Some(open) => open,
                None => self.read_batch(store).await?,
            };
            for rank in ranks.drain(..ranks.len().min(count - taken.len())) {
                taken.push(rank.1);
                self.place.passed = Some(rank);
            }
            match ranks.is_empty() {
                true => self.place = Place { batch: next, passed: None },
                false => self.open = Some((ranks, next)),
            }
        }
        Ok(taken)
    }

    pub fn into_place(self) -> Place {
        self.place
    }

    async fn read_batch(&mut self, store: &Store) -> Result<(VecDeque<Rank>, Batch)> {
        self.has_begun = true;
        let rank = |card: &Card| (Reverse(card.followers), card.id);
        let (ranks, next) = match &self.place.batch {
            Batch::End => (Vec::new(), Batch::End),
            Batch::Followed => {
                (self.followed.values().map(rank).collect(), Batch::Level { level: TOP_LEVEL, after: None })
            }
            Batch::Level { level, after } => {
                let rows = people::starting_with(
                    store,
                    *level,
                    self.query.anchor(),
                    after.as_deref(),
                    ROWS_PER_BATCH,
                )
                .await?;
                self.rows_left = self.rows_left.saturating_sub(rows.len());
                let next = match rows.get(ROWS_PER_BATCH - 1) {
                    Some(last) => Batch::Level { level: *level, after: Some(last.place.clone()) },
                    None => {
                        level.checked_sub(1).map_or(Batch::End, |level| Batch::Level { level, after: None })
                    }
                };
                (
                    rows.iter().filter(|row| self.is_new_match(row)).map(|row| rank(&row.card)).collect_vec(),
                    next,
                )
            }
        };
        Ok((ranks.into_iter().filter(|rank| Some(*rank) > self.place.passed).sorted().collect(), next))
    }

    /// An account counts under the first of its words that fit, so it comes once.
    fn is_new_match(&self, Listed { word, card, .. }: &Listed) -> bool {
        let words = card.words();
        !self.followed.contains_key(&card.id)
            && self.query.matches(&words)
            && words.iter().find(|it| it.starts_with(self.query.anchor())) == Some(word)
    }
}
