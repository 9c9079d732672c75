use flockline_testing::TestApp;
use serde_json::json;

#[tokio::test]
async fn a_followed_tag_brings_what_a_search_for_it_finds_in_public_and_from_no_one_unwanted() {
    let app = TestApp::start().await;
    let [reader, stranger, muted, blocker, locked] =
        app.accounts(["reader", "stranger", "muted", "blocker", "locked"]).await;
    let before = stranger.post("before #Café").await;
    app.settle().await;
    reader.follow_tag("#CAFE").await;
    reader.mute(&muted).await;
    blocker.block(&reader).await;
    locked.lock(true).await;
    app.settle().await;

    let (club, lodge) = (stranger.found(json!({})).await, stranger.found(json!({"access": "members"})).await);
    for author in [&muted, &blocker, &locked] {
        author.post("#cafe").await;
    }
    stranger.post_in(&lodge, "#cafe").await;
    stranger.post("cafe and #cafeteria").await;
    let (public, edited) = (stranger.post_in(&club, "#café").await, stranger.post("no tag yet").await);
    stranger.reply(&public, "it stays inside #cafe").await;
    locked.retweet(&before).await;
    app.settle().await;
    let edited = stranger.edit(&edited, "now #cafe").await;
    app.settle().await;

    assert_eq!(reader.home().await, [edited.clone(), public.clone(), before.clone()]);
    let explained =
        reader.get(&format!("/2/users/me/timelines/explain?tweet_id={}", before.id)).await.success();
    assert_eq!([&explained["data"]["reason"], &explained["data"]["tag"]], ["hashtag", "Café"]);
    stranger.edit(&edited, "gone again").await;
    assert_eq!(reader.home().await, [public, before]);
}

#[tokio::test]
async fn unfollowing_a_tag_takes_away_strangers_and_keeps_followed_accounts_whichever_brought_them_first() {
    let app = TestApp::start().await;
    let [reader, early, late, stranger] = app.accounts(["reader", "early", "late", "stranger"]).await;
    reader.follow(&early).await;
    reader.follow_tag("rust").await;
    let tweets = [stranger.post("#rust").await, late.post("#rust").await, early.post("#rust").await];
    app.settle().await;
    reader.follow(&late).await;
    app.settle().await;
    assert_eq!(reader.home().await.len(), 3);

    app.pause().await;
    reader.undo("followed_hashtags", "%23Rust").await;
    assert_eq!(reader.home().await, [tweets[2].clone(), tweets[1].clone()]);
}

#[tokio::test]
async fn a_tweet_that_comes_by_its_author_and_by_a_tag_is_pushed_and_polled_once() {
    let app = TestApp::start().await;
    let [reader, ada] = app.accounts(["reader", "ada"]).await;
    reader.follow(&ada).await;
    reader.follow_tag("rust").await;
    app.settle().await;
    let (mut socket, mut page) = (reader.watch_home().await, reader.home_page("").await);

    let (tweet, indexing) = app.holding("IngestQueue", ada.post("#rust")).await;
    app.settle().await;
    assert_eq!([socket.tweets().await, reader.poll(&mut page).await], [[tweet.clone()], [tweet]]);
    app.deliver("IngestQueue", &indexing).await;
    app.settle().await;
    assert_eq!([socket.tweets().await, reader.poll(&mut page).await], [[], []]);
}

#[tokio::test]
async fn a_hundred_tags_can_be_followed_and_only_tags() {
    let app = TestApp::start().await;
    let reader = app.account("reader").await;
    app.pause().await;
    for bad in ["", "two words", "123", "#a #b"] {
        reader.add("followed_hashtags", json!({"tag": bad})).await.assert_problem(400, "one hashtag");
    }
    for number in (0..100).chain([0]) {
        reader.follow_tag(&format!("tag{number}")).await;
    }
    reader.add("followed_hashtags", json!({"tag": "more"})).await.assert_problem(409, "at most 100");
    let followed = reader.get("/2/users/me/followed_hashtags").await.success();
    assert_eq!(followed["meta"]["result_count"], 100);
}

#[tokio::test]
async fn not_even_a_token_counts_the_private_tweets_with_a_followed_tag() {
    let app = TestApp::start().await;
    let [spy, ada, locked] = app.accounts(["spy", "ada", "locked"]).await;
    let (lodge, before) = (ada.found(json!({"access": "members"})).await, spy.home_page("").await);
    locked.lock(true).await;
    for _ in 0..2 {
        ada.post_in(&lodge, "#merger").await;
        locked.edit(&locked.post("soon").await, "#merger").await;
        app.settle().await;
        spy.follow_tag("merger").await;
        app.settle().await;
    }
    assert_eq!(spy.home_page("max_results=1").await, before);
}

#[tokio::test]
async fn a_reply_that_a_poll_has_passed_over_comes_when_an_edit_gives_it_a_followed_tag() {
    let app = TestApp::start().await;
    let [reader, ada, stranger] = app.accounts(["reader", "ada", "stranger"]).await;
    reader.follow(&ada).await;
    reader.follow_tag("rust").await;
    app.settle().await;
    let (mut page, reply) =
        (reader.home_page("").await, ada.reply(&stranger.post("hello").await, "hi").await);
    app.settle().await;
    assert_eq!(reader.poll(&mut page).await, []);

    let reply = ada.edit(&reply, "hi #rust").await;
    app.settle().await;
    assert_eq!(reader.poll(&mut page).await, [reply]);
}
