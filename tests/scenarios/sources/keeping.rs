//! Export, restore, import and erasure.

use std::fs;

use flockline_testing::{TestApp, User};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::operating::flockline;

const NAMES: [&str; 4] = ["zebulon", "ben", "waiting", "troll"];

async fn populate(app: &TestApp) -> [User; 4] {
    let [zebulon, ben, waiting, troll] = app.accounts(NAMES).await;
    let club =
        ben.found(json!({"access": "members", "join_policy": "approval", "custom": {"room": 7}})).await;
    ben.appoint(&club, &zebulon, "moderator").await.success();
    waiting.join(&club).await.success();
    ben.ban(&club, &troll).await.success();
    ben.post_in(&club, "inside").await;
    troll.post("#zebulons").await;
    zebulon.follow_tag("zebulons").await;
    let (own, other) = (zebulon.make_list(true, &[&troll]).await, ben.make_list(false, &[&zebulon]).await);
    zebulon.add("followed_lists", json!({"list_id": other.id})).await.success();
    zebulon.add("pinned_lists", json!({"list_id": own.id})).await.success();
    app.settle().await;
    zebulon.read(&own).await;
    [zebulon, ben, waiting, troll]
}

async fn portrait(app: &TestApp) -> Vec<Value> {
    let [zebulon, ..] = app.accounts(NAMES).await;
    let [club, list] = [
        zebulon.ids("/2/users/me/communities").await.remove(0),
        zebulon.ids("/2/users/me/owned_lists").await.remove(0),
    ];
    let shelves = ["owned_lists", "followed_lists", "pinned_lists", "list_memberships"];
    let mut paths =
        shelves.map(|it| format!("users/me/{it}?list.fields=private,member_count,follower_count")).to_vec();
    paths.extend(
        ["tweets", "members", "members?pending=true", "members?banned=true"]
            .map(|it| format!("communities/{club}/{it}")),
    );
    paths.extend([
        format!("lists/{list}/tweets"),
        "users/me/communities?community.fields=access,join_policy,member_count,membership,custom".into(),
        "communities/search?query=club".into(),
        "users/me/followed_hashtags".into(),
        "users/me/timelines/reverse_chronological".into(),
    ]);
    let mut seen = Vec::new();
    for path in paths {
        seen.push(zebulon.get(&format!("/2/{path}")).await.success()["data"].take());
        assert!(seen.last().unwrap().is_array(), "{path}");
    }
    seen
}

#[tokio::test]
async fn an_export_restores_all_of_it() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    populate(&source).await;
    let file = folder.path().join("all.jsonl").to_str().unwrap().to_owned();
    flockline(&source, &["export", &file]).await.unwrap();
    for _ in 0..2 {
        flockline(&copy, &["import", "--export", &file]).await.unwrap();
        copy.settle().await;
    }
    assert_eq!(portrait(&copy).await, portrait(&source).await);
}

#[tokio::test]
async fn erasure_takes_lists_memberships_and_tags_along() {
    let app = TestApp::start().await;
    let [zebulon, ben, ..] = populate(&app).await;
    zebulon.delete("/2/users/me").await.success();
    app.settle().await;

    let lists = ben.get("/2/users/me/owned_lists?list.fields=member_count,follower_count").await.success();
    assert_eq!([&lists["data"][0]["member_count"], &lists["data"][0]["follower_count"]], [0, 0]);
    for table in ["GraphTable", "AccountsTable", "TimelinesTable"] {
        for item in app.items(table).await {
            let (text, is_tombstone) =
                (format!("{item:?}"), item.contains_key("deleted") || format!("{item:?}").contains("erased"));
            assert!(is_tombstone || !(text.contains(&zebulon.id) || text.contains("zebulons")), "{text}");
        }
    }
}

#[tokio::test]
async fn import_takes_communities_memberships_and_their_posts_and_can_be_repeated() {
    let (app, folder) = (TestApp::start().await, tempdir().unwrap());
    let files = [
        (
            "--communities",
            vec![
                json!({"external_id": 7, "name": "Chess", "access": "MEMBERS", "admin": "ada"}),
                json!({"external_id": 8, "name": "Go", "access": "friends"}),
            ],
        ),
        (
            "--memberships",
            vec![
                json!({"community": 7, "subject": "ben", "role": "moderator"}),
                json!({"community": "7", "subject": "cy"}),
            ],
        ),
        (
            "--posts",
            vec![
                json!({"author": "ben", "text": "secret", "community": 7}),
                json!({"author": "ben", "text": "secret", "community": 8}),
            ],
        ),
    ];
    let mut arguments = vec!["import".to_owned()];
    for (flag, records) in files {
        let path = folder.path().join(&flag[2..]);
        fs::write(&path, Vec::from_iter(records.iter().map(Value::to_string)).join("\n")).unwrap();
        arguments.extend([flag.to_owned(), path.to_str().unwrap().to_owned()]);
    }
    for _ in 0..2 {
        let faults =
            flockline(&app, &Vec::from_iter(arguments.iter().map(String::as_str))).await.unwrap_err();
        assert!(
            ["`friends`", "the community `8`", "correct the 2"].iter().all(|it| faults.contains(it)),
            "{faults}"
        );
        app.settle().await;
    }

    let [ada, cy, stranger] = app.accounts(["ada", "cy", "stranger"]).await;
    assert_eq!([cy.home().await.len(), stranger.search("secret").await.len()], [1, 0]);
    let own = ada.get("/2/users/me/communities?community.fields=membership,member_count").await.success();
    assert_eq!(
        [&own["meta"]["result_count"], &own["data"][0]["membership"], &own["data"][0]["member_count"]],
        [&json!(1), &json!("admin"), &json!(3)]
    );
}
