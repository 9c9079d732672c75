//! Which matches search shows, in what order, and over how many pages.

use std::time::Duration;

use flockline::Options;
use flockline_testing::{TestApp, in_folder, owned, tweets_in};
use futures::{StreamExt, stream};
use itertools::Itertools;
use reqwest::Method;
use serde_json::json;

use crate::finding::{ask, found};

#[tokio::test]
async fn search_all_reaches_past_a_week_and_keeps_to_its_window() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let tweets = ada.post_many(4).await;
    app.settle().await;
    app.advance_clock(Duration::from_hours(8 * 24)).await;

    assert_eq!(ada.search("tweet").await, []);
    let between = [("query", "tweet"), ("since_id", &tweets[3].id), ("until_id", &tweets[0].id)];
    assert_eq!(tweets_in(&ask(&ada, &between).await.success()), tweets[1..3]);
}

#[tokio::test]
async fn a_query_that_runs_out_of_budget_gives_what_it_has_and_a_next_token() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let oldest = ada.post("hay #needle").await;
    stream::iter(0..1300).for_each_concurrent(16, async |_| drop(ada.post("hay").await)).await;
    let newest = ada.post("hay #needle").await;
    app.settle().await;

    let query = ("query", "hay has:hashtags");
    let first = ask(&ada, &[query]).await.success();
    assert_eq!(tweets_in(&first), [newest]);
    let second =
        ask(&ada, &[query, ("next_token", first["meta"]["next_token"].as_str().unwrap())]).await.success();
    assert_eq!(tweets_in(&second), [oldest]);
    assert!(second["meta"]["next_token"].is_null());

    // Half a unit for each of 1,000 candidates, and a little for their postings.
    let before = app.usage("search").await;
    ask(&ada, &[query, ("max_results", "100")]).await.success();
    let units = (app.usage("search").await - before).read_units;
    assert!(units < 540.0, "{units} read units");
}

#[tokio::test]
async fn relevancy_favours_a_close_match_engagement_and_youth() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let old = ada.post("plums").await;
    app.advance_clock(Duration::from_hours(72)).await;
    let young = ada.post("plums").await;
    let (liked, ignored) = (ada.post("pears").await, ada.post("pears").await);
    let (close, loose) =
        (ada.post("figs").await, ada.post("a long list of things to buy, with figs among them").await);
    ben.like(&liked).await;
    app.settle().await;

    for (query, expected) in [("plums", [young, old]), ("pears", [liked, ignored]), ("figs", [close, loose])]
    {
        let page = ask(&ada, &[("query", query), ("sort_order", "relevancy")]).await.success();
        assert_eq!(tweets_in(&page), expected, "{query}");
    }
}

#[tokio::test]
async fn likes_between_pages_of_relevancy_neither_repeat_nor_skip_a_tweet() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    // More than are ranked at once.
    let tweets: Vec<_> = stream::iter(0..230).map(|_| ada.post("tweet")).buffered(16).collect().await;
    app.settle().await;

    let query = [("query", "tweet"), ("sort_order", "relevancy"), ("max_results", "70")];
    let mut page = ask(&ada, &query).await.success();
    let mut seen = tweets_in(&page);
    while let Some(token) = page["meta"]["next_token"].as_str() {
        for unseen in tweets.iter().filter(|tweet| !seen.contains(tweet)).step_by(40) {
            ben.like(unseen).await;
        }
        app.settle().await;
        page = ask(&ada, &[&query[..], &[("next_token", token)]].concat()).await.success();
        seen.extend(tweets_in(&page));
    }
    let [seen, tweets] = [seen, tweets].map(|all| all.into_iter().map(|it| it.id).sorted().collect_vec());
    assert_eq!(seen, tweets);
}

#[tokio::test]
async fn changing_the_number_of_shards_loses_nothing_and_deleting_still_removes_postings() {
    let folder = tempfile::tempdir().unwrap();
    let start = |shards| {
        TestApp::launch(Options { parameters: owned(&[("SearchShards", shards)]), ..in_folder(&folder) })
    };
    let mut tweets = Vec::new();
    for shards in ["2", "7", "1"] {
        let app = start(shards).await;
        let ada = app.account("ada").await;
        assert_eq!(ada.search("tweet").await, tweets, "on changing to {shards}");
        tweets.splice(..0, ada.post_many(10).await);
        app.settle().await;
        assert_eq!(ada.search("tweet from:ada").await, tweets, "with {shards}");
        app.stack.stop().await;
    }

    let app = start("3").await;
    let ada = app.account("ada").await;
    for tweet in &tweets {
        ada.delete_tweet(tweet).await;
    }
    app.settle().await;
    for tweet in &tweets {
        assert_eq!(crate::finding::postings(&app, tweet).await, 0);
    }
}

#[tokio::test]
async fn search_hides_what_is_muted_blocked_withheld_or_deleted_in_either_order() {
    let app = TestApp::start().await;
    let [ada, muted, blocked, blocker, cy] = app.accounts(["ada", "muted", "blocked", "blocker", "cy"]).await;
    let shown = cy.post("news").await;
    for author in [&muted, &blocked, &blocker] {
        let tweet = author.post("news").await;
        cy.retweet(&tweet).await;
        cy.quote(&tweet, "news").await;
    }
    let (withheld, deleted) = (cy.post("news").await, cy.post("news").await);
    ada.retweet(&deleted).await;
    app.settle().await;
    assert_eq!(found(&ada, "news").await.len(), 13);

    // The index hears of none of this.
    app.pause().await;
    ada.mute(&muted).await;
    ada.block(&blocked).await;
    blocker.block(&ada).await;
    cy.delete_tweet(&deleted).await;
    let moderator = app.sign_in(json!({"subject": "mod", "moderator": true})).await;
    let path = format!("/2/tweets/{}/withheld", withheld.id);
    moderator.send_json(Method::PUT, &path, json!({"country_codes": ["XX"]})).await.success();

    for order in ["recency", "relevancy"] {
        let page = ask(&ada, &[("query", "news"), ("sort_order", order)]).await.success();
        assert_eq!(tweets_in(&page), std::slice::from_ref(&shown), "{order}");
    }
}
