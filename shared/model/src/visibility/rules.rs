use super::{EVERYWHERE, Reason, Surface, Viewer};
use crate::community::Access;
use crate::{Account, CommunityId, Edge, Entry, EntryKind, Facts, ListId, Standing, Tweet, TweetId, UserId};

pub struct Rules<'a> {
    pub surface: Surface,
    pub viewer: &'a Viewer,
    pub facts: &'a Facts,
}

impl<'a> Rules<'a> {
    /// The tweet, if nothing about it or its author hides it.
    pub fn tweet(&self, id: TweetId) -> Result<&'a Tweet, Reason> {
        let tweet = self.facts.tweets.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)?;
        hide_if(tweet.deleted, Reason::Deleted)?;
        self.profile(tweet.author)?;
        hide_if(self.is_withheld(&tweet.withheld), Reason::TweetWithheld)?;
        self.relationship(tweet.author)?;
        self.protection(tweet.author)?;
        tweet.community.map_or(Ok(()), |community| self.community(community))?;
        Ok(tweet)
    }

    /// Only its author may pass a protected tweet on, or see who did before it was protected.
    pub fn retweeted(&self, id: TweetId, by: UserId) -> Result<&'a Tweet, Reason> {
        let original = self.tweet(id)?;
        let is_between_others = by != original.author && !self.is_viewer(original.author);
        hide_if(is_between_others && self.account(original.author)?.profile.protected, Reason::Protected)?;
        Ok(original)
    }

    pub fn protection(&self, id: UserId) -> Result<(), Reason> {
        if !self.account(id)?.profile.protected {
            return Ok(());
        }
        hide_if(self.surface == Surface::Public, Reason::Protected)?;
        hide_if(!self.is_viewer(id) && !self.follows(id)?, Reason::Protected)
    }

    pub fn wording(&self, tweet: &Tweet) -> Result<(), Reason> {
        let is_unasked = !matches!(self.surface, Surface::Requested | Surface::Review);
        let has_muted_word = self.facts.with_muted_words.contains(&tweet.id);
        hide_if(is_unasked && has_muted_word && !self.is_viewer(tweet.author), Reason::MutedWord)
    }

    fn account(&self, id: UserId) -> Result<&'a Account, Reason> {
        self.facts.accounts.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)
    }

    pub fn profile(&self, id: UserId) -> Result<(), Reason> {
        let account = self.account(id)?;
        hide_if(account.standing == Standing::Erased, Reason::NotFound)?;
        let is_suspended = account.standing == Standing::Suspended;
        hide_if(is_suspended && self.surface != Surface::Review, Reason::AuthorSuspended)?;
        hide_if(self.is_withheld(&account.withheld), Reason::AuthorWithheld)
    }

    pub fn relationship(&self, other: UserId) -> Result<(), Reason> {
        if self.surface == Surface::Review {
            return Ok(());
        }
        let edge = match self.edge(other) {
            Err(_) if self.facts.is_surely_clear_of(other) => return Ok(()),
            edge => edge?,
        };
        hide_if(edge.blocking.is_some(), Reason::Blocking)?;
        hide_if(edge.blocked_by && !self.is_on_duty(), Reason::BlockedBy)?;
        hide_if(edge.muting.is_some() && self.surface != Surface::Requested, Reason::Muting)
    }

    /// In its own timeline, no member can hide from a community's staff by blocking them.
    fn is_on_duty(&self) -> bool {
        let Surface::Community(id) = self.surface else { return false };
        self.facts
            .community(id)
            .zip(self.viewer.id)
            .is_some_and(|(community, viewer)| community.office_of(viewer).is_some())
    }

    /// Whether the viewer may see what is in a community.
    pub fn community(&self, id: CommunityId) -> Result<(), Reason> {
        let community =
            self.facts.communities.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)?;
        hide_if(community.deleted, Reason::Deleted)?;
        if community.access == Access::Public {
            return Ok(());
        }
        hide_if(self.surface == Surface::Public, Reason::MembersOnly)?;
        hide_if(self.facts.subscriptions.is_none(), Reason::Undecided)?;
        hide_if(!self.facts.is_member_of(id), Reason::MembersOnly)
    }

    /// A list is one of its owner's doings, but muting them does not hide it.
    pub fn list(&self, id: ListId) -> Result<(), Reason> {
        let list = self.facts.lists.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)?;
        hide_if(list.deleted, Reason::Deleted)?;
        hide_if(list.private && !self.is_viewer(list.owner), Reason::PrivateList)?;
        let asked = Self { surface: Surface::Requested, ..*self };
        asked.profile(list.owner)?;
        asked.relationship(list.owner)?;
        asked.protection(list.owner)
    }

    /// Whether a timeline subscribes to any source of the tweet. Arriving there proves nothing.
    pub fn belongs(&self, tweet: &Tweet) -> Result<(), Reason> {
        let as_shared = || hide_if(!tweet.reaches_followers(), Reason::StaysInCommunity);
        match self.surface {
            Surface::Home
                if self.is_viewer(tweet.author) || self.facts.subscription_that_brings(tweet).is_some() =>
            {
                Ok(())
            }
            Surface::Home => self.follow_brings(&tweet.into()).and_then(|()| as_shared()),
            Surface::List(list) => {
                self.list(list).and_then(|()| self.listed(list, tweet.author)).and_then(|()| as_shared())
            }
            Surface::Community(id) => hide_if(tweet.community != Some(id), Reason::NotFound),
            Surface::Unsolicited | Surface::Requested | Surface::Review | Surface::Public => Ok(()),
        }
    }

    /// The same, as far as its entry tells.
    pub fn may_belong(&self, entry: &Entry) -> Result<(), Reason> {
        let may_come_otherwise = !entry.via.is_author() || self.facts.may_come_by_subscription(entry.kind);
        match self.surface {
            Surface::Home => {
                hide_if(
                    !entry.goes_to_subscribers() && !self.is_viewer(entry.author),
                    Reason::StaysInCommunity,
                )?;
                if may_come_otherwise { Ok(()) } else { self.follow_brings(entry) }
            }
            Surface::List(list) => self.listed(list, entry.author),
            _ => Ok(()),
        }
    }

    fn listed(&self, list: ListId, account: UserId) -> Result<(), Reason> {
        hide_if(
            self.facts.listed.get(&(list, account)).ok_or(Reason::Undecided)?.is_none(),
            Reason::NotListed,
        )
    }

    /// Home holds the viewer's own tweets and those of followed accounts, less their talk with strangers.
    fn follow_brings(&self, entry: &Entry) -> Result<(), Reason> {
        if self.is_viewer(entry.author) {
            return Ok(());
        }
        hide_if(!self.follows(entry.author)?, Reason::NotFollowing)?;
        match entry.kind {
            EntryKind::ReplyTo(other) if !self.is_viewer(other) => {
                hide_if(!self.follows(other)?, Reason::ReplyToStranger)
            }
            // A follow that is sure without its edge is a plain one.
            EntryKind::RetweetOf(_) => {
                hide_if(self.edge(entry.author).is_ok_and(|edge| edge.without_retweets), Reason::RetweetsOff)
            }
            _ => Ok(()),
        }
    }

    fn follows(&self, other: UserId) -> Result<bool, Reason> {
        match self.edge(other) {
            Err(_) if self.facts.is_surely_followed(other) => Ok(true),
            edge => Ok(edge?.follows()),
        }
    }

    fn edge(&self, other: UserId) -> Result<Edge, Reason> {
        if self.viewer.id.is_none() || self.is_viewer(other) {
            return Ok(Edge::default());
        }
        self.facts.edges.get(&other).copied().ok_or(Reason::Undecided)
    }

    pub fn is_viewer(&self, account: UserId) -> bool {
        self.viewer.id == Some(account)
    }

    fn is_withheld(&self, countries: &[String]) -> bool {
        countries.iter().any(|country| country == EVERYWHERE || Some(country) == self.viewer.country.as_ref())
    }
}

fn hide_if(condition: bool, reason: Reason) -> Result<(), Reason> {
    if condition { Err(reason) } else { Ok(()) }
}
