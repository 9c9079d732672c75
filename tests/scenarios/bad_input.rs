//! Bad requests name their cause and change nothing. Bad days at AWS are never mistaken for an answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use flockline::Reply;
use flockline_testing::{Item, Response, TestApp};
use futures::future::join_all;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::home::reader_and_author;

async fn all_tables(app: &TestApp) -> Vec<Vec<Item>> {
    app.settle().await;
    let tables = app.dynamodb().list_tables().send().await.unwrap();
    join_all(tables.table_names().iter().map(|table| app.items(table))).await
}

async fn changes_nothing(app: &TestApp, requests: impl Future<Output = ()>) {
    let before = all_tables(app).await;
    requests.await;
    assert_eq!(all_tables(app).await, before);
}

/// An app in which calls that mention `target` get `failure` once the switch is on.
async fn breakable(target: &'static str, failure: fn(&Value) -> Reply) -> (TestApp, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(false));
    let broken = Arc::clone(&switch);
    let app = TestApp::intercepting(move |call| {
        let fails = broken.load(Ordering::Relaxed) && String::from_utf8_lossy(call.body()).contains(target);
        async move {
            if fails { Ok(failure(&serde_json::from_slice(call.body()).unwrap())) } else { call.send().await }
        }
    })
    .await;
    (app, switch)
}

fn throttled(_: &Value) -> Reply {
    Reply::new(
        StatusCode::BAD_REQUEST,
        json!({"__type": "ProvisionedThroughputExceededException"}).to_string(),
    )
}

fn outage(_: &Value) -> Reply {
    Reply::new(StatusCode::INTERNAL_SERVER_ERROR, "{}")
}

fn unprocessed(request: &Value) -> Reply {
    Reply::new(
        StatusCode::OK,
        json!({"Responses": {}, "UnprocessedKeys": request["RequestItems"]}).to_string(),
    )
}

#[tokio::test]
async fn a_body_that_is_not_one_json_object_is_refused() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let bodies: [&[u8]; 6] = [
        b"",
        b"[]",
        br#"{"text": "cut"#,
        br#"{"text": "a"} {}"#,
        br#"{"text": "\ud83d"}"#,
        b"{\"text\": \"\xff\"}",
    ];

    changes_nothing(&app, async {
        for body in bodies {
            Response::to(ada.request(Method::POST, "/2/tweets").body(body)).await.assert_problem(400, "JSON");
        }
        ada.post_json("/2/tweets", json!({"text": "a".repeat(64 * 1024)})).await.assert_problem(413, "64 KB");
    })
    .await;
}

#[tokio::test]
async fn a_bad_tweet_is_told_what_is_wrong_and_does_not_use_up_its_key() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await.with_header("idempotency-key", "key");
    let photo = |url| json!({"type": "photo", "url": url});
    let cases = [
        (json!({}), "empty"),
        (json!({"text": ""}), "empty"),
        (json!({"text": " \n"}), "empty"),
        (json!({"text": "a".repeat(281)}), "280"),
        (json!({"text": "語".repeat(141)}), "280"),
        (json!({"text": 7}), "text"),
        (json!({"text": "a", "txet": "b"}), "txet"),
        (json!({"text": "a", "external_id": ""}), "external_id"),
        (json!({"text": "a", "custom": [1]}), "custom"),
        (json!({"text": "a", "custom": {"a": "b".repeat(2048)}}), "2048"),
        (json!({"media": {"items": vec![photo("https://example.com/a.png"); 5]}}), "media"),
        (json!({"media": {"items": [photo("javascript:alert(1)")]}}), "url"),
    ];

    changes_nothing(&app, async {
        for (body, cause) in cases {
            ada.post_json("/2/tweets", body).await.assert_problem(400, cause);
        }
    })
    .await;
    ada.post_json("/2/tweets", json!({"text": "語".repeat(140)})).await.success();
}

#[tokio::test]
async fn a_bad_profile_or_follow_is_refused() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let newcomer = app.sign_in(json!({"subject": "newcomer"})).await;
    let following = format!("/2/users/{}/following", ada.id);

    changes_nothing(&app, async {
        for username in ["", "two words", "joão", "sixteen_letters_"] {
            newcomer
                .post_json("/2/users", json!({"username": username}))
                .await
                .assert_problem(400, "username");
        }
        for (target, status, cause) in
            [("x", 400, "target_user_id"), (&ada.id, 400, "yourself"), ("7", 404, "7")]
        {
            ada.post_json(&following, json!({"target_user_id": target})).await.assert_problem(status, cause);
        }
    })
    .await;
}

#[tokio::test]
async fn a_bad_id_token_or_parameter_is_named() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    ada.post_many(2).await;
    let other_list = ada.get(&format!("/2/users/{}/tweets?max_results=1", ada.id)).await.success();
    let other_token = format!("pagination_token={}", other_list["meta"]["next_token"].as_str().unwrap());

    changes_nothing(&app, async {
        for id in ["abc", "-1", "1.5", "99999999999999999999"] {
            ada.get(&format!("/2/tweets/{id}")).await.assert_problem(400, "an id is");
            ada.delete(&format!("/2/tweets/{id}")).await.assert_problem(400, "an id is");
            ada.get(&format!("/2/users?ids={id}")).await.assert_problem(400, "an id is");
        }
        for query in [
            "max_results=0",
            "max_results=101",
            "since_id=x",
            "start_time=yesterday",
            "tweet.fields=colour",
            "pagination_token=AQID",
            &other_token,
            "sync_token=%FF",
            "unheard_of=1",
        ] {
            let (name, _) = query.split_once('=').unwrap();
            ada.get(&format!("{}?{query}", ada.home_path())).await.assert_problem(400, name);
        }
        for query in
            ["", "query=", "query=%20", "query=from:", "query=%23", &format!("query={}", "a".repeat(513))]
        {
            ada.get(&format!("/2/tweets/search/recent?{query}")).await.assert_problem(400, "query");
        }
    })
    .await;
}

#[tokio::test]
async fn no_credentials_or_someone_elses_change_nothing() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let hers = format!("/2/tweets/{}", ada.post("hers").await.id);
    let following = format!("/2/users/{}/following", ada.id);
    let newcomer = app.sign_in(json!({"subject": "newcomer"})).await;

    changes_nothing(&app, async {
        assert_eq!(app.post_json("/2/tweets", json!({"text": "a"})).await.status, 401);
        assert_eq!(app.with_header("authorization", "Bearer forged").delete(&hers).await.status, 401);
        newcomer.post_json("/2/tweets", json!({"text": "a"})).await.assert_problem(403, "no account");
        ben.delete(&hers).await.assert_problem(403, "author");
        ben.with_header("x-act-as", "ada").delete(&hers).await.assert_problem(403, "X-Act-As");
        ben.post_json(&following, json!({"target_user_id": ben.id})).await.assert_problem(403, "your own");
        ben.delete(&format!("{following}/{}", ben.id)).await.assert_problem(403, "your own");
        ben.post_json("/2/tweets", json!({"text": "a", "import": {}})).await.assert_problem(403, "service");
    })
    .await;
}

#[tokio::test]
async fn tweets_that_cannot_be_fetched_are_a_503_and_not_an_empty_page() {
    join_all([throttled, outage, unprocessed].map(async |failure| {
        let (app, broken) = breakable("TweetsTable", failure).await;
        let ada = app.account("ada").await;
        let hello = ada.post("hello").await;
        app.settle().await;
        broken.store(true, Ordering::Relaxed);

        let paths = [
            ada.home_path(),
            format!("/2/users/{}/tweets", ada.id),
            format!("/2/tweets/{}", hello.id),
            "/2/tweets/search/recent?query=hello".to_owned(),
        ];
        for answer in join_all(paths.iter().map(|path| ada.get(path))).await {
            answer.assert_problem(503, "Try again");
            assert!(answer.headers.contains_key("retry-after"));
        }
    }))
    .await;
}

#[tokio::test]
async fn a_list_that_cannot_be_read_is_a_503_and_not_an_empty_page() {
    let (app, broken) = breakable("KeyConditionExpression", throttled).await;
    let ada = app.account("ada").await;
    broken.store(true, Ordering::Relaxed);

    let own = |list| format!("/2/users/{}/{list}", ada.id);
    let paths = [own("tweets"), own("followers"), "/2/tweets/search/recent?query=hello".to_owned()];
    for answer in join_all(paths.iter().map(|path| ada.get(path))).await {
        answer.assert_problem(503, "Try again");
    }
}

#[tokio::test]
async fn a_write_during_an_outage_is_a_503_and_leaves_nothing_behind() {
    let (app, broken) = breakable("TransactItems", outage).await;
    let ada = app.account("ada").await;
    broken.store(true, Ordering::Relaxed);

    changes_nothing(&app, async {
        ada.post_json("/2/tweets", json!({"text": "hello"})).await.assert_problem(503, "Try again");
    })
    .await;
}
