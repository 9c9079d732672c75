//! Environments remember tweets and accounts, and the journal keeps that true.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use flockline::{Call, Interceptor, Options, Reply};
use flockline_testing::{TestApp, Tweet, User, owned, tweets_in};
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::standing::suspend;
use crate::visibility::moderator;

const ENVIRONMENTS: usize = 3;
const SHAPE: &str = "expansions=author_id&tweet.fields=public_metrics";

/// Ada follows Ben, who has posted three tweets, and every environment has shown her them.
async fn warmed(options: Options) -> (TestApp, [User; 2], Vec<Tweet>) {
    let app = TestApp::warm(ENVIRONMENTS, options).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    let tweets = ben.post_many(3).await;
    app.settle().await;
    for _ in 0..2 {
        assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), tweets);
    }
    (app, [ada, ben], tweets)
}

fn with(parameters: &[(&str, &str)]) -> Options {
    Options { parameters: owned(parameters), ..Options::default() }
}

/// What every environment answers.
async fn everywhere(reader: &User, path: &str) -> Value {
    let first = reader.get(path).await.success();
    for _ in 1..ENVIRONMENTS {
        let other = reader.get(path).await.success();
        assert_eq!((&other["data"], &other["includes"]), (&first["data"], &first["includes"]));
    }
    first
}

async fn page_everywhere(reader: &User, query: &str) -> Value {
    everywhere(reader, &format!("{}?{query}", reader.home_path())).await
}

async fn read_units_of_a_page(app: &TestApp, reader: &User) -> f64 {
    let before = app.usage("read-timeline").await;
    reader.home_page(SHAPE).await;
    (app.usage("read-timeline").await - before).read_units
}

/// While the switch is on, calls with `marker` in them are refused.
fn refusing(operation: &'static str, marker: &'static str) -> (Options, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(false));
    let is_on = Arc::clone(&switch);
    let interceptor = Interceptor::new(move |call: Call| {
        let is_refused = is_on.load(SeqCst)
            && call.operation() == operation
            && String::from_utf8_lossy(call.body()).contains(marker);
        async move {
            match is_refused {
                true => Ok(Reply::new(StatusCode::BAD_REQUEST, r#"{"__type":"ValidationException"}"#)),
                false => call.send().await,
            }
        }
    });
    (Options { interceptor: Some(interceptor), ..Options::default() }, switch)
}

#[tokio::test]
async fn every_environment_sees_each_change_as_soon_as_it_is_acknowledged() {
    for shards in ["1", "4"] {
        let (app, [ada, ben], tweets) = warmed(with(&[("JournalShards", shards)])).await;
        let moderator = moderator(&app).await;
        let home = async || tweets_in(&page_everywhere(&ada, SHAPE).await);
        let found = async || tweets_in(&everywhere(&ada, "/2/tweets/search/recent?query=tweet").await);
        assert_eq!(found().await, tweets);
        app.pause().await;

        ben.delete_tweet(&tweets[0]).await;
        assert_eq!([home().await, found().await], [&tweets[1..], &tweets[1..]]);
        let withhold = format!("/2/tweets/{}/withheld", tweets[1].id);
        moderator.send_json(Method::PUT, &withhold, json!({"country_codes": ["XX"]})).await.success();
        assert_eq!(home().await, tweets[2..]);
        ben.send_json(Method::PATCH, "/2/users/me", json!({"name": "Benjamin"})).await.success();
        assert_eq!(page_everywhere(&ada, SHAPE).await["includes"]["users"][0]["name"], "Benjamin");
        suspend(&moderator, &ben, true).await.success();
        assert_eq!(home().await, []);
        suspend(&moderator, &ben, false).await.success();
        assert_eq!(home().await, tweets[2..]);
        ben.delete("/2/users/me").await.success();
        assert_eq!([home().await, found().await], [[], []]);
    }
}

#[tokio::test]
async fn counts_are_true_everywhere_once_the_queues_are_empty() {
    let (app, [ada, ben], tweets) = warmed(Options::default()).await;
    ada.like(&tweets[0]).await;
    app.account("cy").await.follow(&ben).await;
    app.settle().await;
    let page = page_everywhere(&ada, &format!("{SHAPE}&user.fields=public_metrics")).await;
    assert_eq!(page["data"][0]["public_metrics"]["like_count"], 1);
    assert_eq!(page["includes"]["users"][0]["public_metrics"]["followers_count"], 2);
}

#[tokio::test]
async fn a_change_that_the_journal_missed_is_not_acknowledged_and_the_sweep_makes_up_for_it() {
    let (options, is_down) = refusing("UpdateItem", "journal#");
    let (app, [ada, ben], tweets) = warmed(options).await;
    is_down.store(true, SeqCst);
    assert!(ben.delete(&format!("/2/tweets/{}", tweets[0].id)).await.status >= 500);
    is_down.store(false, SeqCst);
    app.stack.fire_schedules().await.unwrap();
    assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), tweets[1..]);
}

#[tokio::test]
async fn a_repeat_that_finds_nothing_left_to_do_still_tells_the_journal() {
    let (options, is_down) = refusing("UpdateItem", "journal#");
    let (app, [ada, ben], tweets) = warmed(options).await;
    let original = app.account("cy").await.post("original").await;
    ben.retweet(&original).await;
    app.settle().await;
    let moderator = moderator(&app).await;
    for (client, path, left) in [
        (&*ben, format!("/2/users/{}/retweets/{}", ben.id, original.id), &tweets[..]),
        (&*ben, format!("/2/tweets/{}", tweets[0].id), &tweets[1..]),
        (&moderator, format!("/2/users/{}", ben.id), &[]),
    ] {
        assert_ne!(tweets_in(&page_everywhere(&ada, SHAPE).await), left);
        is_down.store(true, SeqCst);
        assert!(client.delete(&path).await.status >= 500);
        is_down.store(false, SeqCst);
        client.delete(&path).await.success();
        assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), left, "{path}");
    }
}

#[tokio::test]
async fn an_environment_that_was_frozen_catches_up_from_the_segments_or_else_starts_afresh() {
    let (options, is_down) = refusing("Query", "journal#");
    let (app, [ada, ben], tweets) = warmed(options).await;
    let warm = read_units_of_a_page(&app, &ada).await;
    let cy = app.account("cy").await;
    for (deleted, has_segments) in [(0, true), (1, false)] {
        ben.delete_tweet(&tweets[deleted]).await;
        for name in 0..130 {
            cy.send_json(Method::PATCH, "/2/users/me", json!({"name": name.to_string()})).await.success();
        }
        is_down.store(!has_segments, SeqCst);
        assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), tweets[deleted + 1..]);
        assert_eq!(read_units_of_a_page(&app, &ada).await == warm, has_segments);
    }
}

#[tokio::test]
async fn a_lookup_that_cannot_read_the_journal_goes_to_the_tables() {
    let (options, is_down) = refusing("BatchGetItem", "journal#");
    let (_app, [ada, ben], tweets) = warmed(options).await;
    ben.delete_tweet(&tweets[0]).await;
    is_down.store(true, SeqCst);
    let path = format!("/2/tweets?ids={},{}", tweets[0].id, tweets[1].id);
    assert_eq!(tweets_in(&everywhere(&ada, &path).await), tweets[1..2]);
}

#[tokio::test]
async fn a_change_behind_the_functions_backs_shows_within_three_hours() {
    let (app, [ada, _], tweets) = warmed(Options::default()).await;
    let key = |value: &str| aws_sdk_dynamodb::types::AttributeValue::S(value.into());
    let remove = app.dynamodb().delete_item().table_name("TweetsTable").key("pk", key(&tweets[0].id));
    remove.key("sk", key("tweet")).send().await.unwrap();
    assert_eq!(ada.home().await, tweets);
    app.advance_clock(Duration::from_hours(3)).await;
    assert_eq!(ada.home().await, tweets[1..]);
}

#[tokio::test]
async fn what_an_operator_trades_for_scale_ends_at_the_stated_times() {
    let (app, [ada, ben], tweets) = warmed(with(&[("StaleSeconds", "2"), ("TrailSeconds", "30")])).await;
    ben.delete_tweet(&tweets[0]).await;
    ada.like(&tweets[1]).await;
    app.settle().await;
    let likes = async || page_everywhere(&ada, SHAPE).await["data"][0]["public_metrics"]["like_count"].take();
    app.advance_clock(Duration::from_secs(2)).await;
    assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), tweets[1..]);
    assert_eq!(likes().await, 0);
    app.advance_clock(Duration::from_secs(30)).await;
    assert_eq!(likes().await, 1);
}

#[tokio::test]
async fn without_a_cache_the_journal_is_written_and_never_read() {
    let (app, [ada, ben], tweets) = warmed(with(&[("CacheMegabytes", "0")])).await;
    ben.delete_tweet(&tweets[0]).await;
    assert_eq!(tweets_in(&page_everywhere(&ada, SHAPE).await), tweets[1..]);
    let keys = app.take_busiest_keys().await;
    let journal = keys.iter().find(|it| it["key"] == "journal#0#0").unwrap();
    assert_eq!([&journal["read_units"], &journal["write_units"]], [0.0, 1.0]);
}
