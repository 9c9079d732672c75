//! What the scenarios about search share.

use flockline_testing::{Response, Tweet, User};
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
