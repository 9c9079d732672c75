//! What indexing costs, and how soon it is done.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use flockline_model::Tweet;
use flockline_testing::tweets_in;
use flockline_text::{Document, entities, weighted_length};
use itertools::Itertools;

use super::oracle::Record;
use super::world::World;
use crate::data::Post;
use crate::report::{Table, Target, percentile};

const SINGLES: usize = 50;

pub async fn measure(table: &mut Table, world: &World, posts: &[Post]) {
    let per_tweet = |total: f64| total / world.tweets.len() as f64;
    let terms: usize = world.tweets.iter().map(|tweet| terms_in(&tweet.text.raw) + references(tweet)).sum();
    let (terms, units) = (per_tweet(terms as f64), per_tweet(world.index_write_units));
    table.add("Distinct terms in a tweet, mean", terms, Target::None);
    table.add("Write units to index it beyond one for each term, mean", units - terms, Target::AtMost(3.0));

    // The tweets with the most terms are the worst case for both cost and delay.
    let texts = posts.iter().map(|post| post.text.as_str()).filter(|text| weighted_length(text) <= 280);
    let richest = texts.sorted_by_cached_key(|text| Reverse(terms_in(text))).take(SINGLES);
    let (author, mut extras, mut delays) = (world.app.account("latecomer").await, Vec::new(), Vec::new());
    for text in richest {
        let (before, start) = (world.app.usage("ingest").await, Instant::now());
        let tweet = author.post(text).await;
        let path = "/2/tweets/search/recent?query=from:latecomer&max_results=1";
        while !tweets_in(&world.reader.get(path).await.success()).contains(&tweet) {
            assert!(start.elapsed() < Duration::from_mins(1), "{text:?} never became searchable");
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        // One posting has been seen. The time runs until all are written.
        world.app.settle().await;
        delays.push(start.elapsed().as_secs_f64() * 1000.0);
        extras.push((world.app.usage("ingest").await - before).write_units - terms_in(text) as f64);
    }
    table.add(
        format!("The same at worst, among the {SINGLES} with most terms"),
        percentile(extras, 100),
        Target::AtMost(3.0),
    );
    for rank in [50, 95] {
        let delay = percentile(delays.iter().copied(), rank);
        table.add(
            format!("From post to searchable in ms, for those, p{rank}"),
            delay,
            Target::AtMost(1000.0),
        );
    }
}

/// The author counts as one.
fn terms_in(text: &str) -> usize {
    Document::new(&Tweet { text: text.into(), entities: entities(text), ..Tweet::default() }, None)
        .terms()
        .len()
}

/// A reply adds `to:`, its thread and a mention; a retweet its original and that one's author; a quote its original.
fn references(tweet: &Record) -> usize {
    tweet.reply_to.map_or(0, |_| 3) + tweet.retweet_of.map_or(0, |_| 2) + tweet.quote_of.map_or(0, |_| 1)
}
