//! A tweet is edited in place, and everything follows its newest text.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flockline::Options;
use flockline_testing::{TestApp, Tweet, User, column, owned};
use futures::future::join_all;
use itertools::Itertools;
use serde_json::json;
use tokio::sync::Notify;

use crate::units::cost;

async fn history(viewer: &User, tweet: &Tweet) -> Vec<String> {
    column(&viewer.list(&format!("/2/tweets/{}/history", tweet.id), &[("max_results", "2")]).await, "text")
}

#[tokio::test]
async fn search_mentions_caches_and_the_topic_follow_the_newest_text() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let tweet = ada.post("a hard rnu with @ben").await;
    let retweet = cy.retweet(&tweet).await;
    app.settle().await;
    for _ in 0..6 {
        assert_eq!(cy.field(&tweet, "text").await, tweet.text);
    }
    let edited = ada.edit(&tweet, "a hard run with @cy").await;
    assert_eq!(edited.id, tweet.id);
    for _ in 0..3 {
        assert_eq!(cy.home().await[0].text, "RT @ada: a hard run with @cy");
    }
    app.settle().await;

    assert_eq!(cy.search("hard run").await.iter().map(|it| &it.id).collect_vec(), [&retweet.id, &tweet.id]);
    assert_eq!(cy.search("rnu").await, []);
    let stale = flockline_model::token::digest::<6>("w:rnu");
    assert!(app.items("IndexTable").await.iter().all(|row| !row["pk"].as_s().unwrap().starts_with(&stale)));
    assert_eq!((ben.mentions().await, cy.mentions().await), (vec![], vec![edited.clone()]));
    assert_eq!((ben.notified_of().await.len(), cy.notified_of().await), (0, vec!["mention".into()]));
    assert_eq!(history(&ben, &retweet).await, [edited.text, tweet.text]);
    assert!(ben.field(&retweet, "edited_at").await.is_string());
    assert_eq!(column(&app.sent("events").await, "type").iter().filter(|it| *it == "edit").count(), 1);
}

#[tokio::test]
async fn an_account_is_told_of_a_mention_once_however_often_it_is_removed_and_added() {
    let app = TestApp::with(&[("EmailSender", "flock@example.com")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    app.add_contact(&ben, "email", "ben@example.com").await;
    let tweet = ada.post("hello").await;
    for text in ["hello @ben", "hello", "hello @ben!"] {
        ada.edit(&tweet, text).await;
        app.settle().await;
    }
    assert_eq!((ben.notified_of().await, app.tally_sent().await[0]), (vec!["mention".into()], 1));
}

#[tokio::test]
async fn an_author_has_five_edits_in_an_hour_and_a_service_has_no_limits() {
    let app = TestApp::start().await;
    let ([ada, ben], service) = (app.accounts(["ada", "ben"]).await, app.service().await);
    let (tweet, other) = (ada.post("0").await, ada.post("other").await);
    let text = |text: &str| json!({"text": text});
    ben.try_edit(&tweet, text("mine")).await.assert_problem(403, "Only its author");
    service
        .with_header("x-act-as", "ben")
        .try_edit(&tweet, text("mine"))
        .await
        .assert_problem(403, "Only its author");
    ada.try_edit(&tweet, text(" ")).await.assert_problem(400, "empty");
    ada.try_edit(&tweet, json!({})).await.assert_problem(400, "An edit needs");
    ada.try_edit(&tweet, text(&"a".repeat(281))).await.assert_problem(400, "`text`");
    ben.try_edit(&ben.retweet(&tweet).await, text("x")).await.assert_problem(400, "a retweet");

    // A repeat is no edit, not even of the last.
    for number in ["1", "1", "2", "3", "4", "5", "5"] {
        ada.edit(&tweet, number).await;
    }
    ada.try_edit(&tweet, text("6")).await.assert_problem(403, "5 times");
    assert_eq!(ada.field(&tweet, "edit_controls").await["edits_remaining"], 0);
    app.advance_clock(Duration::from_mins(61)).await;
    ada.try_edit(&other, text("late")).await.assert_problem(403, "60 minutes");
    service.try_edit(&tweet, text("6")).await.success();
    assert_eq!(history(&ben, &tweet).await, ["6", "5", "4", "3", "2", "1", "0"]);

    ada.block(&ben).await;
    assert_eq!(history(&ben, &tweet).await, [""; 0]);
    ada.delete_tweet(&tweet).await;
    service.try_edit(&tweet, text("7")).await.assert_problem(404, "no tweet");
    app.settle().await;
    assert!(app.items("FeedsTable").await.iter().all(|row| !row.contains_key("text")));
}

#[tokio::test]
async fn a_services_change_to_custom_alone_is_not_shown_as_an_edit() {
    let app = TestApp::start().await;
    let (ada, service) = (app.account("ada").await, app.service().await);
    let tweet = ada.publish(json!({"text": "a run", "custom": {"km": 5}})).await;
    app.settle().await;
    let mut socket = ada.watch_home().await;
    assert_eq!(ada.field(&tweet, "custom").await, json!({"km": 5}));
    service.try_edit(&tweet, json!({"text": "a run", "custom": {"km": 6}})).await.success();
    app.settle().await;
    assert_eq!(ada.field(&tweet, "custom").await, json!({"km": 6}));
    assert!(ada.field(&tweet, "edited_at").await.is_null() && socket.events().await.is_empty());
    assert_eq!(history(&ada, &tweet).await.len(), 1);

    ada.try_edit(&tweet, json!({"custom": {}})).await.success();
    assert!(ada.field(&tweet, "custom").await.is_null() && ada.field(&tweet, "edited_at").await.is_string());
}

#[tokio::test]
async fn of_edits_at_once_none_is_lost_and_xs_form_keeps_the_id() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let tweet = ada.post("0").await;
    let changes = [json!({"text": "1"}), json!({"text": "2"}), json!({"custom": {"km": 5}})];
    join_all(changes.map(async |changes| ada.try_edit(&tweet, changes).await.success())).await;
    let mut edit = json!({"text": "3", "edit_options": {"previous_post_id": tweet.id}});
    assert_eq!(ada.publish(edit.clone()).await.id, tweet.id);
    assert_eq!(history(&ada, &tweet).await.into_iter().sorted().dedup().collect_vec(), ["0", "1", "2", "3"]);
    assert_eq!(ada.field(&tweet, "custom").await, json!({"km": 5}));
    edit["quote_tweet_id"] = tweet.id.into();
    ada.post_json("/2/tweets", edit).await.assert_problem(400, "quote_tweet_id");
}

#[tokio::test]
async fn sockets_hear_of_an_edit_and_a_search_that_it_newly_fits_gets_the_tweet() {
    for threshold in ["1", "100"] {
        let app = TestApp::with(&[("CelebrityThreshold", threshold)]).await;
        let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
        ben.follow(&ada).await;
        cy.follow(&ada).await;
        cy.mute(&ada).await;
        let tweet = ada.post("a cat").await;
        app.settle().await;
        let (mut socket, mut muting) = (ben.watch_home().await, cy.watch_home().await);
        for query in ["cat", "dog", "from:ada", "bird"] {
            socket.track(query).await;
        }
        ada.edit(&tweet, "a dog").await;
        app.settle().await;
        let events = socket.events().await;
        assert!(events.iter().all(|event| event["data"]["text"] == "a dog"));
        let heard = events.iter().map(|it| format!("{} {}", it["id"], it["type"]).replace('"', "")).sorted();
        assert_eq!(heard.collect_vec(), ["cat edit", "dog tweet", "from:ada edit", "home edit"]);
        assert_eq!(muting.events().await, [json!(null); 0]);
    }
}

#[tokio::test]
async fn postings_end_as_the_newest_text_when_an_edit_overtakes_their_writing() {
    let (is_armed, reached, released) =
        (Arc::new(AtomicBool::new(true)), Arc::new(Notify::new()), Arc::new(Notify::new()));
    let shared = (is_armed, Arc::clone(&reached), Arc::clone(&released));
    let app = TestApp::intercepting(move |call| {
        let (is_armed, reached, released) = shared.clone();
        async move {
            let posts = (call.function(), call.operation()) == ("ingest", "BatchWriteItem");
            if posts && is_armed.swap(false, Ordering::Relaxed) {
                reached.notify_one();
                released.notified().await;
            }
            call.send().await
        }
    })
    .await;
    let ada = app.account("ada").await;
    app.pause().await;
    let tweet = ada.post("grey cat").await;
    let overtake = async {
        reached.notified().await;
        let edited = ada.edit(&tweet, "grey dog").await;
        app.work_off("IngestQueue").await;
        released.notify_one();
        edited
    };
    let ((), edited) = tokio::join!(app.work_off("IngestQueue"), overtake);
    assert_eq!(ada.search("grey dog").await, [edited]);
    let stale = flockline_model::token::digest::<6>("w:cat");
    assert!(app.items("IndexTable").await.iter().all(|row| !row["pk"].as_s().unwrap().starts_with(&stale)));
}

#[tokio::test]
async fn mentions_and_retweets_follow_an_edit_though_memory_may_be_stale() {
    let parameters = owned(&[("StaleSeconds", "2"), ("EmailSender", "flock@example.com")]);
    let app = TestApp::warm(1, Options { parameters, ..Options::default() }).await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    app.add_contact(&ben, "email", "ben@example.com").await;
    let tweet = ada.post("grey cat @cy").await;
    for retweeter in [&cy, &ben] {
        retweeter.retweet(&tweet).await;
        app.settle().await;
    }
    ada.edit(&tweet, "grey dog @cy @ben").await;
    ada.retweet(&tweet).await;
    app.settle_cold().await;
    assert_eq!((ben.notified_of().await, app.tally_sent().await[0]), (vec!["mention".into()], 1));
    assert_eq!(ben.search("dog is:retweet").await.len(), 3);
}

#[tokio::test]
async fn a_services_many_edits_do_not_grow_ever_dearer() {
    let app = TestApp::cold(&[]).await;
    let (tweet, service) = (app.account("ada").await.post("score").await, app.service().await);
    for round in 0..12 {
        let text = (0..20).map(|word| format!("r{round}w{word}")).join(" ");
        let (_, used) = cost(&app, "ingest", service.try_edit(&tweet, json!({"text": text}))).await;
        assert!(used.write_units <= 110.0, "{used:?} in round {round}");
    }
}
