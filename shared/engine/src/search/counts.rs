//! How many public tweets have matched a query, over time.

use flockline_model::visibility::{Surface, Viewer};
use flockline_model::{TweetId, Window, token};
use flockline_text::Query;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::WEEK;
use super::matches::{CANDIDATE_BUDGET, Matches, Place};
use super::resolve::resolve;
use crate::read::{Expansions, Page, PageRequest, Reader};
use crate::use_case::CountRecent;
use crate::{Actor, Result};

pub struct Volume {
    /// Oldest first, by the clock. The first and the last are cut to what was counted.
    pub buckets: Vec<Bucket>,
    /// Leads on to earlier tweets, if one request could not read them all.
    pub next_token: Option<String>,
}

pub struct Bucket {
    pub start: Timestamp,
    pub end: Timestamp,
    pub tweets: usize,
}

/// In the last seven days. `text` is the query as it was written, and `step` the length of a bucket.
pub async fn count_recent(
    actor: &Actor<CountRecent>,
    (text, query): (&str, Query),
    window: Window,
    step: SignedDuration,
    token: Option<String>,
) -> Result<Volume> {
    let (scope, now) = (format!("counts of {text}"), actor.store.now());
    let page = PageRequest { limit: CANDIDATE_BUDGET, token, expansions: Expansions::default() };
    let place = page.cursor(&scope)?.unwrap_or(Place::START);
    let so_far = TweetId::first_at(now + SignedDuration::from_millis(1)).previous();
    let window = window.at_least(TweetId::first_at(now - WEEK)).at_most(so_far).at_most(place.newest());
    if window.is_empty() {
        return Ok(Volume { buckets: Vec::new(), next_token: None });
    }
    let query = resolve(query, &mut actor.reader()).await?;
    // The counts are the same for everyone in a country.
    let anyone =
        &mut Reader::new(&actor.store, &Viewer { id: None, country: actor.identity.country.clone() });
    let (buckets, next) = match Matches::open(&query, window, place, anyone).await? {
        Ok(mut matches) => {
            let Page { mut tweets, rest } = Page::fill(&mut matches, page.limit, anyone).await?;
            tweets.retain(|id| anyone.judge(Surface::Public, *id).is_ok());
            (buckets(&tweets, window.at_least(rest.unwrap_or_default()), step), rest.map(Place::At))
        }
        Err(next) => (Vec::new(), Some(next)),
    };
    Ok(Volume { buckets, next_token: next.map(|place| token::encode(&scope, &place)).transpose()? })
}

fn buckets(tweets: &[TweetId], counted: Window, step: SignedDuration) -> Vec<Bucket> {
    let (first, last) = (counted.oldest.time(), counted.newest.time());
    let number = |time: Timestamp| time.as_second() / step.as_secs();
    let start_of = |number: i64| Timestamp::UNIX_EPOCH + SignedDuration::from_secs(number * step.as_secs());
    let counts = tweets.iter().counts_by(|id| number(id.time()));
    let bucket = |number| Bucket {
        start: start_of(number).max(first),
        end: start_of(number + 1).min(last + SignedDuration::from_millis(1)),
        tweets: counts.get(&number).copied().unwrap_or(0),
    };
    (number(first)..=number(last)).map(bucket).collect()
}
