//! The made-up community.

use flockline_testing::pictures::fetch;
use flockline_testing::{TestApp, in_folder};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::visibility::moderator;

async fn start_demo(app: &TestApp) -> Value {
    let demo = app.post_json("/local/demo", json!({})).await.success();
    app.settle().await;
    demo
}

#[tokio::test]
async fn the_demo_has_a_celebrity_many_languages_and_accounts_that_say_they_are_made_up() {
    let app = TestApp::start().await;
    assert_eq!(app.get("/local/demo").await.success()["started"], false);
    assert_eq!(start_demo(&app).await["started"], true);

    let [wren, lumi] = app.accounts(["wren", "lumi"]).await;
    let home = wren.home_page("tweet.fields=lang,author_id").await;
    let tweets = home["data"].as_array().unwrap();
    for lang in ["en", "ar", "ja", "es", "zh", "iw"] {
        assert!(tweets.iter().any(|tweet| tweet["lang"] == lang), "no tweet is in {lang}");
    }
    assert_eq!(tweets[0]["author_id"], lumi.id);
    let feed = format!("feed#{}", lumi.id);
    assert!(app.items("TimelinesTable").await.iter().any(|item| item["pk"].as_s() == Ok(&feed)));

    let pin = wren
        .get("/2/users/by/username/lumi?expansions=pinned_tweet_id&tweet.fields=edited_at")
        .await
        .success();
    assert!(pin["includes"]["tweets"][0]["edited_at"].is_string());
    assert_eq!(wren.search("category:sighting").await.len(), 3);
    assert_eq!(fetch(&wren.media_of(&wren.search("gulls").await[0]).await["url"]).await.1, "image/png");
    assert_eq!(wren.get("/2/trends/by/woeid/1").await.success()["data"][0]["trend_name"], "#SkyWatch");

    let [sanna, otto] = app.accounts(["sanna_l", "otto_w"]).await;
    assert_eq!([wren.search("swan").await.len(), otto.search("swan").await.len()], [1, 0]);
    assert!(sanna.follow_requests().await.contains(&otto.id));
    assert_eq!(moderator(&app).await.get("/2/reports").await.success()["data"][0]["report_count"], 2);

    assert_eq!([wren.search("cake").await.len(), otto.search("cake").await.len()], [1, 0]);
    assert!(otto.home().await.iter().any(|tweet| tweet.text.starts_with("Saturno")));
    let [list] = &wren.ids("/2/users/me/owned_lists").await[..] else { panic!("wren should have one list") };
    assert!(wren.ids(&format!("/2/lists/{list}/tweets")).await.len() > 4);

    let profile = wren.get("/2/users/me?user.fields=description").await.success();
    assert!(profile["data"]["description"].as_str().unwrap().starts_with("Made-up"));
    assert_eq!(wren.in_country("DE").home().await.len(), tweets.len() - 1);
}

#[tokio::test]
async fn starting_it_again_repeats_nothing_and_undoes_nothing() {
    let folder = tempdir().unwrap();
    let app = TestApp::launch(in_folder(&folder)).await;
    start_demo(&app).await;
    let [wren, lumi] = app.accounts(["wren", "lumi"]).await;
    wren.unfollow(&lumi).await;
    wren.delete_tweet(&wren.tweets().await[0]).await;
    app.settle().await;
    let home = wren.home().await;
    drop(app);

    let app = TestApp::launch(in_folder(&folder)).await;
    start_demo(&app).await;
    assert_eq!(app.account("wren").await.home().await, home);
}

#[tokio::test]
async fn a_username_that_someone_else_has_is_named() {
    let app = TestApp::start().await;
    app.account("LUMI").await;
    app.post_json("/local/demo", json!({})).await.assert_problem(409, "@lumi");
}
