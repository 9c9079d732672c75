use flockline_api::{Reader, Source};
use flockline_model::visibility::Surface;
use flockline_model::{Entry, TweetId, Window};
use flockline_store::{Lists, Result, Store, accounts, index};
use flockline_text::{Document, Query};

/// Queries that one page may spend on seeking, beyond the first of each list.
const QUERY_BUDGET: usize = 200;

/// The tweets that match a query, newest first.
pub struct Matches {
    query: Query,
    candidates: Lists,
}

impl Matches {
    pub async fn open(store: &Store, query: &Query, window: Window) -> Result<Self> {
        let query = query.resolve(&accounts::ids_by_username(store, &query.usernames()).await?);
        let candidates = index::candidates(store, &query.plan(), window).await?.with_budget(QUERY_BUDGET);
        Ok(Self { query, candidates })
    }
}

impl Source for Matches {
    fn surface(&self) -> Surface {
        Surface::Unsolicited
    }

    async fn select(&mut self, count: usize, reader: &Reader) -> Result<Vec<Entry>> {
        self.candidates.take(count, |entry| !reader.rules_out(Surface::Unsolicited, entry)).await
    }

    async fn refine(&mut self, mut visible: Vec<TweetId>, reader: &mut Reader) -> Result<Vec<TweetId>> {
        visible.retain(|id| {
            reader.facts.tweet(*id).is_some_and(|tweet| {
                let original = tweet.retweet_of.and_then(|original| reader.facts.tweet(original.id));
                self.query.matches(&Document::new(tweet, original))
            })
        });
        Ok(visible)
    }

    fn rest(&mut self) -> Option<TweetId> {
        self.candidates.rest()
    }
}
