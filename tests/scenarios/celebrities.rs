//! Big accounts: their crossing of the threshold, their feeds, and their neighbours in the queues.

use std::collections::BTreeSet;

use flockline::Options;
use flockline_testing::{TestApp, User, in_folder, owned, tweets_in};
use futures::{StreamExt, stream};
use tempfile::tempdir;

/// A reader who follows two celebrities.
pub async fn fan_of_two() -> (TestApp, [User; 3]) {
    let app = TestApp::with(&[("CelebrityThreshold", "1")]).await;
    let [ada, sun, moon] = app.accounts(["ada", "sun", "moon"]).await;
    ada.follow_all(&[&sun, &moon]).await;
    app.settle().await;
    (app, [ada, sun, moon])
}

/// The write units that fanout spends on one tweet.
async fn cost_of_posting(app: &TestApp, author: &User) -> f64 {
    let before = app.usage("fanout").await;
    author.post("how much?").await;
    app.settle().await;
    (app.usage("fanout").await - before).write_units
}

#[tokio::test]
async fn a_busy_celebrity_does_not_crowd_out_a_quiet_account() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let [ada, ben, star, quiet] = app.accounts(["ada", "ben", "star", "quiet"]).await;
    ada.follow_all(&[&star, &quiet]).await;
    ben.follow(&star).await;
    let last_week = quiet.post("last week").await;
    app.settle().await;
    app.advance_clock(std::time::Duration::from_hours(7 * 24)).await;

    app.pause().await;
    let mut expected = star.post_many(300).await;
    app.work_off("FanoutQueue").await;
    expected.push(last_week);
    assert_eq!(ada.home_by(20).await, expected);
}

#[tokio::test]
async fn whoever_follows_at_any_step_of_a_promotion_pages_and_polls_every_tweet() {
    let app = TestApp::with(&[("CelebrityThreshold", "2")]).await;
    let star = app.account("star").await;
    let (mut readers, mut posted, mut promotion) = (Vec::new(), Vec::new(), Vec::new());
    // The second follow starts the promotion. Each later round lets it take one step: the feed, then the marks.
    for (round, fan) in app.crowd(6).await.into_iter().enumerate() {
        app.pause().await;
        fan.follow(&star).await;
        readers.push((fan.home_page("").await, fan, BTreeSet::new(), round));
        posted.insert(0, star.post(&format!("round {round}")).await);
        if round >= 3 && !promotion.is_empty() {
            app.deliver("BulkFanoutQueue", &std::mem::take(&mut promotion)).await;
        }
        app.work_off("TallyQueue").await;
        app.work_off("FanoutQueue").await;
        promotion.extend(app.hold("BulkFanoutQueue").await);
        assert_eq!(promotion.is_empty(), !(1..=3).contains(&round), "in round {round}");
        app.resume().await;
        app.settle().await;

        for (last, fan, polled, joined) in &mut readers {
            assert_eq!(fan.home_by(2).await, posted, "fan {joined} in round {round}");
            polled.extend(fan.poll(last).await.into_iter().map(|tweet| tweet.id));
            assert!(polled.contains(&posted[0].id), "fan {joined} in round {round}");
        }
    }
    assert_eq!(
        cost_of_posting(&app, &star).await,
        2.0,
        "one write for the feed, and one for the author's home"
    );
}

#[tokio::test]
async fn lowering_the_threshold_promotes_an_author_at_their_next_tweet() {
    let folder = tempdir().unwrap();
    let app = TestApp::launch(in_folder(&folder)).await;
    let star = app.account("star").await;
    for fan in app.crowd(4).await {
        fan.follow(&star).await;
    }
    app.settle().await;
    assert_eq!(cost_of_posting(&app, &star).await, 5.0);
    drop(app);

    let parameters = owned(&[("CelebrityThreshold", "3")]);
    let app = TestApp::launch(Options { parameters, ..in_folder(&folder) }).await;
    let [star, fan] = app.accounts(["star", "fan0"]).await;
    star.post("crossing").await;
    app.settle().await;
    assert_eq!(cost_of_posting(&app, &star).await, 2.0);
    assert_eq!(fan.home().await.len(), 3);
    assert_eq!(fan.home().await, star.tweets().await);
}

#[tokio::test]
async fn a_celebrity_leaves_home_with_an_unfollow_and_returns_with_a_follow() {
    let (app, [ada, sun, _]) = fan_of_two().await;
    let hidden = sun.post("hidden").await;
    app.settle().await;

    ada.unfollow(&sun).await;
    assert_eq!(ada.home().await, []);
    let missed = sun.post("missed").await;
    app.settle().await;
    ada.follow(&sun).await;
    app.settle().await;
    assert_eq!(ada.home().await, [missed, hidden]);
}

#[tokio::test]
async fn a_reply_between_celebrities_never_shows_without_its_parent() {
    let (app, [ada, sun, moon]) = fan_of_two().await;
    let (question, first) = app.holding("FanoutQueue", sun.post("question")).await;
    let (answer, second) = app.holding("FanoutQueue", moon.reply(&question, "answer")).await;
    let thanks = sun.reply(&answer, "thanks").await;
    let thread = [thanks, answer, question];

    for held in [second, first] {
        app.settle().await;
        assert_eq!(ada.home().await, thread);
        assert_eq!(ada.home_by(1).await, thread);
        app.deliver("FanoutQueue", &held).await;
    }
    app.settle().await;
    assert_eq!(ada.home_by(1).await, thread);
}

#[tokio::test]
async fn a_burst_from_a_big_account_does_not_delay_a_small_one() {
    let app = TestApp::start().await;
    let [ada, big, small] = app.accounts(["ada", "big", "small"]).await;
    app.pause().await;
    ada.follow_all(&[&big, &small]).await;
    stream::iter(&app.crowd(250).await).for_each_concurrent(8, |fan| fan.follow(&big)).await;
    // No one has posted yet, so these follows have nothing to bring.
    app.hold("FanoutQueue").await;

    let burst = big.post_many(5).await;
    let hello = small.post("hello").await;
    app.work_off("FanoutQueue").await;
    assert_eq!(ada.home().await, std::slice::from_ref(&hello));

    app.work_off("BulkFanoutQueue").await;
    assert_eq!(ada.home().await, [vec![hello], burst].concat());
}

#[tokio::test]
async fn a_poll_never_gives_a_reply_before_its_parent() {
    let (app, [ada, sun, moon]) = fan_of_two().await;
    let mut last = ada.home_page("").await;
    let (question, _held) = app.holding("FanoutQueue", sun.post("question")).await;
    let answer = moon.reply(&question, "answer").await;
    app.settle().await;

    let polled = ada.poll(&mut last).await;
    assert!(!polled.contains(&answer) || polled.contains(&question), "{polled:?}");
}

#[tokio::test]
async fn following_a_celebrity_between_two_pages_does_not_lose_a_tweet_they_retweeted() {
    let (app, [ada, sun, _]) = fan_of_two().await;
    let star = app.account("star").await;
    sun.follow(&star).await;
    let original = ada.post("original").await;
    let middle = ada.post("middle").await;
    star.retweet(&original).await;
    let newest = ada.post("newest").await;
    app.settle().await;
    let first = ada.home_page("max_results=2").await;
    assert_eq!(tweets_in(&first), [newest, middle]);

    ada.follow(&star).await;
    app.settle().await;
    let next = format!("pagination_token={}", first["meta"]["next_token"].as_str().unwrap());
    assert_eq!(tweets_in(&ada.home_page(&next).await), [original]);
}

#[tokio::test]
async fn unmuting_between_two_pages_does_not_lose_a_tweet_that_the_account_retweeted() {
    let (app, [ada, sun, _]) = fan_of_two().await;
    ada.mute(&sun).await;
    let original = ada.post("original").await;
    ada.post("middle").await;
    sun.retweet(&original).await;
    ada.post("newest").await;
    app.settle().await;
    let first = ada.home_page("max_results=2").await;

    ada.undo("muting", &sun.id).await;
    let next = format!("pagination_token={}", first["meta"]["next_token"].as_str().unwrap());
    assert_eq!(tweets_in(&ada.home_page(&next).await), [original]);
}

#[tokio::test]
async fn a_poll_reports_a_gap_when_a_celebritys_feed_was_rebuilt() {
    use aws_sdk_dynamodb::types::AttributeValue::S;
    let (app, [ada, sun, _]) = fan_of_two().await;
    let mut last = ada.home_page("").await;
    let news = sun.post("news").await;
    app.settle().await;
    let delete = app.dynamodb().delete_item().table_name("TimelinesTable");
    delete.key("pk", S(format!("feed#{}", sun.id))).key("sk", S("head".into())).send().await.unwrap();

    let polled = ada.poll(&mut last).await;
    assert!(polled == [news] || last["meta"]["gap"] == true, "{last}");
}

#[tokio::test]
async fn a_follow_by_an_absent_reader_costs_no_delivery() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ben.post("hello").await;
    app.settle().await;
    app.advance_clock(std::time::Duration::from_hours(31 * 24)).await;
    let before = app.usage("fanout").await;
    ada.follow(&ben).await;
    app.settle().await;
    assert_eq!((app.usage("fanout").await - before).write_units, 0.0);
}
