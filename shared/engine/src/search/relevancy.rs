//! Ranks matches a block at a time, newest block first.

use flockline_model::{TweetId, Window, ranking};
use flockline_store::Result;
use flockline_text::Query;

use super::matches::{Matches, Place, document};
use crate::read::{Candidate, Ranker, Reader, Source};

/// Even the weakest match is a match.
const LEAST_FIT: f64 = 0.25;

pub struct Relevancy<'a> {
    pub query: &'a Query,
    pub window: Window,
}

impl Ranker for Relevancy<'_> {
    type Item = TweetId;
    type Rest = Place;
    /// It leaves room in a request for a long query.
    const MOST: usize = 200;

    fn candidate(id: &TweetId) -> Candidate {
        Candidate::Tweet(*id)
    }

    fn goes_on(rest: &Self::Rest) -> bool {
        !matches!(rest, Place::End)
    }

    async fn rank(
        &self,
        rest: Option<Self::Rest>,
        wanted: usize,
        reader: &mut Reader,
    ) -> Result<(Vec<TweetId>, Self::Rest)> {
        let size = Self::MOST.max(wanted);
        let mut matches =
            match Matches::open(self.query, self.window, rest.unwrap_or(Place::START), reader).await? {
                Ok(matches) => matches,
                Err(next) => return Ok((Vec::new(), next)),
            };
        let mut block = matches.select(size + 1, reader).await?;
        let rest = block.get(size).map(|left_over| left_over.id).or_else(|| matches.rest());
        block.truncate(size);

        let (facts, now) = (&reader.facts, reader.store.now());
        let scored = block.iter().filter_map(|entry| facts.tweet(entry.id)).map(|tweet| {
            (tweet.id, ranking::score(tweet, LEAST_FIT + self.query.strength(&document(tweet, facts)), now))
        });
        Ok((ranking::best_first(scored).collect(), rest.map_or(Place::End, Place::At)))
    }
}
