//! What the first ten results cost, one query at a time and from cold caches.

use std::cmp::Reverse;
use std::time::Instant;

use flockline_testing::{Response, tweets_in};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use reqwest::Method;

use super::draw::Draw;
use super::oracle::Record;
use super::world::World;
use crate::report::{Table, Target, percentile};

const QUERIES: usize = 300;
const PAIRS: usize = 50;
const PAGE: usize = 10;

#[derive(Default)]
pub struct FirstPage {
    results: usize,
    read_units: f64,
    milliseconds: f64,
}

/// In equal parts: one word, two from one tweet, and two from different tweets.
pub fn draw_queries(world: &World) -> Vec<String> {
    let mut draw = Draw::new(world, 6);
    let mut query = |shape: usize| {
        let (one, other) = (draw.tweet(), draw.tweet());
        let tweets = &[vec![one], vec![one, one], vec![one, other]][shape];
        Some(tweets.iter().map(|tweet| draw.word(tweet)).collect::<Option<Vec<_>>>()?.join(" "))
    };
    (0..QUERIES).map(|index| (0..).find_map(|_: u32| query(index % 3)).unwrap()).collect()
}

pub async fn first_pages(world: &World, queries: &[String]) -> Vec<FirstPage> {
    eprintln!("search: costing {} queries", queries.len());
    let mut pages = Vec::new();
    for query in queries {
        pages.push(first_page(world, query).await);
    }
    pages
}

/// A page that comes short is followed until there are ten results or no more.
async fn first_page(world: &World, query: &str) -> FirstPage {
    world.app.settle().await;
    let (before, start) = (world.app.usage("search").await, Instant::now());
    let (mut results, mut token) = (0, None::<String>);
    loop {
        let request = world.reader.request(Method::GET, "/2/tweets/search/all").query(&[("query", query)]);
        let request = request.query(&[("max_results", PAGE - results)]).query(&[("next_token", &token)]);
        let page = Response::to(request).await.success();
        results += tweets_in(&page).len();
        token = page["meta"]["next_token"].as_str().map(String::from);
        if results == PAGE || token.is_none() {
            let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
            let read_units = (world.app.usage("search").await - before).read_units;
            return FirstPage { results, read_units, milliseconds };
        }
    }
}

pub fn report(table: &mut Table, on_a_tenth: &[FirstPage], on_all: &[FirstPage]) {
    for (posts, pages) in [("a tenth of the posts", on_a_tenth), ("all the posts", on_all)] {
        for (rank, target) in [(50, Target::None), (95, Target::AtMost(40.0))] {
            let units = percentile(pages.iter().map(|page| page.read_units), rank);
            table.add(format!("Read units for the first 10 results on {posts}, p{rank}"), units, target);
        }
    }
    let full =
        on_a_tenth.iter().zip(on_all).filter(|(a, b)| a.results == PAGE && b.results == PAGE).collect_vec();
    table.add("Queries that fill the page on both", full.len() as f64, Target::None);
    for rank in [50, 95] {
        let tenth = percentile(full.iter().map(|(tenth, _)| tenth.read_units), rank);
        let all = percentile(full.iter().map(|(_, all)| all.read_units), rank);
        table.add(
            format!("Their p{rank} on all the posts over that on a tenth"),
            all / tenth,
            Target::AtMost(1.25),
        );
    }
    let ratios = full.iter().map(|(tenth, all)| all.read_units / tenth.read_units);
    table.add("The same ratio for the query where it is highest", percentile(ratios, 100), Target::None);
    for rank in [50, 95] {
        let latency = percentile(on_all.iter().map(|page| page.milliseconds), rank);
        table.add(format!("Query latency in ms, p{rank}"), latency, Target::AtMost(50.0));
    }
}

/// Each pair is from one tweet, so that the query has something to find.
pub async fn common_with_rare(table: &mut Table, world: &World) {
    fn words(tweet: &Record) -> impl Iterator<Item = &str> {
        tweet.text.words().filter(|word| word.chars().all(|c| c.is_ascii_lowercase())).unique()
    }
    let counts = world.tweets.iter().flat_map(words).counts();
    let common =
        counts.keys().copied().sorted_by_key(|word| (Reverse(counts[word]), *word)).take(5).collect_vec();
    let pair = |tweet| {
        Some((words(tweet).find(|it| common.contains(it))?, words(tweet).find(|it| counts[it] <= 3)?))
    };
    let pairs = world.tweets.iter().filter_map(pair).collect_vec();
    let pairs = pairs.sample(&mut Draw::new(world, 7).random, PAIRS);
    let (alone, together): (Vec<_>, Vec<_>) =
        pairs.map(|(common, rare)| ((*rare).to_owned(), format!("{common} {rare}"))).unzip();

    let mean =
        |pages: Vec<FirstPage>| pages.iter().map(|page| page.read_units).sum::<f64>() / pages.len() as f64;
    let (alone, together) =
        (mean(first_pages(world, &alone).await), mean(first_pages(world, &together).await));
    table.add("Read units for a word in at most three tweets, mean", alone, Target::None);
    table.add("The same with one of the five commonest words", together, Target::None);
    table.add("The second over the first", together / alone, Target::AtMost(1.5));
}
