use std::collections::{HashMap, HashSet};

use crate::visibility::Surface;
use crate::{Account, Edge, Entry, EntryKind, Ties, Tweet, TweetId, UserId};

/// One item that can be fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    Tweet(TweetId),
    Account(UserId),
    /// From the viewer to this account.
    Edge(UserId),
    /// From this account to the viewer.
    EdgeBack(UserId),
}

/// What has been fetched on behalf of one viewer. `None` records that an item does not exist, which is not
/// the same as never having asked.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub tweets: HashMap<TweetId, Option<Tweet>>,
    pub accounts: HashMap<UserId, Option<Account>>,
    pub edges: HashMap<UserId, Edge>,
    pub edges_back: HashMap<UserId, Edge>,
    /// Stands in for most edges.
    pub ties: Option<Ties>,
    /// Those of `tweets` that have a word which the viewer has muted.
    pub with_muted_words: HashSet<TweetId>,
}

impl Facts {
    pub fn tweet(&self, id: TweetId) -> Option<&Tweet> {
        self.tweets.get(&id)?.as_ref()
    }

    pub fn account(&self, id: UserId) -> Option<&Account> {
        self.accounts.get(&id)?.as_ref()
    }

    pub fn knows(&self, fact: Fact) -> bool {
        match fact {
            Fact::Tweet(id) => self.tweets.contains_key(&id),
            Fact::Account(id) => self.accounts.contains_key(&id),
            Fact::Edge(id) => self.edges.contains_key(&id),
            Fact::EdgeBack(id) => self.edges_back.contains_key(&id),
        }
    }

    /// Whether the viewer is known to follow the account, without its edge.
    pub fn is_surely_followed(&self, account: UserId) -> bool {
        self.ties.as_ref().is_some_and(|ties| ties.follows(account))
    }

    /// Whether it is known, without its edge, that no mute or block stands between the account and the viewer.
    pub fn is_surely_clear_of(&self, account: UserId) -> bool {
        self.ties.as_ref().is_some_and(|ties| ties.is_clear_of(account))
    }

    /// As far as has been fetched.
    pub fn is_protected(&self, account: UserId) -> bool {
        self.account(account).is_some_and(|account| account.profile.protected)
    }

    /// Whether the viewer's edge to the account can change a verdict outside home.
    pub fn needs_edge_to(&self, account: UserId) -> bool {
        !self.is_surely_clear_of(account) || (self.is_protected(account) && !self.is_surely_followed(account))
    }

    /// What judging an account takes.
    pub fn needed_about(&self, account: UserId) -> impl Iterator<Item = Fact> + use<> {
        let edge = self.needs_edge_to(account).then_some(Fact::Edge(account));
        [Fact::Account(account)].into_iter().chain(edge)
    }

    /// What judging a tweet anywhere takes, as far as can be told so far. Fetching these may reveal more.
    pub fn needed_for(&self, id: TweetId) -> Vec<Fact> {
        self.needed_on(Surface::Home, id)
    }

    pub fn needed_on(&self, surface: Surface, id: TweetId) -> Vec<Fact> {
        let Some(tweet) = self.tweet(id).filter(|tweet| !tweet.deleted) else { return vec![Fact::Tweet(id)] };
        let mut needed: Vec<_> = self.foretold_by(surface, &tweet.into()).collect();
        let quoted = self.tweet(tweet.content_id()).and_then(|content| content.quote_of);
        for shown in tweet.retweet_of.into_iter().chain(quoted) {
            needed.push(Fact::Tweet(shown.id));
            needed.extend(self.needed_about(shown.author));
        }
        needed
    }

    /// Those of [`Fact::named_by`] that can change the entry's verdict.
    pub fn foretold_by(&self, surface: Surface, entry: &Entry) -> impl Iterator<Item = Fact> {
        let author = entry.author;
        Fact::named_by(entry).filter(move |fact| match *fact {
            Fact::Edge(other) if surface == Surface::Home => !self.is_surely_followed(other),
            Fact::Edge(other) => other == author && self.needs_edge_to(other),
            _ => true,
        })
    }
}

impl Fact {
    pub fn about(account: UserId) -> [Self; 2] {
        [Self::Account(account), Self::Edge(account)]
    }

    /// What an entry foretells, so that most tweets are judged after one round trip.
    pub fn named_by(entry: &Entry) -> impl Iterator<Item = Self> + use<> {
        let link = match entry.kind {
            EntryKind::Plain => None,
            EntryKind::ReplyTo(account) => Some(Self::Edge(account)),
            EntryKind::RetweetOf(original) => Some(Self::Tweet(original)),
        };
        [Self::Tweet(entry.id)].into_iter().chain(Self::about(entry.author)).chain(link)
    }
}
