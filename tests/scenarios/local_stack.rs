//! The local stack as a library, and its `/local/` routes.

use std::sync::Arc;
use std::time::Duration;

use flockline::Stack;
use flockline_testing::{TestApp, in_folder};
use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::json;
use tempfile::tempdir;
use tokio::sync::Semaphore;

#[tokio::test]
async fn a_parameter_reaches_the_functions() {
    let app = TestApp::with(&[("MaxTweetLength", "5")]).await;
    let ada = app.account("ada").await;
    ada.post("short").await;
    assert_eq!(ada.post_json("/2/tweets", json!({"text": "longer"})).await.status, 400);
}

#[tokio::test]
async fn info_names_the_tables_that_exist() {
    let app = TestApp::start().await;
    let tables = app.dynamodb().list_tables().send().await.unwrap();
    assert_eq!(app.get("/local/info").await.success()["tables"], json!(tables.table_names()));
}

#[tokio::test]
async fn usage_is_booked_to_the_function_that_caused_it() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let before = app.usage("post").await;
    ada.post("hello").await;
    app.settle().await;

    let post = app.usage("post").await - before;
    assert_eq!(post.invocations, 1);
    assert!(post.requests > 0 && post.write_units > 0.0, "{post:?}");
    assert!(app.usage("fanout").await.read_units > 0.0);
    assert_eq!(app.usage("search").await.requests, 0);
}

#[tokio::test]
async fn a_client_that_hangs_up_does_not_cancel_its_request() {
    let (arrived, let_through) = (Arc::new(Semaphore::new(0)), Arc::new(Semaphore::new(0)));
    let signals = (Arc::clone(&arrived), Arc::clone(&let_through));
    let app = TestApp::intercepting(move |call| {
        let (arrived, let_through) = signals.clone();
        async move {
            if call.function() == "post" {
                arrived.add_permits(1);
                drop(let_through.acquire().await);
            }
            call.send().await
        }
    })
    .await;
    let ada = app.account("ada").await;

    tokio::select! {
        _ = ada.request(Method::POST, "/2/tweets").json(&json!({"text": "hello"})).send() => unreachable!(),
        _ = arrived.acquire() => {}
    }
    // Long enough for the server to see the connection close.
    tokio::time::sleep(Duration::from_millis(100)).await;
    let_through.add_permits(1);
    app.settle().await;
    assert_eq!(ada.home().await.len(), 1);
}

#[tokio::test]
async fn tokens_and_the_clock_outlast_a_restart() {
    let folder = tempdir().unwrap();
    let app = TestApp::launch(in_folder(&folder)).await;
    let ada = app.account("ada").await;
    let token = format!("Bearer {}", app.token(json!({"subject": "ada"})).await);
    app.advance_clock(Duration::from_hours(400 * 24)).await;
    let hello = ada.post("hello").await;
    drop(app);

    let app = TestApp::launch(in_folder(&folder)).await;
    let path = format!("/2/tweets/{}?tweet.fields=created_at", hello.id);
    let found = app.with_header("authorization", &token).get(&path).await.success();
    let posted: Timestamp = found["data"]["created_at"].as_str().unwrap().parse().unwrap();
    assert!(posted > Timestamp::now() + SignedDuration::from_hours(399 * 24));

    let clock = app.post_json("/local/clock", json!({"advance_seconds": 0})).await.success();
    assert!(clock["now"].as_str().unwrap().parse::<Timestamp>().unwrap() > posted);
}

#[tokio::test]
async fn a_second_server_is_refused_the_data_folder() {
    let folder = tempdir().unwrap();
    let _first = TestApp::launch(in_folder(&folder)).await;
    let refusal = Stack::start(in_folder(&folder)).await.err().unwrap();
    assert!(refusal.to_string().contains("another server is using"), "{refusal}");
}

#[tokio::test]
async fn a_table_from_an_older_template_gains_its_index() {
    use aws_sdk_dynamodb::types::{DeleteGlobalSecondaryIndexAction, GlobalSecondaryIndexUpdate};

    let folder = tempdir().unwrap();
    let app = TestApp::launch(in_folder(&folder)).await;
    let removal = DeleteGlobalSecondaryIndexAction::builder().index_name("following").build().unwrap();
    let update = GlobalSecondaryIndexUpdate::builder().delete(removal).build();
    let dynamodb = app.dynamodb();
    dynamodb
        .update_table()
        .table_name("GraphTable")
        .global_secondary_index_updates(update)
        .send()
        .await
        .unwrap();
    drop(app);

    let app = TestApp::launch(in_folder(&folder)).await;
    let dynamodb = app.dynamodb();
    let graph = dynamodb.describe_table().table_name("GraphTable").send().await.unwrap().table.unwrap();
    assert!(graph.global_secondary_indexes().iter().any(|index| index.index_name() == Some("following")));
}
