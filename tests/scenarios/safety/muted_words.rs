use std::time::Duration;

use flockline_testing::{TestApp, column, tweets_in};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::notifications::ALL_CHANNELS;

#[tokio::test]
async fn a_muted_word_leaves_home_by_searchs_own_matching_wherever_a_tweet_shows_it() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow(&ben).await;
    let far = cy.post("Modern ART").await;
    for text in ["#Art", "le cafe", "映画のネタバレです", "👍🏽", "The season finale!"] {
        ben.post(text).await;
    }
    ben.quote(&far, "look").await;
    ben.retweet(&far).await;
    let photo =
        json!({"items": [{"type": "photo", "url": "https://example.com/a.png", "alt_text": "street art"}]});
    ben.publish(json!({"text": "look", "media": photo})).await;
    let mine = ada.post("my art").await;
    let spared =
        [ben.quote(&mine, "well done").await, ben.post("a party, and the finale of the season").await];
    app.settle().await;
    assert_eq!(ada.home().await.len(), 11);

    let art = ada.mute_word("art").await;
    for phrase in ["café", "ネタバレ", "👍", "season finale"] {
        ada.mute_word(phrase).await;
    }
    for _ in 0..3 {
        assert_eq!(ada.home_by(2).await, [spared[1].clone(), spared[0].clone(), mine.clone()]);
    }
    assert_eq!((ada.search("from:cy art").await, ben.home().await.len()), (vec![far.clone()], 10));
    let why = ada.get(&format!("/2/users/me/timelines/explain?tweet_id={}", far.id)).await.success();
    assert_eq!(why["data"]["in_home"], false);

    ada.undo("muted_words", &art).await;
    assert_eq!(ada.home().await.len(), 7);
}

#[tokio::test]
async fn it_holds_for_polls_open_and_new_sockets_mentions_and_every_kind_of_notification() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let (ada, ben) = (app.reachable_account("ada").await, app.account("ben").await);
    ada.follow(&ben).await;
    ben.post("an early spoiler @ada").await;
    app.settle().await;
    let (mut page, sent, mut open) =
        (ada.home_page("").await, app.tally_sent().await, ada.watch_home().await);
    let word = ada.mute_word("spoiler").await;
    let mut new = ada.watch_home().await;
    for socket in [&mut open, &mut new] {
        socket.subscribe("inbox", json!({"channel": "notifications"})).await;
        socket.track("from:ben").await;
    }
    let before = open.sync_token.clone();
    ben.post("a spoiler @ada").await;
    let harmless = ben.post("harmless").await;
    app.settle().await;

    let heard = ["from:ben", "home"].map(|channel| format!("{channel}: tweet {}", harmless.id));
    assert_eq!([open.summary().await, new.summary().await], [heard.clone(), heard]);
    assert_eq!(ada.watch_home_since(before).await.tweets().await, std::slice::from_ref(&harmless));
    assert_eq!(ada.poll(&mut page).await, [harmless]);
    assert_eq!((ada.mentions().await, ada.inbox().await, app.tally_sent().await), (vec![], vec![], sent));
    let groups = ada.get("/2/users/me/notifications/groups").await.success();
    assert_eq!(groups["meta"], json!({"result_count": 0, "unread_count": 0}));

    ada.undo("muted_words", &word).await;
    app.settle().await;
    ada.poll(&mut page).await;
    assert_eq!((ada.home().await.len(), &page["meta"]["gap"]), (3, &json!(true)));
}

#[tokio::test]
async fn it_holds_in_discover() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.follow(&ben).await;
    let tweets = [cy.post("a spoiler").await, cy.post("harmless").await];
    for tweet in &tweets {
        ben.like(tweet).await;
    }
    app.settle().await;
    let discovered = async || tweets_in(&ada.get("/2/users/me/discover").await.success());
    assert_eq!(discovered().await.len(), 2);
    ada.mute_word("spoiler").await;
    assert_eq!(discovered().await, tweets[1..]);
}

#[tokio::test]
async fn a_word_expires_and_muting_it_again_sets_when() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    ben.post("the finale").await;
    app.settle().await;
    let (id, soon) = (ada.mute_word("Finale").await, Timestamp::now() + SignedDuration::from_hours(1));
    let again = ada.add("muted_words", json!({"phrase": " finale ", "expires_at": soon})).await;
    assert_eq!((again.status, &again.json["data"]["id"]), (201, &json!(id)));
    let listed = async || column(&ada.list::<Value>("/2/users/me/muted_words", &[]).await, "phrase");
    assert_eq!((ada.home().await.len(), listed().await), (0, vec!["Finale".to_owned()]));

    app.advance_clock(Duration::from_mins(61)).await;
    assert_eq!((ada.home().await.len(), listed().await), (1, vec![]));
}

#[tokio::test]
async fn words_that_are_muted_at_once_are_all_kept_up_to_the_limit_and_bad_ones_are_refused() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    for (body, cause) in [
        (json!({"phrase": "?!"}), "no letter, digit or emoji"),
        (json!({"phrase": "a".repeat(101)}), "the most is 100"),
        (json!({"phrase": "a", "expires_at": "2020-01-01T00:00:00Z"}), "in the future"),
    ] {
        ada.add("muted_words", body).await.assert_problem(400, cause);
    }
    for round in 0..40 {
        futures::future::join_all(
            (0..5).map(async |place| ada.mute_word(&format!("w{round}x{place}")).await),
        )
        .await;
    }
    assert_eq!(ada.list::<Value>("/2/users/me/muted_words", &[]).await.len(), 200);
    ada.add("muted_words", json!({"phrase": "more"})).await.assert_problem(409, "at most 200");
}
