//! Sync tokens on a socket: whatever becomes of a push, the client misses nothing.

use flockline::Message;
use flockline_testing::{TestApp, Tweet, User, tweets_in};

use crate::home::reader_and_author;
use crate::home_cache::{TABLE, key};

/// Posts a tweet and delivers it to timelines, but keeps its push back.
async fn post_unpushed(app: &TestApp, author: &User) -> (Tweet, Vec<Message>) {
    let post = async {
        let tweet = author.post("held").await;
        app.work_off("FanoutQueue").await;
        tweet
    };
    app.holding("PushQueue", post).await
}

#[tokio::test]
async fn a_client_that_reconnects_gets_what_it_missed_and_no_more() {
    for threshold in ["10000", "1"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [ada, ben] = reader_and_author(&app).await;
        let mut socket = ada.watch_home().await;
        let seen = ben.post("seen").await;
        app.settle().await;
        assert_eq!(socket.tweets().await, [seen]);
        let sync_token = socket.close().await;

        let missed = ben.post("missed").await;
        app.settle().await;
        let mut socket = ada.watch_home_since(sync_token).await;
        let live = ben.post("live").await;
        app.settle().await;
        assert_eq!(socket.tweets().await, [missed, live]);
    }
}

#[tokio::test]
async fn a_long_backlog_comes_whole_and_tokens_pass_between_http_and_sockets() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let page = ada.home_page("").await;
    app.pause().await;
    let mut missed = ben.post_many(210).await;
    missed.reverse();
    app.work_off("FanoutQueue").await;
    app.hold("IngestQueue").await;
    app.resume().await;

    let mut socket = ada.watch_home_since(page["meta"]["sync_token"].as_str().map(str::to_owned)).await;
    app.settle().await;
    assert_eq!(socket.tweets().await, missed);
    let poll = ada.home_page(&format!("sync_token={}", socket.sync_token.unwrap())).await;
    assert_eq!(tweets_in(&poll), []);
}

#[tokio::test]
async fn a_token_does_not_pass_a_push_that_was_overtaken() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut socket = ada.watch_home().await;
    let (late, held) = post_unpushed(&app, &ben).await;
    let prompt = ben.post("prompt").await;
    app.settle().await;
    assert_eq!(socket.tweets().await, std::slice::from_ref(&prompt));
    let mut second = ada.watch_home_since(socket.sync_token.clone()).await;
    assert_eq!(second.tweets().await, [late.clone(), prompt]);

    app.deliver("PushQueue", &held).await;
    app.deliver("PushQueue", &held).await;
    assert_eq!(socket.tweets().await, [late]);
    assert_eq!(ada.watch_home_since(socket.close().await).await.tweets().await, []);
}

#[tokio::test]
async fn a_lost_push_is_made_up_for_without_reconnecting() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut socket = ada.watch_home().await;
    let (lost, _) = post_unpushed(&app, &ben).await;
    ben.post_many(20).await;
    app.settle().await;
    assert_eq!(socket.tweets().await[0], lost);
}

#[tokio::test]
async fn a_timeline_that_was_begun_afresh_is_reported_as_a_gap_and_goes_on() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut stayed = ada.watch_home().await;
    app.dynamodb().delete_item().table_name(TABLE).set_key(key(&ada, "head")).send().await.unwrap();
    let mut returned = ada.watch_home_since(stayed.sync_token.clone()).await;
    assert_eq!(returned.summary().await, ["home: gap -"]);
    assert_eq!(stayed.summary().await, ["home: gap -"]);

    let tweet = [ben.post("after the gap").await];
    app.settle().await;
    assert_eq!(returned.tweets().await, tweet);
    assert_eq!(stayed.tweets().await, tweet);
}
