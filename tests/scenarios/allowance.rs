//! Whatever an account does, it costs no more than its allowance in a quarter of an hour.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use flockline::Interceptor;
use flockline::Options;
use flockline_model::allowance::{QUARTER, quarter_of};
use flockline_testing::{Response, TestApp, User, largest_profile, largest_tweet, owned, template};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::json;

const SPENT: &str = "used up its allowance";

/// Its clock is at the start of a quarter, so that the next cannot begin in the middle of a test.
async fn launch(allowance: u32, interceptor: Option<Interceptor>) -> TestApp {
    let parameters = owned(&[("RateLimits", "on"), ("AccountAllowance", &allowance.to_string())]);
    let app = TestApp::launch(Options { parameters, interceptor, ..Options::default() }).await;
    let now = Timestamp::now();
    let rest = (quarter_of(now) + QUARTER).duration_since(now).unsigned_abs();
    app.advance_clock(rest + Duration::from_secs(1)).await;
    app
}

async fn allowing(allowance: u32) -> TestApp {
    launch(allowance, None).await
}

fn default_allowance() -> u32 {
    template(&[]).functions["PostFunction"].variables()["ACCOUNT_ALLOWANCE"].parse().unwrap()
}

/// What all the functions spend because of `action`, in read units.
async fn cost_of(app: &TestApp, action: impl Future) -> f64 {
    let so_far = async || {
        app.settle().await;
        app.stack.usage().values().map(|usage| usage.read_units + 5.0 * usage.write_units).sum::<f64>()
    };
    let before = so_far().await;
    action.await;
    so_far().await - before
}

/// Asks again and again, and gives the answer that says that the allowance is spent.
async fn until_refused(request: impl AsyncFn(usize) -> Response) -> Response {
    for number in 0..1000 {
        let answer = request(number).await;
        if !(200..300).contains(&answer.status) {
            answer.assert_problem(429, SPENT);
            return answer;
        }
    }
    panic!("a thousand requests were all answered");
}

async fn reader_of_twenty_authors(app: &TestApp) -> User {
    let (reader, service) = (app.account("reader").await, json!({"subject": "app", "service": true}));
    let on_her_behalf = app.sign_in(service).await.with_header("x-act-as", "reader");
    for author in app.crowd(20).await {
        let following = format!("/2/users/{}/following", reader.id);
        on_her_behalf.post_json(&following, json!({"target_user_id": author.id})).await.success();
        author.post("good morning").await;
    }
    app.settle().await;
    reader
}

async fn read_until_refused(reader: &User) -> Response {
    until_refused(async |_| reader.get(&reader.home_path()).await).await
}

#[test]
fn a_day_of_the_default_allowance_is_under_a_dollar() {
    let (quarters, dollars_a_million) = (96.0, 0.125);
    let dollars = f64::from(default_allowance()) * quarters * dollars_a_million / 1e6;
    assert_eq!(format!("{dollars:.2}"), "0.86");
}

#[tokio::test]
async fn reading_in_a_loop_is_refused_until_the_next_quarter() {
    let app = allowing(2000).await;
    let (reader, other) = (reader_of_twenty_authors(&app).await, app.account("other").await);
    let deep = format!("{}?until_id=2", reader.home_path());

    let cost = cost_of(&app, until_refused(async |_| reader.get(&deep).await)).await;
    // Signing up has taken a sixth of so small an allowance, a tab opens with up to a fifteenth, and counting a twentieth.
    assert!((1400.0..2400.0).contains(&cost), "{cost}");
    let refused = reader.get(&deep).await;
    let reset: i64 = refused.headers["x-rate-limit-reset"].to_str().unwrap().parse().unwrap();
    assert_eq!((reset % 900, refused.headers["x-rate-limit-remaining"].to_str().unwrap()), (0, "0"));
    other.home().await;

    app.advance_clock(Duration::from_mins(15)).await;
    assert_eq!(reader.home().await.len(), 20);
}

#[tokio::test]
async fn a_refused_request_costs_each_environment_one_look_and_then_nothing() {
    let app = allowing(1000).await;
    let reader = reader_of_twenty_authors(&app).await;
    read_until_refused(&reader).await;
    let knock = async || {
        reader.get(&reader.home_path()).await.assert_problem(429, SPENT);
        reader.get("/2/tweets/search/recent?query=morning").await.assert_problem(429, SPENT);
        reader.post_json("/2/tweets", json!({"text": "Hello"})).await.assert_problem(429, SPENT);
        reader.post_json("/2/stream/tickets", json!({})).await.assert_problem(429, SPENT);
    };
    app.stack.restart("ReadTimelineFunction").await.unwrap();
    knock().await;

    let calls = || app.stack.usage().values().map(|usage| usage.requests).sum::<u64>();
    let before = calls();
    knock().await;
    assert_eq!(calls(), before);
}

#[tokio::test]
async fn erasing_an_account_and_making_another_gives_no_new_allowance() {
    let app = allowing(1000).await;
    let reader = reader_of_twenty_authors(&app).await;
    read_until_refused(&reader).await;
    let service = app.sign_in(json!({"subject": "app", "service": true})).await;
    service.with_header("x-act-as", "reader").delete("/2/users/me").await.success();
    app.settle().await;
    app.stack.restart("AccountsFunction").await.unwrap();

    reader.post_json("/2/users", json!({"username": "again"})).await.assert_problem(429, SPENT);
}

#[tokio::test]
async fn a_service_may_act_for_an_account_that_has_spent_its_allowance() {
    let app = allowing(1000).await;
    let reader = reader_of_twenty_authors(&app).await;
    read_until_refused(&reader).await;
    let service = app.sign_in(json!({"subject": "app", "service": true})).await;
    service.with_header("x-act-as", "reader").get(&reader.home_path()).await.success();
}

#[tokio::test]
async fn a_hundred_pages_are_counted_with_at_most_one_write() {
    let app = allowing(default_allowance()).await;
    let reader = reader_of_twenty_authors(&app).await;
    reader.home().await;
    let before = app.usage("read-timeline").await;
    for _ in 0..100 {
        reader.home_page("max_results=20&expansions=author_id").await;
    }
    let spent = app.usage("read-timeline").await - before;
    assert!(spent.read_units >= 250.0 && spent.write_units <= 1.0, "{spent:?}");
}

#[tokio::test]
async fn a_very_busy_quarter_of_an_hour_takes_under_half_of_the_allowance() {
    let app = allowing(default_allowance() / 2).await;
    let (ada, authors) = (app.account("ada").await, app.crowd(15).await);
    let mut socket = ada.watch_home().await;
    for author in &authors {
        ada.follow(author).await;
        let tweet = author.post("the ferry is late again, so I am walking along the canal").await;
        ada.like(&tweet).await;
        ada.reply(&tweet, "it was late on Tuesday too, and the bridge is shut until spring").await;
        ada.search("ferry OR canal").await;
    }
    for _ in 0..50 {
        ada.home_page("max_results=20&expansions=author_id").await;
    }
    app.settle().await;
    assert!(socket.events().await.iter().all(|event| event["type"] == "tweet"));
}

#[tokio::test]
async fn posting_pays_for_its_indexing_counting_and_erasure() {
    const ALLOWANCE: u32 = 12_000;
    let many_words = |number: usize| json!({"text": format!("{number} {}", ('a'..='z').cartesian_product('a'..='c').map(|(a, b)| format!("{a}{b}")).join(" "))});
    let bodies: [&dyn Fn(usize) -> serde_json::Value; 2] =
        [&many_words, &|number| largest_tweet(&number.to_string())];
    for body in bodies {
        let app = allowing(ALLOWANCE).await;
        let (ada, service) = (app.account("ada").await, json!({"subject": "app", "service": true}));
        let for_ada = app.sign_in(service).await.with_header("x-act-as", "ada");
        for_ada.send_json(reqwest::Method::PATCH, "/2/users/me", largest_profile()).await.success();
        let cost = cost_of(&app, async {
            until_refused(async |number| {
                app.settle().await;
                ada.post_json("/2/tweets", body(number)).await
            })
            .await;
            for_ada.delete("/2/users/me").await.success();
        })
        .await;
        // The last post may begin with one unit left.
        assert!((0.4..1.2).contains(&(cost / f64::from(ALLOWANCE))), "{cost}");
    }
}

#[tokio::test]
async fn liking_and_following_pay_for_their_counting_and_undoing() {
    const ALLOWANCE: u32 = 6000;
    for list in ["likes", "following", "retweets"] {
        let app = allowing(ALLOWANCE).await;
        let [ada, ben] = app.accounts(["ada", "ben"]).await;
        ben.send_json(reqwest::Method::PATCH, "/2/users/me", largest_profile()).await.success();
        let large = ben.post_json("/2/tweets", largest_tweet("hello")).await.success()["data"]["id"].clone();
        let (key, id) = if list == "following" {
            ("target_user_id", &*ben.id)
        } else {
            ("tweet_id", large.as_str().unwrap())
        };
        let do_and_undo = until_refused(async |number| {
            app.settle().await;
            match number % 2 {
                0 => ada.add(list, json!({key: id})).await,
                _ => ada.delete(&format!("/2/users/{}/{list}/{id}", ada.id)).await,
            }
        });
        let cost = cost_of(&app, do_and_undo).await;
        assert!(cost < 1.2 * f64::from(ALLOWANCE), "{list}: {cost}");
    }
}

#[tokio::test]
async fn muting_blocking_and_signing_up_pay_for_what_they_leave_to_consumers() {
    const ALLOWANCE: u32 = 3000;
    for list in ["muting", "blocking", "accounts"] {
        let app = allowing(ALLOWANCE).await;
        let [ada, ben] = app.accounts(["ada", "ben"]).await;
        let do_and_undo = until_refused(async |number| {
            // Settling sweeps the outbox, which costs more than a mute does.
            if list == "accounts" {
                app.settle().await;
            }
            match (list, number % 2) {
                ("accounts", 0) => ada.delete("/2/users/me").await,
                ("accounts", _) => ada.post_json("/2/users", json!({})).await,
                (_, 0) => ada.add(list, json!({"target_user_id": ben.id})).await,
                _ => ada.delete(&format!("/2/users/{}/{list}/{}", ada.id, ben.id)).await,
            }
        });
        let cost = cost_of(&app, do_and_undo).await;
        assert!(cost < 1.2 * f64::from(ALLOWANCE), "{list}: {cost}");
    }
}

#[tokio::test]
async fn subscribing_and_unsubscribing_in_a_loop_closes_the_socket() {
    const ALLOWANCE: u32 = 12_000;
    let app = allowing(ALLOWANCE).await;
    let ada = app.account("ada").await;
    let mut socket = ada.connect().await;
    let query = (0..50).map(|number| format!("word{number}")).join(" OR ");
    let frames = [
        json!({"action": "subscribe", "id": "dear", "channel": "search", "query": query}),
        json!({"action": "unsubscribe", "id": "dear"}),
    ];
    let cost = cost_of(&app, async {
        for frame in frames.iter().cycle().take(600) {
            let answer = socket.ask(frame.clone()).await;
            if answer["type"] == "error" {
                return assert!(answer["detail"].as_str().unwrap().contains(SPENT), "{answer}");
            }
        }
        panic!("300 pairs were all answered");
    })
    .await;
    assert!(cost < 1.2 * f64::from(ALLOWANCE), "{cost}");
    assert_eq!(socket.closing_code().await, Some(1000));
    ada.get("/2/users/me").await.assert_problem(429, SPENT);
}

#[tokio::test]
async fn a_socket_is_closed_at_its_next_frame_once_requests_have_spent_the_allowance() {
    let app = allowing(1000).await;
    let reader = reader_of_twenty_authors(&app).await;
    let mut socket = reader.connect().await;
    read_until_refused(&reader).await;
    assert!(socket.ask(json!({"action": "ping"})).await["detail"].as_str().unwrap().contains(SPENT));
    assert_eq!(socket.closing_code().await, Some(1000));
}

#[tokio::test]
async fn live_searches_pay_for_what_they_are_sent_and_notifications_do_not() {
    let app = allowing(1000).await;
    let [ada, cy, _] = app.accounts(["ada", "cy", "ben"]).await;
    let ben = app.sign_in(json!({"subject": "app", "service": true})).await.with_header("x-act-as", "ben");
    let (mut searching, mut notified) = (ada.connect().await, cy.connect().await);
    searching.subscribe("tea", json!({"channel": "search", "query": "tea"})).await;
    notified.subscribe("inbox", json!({"channel": "notifications"})).await;
    // At three units each, these pass the allowance.
    for _ in 0..340 {
        ben.post_json("/2/tweets", json!({"text": "tea, @cy?"})).await.success();
    }
    app.settle().await;
    ada.get("/2/users/me").await.assert_problem(429, SPENT);
    assert_eq!(searching.closing_code().await, Some(1000));
    assert_eq!(notified.events().await.len(), 340);
    cy.get("/2/users/me").await.success();
}

#[tokio::test]
async fn spending_that_cannot_be_stored_fails_no_request() {
    let refusals = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&refusals);
    let interceptor = Interceptor::new(move |call: flockline::Call| {
        let is_refused = call.operation() == "UpdateItem"
            && call.function() == "read-timeline"
            && String::from_utf8_lossy(call.body()).contains("LimitsTable");
        counted.fetch_add(is_refused.into(), SeqCst);
        async move {
            match is_refused {
                true => Ok(flockline::Reply::new(
                    reqwest::StatusCode::BAD_REQUEST,
                    r#"{"__type":"ValidationException"}"#,
                )),
                false => call.send().await,
            }
        }
    });
    let app = launch(1000, Some(interceptor)).await;
    let reader = reader_of_twenty_authors(&app).await;
    for _ in 0..60 {
        assert_eq!(reader.home().await.len(), 20);
    }
    assert_ne!(refusals.load(SeqCst), 0);
}
