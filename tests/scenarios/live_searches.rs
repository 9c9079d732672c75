//! Searches that stay open, and the firehose.

use flockline_testing::{TestApp, User};
use serde_json::json;

use crate::home::reader_and_author;
use crate::socket_home::cost_of_a_tweet;

#[tokio::test]
async fn one_socket_carries_several_subscriptions_and_drops_them_singly() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut socket = ada.watch_home().await;
    socket.subscribe("inbox", json!({"channel": "notifications"})).await;
    socket.track("coffee").await;
    socket.track("tea").await;
    let id = ben.post("coffee or tea?").await.id;
    app.settle().await;
    assert_eq!(socket.summary().await, ["coffee", "home", "tea"].map(|name| format!("{name}: tweet {id}")));

    for id in ["home", "coffee"] {
        let answer = socket.ask(json!({"action": "unsubscribe", "id": id})).await;
        assert_eq!(answer, json!({"type": "unsubscribed", "id": id}));
    }
    let id = ben.post("tea or coffee?").await.id;
    app.settle().await;
    assert_eq!(socket.summary().await, [format!("tea: tweet {id}")]);
}

#[tokio::test]
async fn a_notification_comes_down_the_socket_unless_its_actor_is_muted() {
    let app = TestApp::start().await;
    let [ada, ben, muted] = app.accounts(["ada", "ben", "muted"]).await;
    ada.mute(&muted).await;
    let tweet = ada.post("hello").await;
    let mut socket = ada.connect().await;
    socket.subscribe("inbox", json!({"channel": "notifications"})).await;
    ben.like(&tweet).await;
    muted.like(&tweet).await;
    app.settle().await;

    let [event] = socket.events().await.try_into().unwrap();
    assert_eq!([&event["type"], &event["id"], &event["data"]["kind"]], ["notification", "inbox", "like"]);
    assert_eq!([&event["data"]["actor_id"], &event["data"]["tweet_id"]], [&json!(ben.id), &json!(tweet.id)]);
}

#[tokio::test]
async fn a_live_search_finds_what_search_finds() {
    let app = TestApp::start().await;
    let [ada, ben, cy, muted] = app.accounts(["ada", "ben", "cy", "muted"]).await;
    ada.mute(&muted).await;
    let mut sockets = Vec::new();
    for query in [
        "coffee -milk",
        "coffee OR tea",
        "\"black coffee\"",
        "(coffee milk) OR (coffee black)",
        "from:cy",
        "#morning -is:retweet",
        "@ada",
        "marlow OR été",
        "#\u{6A9}\u{6CC}\u{641} \u{643}\u{64A}\u{641}",
        "https://example.org/wiki/お茶",
    ] {
        let mut socket = ada.connect().await;
        socket.track(query).await;
        sockets.push((query, socket));
    }
    let black = ben.post("Black COFFEE #morning").await;
    ben.post("coffee, black, or tea with milk").await;
    cy.post("tea, @ada?").await;
    cy.retweet(&black).await;
    muted.post("coffee").await;
    ben.post("Marlow's #\u{643}\u{64A}\u{641} https://example.org/wiki/お茶").await;
    ben.post("l'été #\u{6A9}\u{6CC}\u{641} これはhttps://example.org/wiki/お茶です").await;
    app.settle().await;

    for (query, mut socket) in sockets {
        let mut found = ada.search(query).await;
        found.reverse();
        assert!(!found.is_empty(), "{query}");
        assert_eq!(socket.tweets().await, found, "{query}");
    }
}

#[tokio::test]
async fn the_firehose_is_for_moderators_and_like_a_query_carries_deletions() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let refusal = ada.connect().await.try_subscribe("all", json!({"channel": "firehose"})).await;
    assert_eq!(refusal, json!({"type": "error", "id": "all", "detail": "The firehose is for moderators."}));

    let moderator = User::sign_up(app.sign_in(json!({"subject": "mo", "moderator": true})).await, "mo").await;
    let mut socket = moderator.connect().await;
    socket.subscribe("all", json!({"channel": "firehose"})).await;
    socket.track("oops").await;
    socket.track("unrelated").await;
    let tweet = ada.post("oops").await;
    app.settle().await;
    assert_eq!(socket.summary().await, ["all", "oops"].map(|name| format!("{name}: tweet {}", tweet.id)));
    ada.delete_tweet(&tweet).await;
    app.settle().await;
    assert_eq!(socket.summary().await, ["all", "oops"].map(|name| format!("{name}: delete {}", tweet.id)));
}

#[tokio::test]
async fn queries_that_a_tweet_does_not_match_add_nothing_to_its_cost() {
    let app = TestApp::cold(&[]).await;
    let ada = app.account("ada").await;
    let mut socket = ada.connect().await;
    socket.track("much").await;
    ada.post("the first tweet also records the number of shards").await;
    let cost =
        async || [cost_of_a_tweet(&app, "ingest", &ada).await, cost_of_a_tweet(&app, "push", &ada).await];
    let alone = cost().await.map(|used| used.requests);
    assert_eq!(socket.tweets().await.len(), 2);
    for number in 1..20 {
        socket.track(&format!("much w{number}")).await;
    }
    assert_eq!(cost().await.map(|used| used.requests), alone);
}
