//! Home, best first: by the default ranking, and by an app's own formulas.

use std::time::Duration;

use flockline_testing::{Response, TestApp, Tweet, User, tweets_in};
use itertools::Itertools;
use reqwest::Method;
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::operating::flockline;
use crate::units::{PAGE, cost, reader_of_twenty};

const RANKED: &str = "/2/users/me/timelines/ranked";
const HOUR: Duration = Duration::from_hours(1);

async fn store(app: &TestApp, name: &str, score: &str) -> Response {
    app.service().await.send_json(Method::PUT, &format!("/2/rankings/{name}"), json!({"score": score})).await
}

async fn ranked(reader: &User, ranking: &str) -> Vec<Tweet> {
    reader.list(RANKED, &[("ranking", ranking), ("max_results", "40")]).await
}

async fn explained(reader: &User, ranking: &str) -> Vec<Value> {
    reader.list(RANKED, &[("ranking", ranking), ("explain", "true"), ("max_results", "3")]).await
}

async fn next_page(reader: &User, query: &str, last: &Value) -> Response {
    reader
        .get(&format!("{RANKED}?{query}&pagination_token={}", last["meta"]["next_token"].as_str().unwrap()))
        .await
}

async fn run(runner: &User, custom: Value) -> Tweet {
    runner.publish(json!({"text": "a run", "custom": custom})).await
}

#[tokio::test]
async fn a_stored_formula_sorts_the_newest_150_of_home_and_nothing_older() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ada.follow(&ben).await;
    run(&ben, json!({"km": 1000})).await;
    let mut runs = Vec::new();
    for km in (0..150).map(|number| number * 37 % 50) {
        runs.push((km, run(&ben, json!({"km": km})).await));
    }
    app.settle().await;
    store(&app, "far", "custom.km").await.success();
    let by_hand = runs.into_iter().sorted_by_key(|(km, _)| *km).rev().map(|(_, tweet)| tweet);
    assert_eq!(ranked(&ada, "far").await, by_hand.collect_vec());
}

#[tokio::test]
async fn nothing_in_custom_breaks_a_page_or_its_order() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let mut posted = Vec::new();
    for km in [json!(-1e308), json!("far"), json!({"a": 1}), json!(null), json!(0), json!(2), json!(1e308)] {
        posted.insert(0, run(&ada, json!({"km": km})).await);
    }
    app.settle().await;
    store(&app, "wild", "custom.km ^ 3 + 1 / custom.km + ln(custom.km)").await.success();
    assert_eq!(ranked(&ada, "wild").await, posted);
    assert!(explained(&ada, "wild").await.iter().all(|it| it["ranking"]["score"].is_number()));
}

#[tokio::test]
async fn a_formula_is_checked_when_it_is_stored_and_only_a_service_may_store_one() {
    let app = TestApp::start().await;
    let (ada, service) = (app.account("ada").await, app.service().await);
    store(&app, "hot", "likes + lieks").await.assert_problem(400, "at character 9, `lieks` is unknown");
    store(&app, "hot", &"(".repeat(60_000)).await.assert_problem(400, "nested");
    store(&app, "no%20spaces", "likes").await.assert_problem(400, "name is 1 to 32");
    store(&app, "default", "likes").await.assert_problem(409, "built in");
    ada.send_json(Method::PUT, "/2/rankings/hot", json!({"score": "likes"}))
        .await
        .assert_problem(403, "service");
    ada.get("/2/rankings/default").await.assert_problem(403, "service");
    ada.get(&format!("{RANKED}?ranking=hot")).await.assert_problem(404, "hot");

    store(&app, "hot", "likes").await.success();
    let all: Vec<Value> = service.list("/2/rankings", &[]).await;
    assert_eq!((&all[0]["name"], &all[1]), (&json!("default"), &json!({"name": "hot", "score": "likes"})));
    store(&app, "copy", all[0]["score"].as_str().unwrap()).await.success();
    service.delete("/2/rankings/hot").await.success();
    service.get("/2/rankings/hot").await.assert_problem(404, "hot");
}

#[tokio::test]
async fn the_default_weighs_engagement_age_and_affinity_and_explains_itself() {
    let app = TestApp::start().await;
    let [ada, old, liked, friend, plain] = app.accounts(["ada", "old", "liked", "friend", "plain"]).await;
    ada.follow_all(&[&old, &liked, &friend, &plain]).await;
    let (stale, earlier) = (old.post("last week").await, friend.post("long ago").await);
    ada.like(&earlier).await;
    ada.add("clicks", json!({"tweet_id": earlier.id})).await.success();
    let own = [ada.reply(&earlier, "yes").await, ada.retweet(&earlier).await];
    app.advance_clock(200 * HOUR).await;
    let [popular, dear, newest] =
        [liked.post("liked").await, friend.post("dear").await, plain.post("plain").await];
    for fan in app.crowd(4).await {
        fan.like(&popular).await;
    }
    app.settle().await;

    let order = ranked(&ada, "default").await;
    assert_eq!((&order[..3], order.len()), (&[popular, dear, newest][..], 4 + own.len()));
    assert!(order[3..].contains(&stale));
    let explained = explained(&ada, "default").await;
    assert_eq!(explained[1]["ranking"]["signals"]["affinity"], 0.57, "6.5 / (6.5 + 5)");
    for ranking in explained.iter().map(|it| &it["ranking"]) {
        let of = |name: &str| ranking["signals"][name].as_f64().unwrap();
        let engagement = of("likes") + 2.0 * of("retweets") + 3.0 * of("replies") + 3.0 * of("quotes");
        let score =
            (1.0 + engagement.ln_1p()) * (1.0 + 2.0 * of("affinity")) * (0.75 + 0.25 * of("following"))
                / (1.0 + of("age_hours") / of("pace_hours")).powi(2);
        assert!((score * of("variety") - ranking["score"].as_f64().unwrap()).abs() < 1e-9, "{ranking}");
    }
    assert!(explained.iter().map(|it| it["ranking"]["score"].as_f64().unwrap()).is_sorted_by(|a, b| a >= b));
}

#[tokio::test]
async fn one_author_does_not_fill_the_top_and_what_has_been_seen_sinks() {
    let app = TestApp::start().await;
    let [ada, quiet, loud] = app.accounts(["ada", "quiet", "loud"]).await;
    ada.follow_all(&[&quiet, &loud]).await;
    let (rare, flood) = (quiet.post("once").await, loud.post_many(5).await);
    app.settle().await;
    store(&app, "newest", "-age_hours").await.success();
    assert_eq!(ranked(&ada, "default").await[..2], [flood[0].clone(), rare]);

    ada.add("impressions", json!({"tweet_ids": [flood[0].id]})).await.success();
    for ranking in ["default", "newest"] {
        assert_eq!(ranked(&ada, ranking).await.last(), flood.first(), "{ranking}");
    }
    app.advance_clock(49 * HOUR).await;
    assert_eq!(ranked(&ada, "newest").await.first(), flood.first());
    ada.add("impressions", json!({"tweet_ids": vec!["1"; 101]})).await.assert_problem(400, "the most is 100");
}

#[tokio::test]
async fn discover_gets_one_place_in_five_and_all_of_a_newcomers() {
    let app = TestApp::start().await;
    let ([reader, newcomer], crowd) = (app.accounts(["reader", "newcomer"]).await, app.crowd(26).await);
    let ((followed, strangers), mut hits) = (crowd.split_at(20), Vec::new());
    for author in followed {
        reader.follow(author).await;
        author.post("an ordinary tweet").await;
        app.advance_clock(HOUR).await;
    }
    for stranger in strangers {
        hits.push(stranger.post("a hit").await);
        followed[0].like(hits.last().unwrap()).await;
    }
    app.settle_cold().await;
    let page = reader.get(&format!("{RANKED}?explain=true")).await.success();
    let places =
        page["data"].as_array().unwrap().iter().positions(|it| it["ranking"]["source"] == "discover");
    assert_eq!(places.collect_vec(), [4, 9, 14, 19]);
    assert!(hits.contains(&ranked(&newcomer, "default").await[0]));

    for stranger in strangers {
        reader.mute(stranger).await;
    }
    assert_eq!(ranked(&reader, "default").await.len(), 20);
}

#[tokio::test]
async fn later_pages_keep_the_first_ones_order_and_obey_a_delete_and_a_block() {
    let (app, reader, authors, tweets) = reader_of_twenty().await;
    store(&app, "liked", "likes").await.success();
    let query = "ranking=liked&max_results=10&explain=true";
    let first = reader.get(&format!("{RANKED}?{query}")).await.success();
    authors[0].like(&tweets[19]).await;
    authors[9].delete_tweet(&tweets[10]).await;
    reader.block(&authors[8]).await;
    authors[1].post("too late").await;
    app.settle().await;

    let second = next_page(&reader, query, &first).await.success();
    assert_eq!((tweets_in(&first), tweets_in(&second)), (tweets[..10].to_vec(), tweets[12..].to_vec()));
    assert_eq!(second["data"][7]["ranking"]["score"], 0.0, "as it was when the order was fixed");
    next_page(&reader, "ranking=default", &first).await.assert_problem(400, "pagination_token");
    next_page(&authors[0], query, &first).await.assert_problem(400, "pagination_token");
}

#[tokio::test]
async fn a_tweet_that_several_have_retweeted_shows_once_and_an_unfollowed_account_not_at_all() {
    let app = TestApp::start().await;
    let [ada, ben, cy, di] = app.accounts(["ada", "ben", "cy", "di"]).await;
    ada.follow_all(&[&ben, &cy]).await;
    let hello = di.post("hello").await;
    let [by_ben, by_cy] = [ben.retweet(&hello).await, cy.retweet(&hello).await];
    app.settle().await;
    assert_eq!(ranked(&ada, "default").await, [by_cy]);
    ada.unfollow(&cy).await;
    assert_eq!(ranked(&ada, "default").await, [by_ben]);
}

#[tokio::test]
async fn a_warm_first_page_takes_ten_read_units_and_a_later_one_less_than_homes() {
    let (app, reader, ..) = reader_of_twenty().await;
    store(&app, "liked", "likes").await.success();
    let mut units = Vec::new();
    for query in
        [format!("{PAGE}&ranking=default").replace("=20", "=10"), "ranking=liked&max_results=10".into()]
    {
        let path = format!("{RANKED}?{query}");
        reader.get(&path).await.success();
        let (first, warm) = cost(&app, "read-timeline", reader.get(&path)).await;
        let (_, later) = cost(&app, "read-timeline", next_page(&reader, &query, &first.success())).await;
        units.push([warm, later].map(|used| used.read_units + 5.0 * used.write_units));
    }
    assert_eq!(units, [[9.5, 1.5], [4.0, 1.5]]);
}

#[tokio::test]
async fn formulas_and_impressions_are_exported_and_an_erasure_takes_the_impressions() {
    let (source, copy, folder) = (TestApp::start().await, TestApp::start().await, tempdir().unwrap());
    let ada = source.account("ada").await;
    let tweets = ada.post_many(3).await;
    store(&source, "oldest", "age_hours").await.success();
    ada.add("impressions", json!({"tweet_ids": [tweets[2].id]})).await.success();
    let file = folder.path().join("all.jsonl").to_str().unwrap().to_owned();
    flockline(&source, &["export", &file]).await.unwrap();
    flockline(&copy, &["import", "--export", &file]).await.unwrap();
    copy.settle().await;
    assert_eq!(ranked(&copy.account("ada").await, "oldest").await.last(), tweets.last());

    ada.delete("/2/users/me").await.success();
    source.settle().await;
    assert_eq!(source.items("LikesTable").await, []);
}
