//! Export, restore, import and erasure.

use std::fs;

use flockline_testing::{TestApp, User};
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::reports::{decide, queue};
use crate::operating::flockline;
use crate::visibility::moderator;

const NAMES: [&str; 3] = ["zebulon", "fan", "waiting"];

async fn community(app: &TestApp) -> [User; 3] {
    let [zebulon, fan, waiting] = app.accounts(NAMES).await;
    waiting.lock(true).await;
    zebulon.lock(true).await;
    zebulon.let_in(&fan).await;
    waiting.follow(&zebulon).await;
    zebulon.follow_all(&[&waiting]).await;
    zebulon.add("following", json!({"target_user_id": fan.id, "retweets": false})).await.success();
    let root = zebulon.publish(json!({"text": "zebulon here", "reply_settings": "following"})).await;
    let reply = fan.reply(&root, "rude").await;
    zebulon
        .send_json(Method::PUT, &format!("/2/tweets/{}/hidden", reply.id), json!({"hidden": true}))
        .await
        .success();
    zebulon.mute_word("zebulons bane").await;
    zebulon.add("muted_conversations", json!({"tweet_id": root.id})).await.success();
    fan.post("about zebulons bane").await;
    fan.retweet(&reply).await;
    zebulon.report(&reply, "says zebulon").await;
    let against = fan.report(&root, "unfair").await;
    decide(&moderator(app).await, &against, json!({"status": "dismissed", "note": "fair"})).await.success();
    fan.report(&root, "still unfair").await;
    app.settle().await;
    [zebulon, fan, waiting]
}

async fn portrait(app: &TestApp) -> Value {
    let ([zebulon, ..], moderator) = (app.accounts(NAMES).await, moderator(app).await);
    let thread = format!(
        "/2/tweets/{}/thread?include_hidden=true&tweet.fields=reply_settings",
        zebulon.tweets().await[0].id
    );
    let mut seen = vec![zebulon.get(&thread).await.success(), json!(zebulon.home().await.len())];
    for own in
        ["muted_words", "muted_conversations", "follow_requests?user.fields=protected,connection_status"]
    {
        seen.push(zebulon.get(&format!("/2/users/me/{own}")).await.success());
    }
    for path in ["/2/reports", "/2/reports?status=dismissed", "/2/moderation/log"] {
        seen.push(moderator.get(path).await.success());
    }
    assert!(seen.iter().all(|it| it.is_number() || it["data"].is_array()), "{seen:?}");
    seen.into()
}

#[tokio::test]
async fn a_whole_export_restores_all_of_it_and_one_accounts_names_no_reporter() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    community(&source).await;
    let [all, one] =
        ["all.jsonl", "one.jsonl"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    flockline(&source, &["export", &all]).await.unwrap();
    for _ in 0..2 {
        flockline(&copy, &["import", "--export", &all]).await.unwrap();
        copy.settle().await;
    }
    assert_eq!(portrait(&copy).await, portrait(&source).await);

    flockline(&source, &["export", &one, "--account", "zebulon"]).await.unwrap();
    let own = fs::read_to_string(one).unwrap();
    assert!(own.contains("zebulons bane") && !own.contains("unfair"));
}

#[tokio::test]
async fn erasure_takes_requests_mutes_and_cases_along_and_leaves_its_own_reports_unsigned() {
    let app = TestApp::start().await;
    let [zebulon, fan, waiting] = community(&app).await;
    zebulon.delete("/2/users/me").await.success();
    app.settle().await;

    let moderator = moderator(&app).await;
    let [case] = &queue(&moderator, "open").await[..] else { panic!("one case should be left") };
    assert_eq!([&case["user_id"], &case["reports"][0]["reporter_id"]], [&json!(fan.id), &Value::Null]);
    assert_eq!((queue(&moderator, "dismissed").await, waiting.follow_requests().await), (vec![], vec![]));
    for table in ["GraphTable", "InboxTable"] {
        for item in app.items(table).await {
            let (text, is_logged) = (format!("{item:?}"), item["pk"].as_s().unwrap() == "moderation#log");
            let is_its_own = item["pk"].as_s().unwrap().ends_with(&zebulon.id)
                || item.get("about").is_some_and(|it| it.as_s() == Ok(&zebulon.id));
            assert!(
                is_logged || !(is_its_own || text.contains("zebulon") || text.contains("\"requested")),
                "{text}"
            );
        }
    }
}

#[tokio::test]
async fn an_account_that_is_imported_as_protected_is_so_even_if_it_was_there_and_keeps_its_followers() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let [_, stranger] = app.accounts(["ada", "stranger"]).await;
    let files = [
        (
            "--accounts",
            r#"{"subject": "ada", "protected": true}
{"subject": "ben", "protected": true}"#,
        ),
        ("--follows", "follower,followee\nada,ben"),
        (
            "--posts",
            r#"{"author": "ada", "text": "secret"}
{"author": "ben", "text": "secret"}"#,
        ),
    ];
    let mut arguments = vec!["import".to_owned()];
    for (flag, content) in files {
        let path = folder.path().join(&flag[2..]);
        fs::write(&path, content).unwrap();
        arguments.extend([flag.to_owned(), path.to_str().unwrap().to_owned()]);
    }
    flockline(&app, &Vec::from_iter(arguments.iter().map(String::as_str))).await.unwrap();
    app.settle().await;
    assert_eq!([app.account("ada").await.home().await.len(), stranger.search("secret").await.len()], [2, 0]);
}
