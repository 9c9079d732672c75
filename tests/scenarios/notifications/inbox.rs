use std::time::Duration;

use flockline_testing::{TestApp, User, column};
use reqwest::Method;
use serde_json::{Value, json};

async fn first_page(user: &User, query: &str) -> Value {
    user.get(&user.notifications_path(query)).await.success()
}

#[tokio::test]
async fn each_way_of_engaging_has_its_own_kind() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let hello = ada.post("hello").await;
    let mention = ben.post("hi @ada").await;
    let reply = ben.reply(&hello, "welcome").await;
    let quote = ben.quote(&hello, "look").await;
    ben.retweet(&hello).await;
    ben.like(&hello).await;
    ben.follow(&ada).await;
    app.settle().await;

    let inbox = ada.inbox().await;
    assert_eq!(column(&inbox, "actor_id"), [ben.id.as_str(); 6]);
    let tweet_of = |kind| inbox.iter().find(|it| it["kind"] == kind).unwrap()["tweet_id"].as_str();
    let tweets = [&mention, &reply, &quote, &hello, &hello].map(|tweet| Some(tweet.id.as_str()));
    assert_eq!(["mention", "reply", "quote", "retweet", "like"].map(tweet_of), tweets);
    assert_eq!(tweet_of("follow"), None);
    assert!(ben.inbox().await.is_empty());
}

#[tokio::test]
async fn one_tweet_notifies_an_account_once_and_never_its_author() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let (parent, quoted) = (ada.post("parent").await, cy.post("quoted").await);
    let reply = json!({"in_reply_to_tweet_id": parent.id});
    let body = json!({"text": "@ada @cy @CY @ben", "reply": reply, "quote_tweet_id": quoted.id});
    ben.post_json("/2/tweets", body).await.success();
    ada.like(&parent).await;
    ada.retweet(&parent).await;
    app.settle().await;

    assert_eq!(ada.notified_of().await, ["reply"]);
    assert_eq!(cy.notified_of().await, ["quote"]);
    assert!(ben.inbox().await.is_empty());
}

#[tokio::test]
async fn what_is_done_and_undone_notifies_once_however_late_its_job_is() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let hello = ada.post("hello").await;
    app.pause().await;
    for _ in 0..2 {
        ben.like(&hello).await;
        ben.undo("likes", &hello.id).await;
        ben.retweet(&hello).await;
        ben.undo("retweets", &hello.id).await;
        ben.follow(&ada).await;
        ben.unfollow(&ada).await;
    }
    app.resume().await;
    app.settle().await;
    assert_eq!(ada.notified_of().await, ["follow", "like", "retweet"]);
}

#[tokio::test]
async fn muted_and_blocked_accounts_notify_no_one_even_once_that_is_lifted() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ada.mute(&ben).await;
    ada.block(&cy).await;
    ben.follow(&ada).await;
    ben.post("hi @ada").await;
    cy.post("hi @ada").await;
    app.settle().await;

    ada.undo("muting", &ben.id).await;
    ada.undo("blocking", &cy.id).await;
    assert!(ada.inbox().await.is_empty());
}

#[tokio::test]
async fn the_inbox_is_judged_again_when_it_is_read() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let moderator = app.sign_in(json!({"subject": "mod", "moderator": true})).await;
    let (deleted, withheld) = (ben.post("one @ada").await, ben.post("two @ada").await);
    cy.follow(&ada).await;
    app.settle().await;

    ben.delete_tweet(&deleted).await;
    ada.mute(&cy).await;
    let path = format!("/2/tweets/{}/withheld", withheld.id);
    moderator.send_json(Method::PUT, &path, json!({"country_codes": ["FR"]})).await.success();
    assert_eq!(column(&ada.inbox().await, "tweet_id"), [withheld.id]);
    let in_france = first_page(&ada.in_country("FR"), "").await;
    assert_eq!(in_france, json!({"meta": {"result_count": 0, "unread_count": 0}}));
}

#[tokio::test]
async fn imports_notify_no_one() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let importer =
        app.sign_in(json!({"subject": "importer", "service": true})).await.with_header("x-act-as", "ben");
    importer.post_json("/2/tweets", json!({"text": "hi @ada", "import": {}})).await.success();
    let follow = json!({"target_user_id": ada.id, "import": {}});
    importer.post_json(&format!("/2/users/{}/following", ben.id), follow).await.success();
    app.settle().await;
    assert_eq!(app.usage("notify").await.invocations, 0);
}

#[tokio::test]
async fn the_inbox_is_paged_and_includes_its_actors_and_tweets() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    for tweet in ada.post_many(3).await {
        ben.like(&tweet).await;
    }
    app.settle().await;

    let ids = ada.ids(&ada.notifications_path("")).await;
    assert!(ids.len() == 3 && ids.is_sorted_by(|newer, older| newer > older), "{ids:?}");
    let page = first_page(&ada, "?max_results=1&tweet.fields=author_id").await;
    assert_eq!(page["meta"]["unread_count"], 3);
    assert_eq!(page["includes"]["users"][0]["username"], "ben");
    assert_eq!(page["includes"]["tweets"][0]["id"], page["data"][0]["tweet_id"]);
    assert_eq!(page["includes"]["tweets"][0]["author_id"], ada.id);
    ben.get(&ada.notifications_path("")).await.assert_problem(403, "your own");
    ada.get(&ada.notifications_path("?pagination_token=x")).await.assert_problem(400, "pagination_token");
}

#[tokio::test]
async fn the_read_mark_only_rises_and_never_covers_what_comes_later() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let read =
        async |body| ada.add("notifications/read", body).await.success()["data"]["unread_count"].take();
    ben.post("one @ada").await;
    ben.post("two @ada").await;
    app.settle().await;
    let older = json!({"up_to_id": ada.inbox().await[1]["id"]});

    assert_eq!(read(older.clone()).await, 1);
    assert_eq!(ada.inbox().await.iter().map(|it| &it["unread"]).collect::<Vec<_>>(), [true, false]);
    assert_eq!(read(json!({})).await, 0);
    assert_eq!(read(older).await, 0);

    let (_, late) = app.holding("NotifyQueue", ben.post("three @ada")).await;
    assert_eq!(read(json!({"up_to_id": "9".repeat(19)})).await, 0);
    app.deliver("NotifyQueue", &late).await;
    assert_eq!(first_page(&ada, "").await["meta"]["unread_count"], 1);
}

#[tokio::test]
async fn an_entry_lasts_90_days_and_can_then_be_made_again() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ben.follow(&ada).await;
    app.settle().await;
    app.advance_clock(Duration::from_hours(91 * 24)).await;
    assert!(ada.inbox().await.is_empty());

    ben.unfollow(&ada).await;
    ben.follow(&ada).await;
    app.settle().await;
    assert_eq!(ada.notified_of().await, ["follow"]);
}
