//! Threads, and the latest replies under a page's tweets.

use flockline_testing::{TestApp, Tweet, User, tweets_in};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::operating::{flockline, remove_all};

fn path(tweet: &Tweet) -> String {
    format!("/2/tweets/{}/thread", tweet.id)
}

/// Each reply as its depth and its text.
async fn thread(viewer: &User, tweet: &Tweet, page_size: usize) -> Vec<String> {
    let replies: Vec<Value> = viewer.list(&path(tweet), &[("max_results", &page_size.to_string())]).await;
    replies.iter().map(|it| format!("{} {}", it["depth"], it["text"].as_str().unwrap())).collect()
}

async fn latest(viewer: &User, tweet: &Tweet) -> Value {
    viewer.get(&format!("/2/tweets/{}?expansions=latest_reply_ids", tweet.id)).await.success()
}

#[tokio::test]
async fn replies_come_depth_first_and_outlive_a_deleted_or_hidden_parent() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let root = ada.post("root").await;
    let [a, b] = [ben.reply(&root, "a").await, cy.reply(&root, "b").await];
    let [b1, a1] = [ben.reply(&b, "b1").await, ada.reply(&a, "a1").await];
    let a11 = ben.reply(&a1, "a11").await;
    ada.reply(&a, "a2").await;
    app.settle().await;
    for size in [1, 2, 100] {
        assert_eq!(thread(&ada, &root, size).await, ["1 a", "2 a1", "3 a11", "2 a2", "1 b", "2 b1"]);
    }
    assert_eq!(thread(&ada, &a, 100).await, ["1 a1", "2 a11", "1 a2"]);
    assert_eq!(ada.field(&root, "conversation_count").await, 6);
    assert_eq!(ada.search(&format!("in_reply_to_tweet_id:{}", b.id)).await, [b1]);

    ada.delete_tweet(&a1).await;
    ada.mute(&cy).await;
    app.settle().await;
    assert_eq!(thread(&ada, &root, 1).await, ["1 a", "3 a11", "2 a2", "2 b1"]);
    assert_eq!(ada.field(&root, "conversation_count").await, 5);
    let page = ada.get(&format!("{}?expansions=author_id", path(&a11))).await.success();
    assert_eq!(page["meta"]["ancestor_ids"], json!([root.id, a.id, a1.id]));
    assert_eq!(tweets_in(&json!({"data": page["includes"]["tweets"]})), [root.clone(), a]);
    assert_eq!([&page["errors"][0]["value"], &page["errors"][0]["reason"]], [&*a1.id, "deleted"]);

    let page = ada.get(&path(&a1)).await.success();
    assert_eq!([&page["data"][0]["text"], &page["errors"][0]["reason"]], ["a11", "deleted"]);

    ada.block(&ben).await;
    let page = ben.get(&path(&root)).await.success();
    assert!(page["data"].is_null() && page["errors"][0]["reason"] == "blocked_by", "{page}");
    let foreign =
        cy.get(&format!("{}?max_results=1", path(&root))).await.success()["meta"]["next_token"].take();
    cy.get(&format!("{}?pagination_token={}", path(&b), foreign.as_str().unwrap()))
        .await
        .assert_problem(400, "pagination_token");
}

#[tokio::test]
async fn a_thread_deeper_than_a_token_holds_is_paged_exactly_in_whatever_order_it_was_indexed() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    app.pause().await;
    let mut chain = vec![ada.post("root").await];
    for depth in 1..=55 {
        chain.push(ada.reply(&chain[depth - 1], "down").await);
    }
    let sides = (1..=55).rev().filter(|depth| depth % 9 != 0).collect_vec();
    for depth in &sides {
        ada.reply(&chain[depth - 1], "up").await;
    }
    let jobs = app.hold("IngestQueue").await;
    for batch in jobs.chunks(10).rev().chain(jobs[..40].chunks(1)) {
        app.deliver("IngestQueue", batch).await;
    }
    let expected =
        (1..=55).map(|depth| format!("{depth} down")).chain(sides.iter().map(|depth| format!("{depth} up")));
    let expected = expected.collect_vec();
    for size in [7, 100] {
        assert_eq!(thread(&ada, &chain[0], size).await, expected);
    }
    let meta = async |size| {
        ada.get(&format!("{}?max_results={size}", path(&chain[55]))).await.success()["meta"].take()
    };
    let ids = chain.iter().map(|tweet| &tweet.id).collect_vec();
    let (whole, cut) = (meta(100).await, meta(1).await);
    assert_eq!((&whole["ancestor_ids"], &whole["more_ancestors"]), (&json!(ids[..55]), &Value::Null));
    assert_eq!((&cut["ancestor_ids"], &cut["more_ancestors"]), (&json!(ids[5..55]), &json!(true)));
    ada.delete_tweet(&chain[5]).await;
    assert_eq!(meta(1).await["ancestor_ids"], json!(ids[6..55]));
}

#[tokio::test]
async fn the_latest_replies_are_the_newest_two_direct_ones_that_the_caller_may_see() {
    let app = TestApp::start().await;
    let [ada, ben, troll] = app.accounts(["ada", "ben", "troll"]).await;
    let root = ada.post("root").await;
    assert_eq!(latest(&ada, &root).await["data"]["latest_reply_ids"], json!([]));
    let [first, second, third] =
        [ben.reply(&root, "1").await, ben.reply(&root, "2").await, ben.reply(&root, "3").await];
    ben.reply(&first, "deeper").await;
    ben.delete_tweet(&third).await;
    for _ in 0..10 {
        troll.reply(&root, "noise").await;
    }
    ada.mute(&troll).await;
    app.settle().await;

    for tweet in [&root, &ben.retweet(&root).await] {
        let page = latest(&ada, tweet).await;
        assert_eq!(page["data"]["latest_reply_ids"], json!([second.id, first.id]));
        assert_eq!(page["includes"]["tweets"][0]["author_id"], page["includes"]["users"][0]["id"]);
        assert!(!page.to_string().contains("noise"));
    }
}

#[tokio::test]
async fn reindex_fills_in_the_first_releases_threads_and_counts_them_once() {
    let app = TestApp::cold(&[]).await;
    let ada = app.account("ada").await;
    let root = ada.post("root").await;
    let gone = ada.reply(&root, "gone").await;
    let [early, late] = [ada.reply(&gone, "early").await, ada.reply(&gone, "late").await];
    ada.reply(&late, "deep").await;
    app.settle().await;
    app.strip("TweetsTable", &["counts_in_root", "deep_replies"]).await;
    ada.delete_tweet(&gone).await;
    ada.delete_tweet(&early).await;
    app.settle().await;
    remove_all(&app, "IndexTable").await;

    for _ in 0..2 {
        flockline(&app, &["reindex"]).await.unwrap();
        app.settle().await;
        assert_eq!(thread(&ada, &root, 100).await, ["2 late", "3 deep"]);
        assert_eq!(ada.field(&root, "conversation_count").await, 2);
    }
    ada.delete_tweet(&late).await;
    app.settle().await;
    assert_eq!(ada.field(&root, "conversation_count").await, 1);
}

#[tokio::test]
async fn a_lookup_of_a_hundred_tweets_has_the_latest_replies_of_each() {
    let app = TestApp::cold(&[]).await;
    let ada = app.account("ada").await;
    let tweets = ada.post_many(100).await;
    for tweet in &tweets {
        ada.reply(tweet, "yes").await;
    }
    app.settle().await;
    let ids = tweets.iter().map(|tweet| &tweet.id).join(",");
    let answer = ada.get(&format!("/2/tweets?ids={ids}&expansions=latest_reply_ids")).await.success();
    assert_eq!(answer["includes"]["tweets"].as_array().unwrap().len(), 100);
}
