//! Tables as databases, pandas and spreadsheets write them.

use flockline_testing::TestApp;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{followed_by, has_account, import, import_with, post_of, profile, texts};

const TEXT: &str = "one, \"two\"\nthree; é";
const TIME: &str = "2024-05-01T09:00:00.000Z";

#[tokio::test]
async fn every_tools_file_gives_the_same_posts() {
    let app = TestApp::start().await;
    let files = [
        (
            "postgres",
            &[][..],
            "id,user_id,body,created_at,parent_id\n1,WHO,\"one, \"\"two\"\"\nthree; é\",2024-05-01 09:00:00.000000+00,\n2,WHO,re,2024-05-01 11:30:00+02,1\n",
        ),
        (
            "mysql",
            &["--timezone=Europe/Berlin"],
            "\"id\",\"userId\",\"content\",\"createdAt\",\"parentId\"\n1,\"WHO\",\"one, \"\"two\"\"\nthree; é\",\"2024-05-01 11:00:00\",NULL\n2,\"WHO\",\"re\",\"2024-05-01 11:30:00\",1\n",
        ),
        (
            "tabs",
            &[],
            "id\tauthor_id\ttext\tcreated\tparent_id\n1\tWHO\t\"one, \"\"two\"\"\nthree; é\"\t1714554000\t\\N\n2\tWHO\tre\t1714555800\t1\n",
        ),
        (
            "pandas",
            &[],
            ",id,user_id,text,created_at,parent_id\n0,1,WHO,\"one, \"\"two\"\"\nthree; é\",2024-05-01 09:00:00+00:00,\n1,2,WHO,re,2024-05-01 09:30:00+00:00,1.0\n",
        ),
        (
            "excel",
            &["--timezone=UTC"],
            "\u{feff}Posts;;;;\r\n;;;;\r\nID;User ID;Text;Created At;Parent ID\r\n1;WHO;\"one, \"\"two\"\"\nthree; é\";01.05.2024 09:00;\r\n2;WHO;re;01.05.2024 09:30;1\r\n;;;;\r\n",
        ),
        (
            "array",
            &[],
            r#"[{"id": 1, "user_id": "WHO", "body": "one, \"two\"\nthree; \u00e9", "created_at": 1714554000000, "parent_id": null},
            {"id": 2, "user_id": "WHO", "body": "re", "created_at": 1714555800000, "parent_id": 1.0}]"#,
        ),
    ];
    for (tool, options, file) in files {
        let outcome = import_with(&app, options, &[("posts", &file.replace("WHO", tool))]).await;
        assert!(outcome.succeeded, "{tool}: {}", outcome.stderr);

        let author = app.account(tool).await;
        let (post, reply) = (post_of(&author, "1").await, post_of(&author, "2").await);
        assert_eq!((&post["text"], &post["created_at"]), (&json!(TEXT), &json!(TIME)), "{tool}");
        assert_eq!(reply["created_at"], "2024-05-01T09:30:00.000Z", "{tool}");
        assert_eq!(reply["referenced_tweets"][0]["id"], post["id"], "{tool}");
    }
}

#[tokio::test]
async fn a_time_that_could_mean_two_things_is_refused_once_until_an_option_says_which() {
    let app = TestApp::start().await;
    let file = |time: &str| {
        format!("id,author,text,created_at\n{}", (1..=30).map(|id| format!("{id},ada,hi,{time}")).join("\n"))
    };
    for (time, options, lacking) in [
        ("2024-05-01 09:00:00", &[][..], "--timezone"),
        ("5/1/2024 9:00", &["--timezone=UTC"], "--date-order"),
    ] {
        let outcome = import_with(&app, options, &[("posts", &file(time))]).await;
        let complaints = outcome.stderr.lines().filter(|line| line.contains(lacking)).count();
        assert_eq!((outcome.succeeded, complaints), (false, 1), "{}", outcome.stderr);
    }
    assert!(!has_account(&app, "ada").await);

    let options = ["--timezone=UTC", "--date-order=month-first"];
    import_with(&app, &options, &[("posts", &file("5/1/2024 9:00"))]).await.assert_success();
    assert_eq!(post_of(&app.account("ada").await, "30").await["created_at"], TIME);
}

#[tokio::test]
async fn locks_requests_clubs_retweets_and_likes_come_across_and_tell_no_one() {
    let app = TestApp::start().await;
    let files = [
        ("accounts", "id,handle,is_private,karma\n1,ada,t,7\n2,ben,f,\n3,cy,f,2"),
        ("follows", "follower_id,followee_id,status\n2,1,accepted\n3,1,pending\n3,2,accepted"),
        ("communities", "id,title,is_private,owner_id\n5,Owls,1,2"),
        ("memberships", "group_id,user_id\n5,1"),
        (
            "posts",
            "id,user_id,body,category,group_id,repost_of_id\n1,1,locked,,,\n2,2,hoot,,5,\n3,3,open,news,,\n4,2,,,,3",
        ),
        ("likes", "user_id,post_id\n2,1\n1,3\n2,3"),
    ];
    import_with(&app, &["--custom=karma"], &files).await.assert_success();

    let [ada, ben, cy] = app.accounts(["1", "2", "3"]).await;
    let me = ada.get("/2/users/me?user.fields=protected,custom").await.success()["data"].take();
    assert_eq!((&me["protected"], &me["custom"]), (&json!(true), &json!({"karma": 7})));
    assert_eq!(followed_by(&app, "3").await, ["ben"]);
    assert_eq!(ada.ids(&format!("/2/users/{}/follow_requests", ada.id)).await, [cy.id.as_str()]);
    assert_eq!(texts(&ada.search("hoot OR locked").await).len(), 2);
    assert_eq!(cy.search("hoot OR locked").await, []);
    let open = &cy.tweets().await[0];
    let counts = ben.field(open, "public_metrics").await;
    assert_eq!((&counts["like_count"], &counts["retweet_count"]), (&json!(2), &json!(1)));
    assert_eq!(ben.field(open, "category").await, "news");
    let inbox = cy.get(&format!("/2/users/{}/notifications", cy.id)).await.success();
    assert_eq!(inbox["data"], Value::Null);
}

#[tokio::test]
async fn a_fresh_export_changes_nothing_unless_it_is_asked_to() {
    let app = TestApp::start().await;
    let export = |name: &str, text: &str| {
        [
            ("accounts", format!("id,handle,name\n1,ada,{name}")),
            ("posts", format!("id,user_id,body,created\n1,1,{text},1714554000")),
        ]
    };
    let (first, second) = (export("Ada", "helo"), export("Countess", "hello"));
    let [first, second] =
        [&first, &second].map(|files| files.each_ref().map(|(kind, file)| (*kind, file.as_str())));
    import(&app, &first).await.assert_success();
    let ada = app.account("1").await;
    let before = post_of(&ada, "1").await;

    import(&app, &second).await.assert_refused(&[("posts:2", "--update")]);
    assert_eq!((&profile(&app, "1").await["name"], &post_of(&ada, "1").await), (&json!("Ada"), &before));

    for _ in 0..2 {
        import_with(&app, &["--update"], &second).await.assert_success();
    }
    assert_eq!(profile(&app, "1").await["name"], "Countess");
    assert_eq!(texts(&ada.tweets().await), ["hello"]);
    assert_eq!(
        (post_of(&ada, "1").await["id"].as_str(), ada.search("helo").await),
        (before["id"].as_str(), vec![])
    );
}

#[tokio::test]
async fn a_request_to_follow_an_open_account_is_remarked_on() {
    let app = TestApp::start().await;
    let outcome = import(&app, &[("follows", "follower,followee,status\nada,ben,requested")]).await;
    assert!(outcome.succeeded && outcome.stderr.contains("`ben` is not protected"), "{outcome:?}");
}

#[tokio::test]
async fn quotation_marks_stay_as_each_database_meant_them() {
    let app = TestApp::start().await;
    for (author, file, wanted) in [
        ("copy", "id\tauthor\ttext\n1\tcopy\t\"Open\n2\tcopy\tshut\"\n", ["shut\"", "\"Open"]),
        (
            "mysql",
            "id,author,text\n1,\"mysql\",\"a \\\"b\\\" c\"\n2,\"mysql\",\"d\\\\\"\n",
            ["d\\", "a \"b\" c"],
        ),
        ("plain", "id,author,text\n1,plain,\"a \\\"\"b\"\n2,plain,\"C:\\\"\n", ["C:\\", "a \\\"b"]),
        ("excel", "id\tauthor\ttext\n1\texcel\t\"a, b\"\n2\texcel\tNULL\n", ["NULL", "a, b"]),
        ("sheet", "id\tauthor\ttext\n1\tsheet\t\"one\ntwo\"\n2\tsheet\tthree\n", ["three", "one\ntwo"]),
    ] {
        import(&app, &[("posts", file)]).await.assert_success();
        assert_eq!(texts(&app.account(author).await.tweets().await), wanted);
    }
}

#[tokio::test]
async fn a_row_that_cannot_be_read_makes_nothing_public() {
    let app = TestApp::start().await;
    for accounts in [
        "id,bio,protected\n1,tea, cake,1\n2,,0",
        "id,protected\n1,maybe",
        r#"{"id": 1, "protected": true"#,
        "{\"id\": 2}\n{\"id\": 1, \"isPrivate\": true,}",
    ] {
        let outcome = import(&app, &[("accounts", accounts), ("posts", "user_id,body\n1,psst")]).await;
        assert!(outcome.stderr.contains("nothing was imported"), "{outcome:?}");
    }
    assert!(!has_account(&app, "1").await);

    let posts = "id,user_id,parent_id,body,group_id\n1,3,,psst\n2,3,1,psst too,";
    let outcome = import_with(&app, &["--mend"], &[("posts", posts)]).await;
    outcome.assert_refused(&[("posts:2", "found 4 columns"), ("posts:3", "unless it is line 2")]);
}

#[tokio::test]
async fn an_update_clears_what_is_empty_and_leaves_what_the_file_lacks() {
    let app = TestApp::start().await;
    let files = [("accounts", "id,bio\n1,Hello"), ("posts", "id,user_id,body,custom\n1,1,a,{\"km\":5}")];
    import(&app, &files).await.assert_success();
    let ada = app.account("1").await;

    let files = [("accounts", "id,bio\n1,"), ("posts", "id,user_id,body\n1,1,b")];
    import_with(&app, &["--update"], &files).await.assert_success();
    let me = ada.get("/2/users/me?user.fields=description").await.success();
    assert_eq!(
        (&me["data"]["description"], &post_of(&ada, "1").await["custom"]),
        (&json!(""), &json!({"km": 5}))
    );

    import_with(&app, &["--update"], &[("posts", "id,user_id,body,custom\n1,1,b,")]).await.assert_success();
    assert_eq!(post_of(&ada, "1").await["custom"]["km"], Value::Null);

    let photo = [("posts", "id,user_id,image_url\n1,1,https://example.com/a.jpg")];
    import_with(&app, &["--update"], &photo).await.assert_success();
    assert_eq!(post_of(&ada, "1").await["text"], "b");
}

#[tokio::test]
async fn a_file_whose_ids_the_first_release_did_not_read_is_not_imported_twice() {
    let app = TestApp::start().await;
    let files = [("posts", r#"{"id": 1, "author": "ada", "text": "hello"}"#)];
    import_with(&app, &["--ignore=id"], &files).await.assert_success();
    import(&app, &files).await.assert_success();
    for id in [2, 3] {
        let post = json!({"id": id, "author": "ada", "text": "again"}).to_string();
        import(&app, &[("posts", &post)]).await.assert_success();
    }
    assert_eq!(texts(&app.account("ada").await.tweets().await), ["again", "again", "hello"]);
}

#[tokio::test]
async fn a_null_is_no_text_in_a_file_that_has_others_and_a_second_row_can_lock() {
    let app = TestApp::start().await;
    let files = [
        ("accounts", "id,protected\n7,f\n7,t"),
        ("posts", "id,user_id,body,parent_id\n1,7,hi,NULL\n2,7,NULL,1"),
    ];
    import(&app, &files).await.assert_refused(&[("posts:3", "missing field `text`")]);
    assert_eq!(app.account("ben").await.search("hi").await, []);
}
