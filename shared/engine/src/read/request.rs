//! Which part of a list is asked for, and what should come with it.

use flockline_model::{Entry, EntryKind, TweetId, Window, token};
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
    /// The tweets that are retweeted, quoted or answered.
    pub references: bool,
    pub reference_authors: bool,
    pub reference_media: bool,
    /// How the viewer and each account stand to one another.
    pub relations: bool,
    /// Without this, an account may come with counts that are minutes old.
    pub account_counts: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Exclude {
    pub replies: bool,
    pub retweets: bool,
}

impl Exclude {
    /// As on X, an author's own thread stays when replies are excluded.
    pub fn keeps(self, entry: &Entry) -> bool {
        match entry.kind {
            EntryKind::Plain => true,
            EntryKind::ReplyTo(account) => !self.replies || account == entry.author,
            EntryKind::RetweetOf(_) => !self.retweets,
        }
    }
}
