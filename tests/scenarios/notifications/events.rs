use flockline_testing::{TestApp, column};
use serde_json::json;

#[tokio::test]
async fn the_topic_hears_of_every_change_and_of_no_repeat() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let hello = ada.post("hello").await;
    ben.like(&hello).await;
    ben.like(&hello).await;
    ben.undo("likes", &hello.id).await;
    ben.follow(&ada).await;
    ben.unfollow(&ada).await;
    ben.follow(&ada).await;
    ada.block(&ben).await;
    ada.delete_tweet(&hello).await;

    let mut events = app.sent("events").await;
    events.sort_by_key(|event| event["id"].to_string());
    let types = ["tweet", "like", "unlike", "follow", "unfollow", "follow", "unfollow", "delete"];
    assert_eq!(column(&events, "type"), types);
    assert_eq!([&events[1]["actor_id"], &events[1]["tweet_id"]], [&ben.id, &hello.id]);
    assert_eq!([&events[6]["actor_id"], &events[6]["target_user_id"]], [&ben.id, &ada.id]);
}

#[tokio::test]
async fn an_event_that_may_not_have_been_published_is_published_again() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let ada = app.account("ada").await;
    let (_, held) = app.holding("OutgoingQueue", ada.post("hello")).await;
    app.set_fault("events", Some("error")).await;
    let failed = app.stack.deliver("OutgoingQueue", &held).await.unwrap();
    app.set_fault("events", None).await;
    app.deliver("OutgoingQueue", &failed).await;

    let events = app.sent("events").await;
    assert!(events.len() == 2 && events[0] == events[1], "{events:?}");
}

#[tokio::test]
async fn nothing_is_queued_for_the_topic_while_it_is_off() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    assert_eq!(app.holding("OutgoingQueue", ada.post("hello")).await.1, []);
}

#[tokio::test]
async fn posting_stays_within_12_write_units_with_every_job_in_its_outbox_row() {
    let app = TestApp::with(&[("EventTopic", "on")]).await;
    let ada = app.account("ada").await;
    let reply = json!({"in_reply_to_tweet_id": ada.post("hello").await.id});
    let body = json!({"text": "東".repeat(130) + " @ada #tag", "external_id": "1", "reply": reply});
    let before = app.usage("post").await;
    ada.with_header("idempotency-key", "1").post_json("/2/tweets", body).await.success();
    let cost = app.usage("post").await - before;
    assert!(cost.write_units <= 12.0, "{cost:?}");
}
