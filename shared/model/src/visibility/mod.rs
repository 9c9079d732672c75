//! Who may see what, where. Every surface asks [`judge`], and a fact that was not fetched hides the tweet.

#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::{Edge, Entry, EntryKind, Facts, Standing, Tweet, TweetId, UserId};

/// The country code that withholds everywhere.
pub const EVERYWHERE: &str = "XX";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Home,
    /// Tweets that come unasked from anyone: mentions, search results and notifications.
    Unsolicited,
    /// Tweets that the viewer asked for: lookups, profiles, listings and expansions.
    Requested,
    /// What a moderator looks up. Neither a block nor a suspension may put a tweet beyond judging.
    Review,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Viewer {
    /// `None` for a token that owns no account.
    pub id: Option<UserId>,
    pub country: Option<String>,
}

/// `Ok` shows; `Err` hides, and says why.
pub type Verdict = Result<(), Hidden>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hidden {
    pub reason: Reason,
    /// Set when the reason lies with a tweet that this one shows.
    pub through: Option<Through>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    #[error("it does not exist")]
    NotFound,
    #[error("it was deleted")]
    Deleted,
    #[error("the account is suspended")]
    AuthorSuspended,
    #[error("the tweet is withheld in your country")]
    TweetWithheld,
    #[error("the account is withheld in your country")]
    AuthorWithheld,
    #[error("you block the account")]
    Blocking,
    #[error("the account blocks you")]
    BlockedBy,
    #[error("you mute the account")]
    Muting,
    #[error("you do not follow its author")]
    NotFollowing,
    #[error("it replies to an account that you do not follow")]
    ReplyToStranger,
    /// A fact was missing. Seeing this is a bug, but a safe one.
    #[error("its visibility could not be decided")]
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Through {
    Retweet,
    Quote,
}

impl From<Reason> for Hidden {
    fn from(reason: Reason) -> Self {
        Self { reason, through: None }
    }
}

pub fn judge(surface: Surface, viewer: &Viewer, id: TweetId, facts: &Facts) -> Verdict {
    let rules = Rules { surface, viewer, facts };
    let tweet = rules.tweet(id)?;
    rules.belongs(&tweet.into())?;

    let through = |through| move |reason| Hidden { reason, through: Some(through) };
    let content = match tweet.retweet_of {
        Some(original) => rules.tweet(original.id).map_err(through(Through::Retweet))?,
        None => tweet,
    };
    // Authors keep sight of their own words, whatever became of the tweet they quoted.
    let quoted = content.quote_of.filter(|_| viewer.id != Some(content.author));
    match quoted.map(|quoted| rules.tweet(quoted.id)) {
        None | Some(Ok(_) | Err(Reason::NotFound | Reason::Deleted | Reason::AuthorSuspended)) => Ok(()),
        Some(Err(reason)) => Err(through(Through::Quote)(reason)),
    }
}

/// Whether a profile may be shown. A block does not hide it: all accounts are public.
pub fn judge_profile(viewer: &Viewer, id: UserId, facts: &Facts) -> Result<(), Reason> {
    judge_profile_on(Surface::Requested, viewer, id, facts)
}

pub fn judge_profile_on(surface: Surface, viewer: &Viewer, id: UserId, facts: &Facts) -> Result<(), Reason> {
    Rules { surface, viewer, facts }.profile(id)
}

/// Whether an account may be put before the viewer, as a follower, a suggestion or the like.
pub fn judge_account(surface: Surface, viewer: &Viewer, id: UserId, facts: &Facts) -> Result<(), Reason> {
    let rules = Rules { surface, viewer, facts };
    rules.profile(id).and_then(|()| rules.relationship(id))
}

/// Whether the edges fetched so far already hide an entry, so that its tweet need not be fetched.
pub fn rules_out(surface: Surface, viewer: &Viewer, entry: &Entry, facts: &Facts) -> bool {
    let rules = Rules { surface, viewer, facts };
    let verdicts =
        [rules.relationship(entry.author).and_then(|()| rules.belongs(entry)), rules.profile(entry.author)];
    verdicts.iter().any(|verdict| verdict.is_err_and(|reason| reason != Reason::Undecided))
}

/// The same for an account, so that one which has not been fetched may still be counted.
pub fn rules_out_account(surface: Surface, viewer: &Viewer, id: UserId, facts: &Facts) -> bool {
    rules_out(surface, viewer, &Entry::plain(TweetId::MIN, id), facts)
}

struct Rules<'a> {
    surface: Surface,
    viewer: &'a Viewer,
    facts: &'a Facts,
}

impl<'a> Rules<'a> {
    /// The tweet, if nothing about it or its author hides it.
    fn tweet(&self, id: TweetId) -> Result<&'a Tweet, Reason> {
        let tweet = self.facts.tweets.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)?;
        hide_if(tweet.deleted, Reason::Deleted)?;
        self.profile(tweet.author)?;
        hide_if(self.is_withheld(&tweet.withheld), Reason::TweetWithheld)?;
        self.relationship(tweet.author)?;
        Ok(tweet)
    }

    fn profile(&self, id: UserId) -> Result<(), Reason> {
        let account =
            self.facts.accounts.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)?;
        hide_if(account.standing == Standing::Erased, Reason::NotFound)?;
        let is_suspended = account.standing == Standing::Suspended;
        hide_if(is_suspended && self.surface != Surface::Review, Reason::AuthorSuspended)?;
        hide_if(self.is_withheld(&account.withheld), Reason::AuthorWithheld)
    }

    fn relationship(&self, other: UserId) -> Result<(), Reason> {
        if self.surface == Surface::Review {
            return Ok(());
        }
        let edge = match self.edge(other) {
            Err(_) if self.facts.is_surely_clear_of(other) => return Ok(()),
            edge => edge?,
        };
        hide_if(edge.blocking.is_some(), Reason::Blocking)?;
        hide_if(edge.blocked_by, Reason::BlockedBy)?;
        hide_if(edge.muting.is_some() && self.surface != Surface::Requested, Reason::Muting)
    }

    /// Home holds the viewer's own tweets and those of followed accounts, less their talk with strangers.
    fn belongs(&self, entry: &Entry) -> Result<(), Reason> {
        if self.surface != Surface::Home || self.is_viewer(entry.author) {
            return Ok(());
        }
        hide_if(!self.follows(entry.author)?, Reason::NotFollowing)?;
        match entry.kind {
            EntryKind::ReplyTo(other) if !self.is_viewer(other) => {
                hide_if(!self.follows(other)?, Reason::ReplyToStranger)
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

    fn is_viewer(&self, account: UserId) -> bool {
        self.viewer.id == Some(account)
    }

    fn is_withheld(&self, countries: &[String]) -> bool {
        countries.iter().any(|country| country == EVERYWHERE || Some(country) == self.viewer.country.as_ref())
    }
}

fn hide_if(condition: bool, reason: Reason) -> Result<(), Reason> {
    if condition { Err(reason) } else { Ok(()) }
}
