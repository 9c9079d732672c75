//! Home on a socket: what comes down it, and what that costs.

use flockline::Usage;
use flockline_testing::{TestApp, User};
use serde_json::json;

use crate::celebrities::fan_of_two;
use crate::home::reader_and_author;
use crate::visibility::{moderator, withhold};

/// What `function` spends on one tweet.
/// Without the CPU time, which no two runs share.
pub async fn cost_of_a_tweet(app: &TestApp, function: &str, author: &User) -> Usage {
    app.settle().await;
    let before = app.usage(function).await;
    author.post("how much?").await;
    app.settle().await;
    Usage { cpu_ms: 0.0, ..app.usage(function).await - before }
}

#[tokio::test]
async fn a_pushed_tweet_is_the_object_that_the_api_gives() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut socket = ada.watch_home().await;
    let tweet = ben.post("hello, @ada #rust").await;

    let event = socket.next().await;
    let path = format!("/2/tweets/{}?tweet.fields=author_id,created_at,entities", tweet.id);
    for (field, value) in ada.get(&path).await.success()["data"].as_object().unwrap() {
        assert_eq!(&event["data"][field], value, "{field}");
    }
    assert_eq!([&event["type"], &event["id"]], ["tweet", "home"]);
    assert_eq!(event["includes"]["users"][0]["username"], "ben");
    assert!(event["sync_token"].is_string());
}

#[tokio::test]
async fn every_socket_of_an_account_gets_its_own_and_its_celebrities_tweets() {
    let (app, [ada, sun, moon]) = fan_of_two().await;
    let sockets = [ada.watch_home().await, ada.watch_home().await];
    let posted = [sun.post("day").await, moon.post("night").await, ada.post("dusk").await];
    app.settle().await;
    for mut socket in sockets {
        assert_eq!(socket.tweets().await, posted);
    }
}

#[tokio::test]
async fn an_author_who_is_promoted_meanwhile_keeps_arriving() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut socket = ada.watch_home().await;
    let before = ben.post("unknown").await;
    app.settle().await;
    app.account("cy").await.follow(&ben).await;
    app.settle().await;
    let after = ben.post("famous").await;
    app.settle().await;
    assert_eq!(socket.tweets().await, [before, after]);
}

#[tokio::test]
async fn a_follow_and_an_unfollow_take_effect_on_an_open_socket() {
    for threshold in ["10000", "1"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [_, ben] = reader_and_author(&app).await;
        let cy = app.account("cy").await;
        let earlier = ben.post("earlier").await;
        app.settle().await;
        let mut socket = cy.watch_home().await;
        cy.follow(&ben).await;
        app.settle().await;
        let later = ben.post("later").await;
        app.settle().await;
        assert_eq!(socket.tweets().await, [earlier, later]);

        cy.unfollow(&ben).await;
        assert_eq!(cost_of_a_tweet(&app, "push", &ben).await.invocations, 0);
        assert_eq!(socket.tweets().await, []);
    }
}

#[tokio::test]
async fn a_deletion_follows_its_tweet() {
    for threshold in ["10000", "1"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [ada, ben] = reader_and_author(&app).await;
        let mut socket = ada.watch_home().await;
        let tweet = ben.post("oops").await;
        app.settle().await;
        ben.delete_tweet(&tweet).await;
        app.settle().await;
        assert_eq!(
            socket.summary().await,
            ["delete", "tweet"].map(|kind| format!("home: {kind} {}", tweet.id))
        );
    }
}

#[tokio::test]
async fn a_socket_shows_what_home_shows() {
    let app = TestApp::start().await;
    let [ada, ben, muted, blocked, stranger] =
        app.accounts(["ada", "ben", "muted", "blocked", "stranger"]).await;
    ada.follow_all(&[&ben, &muted]).await;
    ada.mute(&muted).await;
    ada.block(&blocked).await;
    app.settle().await;
    let mut socket = ada.watch_home().await;

    muted.post("unheard").await;
    ben.retweet(&blocked.post("unwelcome").await).await;
    let aside = stranger.post("an aside").await;
    ben.reply(&aside, "to someone whom ada does not follow").await;
    let shown = [ben.retweet(&aside).await, ben.quote(&aside, "look").await];
    app.settle().await;
    assert_eq!(socket.tweets().await, shown);
    assert_eq!(ada.home().await.len(), shown.len());
}

#[tokio::test]
async fn a_socket_is_in_the_country_where_its_ticket_was_issued() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    withhold(&moderator(&app).await, "users", &ben.id, &["FR"]).await.success();
    let [mut french, mut german] =
        [ada.in_country("FR").watch_home().await, ada.in_country("DE").watch_home().await];
    french.track("bonjour").await;
    let tweet = ben.post("bonjour").await;
    app.settle().await;
    assert_eq!(french.tweets().await, []);
    assert_eq!(german.tweets().await, [tweet]);
}

#[tokio::test]
async fn a_tweet_too_large_for_a_frame_comes_as_its_id() {
    let app = TestApp::with(&[("MaxTweetLength", "10000")]).await;
    let [ada, ben] = reader_and_author(&app).await;
    let tags = "#a ".repeat(3000);
    let quoted = ben.post(&tags).await;
    app.settle().await;
    let mut socket = ada.watch_home().await;
    let quote = ben.quote(&quoted, &tags).await;
    let event = socket.next().await;
    assert_eq!([&event["data"], &event["truncated"]], [&json!({"id": quote.id}), &json!(true)]);
}

#[tokio::test]
async fn readers_who_are_offline_cost_push_nothing() {
    for threshold in ["10000", "1"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [ada, ben] = reader_and_author(&app).await;
        assert_eq!(cost_of_a_tweet(&app, "push", &ben).await, Usage::default());

        let mut socket = ada.watch_home().await;
        socket.track("much").await;
        assert_ne!(cost_of_a_tweet(&app, "push", &ben).await, Usage::default());
        socket.close().await;
        assert_eq!(cost_of_a_tweet(&app, "push", &ben).await, Usage::default());
    }
}

#[tokio::test]
async fn a_celebrity_costs_by_the_followers_who_are_online() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let (star, fans) = (app.account("star").await, app.crowd(20).await);
    let (online, offline) = fans.split_at(2);
    let mut sockets = Vec::new();
    for fan in online {
        fan.follow(&star).await;
        sockets.push(fan.watch_home().await);
    }
    let cost =
        async || [cost_of_a_tweet(&app, "fanout", &star).await, cost_of_a_tweet(&app, "push", &star).await];
    let with_two_followers = cost().await;
    for fan in offline {
        fan.follow(&star).await;
    }
    assert_eq!(cost().await, with_two_followers);
    for mut socket in sockets {
        assert_eq!(socket.tweets().await.len(), 4);
    }
}
