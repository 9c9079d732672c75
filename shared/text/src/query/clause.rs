//! A parsed query as a tree: what it matches, and where the index keeps its candidates.

use std::collections::HashMap;

use flockline_model::{EntityKind, ListId, TweetId, UserId};

use super::filter::Filter;
use super::phrase::Phrase;
use super::plan::Plan;
use crate::fold::is_same_word;
use crate::{Document, Term};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Clause {
    Phrase(Phrase),
    /// A hashtag, cashtag or mention.
    Tag(Term),
    /// One or more words that stand side by side in a URL.
    Url(Vec<String>),
    Relation(Term),
    /// A lower-cased username or an id. It matches nothing until it is resolved to a relation.
    Account(Role, String),
    /// With its members in order, once they have been looked up.
    List(ListId, Vec<UserId>),
    Conversation(TweetId),
    Filter(Filter),
    Not(Box<Clause>),
    All(Vec<Clause>),
    Any(Vec<Clause>),
}

/// What an account is to a tweet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Author,
    RepliedTo,
    Retweeted,
}

impl Role {
    fn term(self, account: UserId) -> Term {
        match self {
            Self::Author => Term::from_author(account),
            Self::RepliedTo => Term::replying_to(account),
            Self::Retweeted => Term::retweets_of_author(account),
        }
    }
}

impl Clause {
    pub fn usernames(&self) -> Vec<&str> {
        match self {
            Self::Account(_, name) => vec![name],
            Self::Not(clause) => clause.usernames(),
            Self::All(clauses) | Self::Any(clauses) => clauses.iter().flat_map(Self::usernames).collect(),
            _ => Vec::new(),
        }
    }

    /// The names after `from:`, while they are not resolved.
    pub fn authors(&mut self) -> Vec<&mut String> {
        match self {
            Self::Account(Role::Author, name) => vec![name],
            Self::Not(clause) => clause.authors(),
            Self::All(clauses) | Self::Any(clauses) => clauses.iter_mut().flat_map(Self::authors).collect(),
            _ => Vec::new(),
        }
    }

    pub fn resolve(&mut self, accounts: &HashMap<String, UserId>) {
        match self {
            Self::Account(role, name) => {
                if let Some(account) = accounts.get(name).copied().or_else(|| name.parse().ok()) {
                    *self = Self::Relation(role.term(account));
                }
            }
            Self::Not(clause) => clause.resolve(accounts),
            Self::All(clauses) | Self::Any(clauses) => {
                clauses.iter_mut().for_each(|clause| clause.resolve(accounts));
            }
            _ => {}
        }
    }

    pub fn lists(&mut self) -> Vec<(ListId, &mut Vec<UserId>)> {
        match self {
            Self::List(id, members) => vec![(*id, members)],
            Self::Not(clause) => clause.lists(),
            Self::All(clauses) | Self::Any(clauses) => clauses.iter_mut().flat_map(Self::lists).collect(),
            _ => Vec::new(),
        }
    }

    /// The members of a list, if that is all there is to find its matches by.
    pub fn sole_authors(&self) -> Option<&[UserId]> {
        match self {
            Self::List(_, members) => Some(members),
            Self::All(clauses) => {
                let mut anchors = clauses.iter().filter(|clause| clause.plan().is_some());
                anchors.try_fold(None, |first, clause| {
                    clause.sole_authors().map(|members| first.or(Some(members)))
                })?
            }
            Self::Any(clauses) if let [only] = &clauses[..] => only.sole_authors(),
            _ => None,
        }
    }

    pub fn matches(&self, document: &Document) -> bool {
        match self {
            Self::Phrase(_) | Self::Tag(_) | Self::Url(_) => self.frequencies(document) != [0],
            Self::Relation(relation) => document.relations.contains(relation),
            Self::Account(..) => false,
            Self::List(_, members) => members.binary_search(&document.properties.author).is_ok(),
            Self::Conversation(root) => document.properties.conversation == *root,
            Self::Filter(filter) => filter.accepts(&document.properties),
            Self::Not(clause) => !clause.matches(document),
            Self::All(clauses) => clauses.iter().all(|clause| clause.matches(document)),
            Self::Any(clauses) => clauses.iter().any(|clause| clause.matches(document)),
        }
    }

    /// How often the text has each phrase, tag and URL that is not negated.
    pub fn frequencies(&self, document: &Document) -> Vec<usize> {
        match self {
            Self::Phrase(phrase) => vec![document.passages.iter().map(|text| phrase.count_in(text)).sum()],
            Self::Tag(tag) => vec![document.tags.iter().filter(|&found| found == tag).count()],
            Self::Url(words) => {
                let stretches = document.urls.iter().flat_map(|url| url.windows(words.len()));
                let is_same =
                    |stretch: &&[String]| stretch.iter().zip(words).all(|(a, b)| is_same_word(a, b));
                vec![stretches.filter(is_same).count()]
            }
            Self::All(clauses) | Self::Any(clauses) => {
                clauses.iter().flat_map(|clause| clause.frequencies(document)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `None` if only a scan of every tweet could find all its matches.
    pub fn plan(&self) -> Option<Plan> {
        match self {
            Self::Phrase(phrase) => Plan::all(phrase.terms().map(Plan::of)),
            Self::Tag(term) | Self::Relation(term) => Some(Plan::of(term.clone())),
            Self::Url(words) => {
                Plan::all(words.iter().map(|word| Plan::of(Term::entity(EntityKind::Url, word))))
            }
            Self::Account(..) => Some(Plan::NOTHING),
            Self::Conversation(root) => {
                Some(Plan::Any(vec![Plan::Tweet(*root), Plan::Term(Term::in_conversation(*root))]))
            }
            Self::Filter(_) | Self::Not(_) => None,
            Self::List(_, members) => {
                Some(Plan::Any(members.iter().map(|it| Plan::Term(Term::from_author(*it))).collect()))
            }
            Self::All(clauses) => {
                // A list may have thousands of members, so anything else is a better way in.
                let (lists, others): (Vec<_>, Vec<_>) =
                    clauses.iter().partition(|it| matches!(it, Self::List(..)));
                Plan::all(others.into_iter().filter_map(Self::plan)).or_else(|| lists.first()?.plan())
            }
            Self::Any(clauses) => clauses.iter().map(Self::plan).collect::<Option<_>>().map(Plan::any),
        }
    }
}
