//! `flockline import` as a process.

mod archives;
mod databases;
mod doubts;
mod fitting;

use std::process::Command;

use flockline_testing::{TestApp, Tweet, User};
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::tempdir;

#[derive(Debug)]
struct Outcome {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn assert_success(&self) {
        assert!(self.succeeded, "{}", self.stderr);
    }

    /// Asserts that exactly these records were refused, each as `(file:line, part of the reason)`.
    #[track_caller]
    fn assert_refused(&self, expected: &[(&str, &str)]) {
        let faults = self.stderr.lines().filter_map(|line| line.split_once(": "));
        let faults = faults.filter(|(place, _)| place.contains(':')).sorted().collect_vec();
        let agree =
            faults.iter().zip(expected).all(|(got, wanted)| got.0 == wanted.0 && got.1.contains(wanted.1));
        assert!(!self.succeeded && agree && faults.len() == expected.len(), "{}", self.stderr);
    }
}

/// Each file is `(kind, content)`, and is named after its kind.
async fn run(options: &[&str], files: &[(&str, &str)]) -> Outcome {
    let folder = tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_flockline"));
    command.current_dir(&folder).env_remove("FLOCKLINE_TOKEN").arg("import").args(options);
    for (kind, content) in files {
        std::fs::write(folder.path().join(kind), content).unwrap();
        command.arg(format!("--{kind}={kind}"));
    }
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { succeeded: output.status.success(), stdout, stderr }
}

async fn import(app: &TestApp, files: &[(&str, &str)]) -> Outcome {
    import_with(app, &[], files).await
}

async fn import_with(app: &TestApp, options: &[&str], files: &[(&str, &str)]) -> Outcome {
    let outcome = run(&[&["--url", app.stack.url()], options].concat(), files).await;
    app.settle().await;
    outcome
}

async fn has_account(app: &TestApp, subject: &str) -> bool {
    app.sign_in(json!({"subject": subject})).await.get("/2/users/me").await.json["data"].is_object()
}

async fn followed_by(app: &TestApp, username: &str) -> Vec<String> {
    let user = app.account(username).await;
    let page = user.get(&format!("/2/users/{}/following", user.id)).await.success();
    let followed = page["data"].as_array().into_iter().flatten();
    followed.map(|user| user["username"].as_str().unwrap().to_owned()).sorted().collect()
}

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().join("\n")
}

fn texts(tweets: &[Tweet]) -> Vec<&str> {
    tweets.iter().map(|tweet| tweet.text.as_str()).collect()
}

async fn profile(app: &TestApp, subject: &str) -> Value {
    app.sign_in(json!({"subject": subject})).await.get("/2/users/me").await.success()["data"].take()
}

async fn post_of(author: &User, external_id: &str) -> Value {
    let path = format!("/2/users/{}/tweets/by/external_id/{external_id}", author.id);
    let fields = "tweet.fields=created_at,lang,custom,attachments,referenced_tweets";
    author.get(&format!("{path}?{fields}")).await.success()["data"].take()
}

#[tokio::test]
async fn posts_without_a_time_reach_timelines_and_search_in_file_order() {
    let app = TestApp::start().await;
    let posts =
        lines((0..60).map(|n| json!({"author": (["ben", "cy", "dee"][n % 3]), "text": format!("post {n}")})));

    let outcome = import(&app, &[("follows", "ada ben\nada cy"), ("posts", &posts)]).await;

    outcome.assert_success();
    assert!(outcome.stdout.contains("posts: 60 taken, 0 refused"), "{}", outcome.stdout);
    let ada = app.account("ada").await;
    let followed = (0..60).rev().filter(|n| n % 3 != 2).map(|n| format!("post {n}")).collect_vec();
    assert_eq!(texts(&ada.home().await), followed);
    assert_eq!(ada.search("post").await.len(), 60);
}

#[tokio::test]
async fn running_it_again_adds_only_what_is_new() {
    let app = TestApp::start().await;
    let posts = lines([
        json!({"author": "ben", "text": "twice"}),
        json!({"author": "ben", "text": "twice"}),
        json!({"author": "ben", "text": "named", "external_id": 1}),
        json!({"author": "ben", "text": "reply", "in_reply_to": 1}),
    ]);
    import(&app, &[("follows", "ada ben"), ("posts", &posts)]).await.assert_success();
    let ada = app.account("ada").await;
    let before = ada.home().await;
    assert_eq!(texts(&before), ["reply", "named", "twice", "twice"]);

    let resaved = format!("{}\n{posts}", json!({"author": "ben", "text": "new"})).replace('\n', "\r\n");
    import(&app, &[("follows", "follower,followee\r\nada,ben\r\n"), ("posts", &resaved)])
        .await
        .assert_success();

    let after = ada.home().await;
    assert_eq!((after[0].text.as_str(), &after[1..]), ("new", &before[..]));
}

#[tokio::test]
async fn a_post_keeps_its_time_and_what_is_attached() {
    let app = TestApp::start().await;
    let post = json!({
        "author": "ada", "text": "hello", "external_id": "a/b c", "lang": "fr", "custom": {"pinned": true},
        "created_at": "2009-02-14T00:31:30.123+01:00", "media": [{"type": "photo", "url": "https://example.com/a.png"}],
    });
    import(
        &app,
        &[(
            "posts",
            &lines([
                post,
                json!({"author": "ada", "text": "re", "external_id": "re", "in_reply_to": "a/b c"}),
            ]),
        )],
    )
    .await
    .assert_success();

    let ada = app.account("ada").await;
    let tweet = post_of(&ada, "a%2Fb%20c").await;
    assert_eq!(post_of(&ada, "re").await["referenced_tweets"][0]["id"], tweet["id"]);
    assert_eq!(tweet["created_at"], "2009-02-13T23:31:30.123Z");
    assert_eq!((&tweet["lang"], &tweet["custom"]), (&json!("fr"), &json!({"pinned": true})));
    assert!(tweet["attachments"]["media_keys"][0].is_string(), "{tweet}");
}

#[tokio::test]
async fn a_reply_finds_its_parent_later_in_the_file_or_in_an_earlier_import() {
    let app = TestApp::start().await;
    let post = |author, id, parent: &str| json!({"author": author, "text": id, "external_id": id, "in_reply_to": parent});
    import(&app, &[("posts", &lines([post("ada", "old", "")]))]).await.assert_success();

    let posts = lines([
        post("ben", "early", "late"),
        post("ada", "late", "old"),
        post("cy", "old", ""),
        json!({"author": "ben", "text": "hi", "external_id": "named", "in_reply_to": "old", "in_reply_to_author": "ada"}),
    ]);
    import(&app, &[("posts", &posts)]).await.assert_success();

    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    for (author, reply, parent) in [(&ben, "early", "late"), (&ada, "late", "old"), (&ben, "named", "old")] {
        assert_eq!(
            post_of(author, reply).await["referenced_tweets"][0]["id"],
            post_of(&ada, parent).await["id"]
        );
    }
}

#[tokio::test]
async fn each_bad_record_is_named_and_the_rest_are_accepted() {
    let app = TestApp::start().await;
    let posts = lines([
        json!({"author": "ben", "text": "x".repeat(281)}),
        json!({"author": "ben", "text": "first", "external_id": "1"}),
        json!({"author": "ben", "text": "second", "external_id": "1"}),
        json!({"author": "cy", "text": "cy's", "external_id": "1"}),
        json!({"author": "ada", "text": "to whom?", "in_reply_to": "1"}),
        json!({"author": "ada", "text": "to no one", "in_reply_to": "2"}),
        json!({"author": "ada", "text": "from the future", "created_at": "2070-01-01T00:00:00Z"}),
        json!({"text": "by no one"}),
        json!({"author": "ben", "text": "last"}),
    ]);

    import(&app, &[("follows", "# friends\nada\nada ben"), ("posts", &posts)]).await.assert_refused(&[
        ("follows:2", "expected two subjects"),
        ("posts:1", "280"),
        ("posts:3", "409"),
        ("posts:5", "both `ben` and `cy`"),
        ("posts:6", "no such post"),
        ("posts:7", "created_at"),
        ("posts:8", "missing field `author`"),
    ]);
    assert_eq!(texts(&app.account("ada").await.home().await), ["last", "first"]);
}

#[tokio::test]
async fn a_subject_is_its_own_username_where_that_is_valid_and_free() {
    let app = TestApp::start().await;
    let accounts =
        lines([json!({"subject": "auth0|zoë", "username": "Ben", "name": "Zoë"}), json!({"subject": 7})]);

    import(&app, &[("accounts", &accounts), ("follows", "ben auth0|zoë\nben 李")]).await.assert_success();

    assert_eq!(profile(&app, "auth0|zoë").await["name"], "Zoë");
    assert_eq!(profile(&app, "7").await["username"], "7");
    for subject in ["ben", "李"] {
        assert_ne!(profile(&app, subject).await["username"].as_str().unwrap().to_lowercase(), subject);
    }
}

#[tokio::test]
async fn a_refused_account_can_be_corrected() {
    let app = TestApp::start().await;
    let accounts = |second| {
        lines([json!({"subject": "a", "username": "ada"}), json!({"subject": "b", "username": second})])
    };

    let outcome = import(&app, &[("accounts", &accounts("ADA")), ("follows", "a b")]).await;
    outcome.assert_refused(&[("accounts:2", "409"), ("follows:1", "the account of `b` was refused")]);

    import(&app, &[("accounts", &accounts("ben")), ("follows", "a b")]).await.assert_success();
    assert_eq!(profile(&app, "b").await["username"], "ben");
}

#[tokio::test]
async fn a_wrong_token_or_an_absent_server_stops_it_before_any_record() {
    let app = TestApp::start().await;
    let (url, users_token) = (app.stack.url(), app.token(json!({"subject": "ada"})).await);

    for (options, advice) in [
        (["--url", url, "--token", "nonsense"], "did not take the token"),
        (["--url", url, "--token", &users_token], "must be a service's"),
        (["--url", "http://127.0.0.1:0", "--token", &users_token], "start `flockline serve`"),
    ] {
        let outcome = run(&options, &[("follows", "ada ben")]).await;
        let said = outcome.stderr.lines().exactly_one().is_ok_and(|line| line.contains(advice));
        assert!(!outcome.succeeded && said, "{outcome:?}");
    }
}
