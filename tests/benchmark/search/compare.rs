//! Holds the API's answers, page after page, against the oracle's.

use std::cmp::Reverse;
use std::time::Duration;

use flockline_testing::Response;
use futures::{StreamExt, stream};
use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use reqwest::Method;

use super::draw::{Draw, FILTERS, STANDALONE};
use super::oracle::{Record, Tree};
use super::world::{World, id_in};
use crate::report::{Table, Target};

const QUERIES: usize = 1000;
/// Windows are narrowed to these. The second is above what one page may examine, so that budgets do run out.
const MOST_RESULTS: usize = 250;
const MOST_CANDIDATES: usize = 2500;
const MOST_PAGES: usize = 200;

struct Case {
    endpoint: &'static str,
    parameters: Vec<(&'static str, String)>,
    page: usize,
    expected: Vec<u64>,
}

#[derive(Default)]
struct Outcome {
    pages: usize,
    ran_out: bool,
    agrees: bool,
}

pub async fn measure(table: &mut Table, world: &World) {
    let mut draw = Draw::new(world, 5);
    let visible = world.tweets.iter().filter(|tweet| tweet.is_visible(&world.tweets));
    let newest_first = visible.sorted_by_key(|tweet| Reverse(tweet.id)).collect_vec();
    let kinds = STANDALONE.iter().chain(FILTERS).chain(&["keyword"; 8]).cycle().take(QUERIES);
    let queries = kinds.map(|kind| draw.query(kind)).collect_vec();
    let cases = queries.iter().map(|query| case(query, &newest_first, world, &mut draw)).collect_vec();

    let checks = stream::iter(cases.iter().enumerate()).map(async |(index, case)| {
        if index % 200 == 0 {
            eprintln!("search: {index} queries compared");
        }
        check(case, world).await
    });
    let outcomes: Vec<_> = checks.buffer_unordered(4).collect().await;

    let answered = queries.iter().zip(&cases).filter(|(_, case)| !case.expected.is_empty()).collect_vec();
    let covered = answered.iter().flat_map(|(query, _)| query.kinds()).unique().count();
    let mut add = |what: &str, count: usize, target| table.add(what, count as f64, target);
    add("Queries compared with a brute-force scan", cases.len(), Target::None);
    add("Those that find something", answered.len(), Target::None);
    add(
        "Operators in those, with and, `OR` and `-`",
        covered,
        Target::AtLeast((STANDALONE.len() + FILTERS.len() + 3) as f64),
    );
    add("Results", cases.iter().map(|case| case.expected.len()).sum(), Target::None);
    add("Pages", outcomes.iter().map(|it| it.pages).sum(), Target::None);
    add(
        "Queries that ran out of budget and went on by `next_token`",
        outcomes.iter().filter(|it| it.ran_out).count(),
        Target::None,
    );
    add("Mismatches", outcomes.iter().filter(|it| !it.agrees).count(), Target::AtMost(0.0));
}

fn case(query: &Tree, newest_first: &[&Record], world: &World, draw: &mut Draw) -> Case {
    let (all, mut parameters) = (&world.tweets, vec![("query", query.to_string())]);
    let (is_recent, by_time) = (draw.random.random_bool(0.3), draw.random.random_bool(0.5));
    let week_ago = world.now() - Duration::from_hours(7 * 24);
    let mut window =
        newest_first.iter().copied().filter(|it| !is_recent || it.time >= week_ago).collect_vec();
    // Bounds fall exactly on tweets, where a slip between inclusive and exclusive shows.
    let is_exact = |tweet: &&Record| tweet.retweet_of.is_none();
    let bounds =
        window.iter().copied().filter(|it| is_exact(it) && query.matches(it, all)).take(5000).collect_vec();
    let mut bound = || {
        bounds.choose(&mut draw.random).copied().filter(|_| bounds.len() > 3 && draw.random.random_bool(0.3))
    };
    let (end, start) = (bound(), bound());
    if let Some(end) = end {
        window.retain(|tweet| tweet.id < end.id);
        parameters.push(if by_time {
            ("end_time", end.time.to_string())
        } else {
            ("until_id", end.id.to_string())
        });
    }

    let (mut results, mut candidates) = (0, 0);
    let too_far = window.iter().copied().find(|tweet| {
        let is_candidate = may_be_looked_up(query, tweet, all);
        candidates += usize::from(is_candidate);
        results += usize::from(is_candidate && query.matches(tweet, all));
        (results > MOST_RESULTS || candidates > MOST_CANDIDATES) && is_exact(tweet)
    });
    let start = start.filter(|start| end.is_none_or(|end| start.id < end.id));
    if let Some(start) = start.into_iter().chain(too_far).max_by_key(|tweet| tweet.id) {
        window.retain(|tweet| tweet.id > start.id || (by_time && tweet.id == start.id));
        parameters.push(if by_time {
            ("start_time", start.time.to_string())
        } else {
            ("since_id", start.id.to_string())
        });
    }

    let expected =
        window.iter().filter(|tweet| query.matches(tweet, all)).map(|tweet| tweet.id).collect_vec();
    let sizes = [1, 3, 10, 37, 100, if is_recent { 100 } else { 500 }];
    let page = (*sizes.choose(&mut draw.random).unwrap()).max(expected.len() / 6).min(sizes[5]);
    Case { endpoint: if is_recent { "recent" } else { "all" }, parameters, page, expected }
}

/// True of every match, and of about all else that the product may have to read.
fn may_be_looked_up(query: &Tree, tweet: &Record, all: &[Record]) -> bool {
    match query {
        Tree::All(parts) => may_be_looked_up(&parts[0], tweet, all),
        Tree::Any(parts) => parts.iter().any(|part| may_be_looked_up(part, tweet, all)),
        _ => query.matches(tweet, all),
    }
}

async fn check(case: &Case, world: &World) -> Outcome {
    let (mut outcome, mut found, mut token) = (Outcome::default(), Vec::new(), None::<String>);
    let fault = loop {
        let request = world.reader.request(Method::GET, &format!("/2/tweets/search/{}", case.endpoint));
        let request = request.query(&case.parameters).query(&[("max_results", case.page)]);
        let Response { status, json, .. } = Response::to(request.query(&[("next_token", &token)])).await;
        let page = json["data"].as_array().into_iter().flatten().map(id_in).collect_vec();
        token = json["meta"]["next_token"].as_str().map(String::from);
        outcome.pages += 1;
        outcome.ran_out |= token.is_some() && page.len() < case.page;
        found.extend(&page);
        if status != 200 {
            break json.to_string();
        } else if page.len() > case.page || outcome.pages == MOST_PAGES {
            break "a page is too long, or the pages do not end".into();
        } else if token.is_none() && found == case.expected {
            return Outcome { agrees: true, ..outcome };
        } else if token.is_none() {
            break difference(&found, &case.expected, world);
        }
    };
    eprintln!("MISMATCH on {} {:?}, {} a page: {fault}", case.endpoint, case.parameters, case.page);
    outcome
}

fn difference(found: &[u64], expected: &[u64], world: &World) -> String {
    let only_in = |these: &[u64], those: &[u64]| {
        let text = |id: &u64| world.tweets.iter().find(|tweet| tweet.id == *id).map(|tweet| &tweet.text.raw);
        these.iter().filter(|id| !those.contains(id)).take(3).map(|id| (*id, text(id))).collect_vec()
    };
    let (missing, extra) = (only_in(expected, found), only_in(found, expected));
    format!("found {} of {}, missing {missing:?}, extra {extra:?}", found.len(), expected.len())
}
