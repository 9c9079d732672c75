//! Who may see what, where. Every surface asks [`judge`], and a fact that was not fetched hides the tweet.

#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::{Account, Edge, Entry, EntryKind, Facts, Standing, Tweet, TweetId, UserId};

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
    /// What is the same for everyone, such as the firehose. It takes no protected tweet, whoever looks.
    Public,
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
    #[error("the account is protected")]
    Protected,
    #[error("it has a word that you mute")]
    MutedWord,
    #[error("you follow its author without their retweets")]
    RetweetsOff,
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
        Some(original) => rules.retweeted(original.id, tweet.author).map_err(through(Through::Retweet))?,
        None => tweet,
    };
    let wording = |shown| if rules.is_viewer(tweet.author) { Ok(()) } else { rules.wording(shown) };
    wording(content)
        .map_err(|reason| Hidden { reason, through: tweet.retweet_of.and(Some(Through::Retweet)) })?;

    // Authors keep sight of their own words, whatever became of the tweet they quoted.
    let quoted = content.quote_of.filter(|_| viewer.id != Some(content.author));
    match quoted.map(|quoted| rules.tweet(quoted.id).and_then(wording)) {
        None | Some(Ok(())) => Ok(()),
        // The quote stays, without what it quotes.
        Some(Err(Reason::NotFound | Reason::Deleted | Reason::AuthorSuspended | Reason::Protected)) => Ok(()),
        Some(Err(reason)) => Err(through(Through::Quote)(reason)),
    }
}

/// Whether a profile may be shown. Neither a block nor protection hides it.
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

/// Whether the viewer may also know what the account does: its tweets, its likes and who follows whom.
pub fn judge_activity(surface: Surface, viewer: &Viewer, id: UserId, facts: &Facts) -> Result<(), Reason> {
    judge_account(surface, viewer, id, facts).and_then(|()| Rules { surface, viewer, facts }.protection(id))
}

/// Whether the account's protection shuts the viewer out, whatever else may hide it too.
pub fn is_shut_out(viewer: &Viewer, id: UserId, facts: &Facts) -> bool {
    Rules { surface: Surface::Requested, viewer, facts }.protection(id).is_err()
}

/// Whether the edges fetched so far already hide an entry, so that its tweet need not be fetched.
pub fn rules_out(surface: Surface, viewer: &Viewer, entry: &Entry, facts: &Facts) -> bool {
    let rules = Rules { surface, viewer, facts };
    let by_edges = rules.relationship(entry.author).and_then(|()| rules.belongs(entry));
    [by_edges, rules.profile(entry.author), rules.protection(entry.author)].into_iter().any(surely_hides)
}

/// The same for an account, so that one which has not been fetched may still be counted.
pub fn rules_out_account(surface: Surface, viewer: &Viewer, id: UserId, facts: &Facts) -> bool {
    let rules = Rules { surface, viewer, facts };
    [rules.relationship(id), rules.profile(id)].into_iter().any(surely_hides)
}

fn surely_hides(verdict: Result<(), Reason>) -> bool {
    verdict.is_err_and(|reason| reason != Reason::Undecided)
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
        self.protection(tweet.author)?;
        Ok(tweet)
    }

    /// Only its author may pass a protected tweet on, or see who did before it was protected.
    fn retweeted(&self, id: TweetId, by: UserId) -> Result<&'a Tweet, Reason> {
        let original = self.tweet(id)?;
        let is_between_others = by != original.author && !self.is_viewer(original.author);
        hide_if(is_between_others && self.account(original.author)?.profile.protected, Reason::Protected)?;
        Ok(original)
    }

    fn protection(&self, id: UserId) -> Result<(), Reason> {
        if !self.account(id)?.profile.protected {
            return Ok(());
        }
        hide_if(self.surface == Surface::Public, Reason::Protected)?;
        hide_if(!self.is_viewer(id) && !self.follows(id)?, Reason::Protected)
    }

    fn wording(&self, tweet: &Tweet) -> Result<(), Reason> {
        let is_unasked = !matches!(self.surface, Surface::Requested | Surface::Review);
        let has_muted_word = self.facts.with_muted_words.contains(&tweet.id);
        hide_if(is_unasked && has_muted_word && !self.is_viewer(tweet.author), Reason::MutedWord)
    }

    fn account(&self, id: UserId) -> Result<&'a Account, Reason> {
        self.facts.accounts.get(&id).ok_or(Reason::Undecided)?.as_ref().ok_or(Reason::NotFound)
    }

    fn profile(&self, id: UserId) -> Result<(), Reason> {
        let account = self.account(id)?;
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
