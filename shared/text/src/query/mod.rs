//! The search language. A query gives a [`Plan`] that finds candidates in the index, and then judges each.
//!
//! The plan may find too much, never too little: whatever [`Query::matches`] accepts, it finds.

mod clause;
mod error;
mod filter;
mod keyword;
mod meaning;
mod parse;
mod phrase;
mod plan;
mod strength;

use std::collections::HashMap;

use flockline_model::{ListId, UserId};
use itertools::Itertools;

use clause::Clause;
pub use error::QueryError;
pub use keyword::{InvalidKeyword, Keyword, Wording};
pub use plan::Plan;

use crate::Document;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query(Clause);

impl Query {
    /// Reads the language of `docs/reference/search.md`, and refuses a query that the index could not answer in full.
    pub fn parse(text: &str, max_chars: usize) -> Result<Self, QueryError> {
        parse::parse(text, max_chars).map(Self)
    }

    /// The lower-cased names to look up for [`Self::resolve`], each once. Digits may be a name too.
    pub fn usernames(&self) -> Vec<String> {
        self.0.usernames().into_iter().unique().map(String::from).collect()
    }

    /// The names after `from:`. One that is emptied before [`Self::resolve`] matches nothing.
    pub fn authors(&mut self) -> Vec<&mut String> {
        self.0.authors()
    }

    /// Replaces names with ids. Digits that are nobody's name are an id; any other unknown name matches nothing.
    #[must_use]
    pub fn resolve(&self, accounts: &HashMap<String, UserId>) -> Self {
        let mut resolved = self.clone();
        resolved.0.resolve(accounts);
        resolved
    }

    /// The lists that it names, each with a place for its members, in order of id. It matches none until then.
    pub fn lists(&mut self) -> Vec<(ListId, &mut Vec<UserId>)> {
        self.0.lists()
    }

    /// Set if a list is all that it can be found by. Its members' own timelines are then a shorter way than its plan.
    pub fn sole_authors(&self) -> Option<&[UserId]> {
        self.0.sole_authors()
    }

    pub fn matches(&self, document: &Document) -> bool {
        self.0.matches(document)
    }

    /// In `0..=1`: higher for more of the query's words, tags and URLs, more often, in a shorter text.
    /// A query that has none, such as `from:ada`, gives every tweet 1.
    pub fn strength(&self, document: &Document) -> f64 {
        strength::strength(&self.0.frequencies(document), document.words())
    }

    /// Names every term of a conjunction, and leaves it to the index which lists to read.
    pub fn plan(&self) -> Plan {
        // A query without a plan does not parse.
        self.0.plan().unwrap_or(Plan::NOTHING)
    }
}
