//! What a crowd writes about one tweet or account is spread over many keys, and reads as it did.

use flockline::Options;
use flockline_testing::{TestApp, Tweet, User, owned};
use futures::future::join_all;
use itertools::Itertools;
use serde_json::Value;

const CROWD: usize = 24;

/// Two of the fans follow the star and like the tweet, which makes both crowded.
async fn crowded(more: &[(&str, &str)]) -> (TestApp, User, Tweet, Vec<User>) {
    let parameters = owned(&[&[("CrowdThreshold", "2")], more].concat());
    let app = TestApp::warm(1, Options { parameters, ..Options::default() }).await;
    let (star, fans) = (app.account("star").await, app.crowd(CROWD).await);
    let tweet = star.post("hello, everyone").await;
    for fan in &fans[..2] {
        fan.follow(&star).await;
        fan.like(&tweet).await;
    }
    app.settle().await;
    (app, star, tweet, fans)
}

async fn metrics(viewer: &User, path: &str) -> Value {
    let fields = "tweet.fields=public_metrics&user.fields=public_metrics";
    viewer.get(&format!("{path}?{fields}")).await.success()["data"]["public_metrics"].take()
}

fn newest_first(fans: &[User]) -> Vec<String> {
    fans.iter().rev().map(|fan| fan.id.clone()).collect()
}

fn written(keys: &[Value], table: &str, index: Option<&str>, key: &str) -> f64 {
    let own =
        keys.iter().find(|it| it["table"] == table && it["index"].as_str() == index && it["key"] == key);
    own.map_or(0.0, |it| it["write_units"].as_f64().unwrap())
}

#[tokio::test]
async fn likes_and_follows_are_counted_and_listed_in_order_and_can_be_undone() {
    let (app, star, tweet, fans) = crowded(&[]).await;
    for fan in &fans {
        fan.follow(&star).await;
        fan.like(&tweet).await;
    }
    let check = async |fans: &[User]| {
        app.settle().await;
        let (of_tweet, of_star) = (format!("/2/tweets/{}", tweet.id), format!("/2/users/{}", star.id));
        assert_eq!(metrics(&star, &of_tweet).await["like_count"], fans.len());
        assert_eq!(metrics(&star, &of_star).await["followers_count"], fans.len());
        for list in [format!("{of_tweet}/liking_users"), format!("{of_star}/followers")] {
            let listed: Vec<Value> = fans[0].list(&list, &[("max_results", "10")]).await;
            assert_eq!(
                Vec::from_iter(listed.iter().map(|it| it["id"].as_str().unwrap())),
                newest_first(fans)
            );
        }
    };
    check(&fans).await;
    assert_eq!(fans[9].ids(&format!("/2/users/{}/liked_tweets", fans[9].id)).await, [&*tweet.id]);

    let [first, staying @ .., blocked, erased, last] = &fans[..] else { unreachable!() };
    for fan in [first, last, blocked] {
        fan.undo("likes", &tweet.id).await;
    }
    first.unfollow(&star).await;
    last.unfollow(&star).await;
    star.block(blocked).await;
    erased.delete("/2/users/me").await.success();
    check(staying).await;
    let rows = app.items("LikesTable").await;
    assert!(
        rows.iter().all(|row| row["pk"].as_s().is_ok_and(|pk| !pk.starts_with("part#") && *pk != erased.id))
    );
}

#[tokio::test]
async fn a_crowd_writes_little_to_the_tweet_its_index_and_its_authors_inbox() {
    for is_crowded in [true, false] {
        let (app, star, tweet, fans) =
            crowded(&[("CrowdThreshold", if is_crowded { "2" } else { "0" })]).await;
        app.take_busiest_keys().await;
        app.pause().await;
        join_all(fans[2..].iter().map(|fan| fan.like(&tweet))).await;
        for like in app.hold("TallyQueue").await {
            app.deliver("TallyQueue", &[like]).await;
        }
        app.work_off("NotifyQueue").await;
        app.resume().await;
        app.settle().await;

        let keys = app.take_busiest_keys().await;
        for units in [
            written(&keys, "TweetsTable", None, &tweet.id),
            written(&keys, "LikesTable", Some("by-tweet"), &tweet.id),
            written(&keys, "InboxTable", None, &format!("inbox#{}", star.id)),
        ] {
            assert_eq!(units < (CROWD - 2) as f64, is_crowded, "{units} in {keys:?}");
        }
    }
}

#[tokio::test]
async fn retweets_that_are_counted_after_a_crowded_tweet_has_gone_are_taken_off_again() {
    let (app, star, tweet, fans) = crowded(&[]).await;
    let (_, held) = app.holding("TallyQueue", fans[0].retweet(&tweet)).await;
    star.delete_tweet(&tweet).await;
    app.settle().await;
    app.deliver("TallyQueue", &held).await;
    app.settle().await;
    assert_eq!(metrics(&fans[0], "/2/users/me").await["tweet_count"], 0);
}

#[tokio::test]
async fn sockets_in_every_shard_hear_a_celebritys_tweets_and_deletions() {
    let (app, star, _, fans) = crowded(&[("CelebrityThreshold", "2")]).await;
    join_all(fans.iter().map(|fan| fan.follow(&star))).await;
    app.settle_cold().await;
    let mut sockets = join_all(fans.iter().map(|fan| fan.watch_home())).await;
    let tweet = star.post("live").await;
    app.settle().await;
    star.delete_tweet(&tweet).await;
    app.settle().await;
    for socket in &mut sockets {
        assert_eq!(
            socket.summary().await,
            ["delete", "tweet"].map(|kind| format!("home: {kind} {}", tweet.id))
        );
    }
}

#[tokio::test]
async fn a_trending_terms_newest_postings_are_read_once_while_they_may_trail() {
    let (app, star, tweet, fans) = crowded(&[("TrailSeconds", "30")]).await;
    assert_eq!(fans[0].search("everyone").await, std::slice::from_ref(&tweet));
    let later = star.post("everyone, again").await;
    app.settle().await;
    app.take_busiest_keys().await;
    assert_eq!(fans[1].search("everyone").await, std::slice::from_ref(&tweet));
    assert!(app.take_busiest_keys().await.iter().all(|key| key["table"] != "IndexTable"));
    app.advance_clock(std::time::Duration::from_secs(30)).await;
    assert_eq!(fans[1].search("everyone").await, [later, tweet]);
}

#[tokio::test]
async fn an_account_has_one_retweet_however_it_was_listed_and_can_undo_it() {
    let parameters = owned(&[("CrowdThreshold", "3")]);
    let app = TestApp::warm(1, Options { parameters, ..Options::default() }).await;
    let (star, fans) = (app.account("star").await, app.crowd(8).await);
    let tweet = star.post("hello, everyone").await;
    let retweet_count = async || {
        app.settle().await;
        metrics(&star, &format!("/2/tweets/{}", tweet.id)).await["retweet_count"].take()
    };
    let mut retweets = join_all(fans[..4].iter().map(|fan| fan.retweet(&tweet))).await;
    app.settle().await;
    // They are as the first release left them, and one of their authors has been busy since.
    app.strip("LikesTable", &["retweet"]).await;
    fans[0].post_many(50).await;

    app.take_busiest_keys().await;
    retweets.extend(join_all(fans[4..].iter().map(|fan| fan.retweet(&tweet))).await);
    let main_list = format!("retweets#{}", tweet.id);
    assert!(app.take_busiest_keys().await.iter().all(|key| key["key"] != main_list));
    assert_eq!(join_all(fans.iter().map(|fan| fan.retweet(&tweet))).await, retweets);
    assert_eq!(retweet_count().await, 8);

    for fan in [0, 2, 4] {
        fans[fan].undo("retweets", &tweet.id).await;
    }
    assert_eq!(retweet_count().await, 5);
    assert_ne!(fans[2].retweet(&tweet).await, retweets[2]);
    assert_eq!(retweet_count().await, 6);

    star.delete_tweet(&tweet).await;
    app.settle().await;
    for fan in &fans[1..] {
        assert_eq!(metrics(fan, "/2/users/me").await["tweet_count"], 0);
    }
}

#[tokio::test]
async fn discover_leaves_out_a_crowded_tweet_that_was_retweeted_into_home() {
    let (app, _, tweet, fans) = crowded(&[]).await;
    let (reader, friend) = (&fans[5], &fans[6]);
    reader.follow(friend).await;
    friend.like(&tweet).await;
    app.settle().await;
    let discover = format!("/2/users/{}/discover", reader.id);
    assert_eq!(reader.ids(&discover).await, [&*tweet.id]);
    friend.retweet(&tweet).await;
    app.settle().await;
    assert!(reader.ids(&discover).await.is_empty());
}

#[tokio::test]
async fn a_busy_live_search_reads_its_holders_ties_and_only_the_edges_that_they_leave_in_doubt() {
    let (app, star, _, fans) = crowded(&[]).await;
    star.block(&fans[5]).await;
    let mut socket = star.connect().await;
    socket.track("eclipse").await;
    app.settle().await;
    app.pause().await;
    let mut tweets = join_all(fans[..10].iter().map(|fan| fan.post("an eclipse"))).await;
    app.work_off("IngestQueue").await;
    app.take_busiest_keys().await;
    app.deliver("PushQueue", &app.hold("PushQueue").await).await;

    let keys = app.take_busiest_keys().await;
    let edges = keys.iter().find(|it| it["table"] == "GraphTable" && it["key"] == star.id).unwrap();
    assert!(edges["read_units"].as_f64() < Some(4.0), "{edges}");
    tweets.remove(5);
    let expected = tweets.iter().map(|tweet| format!("eclipse: tweet {}", tweet.id));
    assert_eq!(socket.summary().await, expected.sorted().collect_vec());
}
