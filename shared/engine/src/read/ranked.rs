//! Pages through a ranking. The page token holds the rest of it, in its order, so what happens between two pages
//! can neither repeat an item nor skip one, and later pages cost no new ranking. Each item is judged when its turn
//! comes, so a delete or a block still counts.

use flockline_model::visibility::{Surface, judge_account};
use flockline_model::{Facts, TweetId, UserId, token};
use flockline_store::Result;
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::request::PageRequest;

/// A ranking puts before the viewer what they did not ask for by name.
const SURFACE: Surface = Surface::Unsolicited;

/// What an item of a ranking would put before the viewer.
#[derive(Clone, Copy)]
pub enum Candidate {
    Tweet(TweetId),
    Account(UserId),
}

pub trait Ranker: Sync {
    type Item: Serialize + DeserializeOwned + Send + Sync;
    /// Where the next block starts, for a ranking that is made a block at a time.
    type Rest: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// The most items that a token holds. Each costs a read, so a forged token may hold no more.
    const MOST: usize;

    fn candidate(item: &Self::Item) -> Candidate;

    fn goes_on(_rest: &Self::Rest) -> bool {
        false
    }

    /// The first block, or the one at `rest`: up to [`Self::MOST`] items, best first, or `wanted` if that is more.
    fn rank(
        &self,
        rest: Option<Self::Rest>,
        wanted: usize,
        reader: &mut Reader,
    ) -> impl Future<Output = Result<(Vec<Self::Item>, Self::Rest)>> + Send;
}

#[derive(Serialize, Deserialize)]
struct Place<Item, Rest> {
    ranked: Vec<Item>,
    rest: Rest,
}

impl PageRequest {
    /// Whether its token may lead past the end of a block.
    pub(crate) fn is_to_rank_again<R: Ranker>(&self, scope: &str) -> crate::Result<bool> {
        Ok(self.cursor::<Place<R::Item, R::Rest>>(scope)?.is_some_and(|place| R::goes_on(&place.rest)))
    }

    /// The visible items of this page, and the token of the next.
    pub async fn ranked<R: Ranker>(
        &self,
        scope: &str,
        ranker: &R,
        reader: &mut Reader,
    ) -> crate::Result<(Vec<R::Item>, Option<String>)> {
        self.ranked_with_rest(scope, ranker, reader).await.map(|(page, _, next_token)| (page, next_token))
    }

    /// The same, with what the ranker has said of the block between them.
    pub(crate) async fn ranked_with_rest<R: Ranker>(
        &self,
        scope: &str,
        ranker: &R,
        reader: &mut Reader,
    ) -> crate::Result<(Vec<R::Item>, Option<R::Rest>, Option<String>)> {
        let (mut page, mut place) = (Vec::new(), self.cursor::<Place<R::Item, R::Rest>>(scope)?);
        if let Some(Place { ranked, .. }) = &mut place {
            if ranked.len() > R::MOST {
                return Err(self.foreign_token());
            }
            page = take_visible(reader, SURFACE, ranked, self.limit, R::candidate).await?;
        }
        let wanted = self.limit - page.len();
        if wanted > 0 && place.as_ref().is_none_or(|place| R::goes_on(&place.rest)) {
            let (mut ranked, rest) = ranker.rank(place.map(|place| place.rest), wanted, reader).await?;
            page.extend(take_visible(reader, SURFACE, &mut ranked, wanted, R::candidate).await?);
            place = Some(Place { ranked, rest });
        }
        let rest = place.as_ref().map(|place| place.rest.clone());
        let next = place.filter(|place| !place.ranked.is_empty() || R::goes_on(&place.rest));
        Ok((page, rest, next.map(|place| token::encode(scope, &place)).transpose()?))
    }
}

/// Takes from the front of a ranking until `limit` visible items have been found.
pub async fn take_visible<T: Send + Sync>(
    reader: &mut Reader,
    surface: Surface,
    ranked: &mut Vec<T>,
    limit: usize,
    candidate: impl Fn(&T) -> Candidate + Send + Sync,
) -> Result<Vec<T>> {
    let (mut page, mut examined) = (Vec::new(), 0);
    while page.len() < limit && !ranked.is_empty() {
        // Read as many as the share that has passed so far suggests, and at least as many as have failed.
        let missing = limit - page.len();
        let wanted =
            (missing * (examined + 1)).div_ceil(page.len() + 1).max(examined - page.len()).min(ranked.len());
        let (mut tweets, mut accounts) = (Vec::new(), Vec::new());
        for item in &ranked[..wanted] {
            match candidate(item) {
                Candidate::Tweet(id) => tweets.push(id),
                Candidate::Account(id) => accounts.push(id),
            }
        }
        let foresee = |facts: &Facts| accounts.iter().flat_map(|id| facts.needed_about(*id)).collect();
        reader.hydrate_with(surface, &tweets, Box::new(foresee)).await?;
        let is_visible = |item: &T| match candidate(item) {
            Candidate::Tweet(id) => reader.judge(surface, id).is_ok(),
            Candidate::Account(id) => judge_account(surface, &reader.viewer, id, &reader.facts).is_ok(),
        };
        let taken =
            ranked[..wanted].iter().positions(is_visible).nth(missing - 1).map_or(wanted, |last| last + 1);
        page.extend(ranked.drain(..taken).filter(is_visible));
        examined += taken;
    }
    Ok(page)
}
