//! The app's own types of post, and the limits that it may raise.

use flockline_model::CategoryTag;
use flockline_testing::{TestApp, Tweet, tweets_in};
use serde_json::json;

use crate::operating::flockline;

#[tokio::test]
async fn every_timeline_a_poll_and_search_go_by_category_also_after_a_rebuild() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow(&ben).await;
    app.settle().await;
    let mut last = ada.home_page("").await;
    let post = async |category| ben.publish(json!({"category": category, "text": "@ada"})).await;
    let [run, _, swim] = [post("run").await, post("ride").await, post("swim").await];
    ben.post("@ada plain").await;
    let silent = cy.publish(json!({"category": "run"})).await;
    let retweet = ben.retweet(&silent).await;
    ben.publish(json!({"category": "ride", "reply": {"in_reply_to_tweet_id": run.id}})).await;
    app.settle().await;

    let expected = [retweet.clone(), swim, run.clone()];
    let only =
        async |path: &str| ada.list::<Tweet>(path, &[("categories", "run,swim"), ("max_results", "1")]).await;
    assert_eq!(only(&ada.home_path()).await, expected);
    assert_eq!(only(&format!("/2/users/{}/tweets", ben.id)).await, expected);
    assert_eq!(only("/2/users/me/mentions").await, expected[1..]);
    assert_eq!(ada.search("category:run").await, [retweet.clone(), silent, run]);
    assert_eq!(ada.field(&retweet, "category").await, "run");
    let token = last["meta"]["sync_token"].take();
    let polled = ada.home_page(&format!("categories=run,swim&sync_token={}", token.as_str().unwrap())).await;
    assert_eq!(tweets_in(&polled), expected);
    flockline(&app, &["rebuild", "ada"]).await.unwrap();
    assert_eq!(only(&ada.home_path()).await, expected);
}

#[tokio::test]
async fn two_categories_that_share_a_tag_are_told_apart() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let mut names = (0..).map(|number| format!("c{number}"));
    let twin = names.find(|name| CategoryTag::of(name) == CategoryTag::of("run")).unwrap();
    let run = ada.publish(json!({"category": "run"})).await;
    ada.publish(json!({"category": twin})).await;
    app.settle().await;
    for path in [ada.home_path(), "/2/users/me/tweets".into()] {
        assert_eq!(ada.list::<Tweet>(&path, &[("categories", "run")]).await, std::slice::from_ref(&run));
    }
}

#[tokio::test]
async fn all_replies_leaves_out_an_authors_own_thread_too() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let first = ada.post("1").await;
    let second = ada.reply(&first, "2").await;
    app.settle().await;
    assert_eq!(tweets_in(&ada.home_page("exclude=replies").await), [second, first.clone()]);
    assert_eq!(tweets_in(&ada.home_page("exclude=all_replies").await), [first]);
}

#[tokio::test]
async fn a_bad_category_is_refused_and_the_sizes_of_custom_and_media_are_parameters() {
    let app = TestApp::with(&[("MaxCustomBytes", "5000"), ("MaxMedia", "6")]).await;
    let ada = app.account("ada").await;
    for category in ["", "Run", "a b", &"a".repeat(33)] {
        ada.post_json("/2/tweets", json!({"text": "x", "category": category}))
            .await
            .assert_problem(400, "a category is");
    }
    ada.get(&format!("{}?categories=run,", ada.home_path())).await.assert_problem(400, "categories");

    let photo = json!({"type": "photo", "url": "https://example.com/a.jpg"});
    let tweet =
        |photos, bytes| json!({"media": {"items": vec![&photo; photos]}, "custom": {"a": "x".repeat(bytes)}});
    ada.publish(tweet(6, 4900)).await;
    ada.post_json("/2/tweets", tweet(7, 1)).await.assert_problem(400, "the most is 6");
    ada.post_json("/2/tweets", tweet(1, 5000)).await.assert_problem(400, "the most is 5000");
}
