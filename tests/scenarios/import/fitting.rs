//! `--dry-run` says what would be refused, and `--mend` fits it.

use flockline_testing::TestApp;
use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::{followed_by, has_account, import_with, post_of, profile, run};

fn misfits() -> [(&'static str, String); 3] {
    let long = "word ".repeat(100);
    [
        (
            "accounts",
            format!(
                "id,handle,bio\n1,ada.lovelace,\n2,ada-lovelace,\n3,augusta_ada_king_noel,\n4,ben,{long}\n5,cy,"
            ),
        ),
        ("follows", "follower_id,followee_id\n5,1\n5,3\n5,4".into()),
        ("posts", format!("id,user_id,body,parent_id\n1,5,{long},\n2,5,an orphan,99\n3,5,fine,")),
    ]
}

#[tokio::test]
async fn a_dry_run_groups_the_refusals_that_a_real_run_meets_and_writes_nothing() {
    let app = TestApp::start().await;
    let files = misfits();
    let files = files.each_ref().map(|(kind, file)| (*kind, file.as_str()));

    let dry = import_with(&app, &["--dry-run"], &files).await;

    assert!(!dry.succeeded && !has_account(&app, "5").await, "{dry:?}");
    let told = dry.stdout.clone() + &dry.stderr;
    for part in [
        "`handle` as username",
        "3 like accounts:2",
        r#""username":"cy""#,
        "cost about $",
        "nothing was written",
    ] {
        assert!(told.contains(part), "{part} is not in {told}");
    }
    let real = import_with(&app, &[], &files).await;
    let totals = |output: &str| {
        output
            .lines()
            .filter_map(|line| Some(line.split_once(" refused")?.0.to_owned()))
            .filter(|it| it.contains("taken"))
            .collect_vec()
    };
    assert_eq!(totals(&real.stdout), ["accounts: 1 taken, 4", "follows: 0 taken, 3", "posts: 1 taken, 2"]);
    assert_eq!(totals(&dry.stdout), totals(&real.stdout));
}

#[tokio::test]
async fn a_dry_run_needs_no_stack() {
    let outcome = run(&["--dry-run", "--url=http://127.0.0.1:1"], &[("follows", "ada ben")]).await;
    assert!(outcome.succeeded && outcome.stdout.contains("2 accounts, 1 follows"), "{outcome:?}");
}

#[tokio::test]
async fn mending_loses_no_one_lists_each_change_and_can_be_repeated() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let files = misfits();
    let files = files.each_ref().map(|(kind, file)| (*kind, file.as_str()));
    let log = folder.path().join("changes");
    let options = ["--mend", "--mend-log", log.to_str().unwrap()];

    import_with(&app, &options, &files).await.assert_success();

    let changes = std::fs::read_to_string(&log).unwrap();
    let changes = changes.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    let places =
        changes.iter().map(|it| format!("{}:{} {}", it["file"], it["line"], it["key"]).replace('"', ""));
    assert_eq!(
        places.sorted().collect_vec(),
        [
            "accounts:2 username",
            "accounts:3 username",
            "accounts:4 username",
            "accounts:5 description",
            "posts:2 text",
            "posts:3 in_reply_to"
        ]
    );
    assert_ne!(profile(&app, "1").await["username"], profile(&app, "2").await["username"]);
    assert_eq!(followed_by(&app, "5").await[1..], ["augusta_ada_kin", "ben"]);
    let cy = app.account("5").await;
    let (long, orphan) = (post_of(&cy, "1").await, post_of(&cy, "2").await);
    assert!(long["text"].as_str().unwrap().ends_with('…'), "{long}");
    assert_eq!(long["custom"]["original_text"].as_str().unwrap().trim(), "word ".repeat(100).trim());
    assert_eq!(orphan["custom"], json!({"original_in_reply_to": "99"}));

    import_with(&app, &options, &files).await.assert_success();
    assert_eq!(cy.tweets().await.len(), 3);
}

#[tokio::test]
async fn a_mended_username_does_not_publish_an_email_address() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let log = folder.path().join("changes");
    let files = [("accounts", "id,username\n1,jo.smith@example.com\n2,jo.jones")];

    import_with(&app, &["--mend", "--mend-log", log.to_str().unwrap()], &files).await.assert_success();

    let found = app
        .account("ben")
        .await
        .get("/2/users/by?usernames=jo_smith,jo_jones&user.fields=custom")
        .await
        .success();
    assert_eq!(found["data"][1]["custom"], json!({"original_username": "jo.jones"}));
    assert!(!found.to_string().contains("example.com"), "{found}");
}

#[tokio::test]
async fn a_dry_run_meets_an_id_that_is_used_twice_and_an_unknown_access() {
    let files =
        [("communities", "id,name,access\n1,Owls,closed"), ("posts", "id,user_id,body\n1,1,a\n1,1,b")];
    let outcome = run(&["--dry-run", "--url=http://127.0.0.1:1"], &files).await;
    for totals in ["communities: 0 taken, 1 refused", "posts: 1 taken, 1 refused"] {
        assert!(outcome.stdout.contains(totals), "{outcome:?}");
    }
}

#[tokio::test]
async fn a_mention_of_a_mended_username_reaches_its_owner_and_no_namesake() {
    let app = TestApp::start().await;
    let namesakes = app.accounts(["tess", "tess_vale"]).await;
    let posts = "user_id,body\n2,Tea @Tess.Valeさん? me@tess.vale example.com/@tess.vale";

    for _ in 0..2 {
        import_with(&app, &["--mend"], &[("accounts", "id,username\n1,tess.vale"), ("posts", posts)])
            .await
            .assert_success();
    }

    let name = profile(&app, "1").await["username"].as_str().unwrap().to_owned();
    let mended = format!("Tea @{name}さん? me@tess.vale example.com/@tess.vale");
    assert_eq!(super::texts(&app.account("1").await.mentions().await), [mended]);
    for namesake in namesakes {
        assert_eq!(namesake.mentions().await, []);
    }
}
