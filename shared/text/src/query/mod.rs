//! The search language. A query gives a [`Plan`] that finds candidates in the index, and then judges each.
//!
//! The plan may find too much, never too little: whatever [`Query::matches`] accepts, it finds.

mod error;
mod parse;
mod phrase;
mod plan;

use std::collections::HashMap;

use flockline_model::UserId;
use itertools::Itertools;

pub use error::QueryError;
use phrase::Phrase;
pub use plan::Plan;

use crate::{Document, Term};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query(Clause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Clause {
    Phrase(Phrase),
    Label(Term),
    /// A lower-cased username or an id. It matches nothing until it is resolved to a label.
    From(String),
    All(Vec<Clause>),
}

impl Query {
    /// Reads keywords, emoji, `#tag`, `@name` and `from:`, all of which a tweet must match.
    pub fn parse(text: &str, max_chars: usize) -> Result<Self, QueryError> {
        parse::parse(text, max_chars).map(Self)
    }

    /// The lower-cased names to look up for [`Self::resolve`], each once. Digits may be a name too.
    pub fn usernames(&self) -> Vec<String> {
        self.0.usernames().into_iter().unique().map(String::from).collect()
    }

    /// Replaces names with ids. Digits that are nobody's name are an id; any other unknown name matches nothing.
    #[must_use]
    pub fn resolve(&self, accounts: &HashMap<String, UserId>) -> Self {
        Self(self.0.resolve(accounts))
    }

    pub fn matches(&self, document: &Document) -> bool {
        self.0.matches(document)
    }

    pub fn plan(&self) -> Plan {
        self.0.plan()
    }
}

impl Clause {
    fn usernames(&self) -> Vec<&str> {
        match self {
            Self::Phrase(_) | Self::Label(_) => Vec::new(),
            Self::From(name) => vec![name],
            Self::All(clauses) => clauses.iter().flat_map(Self::usernames).collect(),
        }
    }

    fn resolve(&self, accounts: &HashMap<String, UserId>) -> Self {
        match self {
            Self::Phrase(_) | Self::Label(_) => self.clone(),
            Self::From(name) => match accounts.get(name).copied().or_else(|| name.parse().ok()) {
                Some(author) => Self::Label(Term::from_author(author)),
                None => self.clone(),
            },
            Self::All(clauses) => Self::All(clauses.iter().map(|clause| clause.resolve(accounts)).collect()),
        }
    }

    fn matches(&self, document: &Document) -> bool {
        match self {
            Self::Phrase(phrase) => document.passages().iter().any(|passage| phrase.occurs_in(passage)),
            Self::Label(label) => document.has_label(label),
            Self::From(_) => false,
            Self::All(clauses) => clauses.iter().all(|clause| clause.matches(document)),
        }
    }

    fn plan(&self) -> Plan {
        match self {
            Self::Phrase(phrase) => Plan::all(phrase.terms().map(Plan::Term)),
            Self::Label(label) => Plan::Term(label.clone()),
            Self::From(_) => Plan::NOTHING,
            Self::All(clauses) => Plan::all(clauses.iter().map(Self::plan)),
        }
    }
}
