//! Readers who stay away, the rebuild when they return, and pages that the cache does not hold.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use aws_sdk_dynamodb::types::AttributeValue::{N, S};
use aws_sdk_dynamodb::types::{PutRequest, WriteRequest};
use flockline::Reply;
use flockline_testing::{Server, TestApp, Tweet, User, tweets_in};
use futures::{StreamExt, stream};
use reqwest::StatusCode;

use crate::home::reader_and_author;
use crate::home_cache::{TABLE, key};

const fn days(count: u64) -> Duration {
    Duration::from_hours(24 * count)
}

/// Does to a home what 800 newer tweets would: the cache no longer answers for `tweet`, or for anything older.
pub async fn raise_floor(app: &TestApp, reader: &User, tweet: &Tweet) {
    let update = app.dynamodb().update_item().table_name(TABLE).set_key(key(reader, "body"));
    let update = update.update_expression("SET #floor = :id").expression_attribute_names("#floor", "floor");
    update.expression_attribute_values(":id", S(tweet.id.clone())).send().await.unwrap();
}

#[tokio::test]
async fn a_returning_reader_finds_five_tweets_under_900_replies_to_a_stranger() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let bait = app.account("stranger").await.post("bait").await;
    app.advance_clock(days(31)).await;
    app.pause().await;
    let five = ben.post_many(5).await;
    stream::iter(0..900).map(|_| ben.reply(&bait, "no")).buffer_unordered(8).count().await;

    assert_eq!(tweets_in(&ada.home_page("max_results=20").await), five);
}

#[tokio::test]
async fn an_absent_reader_costs_no_write_until_they_return() {
    let app = TestApp::with(&[("ActiveDays", "3")]).await;
    let [ada, ben] = reader_and_author(&app).await;
    app.advance_clock(days(4)).await;
    let before = app.usage("fanout").await;
    let missed = ben.post("missed").await;
    app.settle().await;
    assert_eq!((app.usage("fanout").await - before).write_units, 0.0);

    let mut last = ada.home_page("").await;
    assert_eq!(tweets_in(&last), [missed]);
    let welcome = ben.post("welcome back").await;
    app.settle().await;
    assert_eq!(ada.poll(&mut last).await, [welcome]);
}

#[tokio::test]
async fn polling_alone_keeps_a_reader_active() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut last = ada.home_page("").await;
    for _ in 0..3 {
        app.advance_clock(days(29)).await;
        let news = ben.post("news").await;
        app.settle().await;
        assert_eq!(ada.poll(&mut last).await, [news]);
        assert_eq!(last["meta"].get("gap"), None);
    }
}

#[tokio::test]
async fn a_rebuild_holds_those_followed_now_whether_ordinary_or_celebrities() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, old, new, star] = app.accounts(["ada", "old", "new", "star"]).await;
    ada.follow_all(&[&old, &star]).await;
    let own = ada.post("own").await;
    app.settle().await;
    app.advance_clock(days(31)).await;

    ada.unfollow(&old).await;
    ada.follow(&new).await;
    old.follow(&star).await;
    app.settle().await;
    let (_, fresh, famous) = (old.post("stale").await, new.post("fresh").await, star.post("famous").await);
    app.settle().await;
    assert_eq!(ada.home().await, [famous, fresh, own]);
}

#[tokio::test]
async fn a_rebuild_interrupted_before_its_body_heals_on_the_next_read() {
    let broken = Arc::new(AtomicBool::new(true));
    let switch = Arc::clone(&broken);
    let app = TestApp::intercepting(move |call| {
        let writes_body = (call.function(), call.operation()) == ("read-timeline", "PutItem")
            && String::from_utf8_lossy(call.body()).contains(r#""body""#);
        let fails = writes_body && switch.load(Ordering::Relaxed);
        async move { if fails { Ok(Reply::new(StatusCode::BAD_REQUEST, "{}")) } else { call.send().await } }
    })
    .await;
    let [ada, ben] = reader_and_author(&app).await;
    app.advance_clock(days(31)).await;
    let before = ben.post("before").await;
    app.settle().await;

    assert!(ada.get(&ada.home_path()).await.status >= 500);
    let meanwhile = ben.post("meanwhile").await;
    app.settle().await;
    broken.store(false, Ordering::Relaxed);
    assert_eq!(ada.home().await, [meanwhile, before]);
}

#[tokio::test]
async fn a_tweet_shows_once_wherever_the_cache_ends_among_its_retweets() {
    let app = TestApp::start().await;
    let [ada, ben, cy, dee] = app.accounts(["ada", "ben", "cy", "dee"]).await;
    ada.follow_all(&[&ben, &cy, &dee]).await;
    let oldest = ben.post("oldest").await;
    let original = dee.post("original").await;
    let earlier = ben.retweet(&original).await;
    let between = cy.post("between").await;
    let later = cy.retweet(&original).await;
    let newest = dee.post("newest").await;
    app.settle().await;

    let expected = [newest.clone(), later.clone(), between, oldest];
    for floor in [original, earlier, later, newest] {
        raise_floor(&app, &ada, &floor).await;
        assert_eq!(ada.home().await, expected, "below {floor:?}");
        assert_eq!(ada.home_by(1).await, expected, "below {floor:?}");
    }
}

#[tokio::test]
async fn an_uncached_tweet_shows_once_before_its_retweet_is_counted() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow_all(&[&ben, &cy]).await;
    let original = cy.post("original").await;
    let between = cy.post("between").await;
    let retweet = ben.retweet(&original).await;
    app.settle().await;
    raise_floor(&app, &ada, &retweet).await;
    let tweet = app.dynamodb().update_item().table_name("TweetsTable").key("pk", S(original.id.clone()));
    let uncount = tweet.key("sk", S("tweet".into())).update_expression("SET retweets = :none");
    uncount.expression_attribute_values(":none", N("0".into())).send().await.unwrap();

    for page_size in [1, 10] {
        assert_eq!(ada.home_by(page_size).await, [retweet.clone(), between.clone()]);
    }
}

#[tokio::test]
async fn a_late_retweet_that_the_floor_passes_between_two_pages_takes_no_tweets_place() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let original = ada.post("original").await;
    let between = ben.post("between").await;
    let earlier = ada.retweet(&original).await;
    let cursor = ben.post("ends the first page").await;
    app.settle().await;
    let (late, _held) = app.holding("FanoutQueue", ben.retweet(&original)).await;
    let newest = ben.post("newest").await;
    app.settle().await;
    let first = ada.home_page("max_results=2").await;
    assert_eq!(tweets_in(&first), [newest, cursor]);

    raise_floor(&app, &ada, &late).await;
    let token = first["meta"]["next_token"].as_str().unwrap();
    assert_eq!(tweets_in(&ada.home_page(&format!("pagination_token={token}")).await), [earlier, between]);
}

/// Writes only the edges, to accounts that have never posted. Their ids sort on both sides of real ones.
pub async fn follow_the_silent(app: &TestApp, reader: &User, count: usize) {
    let edge = |number| {
        let other = if number % 100 == 0 { format!("1{number}") } else { format!("9{number}") };
        let put = PutRequest::builder().set_item(key(reader, &other)).item("following", S("1".into()));
        WriteRequest::builder().put_request(put.build().unwrap()).build()
    };
    for edges in (0..count).map(edge).collect::<Vec<_>>().chunks(25) {
        app.dynamodb().batch_write_item().request_items("GraphTable", edges.to_vec()).send().await.unwrap();
    }
}

#[tokio::test]
async fn a_rebuild_that_runs_out_of_time_saves_its_progress_and_the_next_page_goes_on() {
    let (queries, server) = (Arc::new(AtomicUsize::new(0)), Arc::new(OnceLock::<Server>::new()));
    let shared = (Arc::clone(&queries), Arc::clone(&server));
    let app = TestApp::intercepting(move |call| {
        let (queries, server) = shared.clone();
        async move {
            let asks_author = (call.function(), call.operation()) == ("read-timeline", "Query")
                && String::from_utf8_lossy(call.body()).contains("FeedsTable");
            if asks_author && queries.fetch_add(1, Ordering::Relaxed) == 0 {
                server.get().unwrap().advance_clock(Duration::from_secs(10)).await;
            }
            call.send().await
        }
    })
    .await;
    server.get_or_init(|| Server::at(app.stack.url()));
    let [ada, ben] = reader_and_author(&app).await;
    follow_the_silent(&app, &ada, 1050).await;
    app.advance_clock(days(31)).await;
    let (hers, his) = (ada.post("hers").await, ben.post("his").await);
    app.settle().await;

    let mut first = ada.home_page("").await;
    assert!(queries.load(Ordering::Relaxed) < 1050, "it went on past its time");
    assert_eq!(tweets_in(&first), [], "her own tweet must not come ahead of his");

    // Enough for the unfinished body to take a fold.
    let meanwhile = ben.post_many(55).await;
    app.settle().await;
    let next = format!("pagination_token={}", first["meta"]["next_token"].as_str().unwrap());
    assert!(tweets_in(&ada.home_page(&next).await).ends_with(&[his, hers]));
    assert!(queries.load(Ordering::Relaxed) < 1060, "it began again");
    assert_eq!((ada.poll(&mut first).await, first["meta"].get("gap")), (meanwhile, None));
}

#[tokio::test]
async fn a_rebuild_has_a_budget_for_all_who_are_followed() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    follow_the_silent(&app, &ada, 3000).await;
    app.advance_clock(days(31)).await;
    let his = ben.post("his").await;
    app.settle().await;

    assert_eq!(ada.home().await.first(), Some(&his));
}
