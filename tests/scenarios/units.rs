//! What ordinary work costs in capacity units. These are exact, so a feature cannot spend them unseen.

use std::time::Duration;

use aws_sdk_dynamodb::types::AttributeValue::S;
use flockline::{Options, Usage};
use flockline_testing::{TestApp, Tweet, User, tweets_in};
use serde_json::{Value, json};

use crate::absence::follow_the_silent;

pub const PAGE: &str = "max_results=20&expansions=author_id&tweet.fields=public_metrics";

pub async fn cost<T>(app: &TestApp, function: &str, work: impl Future<Output = T>) -> (T, Usage) {
    let before = app.usage(function).await;
    let answer = work.await;
    app.settle().await;
    (answer, app.usage(function).await - before)
}

/// A reader whose newest 20 tweets are by 20 authors.
pub async fn reader_of_twenty() -> (TestApp, User, Vec<User>, Vec<Tweet>) {
    let app = TestApp::warm(1, Options::default()).await;
    let (reader, authors, mut tweets) = (app.account("reader").await, app.crowd(20).await, Vec::new());
    for author in &authors {
        reader.follow(author).await;
        tweets.insert(0, author.post("a tweet of ordinary length").await);
    }
    app.settle_cold().await;
    (app, reader, authors, tweets)
}

async fn page(app: &TestApp, reader: &User) -> (Value, (f64, u64)) {
    let (page, used) = cost(app, "read-timeline", reader.home_page(PAGE)).await;
    assert_eq!(used.write_units, 0.0);
    (page, (used.read_units, used.requests))
}

/// A full timeline's body takes one more unit than these do.
#[tokio::test]
async fn a_page_takes_22_read_units_cold_and_warm_two_and_a_half_in_two_calls_however_many_are_followed() {
    for more_followed in [0, 2000] {
        let (app, reader, _, tweets) = reader_of_twenty().await;
        follow_the_silent(&app, &reader, more_followed).await;
        let (mut first, cold) = page(&app, &reader).await;
        assert_eq!((tweets_in(&first), cold, page(&app, &reader).await.1), (tweets, (22.0, 3), (2.5, 2)));
        assert_eq!(cost(&app, "read-timeline", reader.poll(&mut first)).await.1.read_units, 1.5);
    }
}

#[tokio::test]
async fn a_warm_page_pays_only_for_what_has_changed_and_for_the_edges_of_the_estranged() {
    let (app, reader, authors, tweets) = reader_of_twenty().await;
    page(&app, &reader).await;
    authors[0].like(&tweets[3]).await;
    authors[1].post("new").await;
    app.settle().await;
    assert_eq!([page(&app, &reader).await.1.0, page(&app, &reader).await.1.0], [2.5 + 1.0 + 0.5, 2.5]);

    reader.mute(&authors[5]).await;
    let (muted, (units, _)) = page(&app, &reader).await;
    assert!(!tweets_in(&muted).contains(&tweets[14]));
    // Another author may share the bucket.
    assert!((3.0..=3.5).contains(&units), "{units}");
}

#[tokio::test]
async fn a_reader_of_the_first_release_has_every_edge_read_until_their_ties_are_filled_in() {
    let (app, reader, authors, mut tweets) = reader_of_twenty().await;
    reader.unfollow(&authors[19]).await;
    reader.mute(&authors[18]).await;
    authors[17].block(&reader).await;
    tweets.drain(..3);
    app.settle().await;
    let marks = app.dynamodb().delete_item().table_name("GraphTable").key("sk", S("marks".into()));
    marks.key("pk", S(format!("marks#{}", reader.id))).send().await.unwrap();
    // An unfollow since the upgrade begins a set, which must not pass for a whole one.
    reader.unfollow(&authors[16]).await;
    tweets.remove(0);

    assert_eq!(reader.home().await, tweets);
    let (second, (units, _)) = page(&app, &reader).await;
    assert_eq!(tweets_in(&second), tweets);
    assert!(units < 9.0, "{units}");
}

#[tokio::test]
async fn a_warm_search_or_lookup_reads_no_tweet_account_or_edge() {
    let (app, reader, _, tweets) = reader_of_twenty().await;
    let ids: Vec<_> = tweets.iter().map(|tweet| tweet.id.as_str()).collect();
    for (function, path, most) in [
        ("search", format!("/2/tweets/search/recent?query=ordinary&{PAGE}"), 4.5),
        ("read-timeline", format!("/2/tweets?expansions=author_id&ids={}", ids.join(",")), 1.5),
    ] {
        reader.get(&path).await.success();
        let (answer, used) = cost(&app, function, reader.get(&path)).await;
        assert_eq!(tweets_in(&answer.success()), tweets);
        assert!(used.read_units <= most, "{path}: {used:?}");
    }
}

#[tokio::test]
async fn a_quiet_tweet_and_its_like_cost_what_they_did_before_the_journal_and_one_write_more() {
    let app = TestApp::cold(&[]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let written = async || {
        app.settle().await;
        let usage = app.stack.usage();
        ["post", "tally"].map(|function| usage[function].write_units)
    };
    let tweet = ada.post("hello").await;
    assert_eq!(written().await, [7.0, 4.0]);
    ben.like(&tweet).await;
    // The like's row, and the counters, the chart and the journal.
    assert_eq!(written().await, [7.0 + 7.0, 4.0 + 6.0 + 1.0 + 1.0]);

    let text = "東".repeat(130) + " @ada #tag";
    let reply = json!({"text": text, "external_id": "1", "reply": {"in_reply_to_tweet_id": tweet.id}});
    let keyed = ada.with_header("idempotency-key", "1");
    assert_eq!(cost(&app, "post", keyed.post_json("/2/tweets", reply)).await.1.write_units, 11.0);
}

#[tokio::test]
async fn a_delivery_asks_whether_its_reader_is_active_only_while_the_followers_row_cannot_tell() {
    let app = TestApp::cold(&[]).await;
    let (author, fans) = (app.account("author").await, app.crowd(20).await);
    for fan in &fans {
        fan.follow(&author).await;
    }
    app.settle().await;
    let read_units = async || cost(&app, "fanout", author.post("hello")).await.1.read_units;
    // The tweet, its author, the list of followers and the author's own head.
    assert_eq!(read_units().await, 4.0);

    for _ in 0..2 {
        app.advance_clock(Duration::from_hours(20 * 24)).await;
        for fan in &fans[..15] {
            fan.home().await;
        }
    }
    let mut units = vec![read_units().await];
    while units.len() < 100 && units.last() >= Some(&24.0) {
        units.push(read_units().await);
    }
    // The five who are away are still asked for. A fold reads a body, but not on three tweets running.
    let afterwards = units[units.len() - 1].min(read_units().await).min(read_units().await);
    assert!(units.len() > 1 && (9.0..14.0).contains(&afterwards), "{units:?}");
}

#[tokio::test]
async fn an_empty_poll_takes_half_a_unit_more_for_each_celebrity() {
    let app = TestApp::with(&[("CelebrityThreshold", "1")]).await;
    let reader = app.account("reader").await;
    for star in app.crowd(10).await {
        reader.follow(&star).await;
    }
    app.settle().await;
    let mut page = reader.home_page("").await;
    app.settle().await;
    assert_eq!(cost(&app, "read-timeline", reader.poll(&mut page)).await.1.read_units, 6.5);
}
