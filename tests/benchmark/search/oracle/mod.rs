//! What a query should find, by looking at every tweet. It shares no code with the product, and needs neither
//! index nor parser: a query is a tree, which is rendered to text for the API.

mod characters;
mod entities;
mod text;

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use jiff::Timestamp;

pub use characters::{is_emoji, is_unspaced, is_word_character};
pub use text::{Needle, Text};

/// A tweet. Accounts and other tweets are named by index.
#[derive(Clone, Default)]
pub struct Record {
    pub id: u64,
    /// Exact, except in a retweet.
    pub time: Timestamp,
    pub author: usize,
    pub text: Text,
    pub lang: String,
    pub media: Option<&'static str>,
    pub reply_to: Option<usize>,
    pub quote_of: Option<usize>,
    pub retweet_of: Option<usize>,
    pub likers: BTreeSet<usize>,
    pub retweeters: BTreeSet<usize>,
    pub replies: usize,
    pub deleted: bool,
}

impl Record {
    pub fn is_visible(&self, all: &[Self]) -> bool {
        !self.deleted && self.retweet_of.is_none_or(|original| !all[original].deleted)
    }

    pub fn conversation(&self, all: &[Self]) -> u64 {
        self.reply_to.map_or(self.id, |parent| all[parent].conversation(all))
    }
}

/// Whether a tweet, among all the tweets, passes.
pub type Test = Box<dyn Fn(&Record, &[Record]) -> bool>;

pub enum Tree {
    /// `kind` is the operator, and `typed` the whole term.
    Term {
        kind: &'static str,
        typed: String,
        test: Test,
    },
    Not(Box<Tree>),
    All(Vec<Tree>),
    Any(Vec<Tree>),
}

impl Tree {
    pub fn matches(&self, tweet: &Record, all: &[Record]) -> bool {
        match self {
            Self::Term { test, .. } => test(tweet, all),
            Self::Not(tree) => !tree.matches(tweet, all),
            Self::All(trees) => trees.iter().all(|tree| tree.matches(tweet, all)),
            Self::Any(trees) => trees.iter().any(|tree| tree.matches(tweet, all)),
        }
    }

    pub fn kinds(&self) -> Vec<&'static str> {
        match self {
            Self::Term { kind, .. } => vec![kind],
            Self::Not(tree) => [vec!["-"], tree.kinds()].concat(),
            Self::All(trees) => trees.iter().flat_map(Self::kinds).chain(["and"]).collect(),
            Self::Any(trees) => trees.iter().flat_map(Self::kinds).chain(["OR"]).collect(),
        }
    }
}

/// Leaves out the parentheses that precedence makes needless.
impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tight =
            |tree: &Self| if let Self::Any(_) = tree { format!("({tree})") } else { tree.to_string() };
        match self {
            Self::Term { typed, .. } => out.write_str(typed),
            Self::Not(tree) if matches!(**tree, Self::Term { .. }) => write!(out, "-{tree}"),
            Self::Not(tree) => write!(out, "-({tree})"),
            Self::All(trees) => out.write_str(&trees.iter().map(tight).join(" ")),
            Self::Any(trees) => out.write_str(&trees.iter().join(" OR ")),
        }
    }
}
