use std::collections::HashMap;

use crate::{Account, Edge, Entry, EntryKind, Tweet, TweetId, UserId};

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

    /// What judging a tweet takes, as far as can be told so far. Fetching these may reveal more.
    pub fn needed_for(&self, id: TweetId) -> Vec<Fact> {
        let mut needed = vec![Fact::Tweet(id)];
        let Some(tweet) = self.tweet(id).filter(|tweet| !tweet.deleted) else { return needed };
        needed.extend(Fact::about(tweet.author));
        needed.extend(tweet.reply_to.map(|parent| Fact::Edge(parent.author)));
        let quoted = self.tweet(tweet.content_id()).and_then(|content| content.quote_of);
        for shown in tweet.retweet_of.into_iter().chain(quoted) {
            needed.push(Fact::Tweet(shown.id));
            needed.extend(Fact::about(shown.author));
        }
        needed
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
