//! The operator's commands, run as processes against a local stack.

use std::fs;

use aws_sdk_dynamodb::types::AttributeValue;
use flockline_testing::{TestApp, User};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::standing::suspend;
use crate::visibility::{moderator, withhold};

/// What the command printed: `Ok` with its output, or `Err` with that and its complaints.
pub async fn flockline(app: &TestApp, arguments: &[&str]) -> Result<String, String> {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_flockline"));
    command.args(arguments).args(["--url", app.stack.url()]);
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() {
        Ok(text(output.stdout))
    } else {
        Err(text(output.stdout) + &text(output.stderr))
    }
}

async fn row(app: &TestApp, queue: &str) -> Vec<u64> {
    let status = flockline(app, &["status"]).await.unwrap();
    let row = status.lines().find_map(|line| line.strip_prefix(queue)).unwrap();
    row.split_whitespace().map(|count| count.parse().unwrap()).collect()
}

pub async fn remove_all(app: &TestApp, table: &str) {
    for item in app.items(table).await {
        let delete = app.dynamodb().delete_item().table_name(table);
        delete.key("pk", item["pk"].clone()).key("sk", item["sk"].clone()).send().await.unwrap();
    }
}

#[tokio::test]
async fn the_smoke_test_passes_and_leaves_no_tweet_behind() {
    let app = TestApp::start().await;
    assert!(flockline(&app, &["smoke"]).await.unwrap().contains("ok: receive it on the socket"));
    app.settle().await;
    assert_eq!(app.account("ada").await.search("smoke").await, []);
}

#[tokio::test]
async fn one_consumer_pauses_while_the_others_go_on() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    flockline(&app, &["pause", "ingest"]).await.unwrap();
    let hello = ada.post("hello").await;
    let delivered = async { while ada.home().await.is_empty() {} };
    tokio::time::timeout(std::time::Duration::from_mins(1), delivered).await.expect("fanout paused too");

    assert_eq!(row(&app, "ingest").await, [1, 0, 0]);
    assert!(flockline(&app, &["status"]).await.unwrap().contains("paused: ingest\n"));
    assert!(flockline(&app, &["pause", "post"]).await.unwrap_err().contains("post is not a consumer"));

    flockline(&app, &["resume", "ingest"]).await.unwrap();
    app.settle().await;
    assert_eq!(ada.search("hello").await, [hello]);
}

#[tokio::test]
async fn dead_letters_are_counted_and_redriven() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let (hello, held) = app.holding("IngestQueue", ada.post("hello")).await;
    let sqs = aws_sdk_sqs::Client::new(&app.stack.aws());
    let url = sqs.get_queue_url().queue_name("IngestDeadLetters").send().await.unwrap().queue_url;
    sqs.send_message().set_queue_url(url).message_body(&held[0].body).send().await.unwrap();
    assert_eq!(row(&app, "ingest").await, [0, 0, 1]);

    assert_eq!(flockline(&app, &["redrive", "ingest"]).await.unwrap(), "ingest: 1 moved\n");
    app.settle().await;
    assert_eq!(ada.search("hello").await, [hello]);
}

#[tokio::test]
async fn rebuild_and_reindex_bring_back_what_was_never_delivered() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    app.settle().await;
    let (hello, _lost) = app.holding("FanoutQueue", ben.post("hello")).await;
    app.settle().await;
    remove_all(&app, "IndexTable").await;
    assert_eq!((ada.home().await, ada.search("hello").await), (vec![], vec![]));

    flockline(&app, &["rebuild", "ADA"]).await.unwrap();
    assert_eq!((ada.home().await, ben.home().await), (vec![hello.clone()], vec![]));
    flockline(&app, &["rebuild", "--all"]).await.unwrap();
    flockline(&app, &["reindex"]).await.unwrap();
    app.settle().await;
    assert_eq!((ben.home().await, ada.search("hello").await), (vec![hello.clone()], vec![hello]));
    assert!(flockline(&app, &["rebuild", "nobody"]).await.unwrap_err().contains("no account has"));
}

#[tokio::test]
async fn a_rebuild_hides_what_a_follow_delivered_that_restored_tables_do_not_have() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    let hello = ben.post("hello").await;
    app.settle().await;
    let text = |value: &str| aws_sdk_dynamodb::types::AttributeValue::S(value.into());
    let edge = app.dynamodb().delete_item().table_name("GraphTable").key("pk", text(&ada.id));
    edge.key("sk", text(&ben.id)).send().await.unwrap();
    assert_eq!(ada.home().await, [hello]);
    flockline(&app, &["rebuild", "--all"]).await.unwrap();
    assert_eq!(ada.home().await, []);
}

#[tokio::test]
async fn the_operator_erases_a_suspended_account_and_restarts_an_erasure_that_was_lost() {
    let app = TestApp::start().await;
    let ben = app.account("ben").await;
    ben.post("cheap pills").await;
    suspend(&moderator(&app).await, &ben, true).await.success();
    let has_text = async || format!("{:?}", app.items("TweetsTable").await).contains("pills");

    let (erased, _lost) = app.holding("EraseQueue", flockline(&app, &["erase", "@ben"])).await;
    assert!(erased.unwrap().contains(&ben.id));
    assert!(flockline(&app, &["erase", "ben"]).await.unwrap_err().contains("no account has"));
    assert!(has_text().await);

    flockline(&app, &["erase", &ben.id]).await.unwrap();
    app.settle().await;
    assert!(!has_text().await);
}

#[tokio::test]
async fn the_operator_asks_why_a_tweet_is_in_anyones_home_or_not() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    let hello = ben.post("hello").await;
    withhold(&moderator(&app).await, "tweets", &hello.id, &["FR"]).await.success();
    app.settle().await;

    assert_eq!(
        flockline(&app, &["explain", "ada", &hello.id]).await.unwrap(),
        "in_home: true\nreason: following\ndetail: It shows because you follow its author.\n"
    );
    let in_france = flockline(&app, &["explain", &ada.id, &hello.id, "--country", "fr"]).await.unwrap();
    assert!(in_france.starts_with("in_home: false\nreason: tweet_withheld\n"), "{in_france}");
    let nowhere = flockline(&app, &["explain", "ada", &hello.id, "--country", "France"]).await;
    assert!(nowhere.unwrap_err().contains("two letters"));
    assert!(flockline(&app, &["explain", "nobody", &hello.id]).await.unwrap_err().contains("no account has"));
    assert!(flockline(&app, &["explain", "ada", "hello"]).await.unwrap_err().contains("an id is a decimal"));
}

/// All that the API shows of one account.
async fn portrait(user: &User) -> Vec<Value> {
    let tweets = "tweet.fields=public_metrics,custom,external_id,referenced_tweets,entities,created_at,lang";
    let users = "user.fields=public_metrics,description";
    let mut answers = vec![user.get(&format!("/2/users/me?{users}")).await.success()];
    for list in [
        "tweets",
        "timelines/reverse_chronological",
        "liked_tweets",
        "mentions",
        "following",
        "followers",
        "muting",
        "blocking",
        "notifications",
    ] {
        answers.push(
            user.get(&format!("/2/users/{}/{list}?{tweets}&{users}", user.id)).await.success()["data"].take(),
        );
    }
    answers
}

pub async fn community(app: &TestApp) -> [User; 3] {
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow(&ben).await;
    let body = json!({"text": "olá @ada", "external_id": "7", "custom": {"n": 1}});
    let hello =
        serde_json::from_value(ben.post_json("/2/tweets", body).await.success()["data"].take()).unwrap();
    ada.reply(&hello, "hi").await;
    ada.retweet(&hello).await;
    ada.like(&hello).await;
    let regretted = ben.post("regretted").await;
    app.account("dee").await.like(&regretted).await;
    ben.delete_tweet(&regretted).await;
    ada.add("notifying", json!({"target_user_id": ben.id})).await.success();
    ada.mute(&cy).await;
    cy.block(&ben).await;
    app.settle().await;
    [ada, ben, cy]
}

#[tokio::test]
async fn an_export_imports_whole_with_the_same_ids_however_often() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let (originals, file) = (community(&source).await, folder.path().join("all.jsonl.gz"));
    flockline(&source, &["export", file.to_str().unwrap()]).await.unwrap();
    for _ in 0..2 {
        flockline(&copy, &["import", "--export", file.to_str().unwrap()]).await.unwrap();
        copy.settle().await;
    }
    let copies = copy.accounts(["ada", "ben", "cy"]).await;
    for (original, copy) in originals.iter().zip(&copies) {
        assert_eq!(portrait(copy).await, portrait(original).await);
    }
    let dee = copy.account("dee").await.get("/2/users/me?user.fields=public_metrics").await.success();
    assert_eq!(dee["data"]["public_metrics"]["like_count"], 0, "a like goes with its deleted tweet");
    let news = copies[1].post("news").await;
    copy.settle().await;
    let inbox = copies[0].get(&format!("/2/users/{}/notifications", copies[0].id)).await.success();
    assert_eq!(inbox["data"][0]["tweet_id"], news.id);
    assert_eq!(copies[0].search("ola").await, originals[0].search("ola").await);
    let by_external_id = format!("/2/users/{}/tweets/by/external_id/7", copies[1].id);
    assert_eq!(copies[1].get(&by_external_id).await.success()["data"]["text"], "olá @ada");
}

#[tokio::test]
async fn one_accounts_export_imports_without_what_it_refers_to() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let path = folder.path().join("ada.jsonl");
    let file = path.to_str().unwrap();
    community(&source).await;
    flockline(&source, &["export", file, "--account", "ada"]).await.unwrap();
    assert!(flockline(&source, &["export", file]).await.unwrap_err().contains("cannot create"));

    let complaints = flockline(&copy, &["import", "--export", file]).await.unwrap_err();
    assert!(complaints.contains("the tweet that it refers to is not here"), "{complaints}");
    copy.settle().await;
    let ada = copy.account("ada").await;
    assert_eq!(ada.tweets().await[0].text, "hi");
    let profile = ada.get("/2/users/me?user.fields=public_metrics").await.success();
    assert_eq!(profile["data"]["public_metrics"]["tweet_count"], 1, "her retweet has no original here");
    assert!(
        copy.items("AccountsTable")
            .await
            .iter()
            .all(|item| item["pk"] != AttributeValue::S("subject#ben".into()))
    );

    let whole = fs::read_to_string(&path).unwrap();
    fs::write(&path, whole.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    assert!(flockline(&copy, &["import", "--export", file]).await.unwrap_err().contains("cut short"));
}
