//! Finding people by name.

use flockline_testing::{TestApp, User, column};
use reqwest::Method;
use serde_json::{Value, json};

use crate::operating::flockline;

async fn found_by(viewer: &User, query: &str, page_size: &str) -> Vec<String> {
    column(
        &viewer.list::<Value>("/2/users/search", &[("query", query), ("max_results", page_size)]).await,
        "username",
    )
}

async fn found(viewer: &User, query: &str) -> Vec<String> {
    found_by(viewer, query, "10").await
}

async fn named(app: &TestApp, username: &str, name: &str) -> User {
    let user = app.account(username).await;
    user.edit_profile(json!({"name": name})).await.success();
    user
}

#[tokio::test]
async fn those_followed_come_first_and_then_the_most_followed_each_once() {
    let app = TestApp::start().await;
    let (me, fans) = (app.account("me1").await, app.crowd(9).await);
    let mut expected = vec!["friend".to_owned()];
    me.follow(&named(&app, "friend", "Zoé Ånström").await).await;
    for followers in [9, 3, 2, 1, 0] {
        let user = named(&app, &format!("ann{followers}"), "Anna Andersson").await;
        for fan in &fans[..followers] {
            fan.follow(&user).await;
        }
        expected.push(format!("ann{followers}"));
    }
    named(&app, "joanna", "山田太郎").await;
    app.settle().await;
    for size in ["1", "4", "100"] {
        assert_eq!(found_by(&me, "@AN", size).await, expected);
    }
    assert_eq!([found(&me, "zoe anst").await, found(&me, "太郎").await], [["friend"], ["joanna"]]);
    let mut fans_found = found_by(&me, "fan", "1").await;
    fans_found.sort();
    assert_eq!(fans_found, Vec::from_iter((0..9).map(|number| format!("fan{number}"))));
    me.get("/2/users/search?query=%20!").await.assert_problem(400, "query");
}

#[tokio::test]
async fn it_follows_renames_blocks_suspensions_and_erasure() {
    for threshold in ["1", "100"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [me, ada, rival, fan, other] = app.accounts(["me1", "ada", "grace_r", "fan", "other"]).await;
        me.follow(&ada).await;
        for follower in [&fan, &other] {
            follower.follow(&rival).await;
        }
        app.settle().await;
        ada.edit_profile(json!({"username": "gh", "name": "Grace Hopper"})).await.success();
        assert_eq!([found(&fan, "hop").await, found(&me, "hop").await], [["gh"], ["gh"]]);
        assert!(found(&me, "ada").await.is_empty() && found(&fan, "ada").await.is_empty());
        app.settle().await;
        assert_eq!(
            [found(&me, "grace").await, found(&fan, "grace").await],
            [["gh", "grace_r"], ["grace_r", "gh"]]
        );

        rival.block(&me).await;
        assert_eq!(found(&me, "grace").await, ["gh"]);
        let moderator = app.sign_in(json!({"subject": "mod", "moderator": true})).await;
        let suspension = format!("/2/users/{}/suspended", rival.id);
        moderator.send_json(Method::PUT, &suspension, json!({"suspended": true})).await.success();
        ada.delete("/2/users/me").await.success();
        assert_eq!(found(&fan, "grace").await, [""; 0]);
        app.settle().await;
        for table in ["AccountsTable", "GraphTable"] {
            assert!(!format!("{:?}", app.items(table).await).contains("Hopper"), "{table}");
        }
    }
}

#[tokio::test]
async fn a_rename_reaches_the_edges_of_followers_and_reindex_fills_in_the_first_releases_accounts() {
    let app = TestApp::cold(&[]).await;
    let [me, ada, _] = app.accounts(["me1", "ada", "adam"]).await;
    me.follow(&ada).await;
    app.settle().await;
    let cards = async || {
        app.items("GraphTable")
            .await
            .iter()
            .filter_map(|row| row.get("names")?.as_s().ok().cloned())
            .collect::<Vec<_>>()
    };
    ada.edit_profile(json!({"name": "Ada King"})).await.success();
    app.settle().await;
    assert_eq!(cards().await, ["ada Ada King"]);

    app.strip("GraphTable", &["names", "followers"]).await;
    app.strip("AccountsTable", &["listed_with"]).await;
    for row in app.items("AccountsTable").await.iter().filter(|row| row.contains_key("names")) {
        let delete = app.dynamodb().delete_item().table_name("AccountsTable");
        delete.key("pk", row["pk"].clone()).key("sk", row["sk"].clone()).send().await.unwrap();
    }
    assert_eq!(found(&me, "ad").await, ["ada"]);
    flockline(&app, &["reindex"]).await.unwrap();
    app.settle().await;
    assert_eq!(found(&me, "ad").await, ["ada", "adam"]);
    assert_eq!(cards().await, ["ada Ada King"]);
}
