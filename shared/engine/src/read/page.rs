//! Fills a page from entries of which any number may turn out to be hidden.

use flockline_model::visibility::Surface;
use flockline_model::{Entry, Tweet, TweetId, token};
use flockline_store::{Lists, Result};

use super::found::{Found, ShownTweet};
use super::reader::Reader;
use super::request::{Exclude, Expansions};

/// After hydrating this many, a request returns what it has with a `next_token`.
const MOST_CANDIDATES: usize = 1000;
const LARGEST_REFILL: usize = 200;

/// Candidates for a page, newest first.
pub trait Source: Send {
    fn surface(&self) -> Surface;

    /// The next `count` entries, or a few more, that `reader` does not already rule out. Fewer ends the page.
    fn select(
        &mut self,
        count: usize,
        reader: &mut Reader,
    ) -> impl Future<Output = Result<Vec<Entry>>> + Send;

    /// Has the last word on the visible ones among those just selected.
    fn refine(
        &mut self,
        visible: Vec<TweetId>,
        _: &mut Reader,
    ) -> impl Future<Output = Result<Vec<TweetId>>> + Send {
        async { Ok(visible) }
    }

    /// The highest id that may still be selected, or `None` at the end.
    fn rest(&mut self) -> Option<TweetId>;
}

pub struct Page {
    pub tweets: Vec<TweetId>,
    /// The highest id that the next page may hold. It comes from the candidates, not from what was shown.
    pub rest: Option<TweetId>,
}

impl Page {
    pub async fn fill(source: &mut impl Source, limit: usize, reader: &mut Reader) -> Result<Self> {
        let (mut tweets, mut examined, mut wanted) = (Vec::new(), 0, limit);
        // However large the hidden tweets are, a page of one must get past some of them within its budget.
        let largest_refill = LARGEST_REFILL.clamp(limit, 50 * limit);
        loop {
            let selected = source.select(wanted, reader).await?;
            let visible = reader.visible(source.surface(), &selected).await?;
            tweets.extend(source.refine(visible, reader).await?);
            examined += selected.len();
            if tweets.len() > limit {
                return Ok(Self { tweets, rest: None }.cut_to(limit));
            }
            let has_tried_enough = examined >= MOST_CANDIDATES || reader.store.is_running_low();
            if tweets.len() == limit || selected.len() < wanted || has_tried_enough {
                return Ok(Self { tweets, rest: source.rest() });
            }
            // Ask for as many as the share that has passed so far suggests.
            let missing = limit - tweets.len();
            wanted = (missing * (examined + 1)).div_ceil(tweets.len() + 1).min(largest_refill);
        }
    }

    /// The same where being a candidate says something of a tweet. It looks for one more, or the token would name a
    /// protected tweet that comes next.
    pub(crate) async fn fill_and_look_on(
        source: &mut impl Source,
        limit: usize,
        reader: &mut Reader,
    ) -> Result<Self> {
        Ok(Self::fill(source, limit + 1, reader).await?.cut_to(limit))
    }

    /// The same at no cost: a full page ends just below its last tweet, and not below a hidden one that came next.
    pub(crate) async fn fill_up_to_what_shows(
        source: &mut impl Source,
        limit: usize,
        reader: &mut Reader,
    ) -> Result<Self> {
        let Self { tweets, rest } = Self::fill(source, limit, reader).await?;
        let below_last = tweets.last().filter(|_| tweets.len() == limit).map(|last| last.previous());
        Ok(Self { rest: rest.map(|rest| below_last.map_or(rest, |below| below.max(rest))), tweets })
    }

    /// Leaves any beyond `limit` to the next page.
    fn cut_to(mut self, limit: usize) -> Self {
        if let Some(first_left_over) = self.tweets.get(limit).copied() {
            self.tweets.truncate(limit);
            self.rest = Some(self.tweets.last().map_or(first_left_over, |last| last.previous()));
        }
        self
    }

    /// For a list whose page token is just its place.
    pub async fn show(
        self,
        scope: &str,
        expansions: Expansions,
        reader: &mut Reader,
    ) -> Result<Found<ShownTweet>> {
        Ok(reader.show_tweets(&self.tweets, expansions).await?.paged(self.next_token(scope)?))
    }

    pub fn next_token(&self, scope: &str) -> Result<Option<String>> {
        Ok(self.rest.map(|rest| token::encode(scope, &rest)).transpose()?)
    }
}

/// Stored lists, taken as they come.
pub struct ListSource<Admits> {
    pub lists: Lists,
    pub surface: Surface,
    pub exclude: Exclude,
    /// What the lists only suggest, checked on the tweet itself.
    pub admits: Admits,
}

impl<Admits: Fn(&Tweet) -> bool + Send + Sync> Source for ListSource<Admits> {
    fn surface(&self) -> Surface {
        self.surface
    }

    async fn select(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<Entry>> {
        self.lists
            .take(count, |entry| self.exclude.keeps(entry) && !reader.rules_out(self.surface, entry))
            .await
    }

    async fn refine(&mut self, mut visible: Vec<TweetId>, reader: &mut Reader) -> Result<Vec<TweetId>> {
        visible.retain(|id| {
            reader.facts.tweet(*id).is_some_and(|it| self.exclude.admits(it) && (self.admits)(it))
        });
        Ok(visible)
    }

    fn rest(&mut self) -> Option<TweetId> {
        self.lists.rest()
    }
}
