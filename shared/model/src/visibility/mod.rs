//! Who may see what, where. Every surface asks [`judge`], and a fact that was not fetched hides the tweet.

mod reason;
mod rules;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use self::reason::Reason;
use self::rules::Rules;
use crate::timeline::TimelineId;
use crate::{CommunityId, Entry, Facts, ListId, Tweet, TweetId, UserId};

/// The country code that withholds everywhere.
pub const EVERYWHERE: &str = "XX";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Home,
    List(ListId),
    Community(CommunityId),
    /// Tweets that come unasked from anyone: mentions, search results and notifications.
    Unsolicited,
    /// Tweets that the viewer asked for: lookups, profiles, listings and expansions.
    Requested,
    /// What a moderator looks up. Neither a block nor a suspension may put a tweet beyond judging.
    Review,
    /// What is the same for everyone, such as the firehose. It takes no protected or members-only tweet, whoever looks.
    Public,
}

impl From<TimelineId> for Surface {
    fn from(timeline: TimelineId) -> Self {
        match timeline {
            TimelineId::Home(_) => Self::Home,
            TimelineId::List(id) => Self::List(id),
            TimelineId::Community(id) => Self::Community(id),
            TimelineId::Feed(_) | TimelineId::Tag(_) => Self::Unsolicited,
        }
    }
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
    rules.belongs(tweet)?;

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
        Some(Err(Reason::NotFound | Reason::Deleted | Reason::AuthorSuspended)) => Ok(()),
        Some(Err(Reason::Protected | Reason::MembersOnly)) => Ok(()),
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

/// Whether protection, or a community's door, shuts the viewer out of a tweet, even a deleted one, whatever else may
/// hide it too.
pub fn is_shut_out(surface: Surface, viewer: &Viewer, tweet: &Tweet, facts: &Facts) -> bool {
    let rules = Rules { surface, viewer, facts };
    let is_inside = |id| surface != Surface::Public && facts.is_member_of(id);
    let is_locked_out = |id| facts.community(id).is_none() || (facts.is_members_only(id) && !is_inside(id));
    rules.protection(tweet.author).is_err() || tweet.community.is_some_and(is_locked_out)
}

/// Whether the viewer may see a community's posts and members.
pub fn judge_community(viewer: &Viewer, id: CommunityId, facts: &Facts) -> Result<(), Reason> {
    Rules { surface: Surface::Requested, viewer, facts }.community(id)
}

pub fn judge_list(viewer: &Viewer, id: ListId, facts: &Facts) -> Result<(), Reason> {
    Rules { surface: Surface::Requested, viewer, facts }.list(id)
}

/// Whether the edges fetched so far already hide an entry, so that its tweet need not be fetched.
pub fn rules_out(surface: Surface, viewer: &Viewer, entry: &Entry, facts: &Facts) -> bool {
    let rules = Rules { surface, viewer, facts };
    let by_edges = rules.relationship(entry.author).and_then(|()| rules.may_belong(entry));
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
