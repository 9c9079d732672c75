use flockline_testing::{TestApp, column};
use futures::future::join_all;

#[tokio::test]
async fn a_follower_can_ask_to_hear_of_every_tweet_and_to_stop() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.hear_all_of(&ben).await.assert_problem(403, "follow");
    ada.hear_all_of(&ada).await.assert_problem(400, "yourself");
    ada.follow(&ben).await;
    ada.hear_all_of(&ben).await.success();
    ben.post("hello").await;
    ben.post("hello, @ada").await;
    app.settle().await;
    assert_eq!(ada.notified_of().await, ["mention", "tweet"]);

    ada.undo("notifying", &ben.id).await;
    ben.post("again").await;
    app.settle().await;
    assert_eq!(ada.inbox().await.len(), 2);
}

#[tokio::test]
async fn an_unfollow_ends_it_and_following_again_does_not_bring_it_back() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    ada.hear_all_of(&ben).await.success();
    ada.unfollow(&ben).await;
    ada.follow(&ben).await;
    ben.post("hello").await;
    app.settle().await;

    assert!(ada.inbox().await.is_empty());
    assert_eq!(app.items("InboxTable").await.len(), 1, "only ben's new follower should be left");
}

#[tokio::test]
async fn a_large_audience_is_queued_in_chunks() {
    let app = TestApp::start().await;
    let (star, fans) = (app.account("star").await, app.crowd(51).await);
    join_all(fans.iter().map(async |fan| {
        fan.follow(&star).await;
        fan.hear_all_of(&star).await.success();
    }))
    .await;
    app.settle().await;
    app.pause().await;
    let hello = star.post("hello").await;

    app.work_off("NotifyQueue").await;
    let chunks = app.hold("NotifyQueue").await;
    assert_eq!(chunks.len(), 2);
    app.deliver("NotifyQueue", &chunks).await;
    for inbox in join_all(fans.iter().map(|fan| fan.inbox())).await {
        assert_eq!(column(&inbox, "tweet_id"), [hello.id.as_str()]);
    }
}
