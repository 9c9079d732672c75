//! What is rising, and how much a query has matched over time.

use std::time::Duration;

use flockline_testing::{Client, TestApp, Tweet, User};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::units::cost;
use crate::visibility::moderator;

const TRENDS: &str = "/2/trends/by/woeid/1";
const MINUTE: Duration = Duration::from_mins(1);

/// Each says it in other words.
async fn all_say(accounts: &[User], text: &str) -> Vec<Tweet> {
    let mut tweets = Vec::new();
    for (number, account) in accounts.iter().enumerate() {
        tweets.push(account.post(&format!("{number}. {text}")).await);
    }
    tweets
}

async fn names(client: &Client, query: &[(&str, &str)]) -> Vec<String> {
    let trends: Vec<Value> = client.list(TRENDS, query).await;
    trends.iter().map(|trend| trend["trend_name"].as_str().unwrap().to_owned()).collect()
}

/// From a new chart.
async fn trends(app: &TestApp, client: &Client) -> Vec<String> {
    app.settle().await;
    app.advance_clock(MINUTE).await;
    names(client, &[]).await
}

#[tokio::test]
async fn what_is_new_trends_and_what_was_as_common_yesterday_does_not() {
    let app = TestApp::start().await;
    let crowd = app.crowd(8).await;
    all_say(&crowd, "#coffee").await;
    app.settle().await;
    app.advance_clock(Duration::from_hours(25)).await;
    all_say(&crowd, "#coffee").await;
    all_say(&crowd[..6], "#Eclipse").await;
    assert_eq!(trends(&app, &crowd[0]).await, ["#Eclipse"]);
    assert_eq!(crowd[0].get(TRENDS).await.success()["data"][0]["tweet_count"], 6);

    app.advance_clock(Duration::from_hours(4)).await;
    assert_eq!(trends(&app, &crowd[0]).await, [""; 0]);
}

#[tokio::test]
async fn phrases_trend_whole_and_in_their_own_language() {
    let app = TestApp::start().await;
    let crowd = app.crowd(6).await;
    let phrases = [
        ("en", "Harbour Bridge closure"),
        ("ja", "スカイツリー停電"),
        ("th", "น้ำท่วมเชียงใหม่"),
        ("zh-TW", "花蓮大地震"),
    ];
    for (lang, phrase) in phrases {
        all_say(
            &crowd,
            &if lang == "en" { format!("They said that the {phrase} was today") } else { phrase.into() },
        )
        .await;
    }
    assert_eq!(trends(&app, &crowd[0]).await.len(), phrases.len());
    for (lang, phrase) in phrases {
        assert_eq!(names(&crowd[0], &[("lang", lang)]).await, [phrase]);
    }
    assert_eq!(names(&crowd[0], &[("max_trends", "1")]).await.len(), 1);
    crowd[0].get(&format!("{TRENDS}?lang=!")).await.assert_problem(400, "language code");
    crowd[0].get("/2/trends/by/woeid/44418").await.assert_problem(404, "whole world");
}

#[tokio::test]
async fn a_few_accounts_retweets_imports_and_private_posts_make_no_trend() {
    let app = TestApp::start().await;
    let (crowd, service) = (app.crowd(6).await, app.service().await);
    for _ in 0..6 {
        all_say(&crowd[..4], "#campaign").await;
    }
    let (shared, club) =
        (crowd[0].post("#retweeted").await, crowd[0].found(json!({"access": "members"})).await);
    for (number, account) in crowd.iter().enumerate() {
        account.retweet(&shared).await;
        account.join(&club).await.success();
        account.publish(json!({"text": "#members", "community_id": club.id})).await;
        let imported = json!({"text": "#imported", "import": {}});
        service
            .with_header("x-act-as", &format!("fan{number}"))
            .post_json("/2/tweets", imported)
            .await
            .success();
    }
    all_say(&crowd[..5], "#real").await;
    assert_eq!(trends(&app, &crowd[0]).await, ["#real"]);
}

#[tokio::test]
async fn a_trend_goes_at_once_when_its_tweets_do_or_its_word_is_muted() {
    let app = TestApp::start().await;
    let (crowd, reader) = (app.crowd(6).await, app.account("reader").await);
    let [deleted, edited, _, _] = [
        all_say(&crowd[..5], "#deleted").await,
        all_say(&crowd[..5], "#edited").await,
        all_say(&crowd[..5], "#muted").await,
        all_say(&crowd[1..], "#locked").await,
    ];
    assert_eq!(trends(&app, &reader).await.len(), 4);
    crowd[0].delete_tweet(&deleted[0]).await;
    crowd[0].edit(&edited[0], "never mind").await;
    reader.follow(&crowd[5]).await;
    crowd[5].lock(true).await;
    reader.mute_word("#muted").await;
    assert_eq!((names(&reader, &[]).await, names(&crowd[5], &[]).await), (vec![], vec!["#muted".to_owned()]));
}

#[tokio::test]
async fn a_moderator_removes_a_trend_until_they_restore_it() {
    let app = TestApp::start().await;
    let (crowd, moderator) = (app.crowd(5).await, moderator(&app).await);
    all_say(&crowd, "#FreeCoins").await;
    assert_eq!(trends(&app, &crowd[0]).await, ["#FreeCoins"]);
    let removal = json!({"trend_name": "#freecoins", "note": "a scam"});
    crowd[0].post_json("/2/trends/removed", removal.clone()).await.assert_problem(403, "moderator");
    moderator.post_json("/2/trends/removed", removal).await.success();
    assert_eq!(names(&crowd[0], &[]).await, [""; 0]);
    assert_eq!(moderator.get("/2/trends/removed").await.success()["data"][0]["trend_name"], "#freecoins");
    let entry = moderator.get("/2/moderation/log").await.success()["data"][0].take();
    assert_eq!(
        [&entry["action"], &entry["trend_name"], &entry["note"]],
        ["remove_trend", "#freecoins", "a scam"]
    );

    moderator.delete("/2/trends/removed/%23FreeCoins").await.success();
    assert_eq!(names(&crowd[0], &[]).await, ["#FreeCoins"]);
}

#[tokio::test]
async fn trends_add_one_write_unit_to_a_tweet_and_none_when_they_are_off() {
    let mut units = Vec::new();
    for switch in ["on", "off"] {
        let app = TestApp::with(&[("Trends", switch)]).await;
        let ada = app.account("ada").await;
        let text = String::from_iter(('一'..).take(140));
        units.push(cost(&app, "ingest", ada.post(&text)).await.1.write_units);
        assert_eq!(ada.get(TRENDS).await.status, if switch == "on" { 200 } else { 403 });
    }
    assert_eq!(units[0] - units[1], 1.0);
}

#[tokio::test]
async fn one_reader_in_a_minute_pays_for_the_chart() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    let (first, second) =
        (cost(&app, "search", ada.get(TRENDS)).await.1, cost(&app, "search", ada.get(TRENDS)).await.1);
    assert_eq!([first, second].map(|used| (used.read_units, used.write_units)), [(31.0, 2.0), (1.0, 0.0)]);
}

fn counts_in(answer: &Value) -> Vec<u64> {
    answer["data"].as_array().unwrap().iter().map(|bucket| bucket["tweet_count"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn counts_are_of_public_matches_by_the_clock_oldest_first() {
    let app = TestApp::start().await;
    let [ada, ben] = app.accounts(["ada", "ben"]).await;
    ben.lock(true).await;
    ben.let_in(&ada).await;
    ada.post("a walrus").await;
    app.advance_clock(Duration::from_hours(24)).await;
    for (author, text) in
        [(&ada, "walrus"), (&ada, "the walrus"), (&ada, "a seal"), (&ben, "a private walrus")]
    {
        author.post(text).await;
    }
    ada.delete_tweet(&ada.post("a deleted walrus").await).await;
    app.settle().await;

    let hours = ada.get("/2/tweets/counts/recent?query=walrus").await.success();
    assert_eq!((counts_in(&hours).len(), &hours["meta"]["total_tweet_count"]), (169, &json!(3)));
    assert!(hours["data"].as_array().unwrap().iter().tuple_windows().all(|(a, b)| a["end"] == b["start"]));
    assert!(hours["data"][1]["start"].as_str().unwrap().ends_with(":00:00.000Z"));
    let days = ada.get("/2/tweets/counts/recent?query=walrus&granularity=day").await.success();
    assert_eq!(counts_in(&days).into_iter().filter(|count| *count > 0).collect_vec(), [1, 2]);
    ada.get("/2/tweets/counts/recent?query=walrus&granularity=week").await.assert_problem(400, "granularity");
}

#[tokio::test]
async fn counts_go_on_by_a_token_after_a_thousand_tweets() {
    let app = TestApp::start().await;
    let ada = app.account("ada").await;
    app.pause().await;
    for _ in 0..102 {
        futures::future::join_all((0..10).map(|_| ada.post("👍"))).await;
    }
    app.work_off("IngestQueue").await;
    let (path, before) = ("/2/tweets/counts/recent?query=from:ada", app.usage("search").await);
    let first = ada.get(path).await.success();
    assert!((app.usage("search").await - before).read_units < 530.0);
    let second = ada
        .get(&format!("{path}&next_token={}", first["meta"]["next_token"].as_str().unwrap()))
        .await
        .success();
    assert_eq!([&first, &second].map(|it| counts_in(it).iter().sum::<u64>()), [1000, 20]);
    assert_eq!(second["meta"].get("next_token"), None);
}
