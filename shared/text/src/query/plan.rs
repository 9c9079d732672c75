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

    /// The flat intersection, in which no posting list is read twice. Of no plans, there is none.
    pub(super) fn all(plans: impl Iterator<Item = Self>) -> Option<Self> {
        let parts: Vec<_> = plans.flat_map(Self::conjuncts).unique().collect();
        if parts.contains(&Self::NOTHING) {
            return Some(Self::NOTHING);
        }
        (!parts.is_empty()).then(|| Self::only_or(Self::All, parts))
    }

    /// The flat union.
    pub(super) fn any(plans: Vec<Self>) -> Self {
        Self::only_or(Self::Any, plans.into_iter().flat_map(Self::disjuncts).unique().collect())
    }

    fn only_or(combine: fn(Vec<Self>) -> Self, parts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(combine, |[only]| only)
    }

    fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(parts) => parts,
            other => vec![other],
        }
    }

    fn disjuncts(self) -> Vec<Self> {
        match self {
            Self::Any(parts) => parts,
            other => vec![other],
        }
    }
}
