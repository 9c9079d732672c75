//! Accounts, and who follows whom.

use aws_sdk_dynamodb::types::AttributeValue::S;
use flockline_testing::{TestApp, User};
use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

/// The usernames in `followers` or `following`, read two at a time.
async fn listed(user: &User, listing: &str) -> Vec<String> {
    let users: Vec<Value> =
        user.list(&format!("/2/users/{}/{listing}", user.id), &[("max_results", "2")]).await;
    users.iter().map(|user| user["username"].as_str().unwrap().to_owned()).collect()
}

async fn metrics(user: &User) -> Value {
    user.get("/2/users/me?user.fields=public_metrics").await.success()["data"]["public_metrics"].take()
}

#[tokio::test]
async fn an_account_that_is_older_than_a_profile_field_can_be_edited() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let item = app
        .dynamodb()
        .update_item()
        .table_name("AccountsTable")
        .key("pk", S(ada.id.clone()))
        .key("sk", S("account".into()));
    item.update_expression("REMOVE description, custom").send().await.unwrap();

    ada.send_json(Method::PATCH, "/2/users/me", json!({"description": "Counts"})).await.success();
    assert_eq!(
        ada.get("/2/users/me?user.fields=description").await.success()["data"]["description"],
        "Counts"
    );
}

#[tokio::test]
async fn signing_up_again_returns_the_account_unchanged() {
    let app = TestApp::start().await;
    let ada = app.sign_in(json!({"subject": "ada"})).await;

    let first = ada.post_json("/2/users", json!({"username": "ada", "name": "Ada Lovelace"})).await;
    assert_eq!(first.status, 201);
    let id = &first.json["data"]["id"];
    assert_eq!(first.json["data"], json!({"id": id, "name": "Ada Lovelace", "username": "ada"}));

    let again = ada.post_json("/2/users", json!({"username": "countess"})).await;
    assert_eq!((again.status, again.json), (200, first.json));
}

#[tokio::test]
async fn simultaneous_sign_ups_make_one_account_with_a_generated_username() {
    let app = TestApp::start().await;
    let ada = app.sign_in(json!({"subject": "ada"})).await;
    let answers = join_all((0..6).map(|_| ada.post_json("/2/users", json!({})))).await;

    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 1);
    assert!(answers.iter().all(|answer| answer.json == answers[0].json), "{answers:?}");
    let username = answers[0].json["data"]["username"].as_str().unwrap();
    assert_eq!(ada.get(&format!("/2/users/by/username/{username}")).await.success(), answers[0].json);
}

#[tokio::test]
async fn a_username_is_taken_in_every_letter_case() {
    let app = TestApp::start().await;
    app.account("Ada").await;
    let other = app.sign_in(json!({"subject": "other"})).await;

    other.post_json("/2/users", json!({"username": "aDA"})).await.assert_problem(409, "aDA");
    assert_eq!(other.post_json("/2/users", json!({"username": "other"})).await.status, 201);
}

#[tokio::test]
async fn an_account_is_found_by_id_and_by_username_in_any_case() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["Ada", "ben"]).await;
    let expected = json!({"id": ada.id, "name": "Ada", "username": "Ada"});

    assert_eq!(ada.get("/2/users/me").await.success()["data"], expected);
    for path in [&format!("/2/users/{}", ada.id), "/2/users/by/username/ADA"] {
        assert_eq!(ben.get(path).await.success()["data"], expected, "{path}");
    }
}

#[tokio::test]
async fn a_lookup_of_several_accounts_names_the_one_that_is_missing() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;

    for path in [&format!("/2/users?ids=404,{}", ada.id), "/2/users/by?usernames=404,ada"] {
        let found = ada.get(path).await.success();
        assert_eq!(found["data"], json!([{"id": ada.id, "name": "ada", "username": "ada"}]));
        assert_eq!(found["errors"][0]["value"], "404");
    }
}

#[tokio::test]
async fn a_profile_comes_back_only_in_the_fields_asked_for() {
    let app = TestApp::start().await;
    let ada = app.sign_in(json!({"subject": "ada"})).await;
    let profile = json!({"description": "Counts <things>", "custom": {"plan": "pro"}});
    ada.post_json("/2/users", profile).await.success();

    let me = ada.get("/2/users/me?user.fields=custom").await.success();
    assert_eq!(me["data"]["custom"], json!({"plan": "pro"}));
    assert_eq!(me["data"].get("description"), None);
    let me = ada.get("/2/users/me?user.fields=description").await.success();
    assert_eq!(me["data"]["description"], "Counts <things>");
}

#[tokio::test]
async fn a_service_acts_for_a_subject_that_is_not_ascii() {
    let app = TestApp::start().await;
    let service = app.sign_in(json!({"subject": "backend", "service": true})).await;
    let acted_for = User::sign_up(service.with_header("x-act-as", "idp|joão/李"), "joao").await;
    let hello = acted_for.post("olá").await;

    let in_person = User::sign_up(app.sign_in(json!({"subject": "idp|joão/李"})).await, "unused").await;
    assert_eq!(in_person.tweets().await, [hello]);
    let found = service.get("/2/users/by/subject/idp%7Cjo%C3%A3o%2F%E6%9D%8E").await.success();
    assert_eq!(found["data"]["id"], in_person.id);
}

#[tokio::test]
async fn only_a_service_may_act_for_or_look_up_a_subject() {
    let app = TestApp::start().await;
    app.account("ada").await;

    for identity in [json!({"subject": "ben"}), json!({"subject": "mod", "moderator": true})] {
        let caller = app.sign_in(identity).await;
        caller.with_header("x-act-as", "ada").get("/2/users/me").await.assert_problem(403, "X-Act-As");
        caller.get("/2/users/by/subject/ada").await.assert_problem(403, "service");
    }
}

#[tokio::test]
async fn following_or_unfollowing_twice_counts_once() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;

    tokio::join!(ada.follow(&ben), ada.follow(&ben));
    app.settle().await;
    assert_eq!(listed(&ada, "following").await, ["ben"]);
    assert_eq!(listed(&ben, "followers").await, ["ada"]);
    assert!(listed(&ada, "followers").await.is_empty());
    assert_eq!(metrics(&ben).await["followers_count"], 1);

    tokio::join!(ada.unfollow(&ben), ada.unfollow(&ben));
    app.settle().await;
    assert!(listed(&ada, "following").await.is_empty());
    assert!(listed(&ben, "followers").await.is_empty());
    assert_eq!(metrics(&ben).await["followers_count"], 0);
    assert_eq!(metrics(&ada).await["following_count"], 0);
}

#[tokio::test]
async fn listings_page_newest_first() {
    let app = TestApp::start().await;
    let [ada, others @ ..] = app.accounts(["ada", "ben", "cy", "di", "ed", "flo"]).await;
    for other in &others {
        other.follow(&ada).await;
        ada.follow(other).await;
    }

    for listing in ["followers", "following"] {
        assert_eq!(listed(&ada, listing).await, ["flo", "ed", "di", "cy", "ben"], "{listing}");
    }
}

#[tokio::test]
async fn a_change_of_followers_between_pages_repeats_and_skips_no_one() {
    let app = TestApp::start().await;
    let [ada, ben, cy, di, ed] = app.accounts(["ada", "ben", "cy", "di", "ed"]).await;
    for follower in [&ben, &cy, &di] {
        follower.follow(&ada).await;
    }
    let path = format!("/2/users/{}/followers?max_results=2", ada.id);
    let first = ada.get(&path).await.success();
    ed.follow(&ada).await;

    let token = first["meta"]["next_token"].as_str().unwrap();
    let second = ada.get(&format!("{path}&pagination_token={token}")).await.success();
    assert_eq!(second["data"][0]["id"], ben.id);
    assert_eq!(second["meta"], json!({"result_count": 1}));
}
