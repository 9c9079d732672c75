use flockline_model::TweetId;
use itertools::Itertools;

use crate::Term;

/// Where in the index to look for the tweets that may match a query.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Plan {
    Term(Term),
    /// One tweet that is known by its id, and needs no posting.
    Tweet(TweetId),
    /// The intersection. Never empty.
    All(Vec<Plan>),
    /// The union. An empty one finds nothing.
    Any(Vec<Plan>),
}

impl Plan {
    pub const NOTHING: Self = Self::Any(Vec::new());

    /// The flat intersection of one or more plans, in which no posting list is read twice.
    pub(super) fn all(plans: impl Iterator<Item = Self>) -> Self {
        let parts: Vec<_> = plans.flat_map(Self::conjuncts).unique().collect();
        if parts.contains(&Self::NOTHING) {
            return Self::NOTHING;
        }
        <[Self; 1]>::try_from(parts).map_or_else(Self::All, |[only]| only)
    }

    fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(parts) => parts,
            other => vec![other],
        }
    }
}
