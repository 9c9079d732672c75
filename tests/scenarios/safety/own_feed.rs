//! Who may reply, which replies show, whose retweets come, and which threads notify.

use flockline_testing::{Response, TestApp, Tweet, User, column};
use reqwest::Method;
use serde_json::{Value, json};

async fn try_reply(author: &User, parent: &Tweet) -> Response {
    author.post_json("/2/tweets", json!({"text": "hi", "reply": {"in_reply_to_tweet_id": parent.id}})).await
}

async fn hide(by: &User, reply: &Tweet, hidden: bool) -> Response {
    by.send_json(Method::PUT, &format!("/2/tweets/{}/hidden", reply.id), json!({"hidden": hidden})).await
}

#[tokio::test]
async fn the_first_tweet_says_who_may_reply_anywhere_in_its_conversation() {
    let app = TestApp::start().await;
    let [ada, named, followed, follower] = app.accounts(["ada", "named", "followed", "follower"]).await;
    ada.follow(&followed).await;
    follower.follow(&ada).await;
    for (settings, statuses) in [
        ("everyone", [201, 201, 201, 201]),
        ("following", [201, 201, 201, 403]),
        ("mentionedUsers", [201, 201, 403, 403]),
        ("verified", [201, 201, 403, 403]),
    ] {
        let root = ada.publish(json!({"text": "hello @named", "reply_settings": settings})).await;
        let reply = named.reply(&root, "ask @follower").await;
        for parent in [&root, &reply] {
            assert_eq!(follower.field(parent, "reply_settings").await, settings);
            for (author, status) in [&ada, &named, &followed, &follower].into_iter().zip(statuses) {
                assert_eq!(try_reply(author, parent).await.status, status, "{settings}");
            }
        }
        follower.quote(&root, "anyone may quote").await;
    }
    let root = ada.post("open").await;
    let limited =
        json!({"text": "hi", "reply": {"in_reply_to_tweet_id": root.id}, "reply_settings": "following"});
    ada.post_json("/2/tweets", limited).await.assert_problem(400, "cannot be set on a reply");
}

#[tokio::test]
async fn a_hidden_reply_leaves_the_thread_but_not_its_own_replies_or_a_lookup() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let root = ada.post("hello").await;
    let rude = ben.reply(&root, "rude").await;
    let below = cy.reply(&rude, "steady on").await;
    app.settle().await;
    let thread = format!("/2/tweets/{}/thread", root.id);
    let latest = format!("/2/tweets/{}?expansions=latest_reply_ids", root.id);
    for _ in 0..3 {
        assert_eq!(cy.ids(&thread).await.len(), 2);
    }

    hide(&ben, &below, true).await.assert_problem(403, "first tweet");
    hide(&ada, &root, true).await.assert_problem(403, "first tweet");
    assert_eq!(hide(&ada, &rude, true).await.success(), json!({"data": {"hidden": true}}));
    assert_eq!(cy.ids(&thread).await, [below.id]);
    assert_eq!(cy.get(&latest).await.success()["data"]["latest_reply_ids"], json!([]));
    let all: Vec<Value> = cy.list(&thread, &[("include_hidden", "true")]).await;
    assert_eq!([&all[0]["hidden"], &all[1]["hidden"]], [&json!(true), &Value::Null]);
    assert_eq!(ben.edit(&rude, "ruder").await.text, cy.field(&rude, "text").await);
    assert_eq!(cy.ids(&thread).await.len(), 1, "an edit brings it back");

    hide(&ada, &rude, false).await.success();
    assert_eq!(cy.ids(&thread).await.len(), 2);
}

#[tokio::test]
async fn a_follow_without_retweets_leaves_them_out_until_it_is_sent_again() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    let follow = async |retweets: Value| {
        ada.add("following", json!({"target_user_id": ben.id, "retweets": retweets})).await
    };
    follow(false.into()).await.success();
    app.settle().await;
    let (mut page, mut socket, far) = (ada.home_page("").await, ada.watch_home().await, cy.post("far").await);
    let (retweet, quote) = (ben.retweet(&far).await, vec![ben.quote(&far, "look").await]);
    follow(Value::Null).await.success();
    app.settle().await;
    assert_eq!([&ada.home().await, &ada.poll(&mut page).await, &socket.tweets().await], [&quote; 3]);
    let field = ada.get(&format!("/2/users/{}?user.fields=retweets_off", ben.id)).await.success();
    assert_eq!(field["data"]["retweets_off"], true);

    follow(true.into()).await.success();
    app.settle().await;
    ada.poll(&mut page).await;
    assert_eq!((ada.home().await, &page["meta"]["gap"]), (vec![quote[0].clone(), retweet], &json!(true)));
    follow(false.into()).await.success();
    assert_eq!(ada.home().await, quote);
    ada.unfollow(&ben).await;
    ada.follow(&ben).await;
    assert_eq!(ada.home().await.len(), 2, "it outlasts the follow");
}

#[tokio::test]
async fn a_request_keeps_its_choice_of_retweets_through_the_approval() {
    let app = TestApp::start().await;
    let [ada, ben, cy] = app.accounts(["ada", "ben", "cy"]).await;
    ben.lock(true).await;
    ben.retweet(&cy.post("far").await).await;
    let own = ben.post("near").await;
    ada.add("following", json!({"target_user_id": ben.id, "retweets": false})).await.success();
    ben.try_approve(&ada).await.success();
    app.settle().await;
    assert_eq!(ada.home().await, [own]);

    ben.let_in(&cy).await;
    app.settle().await;
    let mut page = cy.home_page("").await;
    cy.add("following", json!({"target_user_id": ben.id, "retweets": true})).await.success();
    app.settle().await;
    assert_eq!(
        (cy.poll(&mut page).await, &page["meta"]["gap"]),
        (vec![], &Value::Null),
        "nothing has changed"
    );
}

#[tokio::test]
async fn a_muted_conversation_sends_no_more_notifications_and_others_do() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (noisy, other) = (ada.post("noisy").await, ada.post("other").await);
    let reply = ben.reply(&noisy, "first").await;
    app.settle().await;
    ada.add("muted_conversations", json!({"tweet_id": "1"})).await.assert_problem(404, "no tweet 1");
    ada.add("muted_conversations", json!({"tweet_id": reply.id})).await.success();
    let listed: Vec<Value> = ada.list("/2/users/me/muted_conversations", &[]).await;
    assert_eq!(column(&listed, "conversation_id"), [noisy.id.as_str()]);

    ben.reply(&reply, "and again @ada").await;
    ben.like(&noisy).await;
    ben.retweet(&other).await;
    app.settle().await;
    assert_eq!(ada.notified_of().await, ["reply", "retweet"]);

    ada.undo("muted_conversations", &reply.id).await;
    ben.reply(&reply, "still there, @ada?").await;
    app.settle().await;
    assert_eq!(ada.notified_of().await, ["mention", "reply", "retweet"]);
}
