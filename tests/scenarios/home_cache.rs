//! The head and the body behind a home timeline: what they cost, and what happens when they are damaged.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aws_sdk_dynamodb::types::AttributeValue::S;
use flockline::Reply;
use flockline_model::timeline::Body;
use flockline_testing::{Item, TestApp, User, tweets_in};
use reqwest::StatusCode;

use crate::home::{reader_and_author, since};

pub const TABLE: &str = "TimelinesTable";

pub fn key(reader: &User, part: &str) -> Option<Item> {
    Some(Item::from([("pk".into(), S(reader.id.clone())), ("sk".into(), S(part.into()))]))
}

pub async fn item(app: &TestApp, reader: &User, part: &str) -> Item {
    let request = app.dynamodb().get_item().table_name(TABLE).set_key(key(reader, part));
    request.send().await.unwrap().item.unwrap()
}

fn number(item: &Item, attribute: &str) -> u64 {
    item[attribute].as_n().unwrap().parse().unwrap()
}

#[tokio::test]
async fn a_thousand_deliveries_are_cheap_and_leave_no_item_over_800_ids() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    app.pause().await;
    let tweets = ben.post_many(1000).await;

    let before = app.usage("fanout").await;
    for message in app.hold("FanoutQueue").await.chunks(1) {
        app.deliver("FanoutQueue", message).await;
    }
    // Each tweet goes to its author too.
    let per_delivery = (app.usage("fanout").await - before).write_units / 2000.0;
    assert!(per_delivery <= 1.45, "{per_delivery} write units");

    let (head, body) = (item(&app, &ada, "head").await, item(&app, &ada, "body").await);
    let folded = Body::unpack_entries(body["e"].as_b().unwrap().as_ref(), number(&body, "upto")).unwrap();
    assert_eq!(folded.len(), 800);
    assert!(head["e"].as_l().unwrap().len() < 100);
    // The newest 800 come from the two items, and the rest from the author's own timeline.
    assert_eq!(ada.home().await, tweets);
}

#[tokio::test]
async fn a_fold_interrupted_before_its_trim_loses_and_repeats_nothing() {
    let trims_fail = Arc::new(AtomicBool::new(true));
    let switch = Arc::clone(&trims_fail);
    let app = TestApp::intercepting(move |call| {
        let is_trim = String::from_utf8_lossy(call.body()).contains("REMOVE e[0]");
        let fails = is_trim && switch.load(Ordering::Relaxed);
        async move { if fails { Ok(Reply::new(StatusCode::BAD_REQUEST, "{}")) } else { call.send().await } }
    })
    .await;
    let [ada, ben] = reader_and_author(&app).await;
    let start = ada.home_page("").await;

    let older = ben.post_many(55).await;
    app.settle().await;
    assert!(number(&item(&app, &ada, "body").await, "upto") > 0, "nothing was folded");
    assert_eq!(number(&item(&app, &ada, "head").await, "base"), 0);
    assert_eq!(ada.home().await, older);

    trims_fail.store(false, Ordering::Relaxed);
    let all = [ben.post_many(20).await, older].concat();
    app.settle().await;
    assert!(number(&item(&app, &ada, "head").await, "base") > 0, "nothing was trimmed");
    assert_eq!(ada.home().await, all);
    assert_eq!(tweets_in(&ada.home_page(&since(&start)).await), all);
}

#[tokio::test]
async fn a_home_that_loses_its_head_or_its_body_is_rebuilt_and_takes_deliveries_again() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut expected = ben.post_many(55).await;
    app.settle().await;

    for lost in [&["body"][..], &["head"], &["head", "body"]] {
        for part in lost {
            app.dynamodb().delete_item().table_name(TABLE).set_key(key(&ada, part)).send().await.unwrap();
        }
        for text in ["while it is broken", "once it is rebuilt"] {
            expected.insert(0, ben.post(text).await);
            app.settle().await;
            assert_eq!(ada.home().await, expected, "without {lost:?}");
        }
    }
}

#[tokio::test]
async fn following_a_prolific_author_does_not_end_home_where_the_backfill_did() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    app.pause().await;
    let tweets = ben.post_many(810).await;
    app.hold("FanoutQueue").await;

    ada.follow(&ben).await;
    app.deliver("FanoutQueue", &app.hold("FanoutQueue").await).await;
    assert_eq!(ada.home().await.len(), tweets.len());
}
