//! A file is read rightly, or refused before anything is written.

use std::io::Write;
use std::process::{Command, Stdio};

use flockline_testing::TestApp;
use itertools::Itertools;
use serde_json::json;

use super::{followed_by, has_account, import, import_with, lines, post_of, profile};

/// Each case is a file and part of the cause. A good account goes ahead of it, and must not be created.
async fn assert_nothing_is_written(kind: &str, cases: &[(&str, &str)]) {
    let app = TestApp::start().await;
    let mut guessed = Vec::new();
    for (number, (file, cause)) in cases.iter().enumerate() {
        let witness = format!("witness{number}");
        let account = json!({"subject": witness}).to_string();
        let outcome = match kind {
            "accounts" => import_with(&app, &[], &[(kind, &format!("{account}\n{file}"))]).await,
            _ => import_with(&app, &[], &[("accounts", &account), (kind, file)]).await,
        };
        if outcome.succeeded || !outcome.stderr.contains(cause) || has_account(&app, &witness).await {
            guessed.push((file, outcome.stderr));
        }
    }
    assert!(guessed.is_empty(), "{} of {}: {guessed:#?}", guessed.len(), cases.len());
}

#[tokio::test]
async fn a_header_that_does_not_say_who_follows_whom_is_refused() {
    let cases = [
        ("athlete_id,following_id\n7,8", "--column"),
        ("follower,athlete\nada,ben", "--column"),
        ("node_1,node_2\n7,8", "--column"),
        ("Sportler;Abonnent\n7;8", "--column"),
        ("idol,fan\nada,ben", "--column"),
        ("# the followee, then its follower\n7,8", "--column"),
        ("user_id,account_id,follower_id\n6,7,8", "--column"),
        ("followee_email,follower_email\nada,ben", "--column"),
        ("user,followers\nada,ben", "--column"),
        ("Sportler;Abonnent\nada@example.org;0b8f6f0e-5a3c-4a57-9d1e-1f2a3b4c5d6e", "--column"),
        ("user_id,coach_id,source\n7,8,web", "--column"),
        ("follow_id,follower_id,creator\n1,7,ada", "--column"),
        ("1,7,8\n2,,9", "3 columns"),
        ("7,8\nmember_id,coach_id\n8,9", "follows:2"),
    ];
    assert_nothing_is_written("follows", &cases).await;
}

#[tokio::test]
async fn another_services_export_is_not_taken_for_follows() {
    let cases = [
        ("Account address,Show boosts\nada@example.org,true", "Mastodon"),
        ("First Name,Last Name\nAda,Lovelace", "--column"),
        ("window.YTD.following.part0 = [ {\n  \"following\" : { }\n}, {\n} ]", "not a list of follows"),
    ];
    assert_nothing_is_written("follows", &cases).await;
}

#[tokio::test]
async fn ids_that_a_spreadsheet_has_rewritten_are_refused() {
    let cases = [
        ("7,8\n1.25018E+18,8", "1.25018E+18"),
        ("1.25018e18,8", "1.25018e18"),
        ("1,25018E+18;8", "1,25018E+18"),
        ("follower,followee\n7.0,8", "7.0"),
        ("\"1,234,567\",8", "1,234,567"),
        ("1250183749201830000,1250183749555550000", "15 digits"),
    ];
    assert_nothing_is_written("follows", &cases).await;
    assert_nothing_is_written("posts", &[(r#"{"author": "1.25018E+18", "text": "hi"}"#, "1.25018E+18")])
        .await;
}

#[tokio::test]
async fn columns_are_read_in_the_order_that_their_titles_or_the_options_give() {
    let app = TestApp::start().await;
    for (options, file) in [
        (&[][..], "# followee follower\na ada"),
        (&[], "source,follower_id,followee_id\nweb,ada,b"),
        (&[], "athlete_id,follower_id\nc,ada"),
        (&["--column", "follower=to", "--column", "followee=from"], "from,to\nd,ada"),
        (&[], "user_being_followed_id,user_following_id\ne,ada"),
        (&[], "Our members\n\nfollower;followee;note\nada;f;\"met in May,\nthen,again\""),
        (&["--column", "follower=Abonnent"], "Sportler;Abonnent\ng;ada"),
        (&["--column", "follower=3", "--column", "followee=2"], "1,h,ada"),
        (&[], "followee_uuid,follower_uuid\ni,ada"),
        (&[], "user_id,friend_id,created_at\nada,j,2020"),
    ] {
        import_with(&app, options, &[("follows", file)]).await.assert_success();
    }
    assert_eq!(followed_by(&app, "ada").await, ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"]);
    for title in ["athlete_id", "follower_id", "Our", "then", "Sportler"] {
        assert!(!has_account(&app, title).await, "{title}");
    }
}

#[tokio::test]
async fn a_dumps_nulls_rules_and_footers_get_no_account() {
    let app = TestApp::start().await;
    let copied = "ada\tben\nada\t\\N\nNULL\tben\n#N/A\tben\nada\ttrue\nada\tNone\nNA\tben\n(7 rows)";
    import(&app, &[("follows", copied)]).await.assert_refused(&[
        ("follows:2", "\\N"),
        ("follows:3", "NULL"),
        ("follows:4", "#N/A"),
        ("follows:5", "true"),
        ("follows:6", "None"),
        ("follows:7", "NA"),
    ]);
    let printed =
        " follower | followee | since\n----------+----------+------\n ada | cy | 2024-05-01 09:00\n(1 row)";
    import(&app, &[("follows", printed)]).await.assert_success();
    let blanks = " id | follower | followee | since\n    | ada | dee | \n  2 | ada |  | \n";
    import(&app, &[("follows", blanks)]).await.assert_refused(&[("follows:3", "followee is missing")]);

    assert_eq!(followed_by(&app, "ada").await, ["ben", "cy", "dee"]);
    for subject in ["\\N", "NULL", "(7", "true", "|"] {
        assert!(!has_account(&app, subject).await, "{subject}");
    }
}

#[tokio::test]
async fn what_seems_private_is_refused() {
    let post = |mark| {
        format!("{}\n{{\"author\": 7, \"text\": \"psst\", {mark}}}", json!({"author": 7, "text": "hi"}))
    };
    let posts = [
        (post(r#""visibility": "direct""#), "--ignore visibility"),
        (post(r#""isPublic": false"#), "--ignore isPublic"),
        (post(r#""deleted_at": "2024-05-01", "created_at": "2024-04-01T09:00:00Z""#), "--ignore deleted_at"),
        (post(r#""meta": {"status": "draft"}"#), "--ignore meta"),
        (post(r#""privacy": {"value": "SELF"}"#), "--ignore privacy"),
        (post(r#""audience": ["ben"]"#), "--ignore audience"),
        (post(r#""type": "direct""#), "--ignore type"),
        (post(r#""is_dm": true"#), "--ignore is_dm"),
        (post(r#""private_flag": 1"#), "--ignore private_flag"),
        (post(r#""status": "pending_review""#), "--ignore status"),
    ];
    assert_nothing_is_written("posts", &posts.each_ref().map(|(file, cause)| (file.as_str(), *cause))).await;
    assert_nothing_is_written("accounts", &[(r#"{"subject": 7, "hidden": true}"#, "--ignore hidden")]).await;
    assert_nothing_is_written("follows", &[("follower,followee,state\n7,8,blocked", "state")]).await;
}

#[tokio::test]
async fn unused_keys_are_named_unless_they_are_ignored_on_purpose() {
    let app = TestApp::start().await;
    let posts = lines([
        json!({"author": "ada", "text": "one", "likes": 3, "is_private": false}),
        json!({"author": "ada", "text": "two", "src": "web", "visibility": "unlisted"}),
    ]);
    let files = [("follows", "follower,followee,since\nben,ada,2020"), ("posts", &posts)];

    let outcome = import_with(&app, &["--ignore", "visibility"], &files).await;

    outcome.assert_success();
    let named =
        ["`since`", "`likes`", "`is_private`", "`src`", "visibility"].map(|key| outcome.stderr.contains(key));
    assert_eq!(named, [true, true, true, true, false], "{}", outcome.stderr);
    assert_eq!(app.account("ada").await.tweets().await.len(), 2);
}

#[tokio::test]
async fn a_key_is_known_in_any_spelling_or_by_the_name_that_an_option_gives() {
    let app = TestApp::start().await;
    let post = json!({"author": "7", "text": "hi", "external_id": 1, "createdAt": "2020-01-01T09:00:00Z"});
    let account = json!({"Subject": 7, "userName": "ada"});
    import(&app, &[("accounts", &account.to_string()), ("posts", &post.to_string())]).await.assert_success();
    let reply = json!({"user_id": 7, "body": "re", "text": "<p>re</p>", "External-ID": 2, "parent_id": 1});
    let options = ["--column=author=user_id", "--column=text=body", "--column=in_reply_to=parent_id"];
    import_with(&app, &options, &[("posts", &reply.to_string())]).await.assert_success();

    assert_eq!(profile(&app, "7").await["username"], "ada");
    let ada = app.account("7").await;
    let (post, reply) = (post_of(&ada, "1").await, post_of(&ada, "2").await);
    assert_eq!(post["created_at"], "2020-01-01T09:00:00.000Z");
    assert_eq!((&reply["text"], &reply["referenced_tweets"][0]["id"]), (&json!("re"), &post["id"]));
}

#[tokio::test]
async fn a_post_that_would_lose_its_time_its_parent_or_its_text_is_refused() {
    let cases = [
        (r#"{"author": 7, "text": "hi", "erstellt": "2024-05-01 09:00"}"#, "--column created_at=erstellt"),
        (r#"{"author": 7, "text": "hi", "sent_at": 1714554000}"#, "--column created_at=sent_at"),
        (r#"{"author": 7, "text": "hi", "pubDate": "Wed, 01 May 2024"}"#, "--column created_at=pubDate"),
        (r#"{"author": 7, "text": "hi", "posted": {"$date": 1}}"#, "--column created_at=posted"),
        (r#"{"author": 7, "text": "hi", "created_at": null, "ts": 1714554000}"#, "--column created_at=ts"),
        (r#"{"author": 7, "text": "hi", "parent": 1}"#, "--column in_reply_to=parent"),
        (r#"{"verfasser": 7, "text": "hi"}"#, "--column author="),
        (r#"{"author": 7, "text": "say \\"hi\\""}"#, "backslashes"),
    ];
    assert_nothing_is_written("posts", &cases).await;
}

#[tokio::test]
async fn a_mistyped_column_is_refused() {
    let app = TestApp::start().await;
    let post = json!({"author": "ada", "text": "hi"}).to_string();
    for (column, cause) in
        [("created_at=tiem", "`tiem`"), ("creation=time", "created_at"), ("text", "OURS=THEIRS")]
    {
        let outcome = import_with(&app, &["--column", column], &[("posts", &post)]).await;
        assert!(!outcome.succeeded && outcome.stderr.contains(cause), "{outcome:?}");
    }
    assert!(!has_account(&app, "ada").await);
}

#[tokio::test]
async fn a_reply_that_fits_two_posts_says_which_it_answers() {
    let app = TestApp::start().await;
    let post = |author, id| json!({"author": author, "text": "hi", "external_id": id});
    let reply = |author, parent| json!({"author": author, "text": "re", "in_reply_to": parent});
    import(&app, &[("posts", &lines([post("ada", "old")]))]).await.assert_success();
    let posts = [post("ada", "new"), post("ben", "new"), post("ben", "old")];
    let replies = [reply("ada", "new"), reply("ada", "old"), reply("cy", "old")];

    let outcome = import(&app, &[("posts", &lines(posts.into_iter().chain(replies)))]).await;

    outcome.assert_success();
    let notes = outcome.stderr.lines().filter(|line| line.contains("in_reply_to")).sorted().collect_vec();
    assert_eq!(notes.len(), 2, "{}", outcome.stderr);
    for (note, place) in notes.iter().zip(["posts:4", "posts:5"]) {
        assert!([place, "`ada`", "`ben`"].iter().all(|part| note.contains(part)), "{note}");
    }
}

#[tokio::test]
async fn a_reply_finds_a_parent_whose_id_is_a_url_or_a_dot() {
    let app = TestApp::start().await;
    let ids = ["https://a.example/1?b=%41#c", ".."];
    let thread = |(number, id)| {
        let reply = json!({"author": "ben", "text": "re", "external_id": number, "in_reply_to": id});
        [json!({"author": "ada", "text": id, "external_id": id}), reply]
    };
    import(&app, &[("posts", &lines(ids.into_iter().enumerate().flat_map(thread)))]).await.assert_success();

    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    for (number, parent) in ada.tweets().await.iter().rev().enumerate() {
        assert_eq!(post_of(&ben, &number.to_string()).await["referenced_tweets"][0]["id"], json!(parent.id));
    }
}

#[tokio::test]
async fn a_huge_record_is_one_bad_record() {
    let app = TestApp::start().await;
    let huge = "x".repeat(900_000);
    let accounts = json!({"subject": "cy", "description": huge}).to_string();
    let posts = lines([
        json!({"author": "ada", "text": huge}),
        json!({"author": "ada", "text": "re", "in_reply_to": huge}),
        json!({"author": "ada", "text": "when?", "created_at": huge}),
        json!({"author": "ada", "text": "last"}),
    ]);

    let outcome = import(&app, &[("accounts", &accounts), ("posts", &posts)]).await;

    assert!(outcome.stderr.len() < 2000, "{:.2000}", outcome.stderr);
    outcome.assert_refused(&[
        ("accounts:1", "64 KB"),
        ("posts:1", "64 KB"),
        ("posts:2", "255 bytes"),
        ("posts:3", "RFC 3339"),
    ]);
    assert_eq!(super::texts(&app.account("ada").await.tweets().await), ["last"]);
}

#[tokio::test]
async fn a_pipe_is_checked_and_then_imported() {
    let app = TestApp::start().await;
    let mut command = Command::new(env!("CARGO_BIN_EXE_flockline"));
    command.env_remove("FLOCKLINE_TOKEN").args(["import", "--url", app.stack.url(), "--follows=/dev/stdin"]);
    let mut importer =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    importer.stdin.take().unwrap().write_all(b"ada ben\n(1 row)\n").unwrap();

    assert!(tokio::task::spawn_blocking(move || importer.wait()).await.unwrap().unwrap().success());
    assert_eq!(followed_by(&app, "ada").await, ["ben"]);
    assert!(!has_account(&app, "(1").await);
}
