//! What the scenarios about search share.

use flockline_testing::{Response, TestApp, Tweet, User};
use itertools::Itertools;
use reqwest::Method;

/// One answer from `/2/tweets/search/all`.
pub async fn ask(reader: &User, parameters: &[(&str, &str)]) -> Response {
    Response::to(reader.request(Method::GET, "/2/tweets/search/all").query(parameters)).await
}

/// The texts of every match, oldest first.
pub async fn found(reader: &User, query: &str) -> Vec<String> {
    let tweets: Vec<Tweet> = reader.list("/2/tweets/search/all", &[("query", query)]).await;
    tweets.into_iter().rev().map(|tweet| tweet.text).collect()
}

/// How many rows of the index name the tweet.
pub async fn postings(app: &TestApp, tweet: &Tweet) -> usize {
    let rows = app.items("IndexTable").await;
    let postings = rows.iter().filter(|row| !row["pk"].as_s().unwrap().starts_with("sightings#"));
    postings.filter(|row| row["sk"].as_s().unwrap().ends_with(&tweet.id)).count()
}

/// Eleven stretches of short words that are links only once their U+212A has been normalised to a K.
pub fn false_links(sign: &str) -> String {
    let mut words = (0..).map(|number| format!("/{sign}{number:x}"));
    (0..11).map(|_| format!("https://a.u\u{212A}{}", words.by_ref().take(660).join(""))).join(" ")
}
