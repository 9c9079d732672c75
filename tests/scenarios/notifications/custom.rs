use flockline_testing::TestApp;
use serde_json::json;

use super::ALL_CHANNELS;

#[tokio::test]
async fn the_apps_own_notification_goes_through_the_inbox_the_socket_and_the_channels() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let (ada, service) = (app.reachable_account("ada").await, app.service().await);
    let settings = ada.choose(json!({"email": ["app"]})).await.success()["data"].take();
    assert_eq!(
        [&settings["channels"]["email"], &settings["also_sent"]["push"][0]],
        [&json!(["app"]), &json!("app")]
    );
    let mut socket = ada.connect().await;
    socket.subscribe("inbox", json!({"channel": "notifications"})).await;
    let custom = json!({"title": "New\r\nBcc: record", "body": "5 km in 24:10", "km": 5});
    let send = async || {
        service.post_json("/2/users/subject:ada/notifications", json!({"custom": custom})).await.success()
    };
    let id = send().await["data"]["id"].take();
    app.settle().await;

    let entry = ada.inbox().await.remove(0);
    assert_eq!(
        [&entry["id"], &entry["kind"], &entry["custom"], &entry["actor_id"]],
        [&id, &json!("app"), &custom, &json!(null)]
    );
    assert_eq!(socket.events().await[0]["data"], entry);
    assert_eq!(app.tally_sent().await, [1, 0, 1]);
    let email = app.sent("email").await.pop().unwrap();
    assert!(
        email["subject"] == "New Bcc: record" && email["text"].as_str().unwrap().contains("24:10"),
        "{email}"
    );

    send().await;
    let groups = ada.get(&ada.notifications_path("/groups?kinds=app")).await.success();
    assert_eq!([&groups["meta"]["result_count"], &groups["data"][0]["custom"]], [&json!(2), &custom]);
}

#[tokio::test]
async fn only_a_service_sends_one_and_it_is_hidden_with_its_actor() {
    let app = TestApp::with(ALL_CHANNELS).await;
    let (ada, ben, service) =
        (app.reachable_account("ada").await, app.account("ben").await, app.service().await);
    let (path, body) = (ada.notifications_path(""), json!({"custom": {"kudos": 1}, "actor_id": ben.id}));
    ben.post_json(&path, body.clone()).await.assert_problem(403, "service");
    service.post_json(&path, json!({"custom": []})).await.assert_problem(400, "object");
    service.post_json(&path, json!({"custom": {}, "tweet_id": "7"})).await.assert_problem(404, "no tweet");
    service.post_json(&path, body.clone()).await.success();
    app.settle().await;
    assert_eq!(ada.inbox().await[0]["actor_id"], ben.id);
    ada.block(&ben).await;
    service.post_json(&path, body).await.success();
    app.settle().await;
    assert_eq!((ada.inbox().await.len(), app.tally_sent().await), (0, [0, 0, 1]));
}
