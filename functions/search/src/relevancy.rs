//! Ranks matches a block at a time, newest block first. The page token holds the rest of the block in its
//! ranked order, so likes that come in between two pages can neither repeat a tweet nor skip one.

use flockline_api::{Reader, Source};
use flockline_model::visibility::Surface;
use flockline_model::{TweetId, Window, ranking, token};
use flockline_store::Result;
use flockline_text::Query;
use serde::{Deserialize, Serialize};

use crate::matches::{Matches, document};

/// The most that a token can hold and leave room in a request for a long query.
const BLOCK: usize = 200;
/// Even the weakest match is a match.
const LEAST_FIT: f64 = 0.25;

#[derive(Serialize, Deserialize)]
pub struct Place {
    #[serde(deserialize_with = "token::at_most::<BLOCK, _, _>")]
    ranked: Vec<TweetId>,
    /// Where the next block starts, if there is one.
    rest: Option<TweetId>,
}

impl Place {
    pub const START: Self = Self { ranked: Vec::new(), rest: Some(TweetId::MAX) };

    /// A page, and the place after it.
    pub async fn page(
        mut self,
        query: &Query,
        window: Window,
        limit: usize,
        reader: &mut Reader,
    ) -> Result<(Vec<TweetId>, Option<Self>)> {
        let mut page = self.take_visible(limit, reader).await?;
        if let Some(rest) = self.rest.filter(|_| page.len() < limit) {
            self = Self::rank(query, window.at_most(rest), limit - page.len(), reader).await?;
            page.extend(self.take_visible(limit - page.len(), reader).await?);
        }
        Ok((page, (self.rest.is_some() || !self.ranked.is_empty()).then_some(self)))
    }

    async fn rank(query: &Query, window: Window, at_least: usize, reader: &mut Reader) -> Result<Self> {
        let (mut matches, size) = (Matches::open(query, window, reader).await?, BLOCK.max(at_least));
        let mut block = matches.select(size, reader).await?;
        let rest = block.get(size).map(|left_over| left_over.id).or_else(|| matches.rest());
        block.truncate(size);

        let (facts, now) = (&reader.facts, reader.store.now());
        let scored = block.iter().filter_map(|entry| facts.tweet(entry.id)).map(|tweet| {
            (tweet.id, ranking::score(tweet, LEAST_FIT + query.strength(&document(tweet, facts)), now))
        });
        Ok(Self { ranked: ranking::best_first(scored).collect(), rest })
    }

    async fn take_visible(&mut self, limit: usize, reader: &mut Reader) -> Result<Vec<TweetId>> {
        reader.take_visible(Surface::Unsolicited, &mut self.ranked, limit, |id| *id).await
    }
}
