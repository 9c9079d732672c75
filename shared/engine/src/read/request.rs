//! Which part of a list is asked for, and what should come with it.

use std::str::FromStr;

use flockline_model::{
    CategoryTag, Entry, EntryKind, InvalidCategory, Tweet, TweetId, Window, check_category, token,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Refusal, Result};

#[derive(Clone, Debug)]
pub struct PageRequest {
    pub limit: usize,
    /// The last page's `next_token`.
    pub token: Option<String>,
    pub expansions: Expansions,
}

impl AsMut<Self> for PageRequest {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl PageRequest {
    /// Where the last page ended. `scope` names the list, as it did when the token was made.
    pub fn cursor<T: DeserializeOwned>(&self, scope: &str) -> Result<Option<T>> {
        let decode = |token| token::decode(scope, token).map_err(|_| self.foreign_token());
        self.token.as_deref().map(decode).transpose()
    }

    pub(crate) fn foreign_token(&self) -> Refusal {
        Refusal::ForeignPageToken(self.token.clone().unwrap_or_default())
    }

    /// What is left of `window` for this page.
    pub fn window(&self, scope: &str, window: Window) -> Result<Window> {
        Ok(window.at_most(self.cursor(scope)?.unwrap_or(TweetId::MAX)))
    }

    /// A page of `rows`, and if they hold one more, the token that starts with it.
    pub fn cut<Place: Serialize, T>(
        &self,
        scope: &str,
        rows: Vec<(Place, T)>,
    ) -> Result<(Vec<T>, Option<String>)> {
        let next_token = rows.get(self.limit).map(|(place, _)| token::encode(scope, place)).transpose()?;
        Ok((rows.into_iter().take(self.limit).map(|(_, row)| row).collect(), next_token))
    }
}

/// What to fetch besides the tweets or accounts that are asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Expansions {
    pub authors: bool,
    pub answered_accounts: bool,
    pub mentioned_accounts: bool,
    pub media: bool,
    pub polls: bool,
    /// The tweets that are retweeted, quoted or answered.
    pub references: bool,
    pub reference_authors: bool,
    pub reference_media: bool,
    /// How the viewer and each account stand to one another.
    pub relations: bool,
    /// Without this, an account may come with counts that are minutes old.
    pub account_counts: bool,
    /// Whether the viewer has liked, retweeted and bookmarked each tweet.
    pub viewer_state: bool,
    /// With their authors.
    pub latest_replies: bool,
    /// Each account's pinned tweet.
    pub pins: bool,
    /// Each list's owner.
    pub owners: bool,
    /// How many members a list or a community has, and how many followers a list.
    pub member_counts: bool,
    /// What the viewer is to each community.
    pub memberships: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Exclude {
    /// As on X, an author's own thread stays.
    pub replies: bool,
    pub all_replies: bool,
    pub retweets: bool,
    /// If there are any, tweets of no other category are kept.
    pub outside: Vec<Category>,
}

#[derive(Clone, Debug)]
pub struct Category {
    name: String,
    tag: CategoryTag,
}

impl FromStr for Category {
    type Err = InvalidCategory;

    fn from_str(name: &str) -> Result<Self, InvalidCategory> {
        check_category(name).map(|()| Self { name: name.into(), tag: CategoryTag::of(name) })
    }
}

impl Exclude {
    /// As far as its entry tells.
    pub fn keeps(&self, entry: &Entry) -> bool {
        self.has_category(|it| it.tag == entry.category)
            && match entry.kind {
                EntryKind::Plain => true,
                EntryKind::ReplyTo(account) => {
                    !self.all_replies && (!self.replies || account == entry.author)
                }
                EntryKind::RetweetOf(_) => !self.retweets,
            }
    }

    /// The last word on one whose entry was kept.
    pub fn admits(&self, tweet: &Tweet) -> bool {
        self.has_category(|it| it.name == tweet.category)
    }

    /// Whether the tweet that a reply answers is sure to be kept, though nothing but its id is known.
    pub fn keeps_any_parent(&self) -> bool {
        !self.replies && !self.all_replies && self.outside.is_empty()
    }

    fn has_category(&self, is_it: impl Fn(&Category) -> bool) -> bool {
        self.outside.is_empty() || self.outside.iter().any(is_it)
    }
}
