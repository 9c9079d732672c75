//! What an app's everyday screens cost in read units.

use aws_sdk_dynamodb::types::AttributeValue::{B, N, S};
use flockline_model::{Entry, TweetId};
use flockline_testing::{Item, TestApp, tweets_in};
use futures::{StreamExt, stream};
use serde_json::json;

use crate::units::{cost, reader_of_twenty};

#[tokio::test]
async fn a_whole_feed_screen_is_one_call_of_at_most_65_units_cold_and_22_warm() {
    let (app, reader, _, tweets) = reader_of_twenty().await;
    for (number, tweet) in tweets.iter().enumerate().step_by(2) {
        reader.like(tweet).await;
        for commenter in
            app.accounts([&format!("a{number}"), &format!("b{number}"), &format!("c{number}")]).await
        {
            commenter.reply(tweet, "well done").await;
        }
    }
    app.settle_cold().await;
    let read = async |shape: &str| {
        cost(&app, "read-timeline", reader.home_page(&format!("max_results=20&{shape}"))).await
    };
    let whole = "expansions=author_id,latest_reply_ids&tweet.fields=public_metrics,viewer";
    let ((screen, cold), _, (_, warm)) = (read(whole).await, read(whole).await, read(whole).await);
    let count = |name: &str| screen["includes"][name].as_array().unwrap().len();
    assert_eq!((tweets_in(&screen), count("tweets"), count("users")), (tweets, 20, 40));
    assert!(cold.read_units <= 65.0 && warm.read_units <= 22.0, "{cold:?} {warm:?}");
    assert_eq!(read("tweet.fields=viewer").await.1.read_units - read("").await.1.read_units, 2.0);
}

#[tokio::test]
async fn a_page_of_a_thread_costs_the_same_with_100_replies_or_10000() {
    let app = TestApp::cold(&[]).await;
    let ada = app.account("ada").await;
    let (root, mut last) = (ada.post("root").await, 0);
    for _ in 0..20 {
        last = ada.reply(&root, "a reply").await.id.parse().unwrap();
    }
    let row = |number: u64| {
        let entry = Entry::plain(TweetId::new(last + number), ada.id.parse().unwrap());
        let key = [("pk".into(), S(format!("replies#{}", root.id))), ("sk".into(), S(entry.id.sortable()))];
        key.into_iter().chain([("e".into(), B(entry.pack().into()))]).collect()
    };
    let mut costs = Vec::new();
    for later in [1..81, 81..9981] {
        app.put_items("IndexTable", later.map(row)).await;
        app.settle().await;
        let (page, used) =
            cost(&app, "read-timeline", ada.get(&format!("/2/tweets/{}/thread?max_results=20", root.id)))
                .await;
        assert_eq!(tweets_in(&page.success()).len(), 20);
        costs.push((used.read_units, used.requests));
    }
    assert!(costs[0] == costs[1] && costs[0].0 <= 13.0, "{costs:?}");
}

#[tokio::test]
async fn a_category_is_found_without_fetching_what_is_skipped() {
    let app = TestApp::cold(&[]).await;
    let ada = app.account("ada").await;
    for number in 0..70 {
        ada.publish(json!({"category": if number % 14 == 0 { "swim" } else { "run" }})).await;
    }
    app.settle().await;
    for path in [ada.home_path(), "/2/users/me/tweets".into()] {
        let (page, used) = cost(&app, "read-timeline", ada.get(&format!("{path}?categories=swim"))).await;
        assert_eq!(tweets_in(&page.success()).len(), 5);
        assert!(used.read_units <= 8.0, "{path}: {used:?}");
    }
}

/// A page reads only so many rows of the directory, and these are more. The benchmark has 80,000 accounts.
#[tokio::test]
async fn ten_people_cost_one_who_follows_200_at_most_20_units_however_many_match() {
    let app = TestApp::cold(&[]).await;
    let (ada, others) = (app.account("ada").await, app.crowd(200).await);
    app.pause().await;
    stream::iter(&others).for_each_concurrent(4, |other| ada.follow(other)).await;
    for number in 0..20 {
        app.account(&format!("smith{number}")).await;
    }
    let row = |number: u64| {
        let (id, name) = (9_000_000_000_000_000_000 + number, format!("smithson{number}"));
        let row = [
            ("pk", S("people#0#s".into())),
            ("sk", S(format!("{name} {id}"))),
            ("names", S(format!("{name} Jo Smithson"))),
        ];
        Item::from_iter(
            row.into_iter().chain([("followers", N("0".into()))]).map(|(name, value)| (name.into(), value)),
        )
    };
    app.put_items("AccountsTable", (0..1000).map(row)).await;
    for (query, count) in [("s", 10), ("f", 10), ("fan1", 10), ("smith x", 0)] {
        let before = app.usage("search").await;
        let page = ada.get(&format!("/2/users/search?query={query}&max_results=10")).await.success();
        let units = (app.usage("search").await - before).read_units;
        assert!(page["meta"]["result_count"] == count && units <= 20.0, "{query}: {units} for {page}");
    }
}
