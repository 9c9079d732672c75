use std::collections::{HashMap, HashSet};

use crate::community::{Access, Community};
use crate::visibility::Surface;
use crate::{
    Account, CommunityId, Edge, Entry, EntryKind, List, ListId, Source, Stamp, Subscriptions, TagId, Ties,
    Tweet, TweetId, UserId, Via,
};

/// One item that can be fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    Tweet(TweetId),
    Account(UserId),
    /// From the viewer to this account.
    Edge(UserId),
    /// From this account to the viewer.
    EdgeBack(UserId),
    Community(CommunityId),
    List(ListId),
    /// Whether this account is a member of that list.
    Listed(ListId, UserId),
    /// The viewer's.
    Subscriptions,
}

/// What has been fetched on behalf of one viewer. `None` records that an item does not exist, which is not
/// the same as never having asked.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub tweets: HashMap<TweetId, Option<Tweet>>,
    pub accounts: HashMap<UserId, Option<Account>>,
    pub edges: HashMap<UserId, Edge>,
    pub edges_back: HashMap<UserId, Edge>,
    pub communities: HashMap<CommunityId, Option<Community>>,
    pub lists: HashMap<ListId, Option<List>>,
    /// Since when, if at all.
    pub listed: HashMap<(ListId, UserId), Option<Stamp>>,
    pub subscriptions: Option<Subscriptions>,
    /// Stands in for most edges.
    pub ties: Option<Ties>,
    /// Those of `tweets` that have a word which the viewer has muted.
    pub with_muted_words: HashSet<TweetId>,
    /// Those that have a hashtag which the viewer follows, with the first such.
    pub with_followed_tag: HashMap<TweetId, TagId>,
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
            Fact::Community(id) => self.communities.contains_key(&id),
            Fact::List(id) => self.lists.contains_key(&id),
            Fact::Listed(list, account) => self.listed.contains_key(&(list, account)),
            Fact::Subscriptions => self.subscriptions.is_some(),
        }
    }

    pub fn community(&self, id: CommunityId) -> Option<&Community> {
        self.communities.get(&id)?.as_ref()
    }

    pub fn list(&self, id: ListId) -> Option<&List> {
        self.lists.get(&id)?.as_ref()
    }

    /// False if that is not known.
    pub fn is_member_of(&self, community: CommunityId) -> bool {
        self.subscriptions.as_ref().is_some_and(|it| it.communities.contains(&community))
    }

    /// Whether anything but a follow may bring a tweet of this kind to the viewer's home.
    pub fn may_come_by_subscription(&self, kind: EntryKind) -> bool {
        let may = |bring: fn(&Subscriptions) -> bool| self.subscriptions.as_ref().is_none_or(bring);
        match kind {
            EntryKind::Plain => may(|it| !it.is_empty()),
            EntryKind::ReplyTo(_) => may(|it| !it.tags.is_empty()),
            EntryKind::RetweetOf(_) => false,
        }
    }

    /// Whether it is protected or members-only, as far as has been fetched.
    pub fn is_private(&self, tweet: &Tweet) -> bool {
        self.is_protected(tweet.author) || tweet.community.is_some_and(|id| self.is_members_only(id))
    }

    /// As far as has been fetched.
    pub fn is_members_only(&self, id: CommunityId) -> bool {
        self.community(id).is_some_and(|community| community.access == Access::Members)
    }

    /// The community or hashtag that brings a tweet to the viewer's home, whoever wrote it.
    pub fn subscription_that_brings(&self, tweet: &Tweet) -> Option<Source> {
        if tweet.community.is_some() && tweet.reply_to.is_some() {
            return None;
        }
        let community = tweet.community.filter(|id| self.is_member_of(*id)).map(Source::Community);
        let tag = self
            .with_followed_tag
            .get(&tweet.id)
            .filter(|_| !tweet.tagged_in_private && !self.is_private(tweet));
        community.or(tag.copied().map(Source::Tag))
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
        let via = self.subscription_that_brings(tweet).map_or(Via::Author, Source::via);
        let mut needed: Vec<_> = self.foretold_by(surface, &Entry { via, ..tweet.into() }).collect();
        needed.extend(tweet.community.filter(|_| surface == Surface::Home).map(|_| Fact::Subscriptions));
        needed.extend(self.needed_to_enter(tweet.community));
        let quoted = self.tweet(tweet.content_id()).and_then(|content| content.quote_of);
        for shown in tweet.retweet_of.into_iter().chain(quoted) {
            needed.push(Fact::Tweet(shown.id));
            needed.extend(self.needed_about(shown.author));
            needed.extend(self.needed_to_enter(self.tweet(shown.id).and_then(|shown| shown.community)));
        }
        if let Surface::List(list) = surface {
            needed.extend(self.needed_to_see(list));
        }
        needed
    }

    /// What judging a community's posts takes.
    pub fn needed_to_enter(&self, community: Option<CommunityId>) -> impl Iterator<Item = Fact> + use<> {
        let membership = community.filter(|id| self.is_members_only(*id)).map(|_| Fact::Subscriptions);
        community.map(Fact::Community).into_iter().chain(membership)
    }

    /// What judging a list takes.
    pub fn needed_to_see(&self, list: ListId) -> impl Iterator<Item = Fact> + use<> {
        self.list(list)
            .map(|list| self.needed_about(list.owner))
            .into_iter()
            .flatten()
            .chain([Fact::List(list)])
    }

    /// Those of [`Fact::named_by`] that can change the entry's verdict, and for a list, its author's place there.
    pub fn foretold_by(&self, surface: Surface, entry: &Entry) -> impl Iterator<Item = Fact> + use<'_> {
        let (author, is_by_follow) = (entry.author, surface == Surface::Home && entry.via.is_author());
        let listed = if let Surface::List(list) = surface { Some(Fact::Listed(list, author)) } else { None };
        let matters = move |fact: &Fact| match *fact {
            Fact::Edge(other) if is_by_follow => !self.is_surely_followed(other),
            Fact::Edge(other) => other == author && self.needs_edge_to(other),
            _ => true,
        };
        Fact::named_by(entry).filter(matters).chain(listed)
    }
}

impl Fact {
    /// Whether it is the same for every viewer, and is kept in memory.
    pub fn is_record(self) -> bool {
        matches!(self, Self::Tweet(_) | Self::Account(_) | Self::Community(_) | Self::List(_))
    }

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
