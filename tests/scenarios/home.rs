//! Home timelines, as their readers see them.

use std::time::Duration;

use flockline_testing::{TestApp, Tweet, User, tweets_in};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

/// A reader and the author whom she follows, with the follow's work done.
pub async fn reader_and_author(app: &TestApp) -> [User; 2] {
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    app.settle().await;
    [ada, ben]
}

/// The query that polls for whatever comes after `page`.
pub fn since(page: &Value) -> String {
    format!("sync_token={}", page["meta"]["sync_token"].as_str().unwrap())
}

#[tokio::test]
async fn a_tweet_reaches_its_author_and_their_followers_alone() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let cy = app.account("cy").await;
    let (his, hers) = (ben.post("his").await, ada.post("hers").await);
    app.settle().await;

    assert_eq!(ada.home().await, [hers, his.clone()]);
    assert_eq!(ben.home().await, [his]);
    assert_eq!(cy.home().await, []);
}

#[tokio::test]
async fn an_audience_too_large_for_one_message_is_served_whole_by_shards() {
    let app = TestApp::start().await;
    let star = app.account("star").await;
    let fan = async |number| {
        let fan = app.account(&format!("fan{number}")).await;
        fan.follow(&star).await;
        fan
    };
    let fans: Vec<_> = stream::iter(0..260).map(fan).buffered(8).collect().await;
    app.settle().await;
    app.pause().await;
    let hello = star.post("hello").await;

    app.deliver("FanoutQueue", &app.hold("FanoutQueue").await).await;
    let shards = app.hold("BulkFanoutQueue").await;
    assert!(shards.len() > 1, "{shards:?}");
    for shard in shards.chunks(1).rev() {
        app.deliver("BulkFanoutQueue", shard).await;
    }
    for fan in &fans {
        assert_eq!(fan.home().await, std::slice::from_ref(&hello));
    }
}

#[tokio::test]
async fn a_follow_brings_earlier_tweets_into_their_places() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    let (first, second, third) = (ben.post("first").await, ada.post("second").await, ben.post("third").await);
    app.settle().await;

    ada.follow(&ben).await;
    app.settle().await;
    assert_eq!(ada.home().await, [third, second, first]);
}

#[tokio::test]
async fn following_again_brings_back_what_was_hidden_and_what_was_missed() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let hidden = ben.post("hidden").await;
    app.settle().await;

    ada.unfollow(&ben).await;
    assert_eq!(ada.home().await, []);
    let missed = ben.post("missed").await;
    app.settle().await;

    ada.follow(&ben).await;
    app.settle().await;
    assert_eq!(ada.home().await, [missed, hidden]);
}

#[tokio::test]
async fn paging_gives_each_tweet_once_while_others_post_and_delete() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let mut expected = ben.post_many(10).await;
    app.settle().await;

    let mut page = ada.home_page("max_results=3").await;
    let mut seen = tweets_in(&page);
    ben.delete_tweet(&expected.remove(3)).await;
    while let Some(token) = page["meta"]["next_token"].as_str() {
        // Enough, over the pages, for the head to be folded.
        ben.post_many(30).await;
        app.settle().await;
        page = ada.home_page(&format!("max_results=3&pagination_token={token}")).await;
        seen.extend(tweets_in(&page));
    }
    assert_eq!(seen, expected);
}

#[tokio::test]
async fn a_window_leaves_out_both_its_ids_and_its_end_time() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let tweets = ben.post_many(5).await;
    app.settle().await;
    let dated = ada.home_page("tweet.fields=created_at").await;
    let time = |index: usize| dated["data"][index]["created_at"].as_str().unwrap();

    for path in [ada.home_path(), format!("/2/users/{}/tweets", ben.id)] {
        let within = async |low, high| ada.list::<Tweet>(&path, &[low, high, ("max_results", "1")]).await;
        assert_eq!(within(("since_id", &*tweets[4].id), ("until_id", &*tweets[1].id)).await, tweets[2..4]);
        assert_eq!(within(("start_time", time(4)), ("end_time", time(1))).await, tweets[2..]);
        assert_eq!(within(("since_id", &*tweets[1].id), ("until_id", &*tweets[4].id)).await, []);
    }
}

#[tokio::test]
async fn fields_and_expansions_come_only_when_asked_for() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let tweets = ben.post_many(2).await;
    app.settle().await;

    let plain = ada.home_page("").await;
    assert_eq!((plain.get("includes"), plain["data"][0].get("author_id")), (None, None));
    assert_eq!(plain["meta"]["result_count"], 2);
    assert_eq!(plain["meta"]["newest_id"], tweets[0].id);
    assert_eq!(plain["meta"]["oldest_id"], tweets[1].id);

    let full = ada.home_page("expansions=author_id&tweet.fields=conversation_id&user.fields=protected").await;
    assert_eq!(full["data"][0]["author_id"], ben.id);
    assert_eq!(full["data"][0]["conversation_id"], tweets[0].id);
    let author = json!({"id": ben.id, "name": "ben", "username": "ben", "protected": false});
    assert_eq!(full["includes"]["users"], json!([author]));
}

#[tokio::test]
async fn only_its_owner_reads_a_home_timeline() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let service = app.sign_in(json!({"subject": "backend", "service": true})).await;

    ben.get(&ada.home_path()).await.assert_problem(403, "your own");
    assert_eq!(service.get(&ada.home_path()).await.status, 403);
    service.with_header("x-act-as", "ada").get(&ada.home_path()).await.success();
}

#[tokio::test]
async fn a_tweet_delivered_late_still_reaches_a_poll() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    app.pause().await;
    let late = ben.post("late").await;
    let held = app.hold("FanoutQueue").await;
    let prompt = ben.post("prompt").await;
    app.deliver("FanoutQueue", &app.hold("FanoutQueue").await).await;
    let page = ada.home_page("").await;
    assert_eq!(tweets_in(&page), [prompt]);

    app.deliver("FanoutQueue", &held).await;
    let poll = ada.home_page(&since(&page)).await;
    assert_eq!(tweets_in(&poll), [late]);
    assert_eq!(tweets_in(&ada.home_page(&since(&poll)).await), []);
}

#[tokio::test]
async fn an_unfollow_handled_after_the_next_follow_takes_nothing_away() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    app.pause().await;
    ada.unfollow(&ben).await;
    let unfollow = app.hold("FanoutQueue").await;
    let hello = ben.post("hello").await;
    let post = app.hold("FanoutQueue").await;
    ada.follow(&ben).await;
    let follow = app.hold("FanoutQueue").await;

    for batch in [&follow, &post, &unfollow, &post, &follow] {
        app.deliver("FanoutQueue", batch).await;
    }
    assert_eq!(ada.home().await, [hello]);
}

#[tokio::test]
async fn a_reader_back_after_months_finds_what_was_posted_meanwhile() {
    let app = TestApp::start().await;
    let [ada, ben] = reader_and_author(&app).await;
    let before = ada.home_page("").await;
    app.advance_clock(Duration::from_hours(60 * 24)).await;
    let meanwhile = ben.post("meanwhile").await;
    app.settle().await;

    let poll = ada.home_page(&since(&before)).await;
    assert_eq!(tweets_in(&poll), [meanwhile]);
    assert_eq!(poll["meta"]["gap"], true);
}

#[tokio::test]
async fn no_tweet_is_lost_or_doubled_as_its_author_becomes_a_celebrity() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben] = reader_and_author(&app).await;
    let cy = app.account("cy").await;
    let before = ben.post("before").await;
    app.settle().await;
    let page = ada.home_page("").await;

    cy.follow(&ben).await;
    let during = ben.post("during").await;
    app.settle().await;
    let after = ben.post("after").await;
    app.settle().await;

    let all = [after, during, before];
    assert_eq!(ada.home().await, all);
    assert_eq!(cy.home().await, all);
    assert!(tweets_in(&ada.home_page(&since(&page)).await).starts_with(&all[..2]));
}
