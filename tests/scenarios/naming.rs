//! Naming an account without its id, and clearing a profile.

use flockline_testing::TestApp;
use serde_json::json;

#[tokio::test]
async fn a_service_can_use_its_own_subjects_throughout_and_nobody_else_can() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (as_ada, target) =
        (app.service().await.with_header("x-act-as", "ada"), json!({"target_subject": "ben"}));
    for list in ["following", "notifying", "muting", "blocking"] {
        as_ada.post_json(&format!("/2/users/me/{list}"), target.clone()).await.success();
        ada.add(list, target.clone()).await.assert_problem(403, "service");
        if list != "notifying" {
            let listed = as_ada.get(&format!("/2/users/me/{list}?user.fields=subject")).await.success();
            assert_eq!(listed["data"][0]["subject"], "ben", "{list}");
        }
    }
    as_ada.delete("/2/users/me/blocking/subject:ben").await.success();
    let tweet = ben.post("hello").await;
    let path = "/2/users/subject:ben/tweets?expansions=author_id&user.fields=subject";
    let page = as_ada.get(path).await.success();
    assert_eq!([&page["data"][0]["id"], &page["includes"]["users"][0]["subject"]], [&*tweet.id, "ben"]);

    ada.get(path).await.assert_problem(403, "service");
    let own = ada.get(&format!("/2/users/{}?user.fields=subject", ben.id)).await.success();
    assert!(own["data"]["subject"].is_null());
    as_ada.get("/2/users/subject:nobody/tweets").await.assert_problem(404, "nobody");
    let both = json!({"target_subject": "ben", "target_user_id": ben.id});
    as_ada.post_json("/2/users/me/muting", both).await.assert_problem(400, "both");
}

#[tokio::test]
async fn me_stands_for_the_callers_id_in_every_route_of_an_account() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let document: serde_json::Value = serde_json::from_str(include_str!("../../docs/openapi.json")).unwrap();
    let routes = document["paths"].as_object().unwrap().iter();
    let lists = routes.filter(|(path, it)| {
        path.starts_with("/2/users/{id}/") && path.matches('{').count() == 1 && it["get"].is_object()
    });
    assert!(lists.clone().count() > 10);
    for (path, route) in lists {
        let parameters = route["get"]["parameters"].as_array().unwrap().iter();
        let required = parameters.filter(|it| it["in"] == "query" && it["required"] == true);
        let query: String = required.map(|it| format!("?{}=1", it["name"].as_str().unwrap())).collect();
        ada.get(&(path.replace("{id}", "me") + &query)).await.success();
    }
    ada.delete("/2/users/me/likes/x").await.assert_problem(400, "an id is a decimal number");
    ada.get("/2/tweets/me").await.assert_problem(400, "an id is a decimal number");
    app.sign_in(json!({"subject": "new"}))
        .await
        .get("/2/users/me/tweets")
        .await
        .assert_problem(403, "no account");
}

#[tokio::test]
async fn an_empty_value_clears_a_profile_field_and_null_leaves_it() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let profile = async |changes| {
        ada.edit_profile(changes).await.success();
        let fields = ["name", "description", "profile_image_url", "custom"];
        let me = ada.get(&format!("/2/users/me?user.fields={}", fields.join(","))).await.success();
        json!(fields.map(|field| &me["data"][field]))
    };
    let set = json!({"name": "Ada", "description": "Hi", "profile_image_url": "https://example.com/a", "custom": {"a": 1}});
    let whole = profile(set).await;
    assert_eq!(
        profile(json!({"name": null, "description": null, "profile_image_url": null, "custom": null})).await,
        whole
    );
    let empty = json!({"name": "", "description": "", "profile_image_url": "", "custom": {}});
    assert_eq!(profile(empty).await, json!(["ada", "", null, null]));
}
