use flockline_model::visibility::Surface;
use flockline_model::{Entry, Fact, Facts, Tweet, TweetId, Window};
use flockline_store::Consistency::Eventual;
use flockline_store::index::{self, Sweep};
use flockline_store::{Lists, Result, authored};
use flockline_text::{Document, Query};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::read::{Reader, Source};

/// How many one page may read.
pub const CANDIDATE_BUDGET: usize = 1000;
const LARGEST_BATCH: usize = 250;

/// Where a search goes on. Tokens hold the first two as they would an `Option`.
#[derive(Clone, Serialize, Deserialize)]
pub enum Place {
    End,
    At(TweetId),
    Sweeping(TweetId, Sweep),
}

impl Place {
    pub const START: Self = Self::At(TweetId::MAX);

    /// The highest id that can still come.
    pub fn newest(&self) -> TweetId {
        match self {
            Self::End => TweetId::MIN,
            Self::At(newest) | Self::Sweeping(newest, _) => *newest,
        }
    }
}

/// The tweets that match a query, newest first.
pub struct Matches<'a> {
    query: &'a Query,
    candidates: Lists,
    examined: usize,
}

impl<'a> Matches<'a> {
    /// `Err` if this page can have none, with the place of the next.
    pub async fn open(
        query: &'a Query,
        window: Window,
        place: Place,
        reader: &mut Reader,
    ) -> Result<Result<Self, Place>> {
        let (newest, sweep) = match place {
            Place::End => return Ok(Err(place)),
            Place::At(newest) => (newest, Sweep::default()),
            Place::Sweeping(newest, sweep) => (newest, sweep),
        };
        if let Some(authors) = query.sole_authors() {
            let candidates =
                authored::merged(&reader.store, authors, window.at_most(newest), LARGEST_BATCH, Eventual);
            return Ok(Ok(Self { query, candidates: candidates.with_budget(authors.len()), examined: 0 }));
        }
        Ok(match index::sweep(&reader.store, &query.plan(), window.at_most(newest), sweep).await? {
            Ok(candidates) => Ok(Self { query, candidates, examined: 0 }),
            Err(mut sweep) => {
                reader.load(sweep.newest.iter().copied().map(Fact::Tweet).collect()).await?;
                sweep.newest = reader.without_private(sweep.newest).await?;
                // What is posted during a sweep would be seen in its later lists alone.
                let posted_later = TweetId::first_at(reader.store.now() + SignedDuration::from_millis(1));
                Err(Place::Sweeping(newest.min(posted_later), sweep))
            }
        })
    }
}

pub fn document(tweet: &Tweet, facts: &Facts) -> Document {
    Document::new(tweet, tweet.retweet_of.and_then(|original| facts.tweet(original.id)))
}

impl Source for Matches<'_> {
    fn surface(&self) -> Surface {
        Surface::Unsolicited
    }

    /// Reads only the candidates' tweets. Authors and edges, which cost twice as much, are read for matches alone.
    async fn select(&mut self, count: usize, reader: &mut Reader) -> Result<Vec<Entry>> {
        let (mut matches, mut wanted) = (Vec::new(), count);
        while matches.len() < count && self.examined < CANDIDATE_BUDGET {
            wanted = wanted.min(CANDIDATE_BUDGET - self.examined);
            let batch =
                self.candidates.take(wanted, |entry| !reader.rules_out(Surface::Unsolicited, entry)).await?;
            reader
                .load(
                    batch.iter().flat_map(|entry| [entry.id, entry.content_id()]).map(Fact::Tweet).collect(),
                )
                .await?;
            // Not every entry knows that it is a retweet.
            let originals = batch.iter().filter_map(|entry| Some(reader.facts.tweet(entry.id)?.content_id()));
            reader.load(originals.map(Fact::Tweet).collect()).await?;

            let (before, facts) = (matches.len(), &reader.facts);
            let live = batch.iter().filter_map(|entry| facts.tweet(entry.id)).filter(|tweet| !tweet.deleted);
            let matching =
                live.filter(|tweet| self.query.matches(&document(tweet, facts))).map(|tweet| tweet.id);
            let matching = reader.without_private(matching.collect()).await?;
            matches.extend(matching.into_iter().filter_map(|id| reader.facts.tweet(id)).map(Entry::from));
            self.examined += batch.len();
            if batch.len() < wanted || reader.store.is_running_low() {
                break;
            }
            // Ask for as many as the share that has just matched suggests.
            let missing = count.saturating_sub(matches.len());
            wanted = (missing * (wanted + 1) / (matches.len() - before + 1)).clamp(1, LARGEST_BATCH);
        }
        Ok(matches)
    }

    fn rest(&mut self) -> Option<TweetId> {
        self.candidates.rest()
    }
}
