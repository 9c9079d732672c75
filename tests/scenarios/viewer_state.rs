//! What the caller has done with a tweet, and their bookmarks and pin.

use aws_sdk_dynamodb::types::AttributeValue::S;
use flockline_testing::{TestApp, Tweet, User};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::operating::flockline;

fn state([liked, retweeted, bookmarked]: [bool; 3]) -> Value {
    json!({"liked": liked, "retweeted": retweeted, "bookmarked": bookmarked})
}

async fn do_all(user: &User, tweet: &Tweet) -> Tweet {
    user.like(tweet).await;
    user.bookmark(tweet).await;
    user.retweet(tweet).await
}

#[tokio::test]
async fn it_is_exact_at_once_and_for_the_caller_alone() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let tweet = ben.post("hello").await;
    app.pause().await;
    let retweet = do_all(&ada, &tweet).await;
    assert_eq!(ada.field(&retweet, "viewer").await, state([true; 3]));
    assert_eq!(ben.field(&retweet, "viewer").await, state([false; 3]));
    for (list, left) in
        [("likes", [false, true, true]), ("retweets", [false, false, true]), ("bookmarks", [false; 3])]
    {
        ada.undo(list, &tweet.id).await;
        assert_eq!(ada.field(&tweet, "viewer").await, state(left));
    }
    assert!(ada.get(&format!("/2/tweets/{}", tweet.id)).await.success()["data"]["viewer"].is_null());
}

#[tokio::test]
async fn every_surface_has_it_and_a_socket_that_asks() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    app.settle().await;
    let (mut plain, mut asking) = (ada.watch_home().await, ada.connect().await);
    asking.subscribe("home", json!({"channel": "home", "viewer": true})).await;
    app.pause().await;
    let tweet = ben.post("hello @ada").await;
    ada.like(&tweet).await;
    ada.bookmark(&tweet).await;
    app.resume().await;
    ada.reply(&tweet, "hello").await;
    app.settle().await;

    let expected = state([true, false, true]);
    for (path, place) in [
        (format!("{}?exclude=all_replies&", ada.home_path()), "/data/0"),
        (format!("/2/users/{}/tweets?", ben.id), "/data/0"),
        ("/2/users/me/mentions?".into(), "/data/0"),
        ("/2/users/me/liked_tweets?".into(), "/data/0"),
        ("/2/users/me/bookmarks?".into(), "/data/0"),
        ("/2/tweets/search/recent?query=from:ben&".into(), "/data/0"),
        (format!("/2/tweets/{}/history?", tweet.id), "/data/0"),
        ("/2/users/me/tweets?expansions=referenced_tweets.id&".into(), "/includes/tweets/0"),
        ("/2/users/me/notifications?".into(), "/includes/tweets/0"),
    ] {
        let answer = ada.get(&format!("{path}tweet.fields=viewer")).await.success();
        assert_eq!(answer.pointer(&format!("{place}/viewer")), Some(&expected), "{path}");
    }
    let pushed = |events: Vec<Value>| {
        events.into_iter().find(|it| it["data"]["id"] == tweet.id).unwrap()["data"].take()
    };
    assert_eq!(pushed(asking.events().await)["viewer"], expected);
    assert!(pushed(plain.events().await)["viewer"].is_null());
}

#[tokio::test]
async fn it_is_right_for_tweets_that_hundreds_of_other_likes_lie_between() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let tweets = ada.post_many(4).await;
    for tweet in [&tweets[0], &tweets[3]] {
        ada.like(tweet).await;
    }
    app.settle().await;
    let like = app.items("LikesTable").await.remove(0);
    let between = tweets.iter().flat_map(|tweet| (1..60).map(|step| tweet.id.parse::<u64>().unwrap() + step));
    let row = |id: u64| like.clone().into_iter().chain([("sk".into(), S(id.to_string()))]).collect();
    app.put_items("LikesTable", between.map(row)).await;
    let page = ada.home_page("tweet.fields=viewer").await;
    let liked = page["data"].as_array().unwrap().iter().map(|it| it["viewer"]["liked"] == true);
    assert_eq!(Vec::from_iter(liked), [true, false, false, true]);
}

#[tokio::test]
async fn reindex_fills_it_in_for_the_first_releases_retweets() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let [kept, undone] = [ben.post("one").await, ben.post("two").await];
    let retweet = ada.retweet(&kept).await;
    ada.retweet(&undone).await;
    app.strip("LikesTable", &["retweet"]).await;
    assert_eq!(ada.retweet(&kept).await, retweet);
    ada.undo("retweets", &undone.id).await;
    assert_eq!(ada.field(&kept, "viewer").await["retweeted"], false);

    flockline(&app, &["reindex"]).await.unwrap();
    assert_eq!(ada.field(&kept, "viewer").await["retweeted"], true);
    assert_eq!(ada.field(&undone, "viewer").await["retweeted"], false);
}

#[tokio::test]
async fn bookmarks_are_private_come_latest_first_and_leave_out_what_is_hidden() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let [first, second, hidden] = [ben.post("first").await, ben.post("second").await, cy.post("third").await];
    for tweet in [&second, &hidden, &cy.retweet(&first).await, &second] {
        ada.bookmark(tweet).await;
    }
    cy.block(&ada).await;
    assert_eq!(ada.ids("/2/users/me/bookmarks").await, [&*first.id, &*second.id]);
    ada.add("bookmarks", json!({"tweet_id": hidden.id})).await.assert_problem(403, "blocks you");
    ben.get(&format!("/2/users/{}/bookmarks", ada.id)).await.assert_problem(403, "your own");
    app.settle().await;
    assert_eq!(ben.notified_of().await, ["retweet"]);
}

#[tokio::test]
async fn only_ones_own_tweet_can_be_pinned_and_a_delete_unpins_it() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (own, other) = (ada.post("mine").await, ben.post("his").await);
    let pin = async |id: &str| ada.edit_profile(json!({"pinned_tweet_id": id})).await;
    let profile =
        async || ben.get(&format!("/2/users/{}?expansions=pinned_tweet_id", ada.id)).await.success();
    pin(&other.id).await.assert_problem(403, "your own tweets");
    pin("x").await.assert_problem(400, "pinned_tweet_id");
    pin(&own.id).await.success();
    let shown = profile().await;
    assert_eq!(
        [&shown["data"]["pinned_tweet_id"], &shown["includes"]["tweets"][0]["text"]],
        [&own.id, &own.text]
    );

    ada.block(&ben).await;
    let shown = profile().await;
    assert!(shown["includes"].is_null() && shown["errors"][0]["reason"] == "blocked_by", "{shown}");
    pin("").await.success();
    assert!(profile().await["data"]["pinned_tweet_id"].is_null());
    pin(&own.id).await.success();
    ada.delete_tweet(&own).await;
    assert!(profile().await["data"]["pinned_tweet_id"].is_null());
}

#[tokio::test]
async fn it_is_exported_and_restored_with_pins_edits_and_threads_and_then_erased() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let ada = source.account("ada").await;
    let tweet = ada.publish(json!({"text": "frist secret", "category": "run"})).await;
    ada.edit(&tweet, "first").await;
    do_all(&ada, &tweet).await;
    ada.edit_profile(json!({"pinned_tweet_id": tweet.id, "name": "Ada Lovelace"})).await.success();
    let deleted = ada.reply(&tweet, "oops").await;
    let below = ada.reply(&deleted, "still here").await;
    ada.delete_tweet(&deleted).await;
    source.settle().await;
    let file = folder.path().join("all.jsonl");
    flockline(&source, &["export", file.to_str().unwrap()]).await.unwrap();
    flockline(&copy, &["import", "--export", file.to_str().unwrap()]).await.unwrap();
    copy.settle().await;

    let ada = copy.account("ada").await;
    assert_eq!(ada.field(&tweet, "viewer").await, state([true; 3]));
    assert_eq!(ada.field(&tweet, "conversation_count").await, 1);
    assert_eq!(ada.ids(&format!("/2/tweets/{}/history", tweet.id)).await.len(), 2);
    assert_eq!(ada.ids(&format!("/2/tweets/{}/thread", tweet.id)).await, [below.id]);
    assert_eq!(ada.ids("/2/users/me/bookmarks").await, [&*tweet.id]);
    let found = ada.get("/2/users/search?query=love&user.fields=pinned_tweet_id").await.success();
    assert_eq!(found["data"][0]["pinned_tweet_id"], tweet.id);

    ada.delete("/2/users/me").await.success();
    copy.settle().await;
    for table in ["FeedsTable", "LikesTable"] {
        assert_eq!(copy.items(table).await, [], "{table}");
    }
    assert!(!format!("{:?}", copy.items("AccountsTable").await).to_lowercase().contains("lovelace"));
}
