use flockline_testing::{TestApp, User, column};
use itertools::Itertools;
use serde_json::{Value, json};

async fn groups(user: &User, kinds: &str) -> Vec<Value> {
    user.list(&user.notifications_path("/groups"), &[("max_results", "1"), ("kinds", kinds)]).await
}

#[tokio::test]
async fn many_likes_are_one_group_with_each_account_once_and_bury_no_reply() {
    let app = TestApp::start().await;
    let (ada, fans) = (app.account("ada").await, app.crowd(12).await);
    let (tweet, other) = (ada.post("hello").await, ada.post("other").await);
    fans[0].like(&tweet).await;
    app.settle().await;
    for text in ["first", "second"] {
        fans[0].reply(&tweet, text).await;
    }
    app.settle().await;
    fans[1].like(&other).await;
    for fan in &fans {
        app.settle().await;
        fan.like(&tweet).await;
    }
    fans[1].undo("likes", &tweet.id).await;
    fans[1].like(&tweet).await;
    app.settle().await;

    let all = groups(&ada, "").await;
    let summary =
        all.iter().map(|it| (it["kind"].as_str().unwrap(), it["count"].as_u64().unwrap())).collect_vec();
    assert_eq!(summary, [("like", 12), ("like", 1), ("reply", 1), ("reply", 1)]);
    let newest = |fans: &[User]| json!(fans.iter().rev().take(8).map(|fan| &fan.id).collect_vec());
    assert_eq!(
        [&all[0]["actor_ids"], &all[0]["tweet_id"], &all[0]["unread"]],
        [&newest(&fans), &json!(tweet.id), &json!(true)]
    );
    assert_eq!(groups(&ada, "reply,follow").await, all[2..]);
    let replies = ada.list(&ada.notifications_path(""), &[("kinds", "reply"), ("max_results", "1")]).await;
    assert_eq!(column(&replies, "id"), column(&all[2..], "id"));
    ada.get(&ada.notifications_path("?kinds=likes")).await.assert_problem(400, "kinds");

    ada.add("notifications/read", json!({"up_to_id": all[0]["id"]})).await.success();
    ada.mute(&fans[0]).await;
    ada.block(&fans[11]).await;
    fans[10].delete("/2/users/me").await.success();
    let page = ada.get(&ada.notifications_path("/groups")).await.success();
    let group = &page["data"][0];
    assert_eq!(
        [&group["actor_ids"], &group["count"], &group["unread"]],
        [&newest(&fans[..10]), &json!(9), &json!(false)]
    );
    assert_eq!(
        (&page["meta"]["result_count"], page["includes"]["users"].as_array().unwrap().len()),
        (&json!(2), 9)
    );
}
