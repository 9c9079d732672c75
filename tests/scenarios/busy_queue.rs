//! When its batch is full, fanout takes more jobs from the queue, so that a reader's tweets share a write.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use flockline::{Message, Reply};
use flockline_testing::{TestApp, Tweet, User};
use reqwest::StatusCode;
use serde_json::Value;

use crate::home::reader_and_author;
use crate::home_cache::item;

/// A batch for fanout, with 20 more tweets waiting behind it. The tweets are newest first.
async fn batch_with_backlog(app: &TestApp, author: &User, size: usize) -> (Vec<Message>, Vec<Tweet>) {
    app.pause().await;
    let older = author.post_many(size).await;
    let batch = app.hold("FanoutQueue").await;
    (batch, [author.post_many(20).await, older].concat())
}

#[tokio::test]
async fn a_full_batch_takes_the_backlog_along_and_removes_it_from_the_queue() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let (batch, tweets) = batch_with_backlog(&app, &ben, 10).await;

    let before = app.usage("fanout").await;
    app.deliver("FanoutQueue", &batch).await;
    let write_units = (app.usage("fanout").await - before).write_units;
    assert_eq!(ada.home().await, tweets);
    assert!(write_units <= 10.0, "60 deliveries took {write_units} write units");

    // Jobs that were only hidden would keep the stack from settling.
    app.resume().await;
    app.settle().await;
    assert_eq!((app.usage("fanout").await - before).invocations, 1);
}

#[tokio::test]
async fn a_batch_that_is_not_full_asks_for_no_more() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let (batch, tweets) = batch_with_backlog(&app, &ben, 9).await;

    let before = app.usage("fanout").await;
    app.deliver("FanoutQueue", &batch).await;
    assert_eq!((app.usage("fanout").await - before).queue_requests, 0);
    assert_eq!(ada.home().await, tweets[20..]);
}

#[tokio::test]
async fn a_job_from_the_backlog_that_fails_stays_in_the_queue() {
    let appends_fail = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&appends_fail);
    let app = TestApp::intercepting(move |mut call| {
        let mut request: Value = serde_json::from_slice(call.body()).unwrap();
        let fails = request.to_string().contains("list_append") && switch.load(Ordering::Relaxed);
        if call.operation() == "ReceiveMessage" {
            request["VisibilityTimeout"] = 1.into();
            call.set_body(request.to_string().into());
        }
        async move { if fails { Ok(Reply::new(StatusCode::BAD_REQUEST, "{}")) } else { call.send().await } }
    })
    .await;
    let [ada, ben] = reader_and_author(&app).await;
    let (batch, tweets) = batch_with_backlog(&app, &ben, 10).await;

    appends_fail.store(true, Ordering::Relaxed);
    assert_eq!(app.stack.deliver("FanoutQueue", &batch).await.unwrap(), batch);
    appends_fail.store(false, Ordering::Relaxed);
    app.resume().await;
    app.settle().await;
    assert_eq!(ada.home().await, tweets[..20]);
}

#[tokio::test]
async fn one_timeline_that_is_slow_to_take_a_write_does_not_have_the_others_written_twice() {
    let (refusals, reader) = (Arc::new(AtomicUsize::new(0)), Arc::new(OnceLock::<String>::new()));
    let shared = (Arc::clone(&refusals), Arc::clone(&reader));
    let app = TestApp::intercepting(move |call| {
        let body = String::from_utf8_lossy(call.body());
        let is_theirs = body.contains("list_append") && shared.1.get().is_some_and(|id| body.contains(id));
        // More often than the SDK tries by itself.
        let fails = is_theirs && shared.0.fetch_add(1, Ordering::Relaxed) < 5;
        async move { if fails { Ok(Reply::new(StatusCode::BAD_GATEWAY, "{}")) } else { call.send().await } }
    })
    .await;
    let [ada, ben] = reader_and_author(&app).await;
    let (tweets, batch) = app.holding("FanoutQueue", ben.post_many(2)).await;

    reader.set(ada.id.clone()).unwrap();
    app.deliver("FanoutQueue", &batch).await;
    assert_eq!(ada.home().await, tweets);
    assert_eq!(item(&app, &ben, "head").await["e"].as_l().unwrap().len(), 2);
    assert_eq!(refusals.load(Ordering::Relaxed), 6);
}
