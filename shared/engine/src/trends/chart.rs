//! Turns the rises of a sample into trends, by reading some of their tweets.

use flockline_model::TweetId;
use flockline_model::trends::{Chart, FEWEST_ACCOUNTS, Rise, Trend, rising};
use flockline_model::visibility::Viewer;
use flockline_store::{Result, Store, trends};
use itertools::Itertools;

use super::borne_out;
use crate::read::Reader;

const MOST_TRENDS: usize = 100;
/// So that no language takes all the places.
const MOST_IN_A_LANGUAGE: usize = 25;
const TWEETS_READ: usize = 16;
/// A trend outlasts the loss of a few.
const WITNESSES: usize = FEWEST_ACCOUNTS + 3;

pub async fn make(store: &Store) -> Result<Chart> {
    let (made, sample) = (store.now(), trends::sample(store).await?);
    let mut places = std::collections::HashMap::new();
    let has_place = |rise: &Rise| {
        *places.entry(rise.lang.map(String::from)).and_modify(|n| *n += 1).or_insert(1) <= MOST_IN_A_LANGUAGE
    };
    let rises = rising(&sample).into_iter().filter(has_place).take(MOST_TRENDS).collect_vec();
    let anyone = &mut Reader::new(store, &Viewer::default());
    anyone.hydrate_listed(&rises.iter().flat_map(tweets_read).copied().collect_vec(), &[]).await?;
    let chart = Chart { made, trends: rises.iter().filter_map(|rise| trend(rise, anyone)).collect() };
    trends::publish(store, &chart).await.map(|()| chart)
}

fn tweets_read<'a>(rise: &'a Rise) -> &'a [TweetId] {
    &rise.tweets[..rise.tweets.len().min(TWEETS_READ)]
}

fn trend(rise: &Rise, anyone: &Reader) -> Option<Trend> {
    let read = tweets_read(rise);
    let public =
        Some(borne_out(rise.phrase, read, anyone)).filter(|public| public.len() >= FEWEST_ACCOUNTS)?;
    Some(Trend {
        name: flockline_text::trends::name(rise.phrase, &public)?,
        phrase: rise.phrase,
        lang: rise.lang.map(String::from),
        tweet_count: (rise.tweet_count * public.len() as f64 / read.len() as f64).round() as u64,
        witnesses: public.iter().take(WITNESSES).map(|tweet| tweet.id).collect(),
    })
}
